// Walsh writes the assembly of core/walsh, for AVX2. Each routine has a twin in Go there, which defines what it computes.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes   = 8
	maxWays = 8
)

func main() {
	leaves()
	combine()
	gather()
	weigh()
	Generate()
}

func begin(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, "func"+signature)
	Pragma("noescape")
}

func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// vector returns the result of an instruction, in a new register.
func vector(instruction func(...Op), sources ...Op) Op {
	v := YMM()
	instruction(append(sources, v)...)
	return v
}

func move(o ...Op) { VMOVDQU(o[0], o[1]) }
func xor(o ...Op)  { VPXOR(o[0], o[1], o[2]) }
func and(o ...Op)  { VPAND(o[0], o[1], o[2]) }

func zero() Op {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func broadcast(value Op) Op {
	x := XMM()
	VMOVD(value, x)
	return vector(VPBROADCASTD, x)
}

// loop emits a body for every step numbers below end, and then what finishes the routine.
func loop(name string, end reg.Register, step int, body func(at reg.Register), finish ...func()) {
	at := GP64()
	XORQ(at, at)
	Label(name)
	body(at)
	ADDQ(U8(step), at)
	CMPQ(at, end)
	JL(LabelRef(name))
	for _, emit := range finish {
		emit()
	}
	VZEROUPPER()
	RET()
}

// across transforms each lane across some vectors, and stores them in their places.
func across(places []Mem, load func(Mem) Op) {
	v := make([]Op, len(places))
	for i, place := range places {
		v[i] = load(place)
	}
	for span := 1; span < len(v); span *= 2 {
		for i := 0; i < len(v); i = (i + span + 1) &^ span {
			v[i], v[i+span] = vector(VPADDD, v[i+span], v[i]), vector(VPSUBD, v[i+span], v[i])
		}
	}
	for i, place := range places {
		VMOVDQU(v[i], place)
	}
}

func leaves() {
	signs := GLOBL("signs", RODATA|NOPTR) // for each stage within a vector, -1 in the lanes that subtract
	for i := range 3 * lanes {
		DATA(4*i, I32(1-2*(i%lanes>>(i/lanes)&1)))
	}
	begin("leaves", "(x []int32)")
	x := base("x")
	stages := []struct {
		swap         func(...Op)
		order, signs Op
	}{
		{VPSHUFD, U8(0b10110001), vector(move, signs)},
		{VPSHUFD, U8(0b01001110), vector(move, signs.Offset(4*lanes))},
		{VPERMQ, U8(0b01001110), vector(move, signs.Offset(8*lanes))},
	}
	loop("leaf", length("x"), lanes*maxWays, func(at reg.Register) {
		places := make([]Mem, maxWays)
		for i := range places {
			places[i] = Mem{Base: x, Index: at, Scale: 4, Disp: 4 * lanes * i}
		}
		across(places, func(place Mem) Op {
			v := vector(move, place)
			for _, stage := range stages {
				signed := YMM()
				VPSIGND(stage.signs, v, signed)
				v = vector(VPADDD, signed, vector(stage.swap, stage.order, v))
			}
			return v
		})
	})
}

func combine() {
	begin("combine", "(x []int32, ways, stride, count int)")
	asked, stride, count := Load(Param("ways"), GP64()), Load(Param("stride"), GP64()), Load(Param("count"), GP64())
	parts := []reg.Register{base("x")}
	for i := 1; i < maxWays; i++ {
		parts = append(parts, GP64())
		LEAQ(Mem{Base: parts[i-1], Index: stride, Scale: 4}, parts[i])
	}
	for ways := maxWays; ways > 1; ways /= 2 {
		fewer := fmt.Sprint("below", ways)
		if ways > 2 {
			CMPQ(asked, U8(ways))
			JL(LabelRef(fewer))
		}
		loop(fmt.Sprint("ways", ways), count, lanes, func(at reg.Register) {
			places := make([]Mem, ways)
			for i := range places {
				places[i] = Mem{Base: parts[i], Index: at, Scale: 4}
			}
			across(places, func(place Mem) Op { return vector(move, place) })
		})
		if ways > 2 {
			Label(fewer)
		}
	}
}

func gather() {
	begin("gather", "(to, from []int32, labels []int32, by int32)")
	to, from, labels, last := base("to"), base("from"), base("labels"), length("from").(reg.GPVirtual)
	DECQ(last)
	by, places := broadcast(Load(Param("by"), GP32())), broadcast(last.As32())
	loop("vector", length("to"), lanes, func(at reg.Register) {
		label := vector(xor, Mem{Base: labels, Index: at, Scale: 4}, by)
		place, entry, all := vector(and, places, label).(reg.Register), zero(), vector(VPCMPEQD, by, by)
		VPGATHERDD(all, Mem{Base: from, Index: place, Scale: 4}, entry)
		minus := vector(VPSRAD, U8(31), label)
		VMOVDQU(vector(VPSUBD, minus, vector(xor, minus, entry)), Mem{Base: to, Index: at, Scale: 4})
	})
}

func weigh() {
	begin("weigh", "(x []int32, signs []int8) int64")
	x, signs, zeros, sums := base("x"), base("signs"), zero(), zero().(reg.VecVirtual)
	loop("vector", length("x"), lanes, func(at reg.Register) {
		place := Mem{Base: x, Index: at, Scale: 4}
		product := vector(VPMULLD, place, vector(VPMOVSXBD, Mem{Base: signs, Index: at, Scale: 1}))
		VMOVDQU(product, place)
		size := vector(VPABSD, product)
		VPADDQ(vector(VPADDQ, vector(VPUNPCKLDQ, zeros, size), vector(VPUNPCKHDQ, zeros, size)), sums, sums)
	}, func() {
		half, norm := XMM(), GP64()
		VEXTRACTI128(U8(1), sums, half)
		VPADDQ(sums.AsX(), half, half)
		VPSRLDQ(U8(8), half, sums.AsX())
		VPADDQ(sums.AsX(), half, half)
		VMOVQ(half, norm)
		Store(norm, ReturnIndex(0))
	})
}
