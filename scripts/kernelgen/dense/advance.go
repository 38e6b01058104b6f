package main

import (
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// op returns a new vector that holds the result of an instruction.
func op(instruction func(...Op), sources ...Op) reg.VecVirtual {
	v := YMM()
	instruction(append(sources, v)...)
	return v
}

// binary puts an instruction's operands in the order of a formula, which is the reverse of Go's.
func binary(instruction func(...Op)) func(x, y Op) Op {
	return func(x, y Op) Op { return op(instruction, y, x) }
}

// advance emits the inner loop of core/learn/advance.go.
func advance() {
	TEXT(contract.AdvanceName, NOSPLIT, contract.AdvanceSignature)
	Pragma("noescape")
	at := GP64()
	XORQ(at, at)
	row := func(name string) Mem { return Mem{Base: param(name), Index: at, Scale: 4} }
	states, targets, fields, signs := row("states"), row("targets"), row("fields"), row("signs")
	count, constants, extremes := param("count"), Mem{Base: param("constants")}, Mem{Base: param("extremes")}
	constant := func(i int) Op { return op(VBROADCASTSS, constants.Offset(4*i)) }
	formulas := contract.Advance[Op]{
		Add: binary(VADDPS), Sub: binary(VSUBPS), Mul: binary(VMULPS), Max: binary(VMAXPS),
		Floor: constant(0), Top: constant(1), Pull: constant(2), Relaxation: constant(3),
	}
	least, residual := load(extremes), load(extremes.Offset(vectorBytes))

	Label("vector")
	state, target, multiplier := formulas.Step(load(states), fields, load(signs), func(aligned, size Op) {
		VMINPS(aligned, least, least)
		VMAXPS(size, residual, residual)
	})
	VMOVUPS(multiplier, fields)
	VMOVUPS(state, states)
	VMOVUPS(target, targets)
	ADDQ(U8(8), at)
	CMPQ(at, count)
	JL(LabelRef("vector"))

	VMOVUPS(least, extremes)
	VMOVUPS(residual, extremes.Offset(vectorBytes))
	end()
}
