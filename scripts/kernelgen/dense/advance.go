package main

import (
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

// advance emits the inner loop of core/learn/advance.go. Go's operand order is the reverse of the formula's.
func advance() {
	TEXT("advanceAVX2", NOSPLIT, "func(states, targets, fields, signs *float32, count int, constants *[4]float32, extremes *[2][8]float32)")
	Pragma("noescape")
	at := GP64()
	XORQ(at, at)
	row := func(name string) Mem { return Mem{Base: param(name), Index: at, Scale: 4} }
	states, targets, fields, signs := row("states"), row("targets"), row("fields"), row("signs")
	count, constants, extremes := param("count"), Mem{Base: param("constants")}, Mem{Base: param("extremes")}
	constant := func(i int) Op { return op(VBROADCASTSS, constants.Offset(4*i)) }
	floor, top, pull, relaxation := constant(0), constant(1), constant(2), constant(3)
	least, residual := load(extremes), load(extremes.Offset(vectorBytes))
	near := func(t Op) Op {
		return op(VMAXPS, op(VMAXPS, floor, t), op(VADDPS, t, op(VMULPS, pull, op(VSUBPS, t, top))))
	}

	Label("vector")
	t, sign := load(states), load(signs)
	h, z := op(VMULPS, fields, sign), near(t)
	VMOVUPS(op(VMULPS, sign, op(VSUBPS, t, z)), fields)
	miss := op(VSUBPS, z, h)
	VMINPS(h, least, least)
	VMAXPS(op(VMAXPS, miss, op(VSUBPS, h, z)), residual, residual)
	t = op(VADDPS, t, op(VMULPS, relaxation, miss))
	VMOVUPS(t, states)
	z = near(t)
	VMOVUPS(op(VMULPS, sign, op(VSUBPS, t, op(VADDPS, z, z))), targets)
	ADDQ(U8(8), at)
	CMPQ(at, count)
	JL(LabelRef("vector"))

	VMOVUPS(least, extremes)
	VMOVUPS(residual, extremes.Offset(vectorBytes))
	end()
}
