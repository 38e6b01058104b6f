package main

import (
	"encoding/binary"
	"fmt"

	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa emits the instructions whose names depend on the vector width.
type isa struct {
	name  string
	width int // bytes in a vector
}

type vec = reg.VecVirtual

func (s isa) wide() bool { return s.width == 64 }

func (s isa) pick(narrow, wide func(...Op)) func(...Op) {
	if s.wide() {
		return wide
	}
	return narrow
}

func (s isa) begin(name string) {
	TEXT(name+s.name, 0, contract.Kernel[name])
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func (s isa) vec() vec {
	if s.wide() {
		return ZMM()
	}
	return YMM()
}

// op returns a new vector that holds the result of an instruction.
func (s isa) op(instruction func(...Op), sources ...Op) vec {
	v := s.vec()
	instruction(append(sources, v)...)
	return v
}

func (s isa) move(ops ...Op) { s.pick(two(VMOVDQU), VMOVDQU64)(ops...) }
func (s isa) and(ops ...Op)  { s.pick(three(VPAND), VPANDD)(ops...) }
func (s isa) xor(ops ...Op)  { s.pick(three(VPXOR), VPXORD)(ops...) }

// everyLane copies 16 bytes of memory to each lane of a vector.
func (s isa) everyLane(ops ...Op) { s.pick(two(VBROADCASTI128), VBROADCASTI32X4)(ops...) }

func two(f func(a, b Op)) func(...Op)      { return func(o ...Op) { f(o[0], o[1]) } }
func three(f func(a, b, c Op)) func(...Op) { return func(o ...Op) { f(o[0], o[1], o[2]) } }

func (s isa) zeros(count int) []vec {
	vs := make([]vec, count)
	for i := range vs {
		vs[i] = s.vec()
		s.xor(vs[i], vs[i], vs[i])
	}
	return vs
}

// broadcast copies a 32-bit register to every element of a vector.
func (s isa) broadcast(r reg.Register) vec {
	x := XMM()
	VMOVD(r, x)
	return s.op(VPBROADCASTD, x)
}

// bytes returns a vector with that value in every byte.
func (s isa) bytes(value byte) vec {
	return s.op(s.move, s.constant(func(int) int { return int(value) }))
}

func (s isa) dwords(value uint32) vec {
	return s.op(s.move, s.constant(func(i int) int { return int(value >> (8 * (i % 4))) }))
}

var constants = map[string]Mem{}

// constant returns read-only memory for a vector, given each of its bytes.
func (s isa) constant(byteAt func(i int) int) Mem {
	data := make([]byte, s.width)
	for i := range data {
		data[i] = byte(byteAt(i))
	}
	if _, ok := constants[string(data)]; !ok {
		constants[string(data)] = GLOBL(fmt.Sprintf("constant%d", len(constants)), RODATA|NOPTR)
		for i := 0; i < len(data); i += 8 {
			DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	return constants[string(data)]
}

// scratch returns aligned stack memory for some vectors.
func (s isa) scratch(vectors int) reg.Register {
	p := GP64()
	LEAQ(AllocLocal((vectors+1)*s.width).Offset(s.width-1), p)
	ANDQ(I8(-s.width), p)
	return p
}

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func indexed(base, index reg.Register, offset int) Mem {
	return Mem{Base: base, Index: index, Scale: 1, Disp: offset}
}

func base(slice string) reg.Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }
func param64(name string) reg.Register { return Load(Param(name), GP64()) }
func param32(name string) reg.Register { return Load(Param(name), GP32()) }

func copied(r Op) reg.GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

func shifted(r reg.Register, by uint8) reg.Register {
	SHLQ(U8(by), r)
	return r
}

// countDown emits a loop that takes step from counter until it is used up.
func countDown(label string, counter reg.Register, step int, body func()) {
	Label(label)
	body()
	SUBQ(U32(step), counter)
	JG(LabelRef(label))
}

func repeat(label string, times int, body func()) { countDown(label, copied(U32(times)), 1, body) }
