package arm64

import (
	"fmt"
	"strings"
)

// An Operand is text with registers in it.
type Operand struct {
	format string
	parts  []any
}

// Form returns an operand. A register among the parts is spelt as its number.
func Form(format string, parts ...any) Operand { return Operand{format, parts} }

// At addresses memory. After an instruction that ends in .P, the offset is added to base instead.
func At(base R, offset int) Operand { return Form("%d(R%v)", offset, base) }

// Indexed addresses memory by the sum of two registers.
func Indexed(base, index R) Operand { return Form("(R%v)(R%v)", base, index) }

// Shifted is a register times a power of two.
func Shifted(r R, by int) Operand { return Form("R%v<<%d", r, by) }

func (o Operand) String() string { return fmt.Sprintf(o.format, o.parts...) }

func (o Operand) mention() {
	for _, part := range o.parts {
		if p, ok := part.(interface{ mention() }); ok {
			p.mention()
		}
	}
}

// Do emits an instruction in Go's syntax. An int is an immediate, and a V is named as floating-point loads and stores do.
func Do(mnemonic string, operands ...any) {
	formats := make([]string, len(operands))
	for i, operand := range operands {
		switch operand.(type) {
		case int:
			formats[i] = "$%d"
		case R:
			formats[i] = "R%v"
		case V:
			formats[i] = "F%v"
		default:
			formats[i] = "%v"
		}
	}
	emit(Form(strings.TrimSpace(mnemonic+" "+strings.Join(formats, ", ")), operands...))
}

// Get returns a new register that holds the result of an instruction.
func Get(mnemonic string, sources ...any) R {
	r := newR()
	Do(mnemonic, append(sources, r)...)
	return r
}

func emit(line Operand) {
	line.mention()
	current.lines = append(current.lines, func() string { return "\t" + line.String() })
}

// Label names the next instruction.
func Label(name string) {
	current.labels[name] = len(current.lines)
	current.lines = append(current.lines, func() string { return "\n" + name + ":" })
}

// Branch emits a branch to a label, with the register that it tests, if any.
func Branch(mnemonic, label string, tested ...any) {
	if start, backwards := current.labels[label]; backwards {
		keepThroughLoop(start)
	}
	Do(mnemonic, append(tested, label)...)
}

// CountDown emits a loop that takes step from counter until it is used up.
func CountDown(label string, counter R, step int, body func()) {
	Label(label)
	body()
	Do("SUBS", step, counter)
	Branch("BGT", label)
}

// Repeat emits a loop that runs that many times.
func Repeat(label string, times int, body func()) { CountDown(label, Get("MOVD", times), 1, body) }
