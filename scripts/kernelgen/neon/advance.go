package main

import (
	. "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
)

// advance emits the inner loop of core/learn/advance.go.
func advance() {
	states, targets, fields, signs := Param("states"), Param("targets"), Param("fields"), Param("signs")
	constants, extremes := Param("constants"), Param("extremes")
	binary := func(op Op) func(x, y V) V { return func(x, y V) V { return op.Of(x, y) } }
	next := func() V { return BroadcastNext(S, constants) }
	formulas := contract.Advance[V]{
		Add: binary(Fadd), Sub: binary(Fsub), Mul: binary(Fmul), Max: binary(Fmax),
		Floor: next(), Top: next(), Pull: next(), Relaxation: next(),
	}
	least, residual := Load(extremes, 0, 2), Load(extremes, 2*VectorBytes, 2)

	CountDown("eight", Param("count"), 8, func() {
		t, field, sign, target := Load(states, 0, 2), Load(fields, 0, 2), Load(signs, 0, 2), make([]V, 2)
		for i := range t {
			t[i], target[i], field[i] = formulas.Step(t[i], field[i], sign[i], func(aligned, size V) {
				Fmin.To(least[i], least[i], aligned)
				Fmax.To(residual[i], residual[i], size)
			})
		}
		Store(states, 0, t...)
		Store(targets, 0, target...)
		Store(fields, 0, field...)
		for _, row := range []R{states, targets, fields, signs} {
			Do("ADD", 2*VectorBytes, row)
		}
	})
	Store(extremes, 0, append(least, residual...)...)
}
