package arm64

import (
	"fmt"
	"strings"
)

// A Lane is the size of a vector's elements, as instructions encode it.
type Lane uint32

// Lanes of 8, 16, 32 and 64 bits.
const (
	B Lane = iota
	H
	S
	D
)

// A shape is how an instruction sees a vector.
type shape struct {
	lane  Lane
	bytes int // 0 for the first lane alone
}

func (l Lane) whole() shape   { return shape{l, VectorBytes} }
func (l Lane) of(v V) Operand { return l.whole().inGo(v) }

// half is the lower half of a vector for half 0. Instructions on the upper half name the whole.
func (l Lane) half(half int) shape { return shape{l, VectorBytes / 2 << half} }

func (s shape) inGo(v V) Operand {
	if s.bytes == 0 {
		return Form("V%v", v)
	}
	return Form("V%v.%c%d", v, "BHSD"[s.lane], s.bytes>>s.lane)
}

func (s shape) inArm(v V) Operand {
	if s.bytes == 0 {
		return Form("v%v.%c[0]", v, "bhsd"[s.lane])
	}
	return Form("v%v.%d%c", v, s.bytes>>s.lane, "bhsd"[s.lane])
}

// An Op is a vector instruction. Its operands are in Arm's order, the result first.
type Op struct {
	name      string
	word      uint32 // with registers 0, if Go's assembler lacks the instruction
	shapes    []shape
	immediate []any
}

// Of returns a new vector that holds the result.
func (o Op) Of(sources ...V) V { return o.To(NewV(), sources...) }

// To puts the result in a vector, which some instructions also read, and returns that.
func (o Op) To(result V, sources ...V) V {
	vs, operands := append([]V{result}, sources...), []any{}
	if o.word != 0 {
		for i, v := range vs {
			operands = append(operands, o.shapes[i].inArm(v))
		}
		operands = append(operands, o.immediate...)
		emit(Form("WORD $%v // "+o.name+" %v"+strings.Repeat(", %v", len(operands)-1), append([]any{encoding{o.word, vs}}, operands...)...))
		return result
	}
	for i, v := range vs {
		operand := o.shapes[i].inGo(v)
		if o.name == "tbl" && i == 1 {
			operand = Form("[%v]", operand)
		}
		operands = append([]any{operand}, operands...)
	}
	Do("V"+strings.ToUpper(o.name), append(o.immediate, operands...)...)
	return result
}

// Reduce combines a power of two of vectors: neighbours first, so that few results wait for another.
func (o Op) Reduce(vs ...V) V {
	if len(vs) == 1 {
		return vs[0]
	}
	return o.Of(o.Reduce(vs[:len(vs)/2]...), o.Reduce(vs[len(vs)/2:]...))
}

type encoding struct {
	word      uint32
	registers []V
}

func (e encoding) String() string {
	for i, v := range e.registers {
		e.word |= uint32(v.number) << []int{0, 5, 16}[i]
	}
	return fmt.Sprintf("%#08x", e.word)
}
