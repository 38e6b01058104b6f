package arm64

import (
	"slices"
	"strconv"
)

// R is a general register.
type R struct{ *register }

// V is a vector register.
type V struct{ *register }

// A register is live from its first line to its last. A value that
// goes round a loop must therefore be set before the loop's label.
type register struct {
	vector      bool
	first, last int
	number      int
}

// NewV returns a vector register with no value yet.
func NewV() V { return V{&register{vector: true, first: -1}} }

func newR() R { return R{&register{first: -1}} }

func (r *register) String() string { return strconv.Itoa(r.number) }

// mention notes that the next line uses the register.
func (r *register) mention() {
	if r.last = len(current.lines); r.first < 0 {
		r.first = r.last
		current.registers = append(current.registers, r)
	}
}

// keepThroughLoop keeps alive, until the next line, whatever is live at an earlier one.
func keepThroughLoop(start int) {
	for _, r := range current.registers {
		if r.first < start && start <= r.last {
			r.mention()
		}
	}
}

// reserved are the general registers of the linker (16, 17), the platform (18), and Go (26 on).
var reserved = []int{16, 17, 18, 26, 27, 28, 29, 30, 31}

// allocate numbers registers that are in the order of their first lines, and reports whether there are enough.
// A result may take the place of an operand that dies on its line.
func allocate(registers []*register) bool {
	for i, r := range registers {
		taken := func(other *register) bool {
			return other.vector == r.vector && other.number == r.number && other.last > r.first
		}
		for slices.ContainsFunc(registers[:i], taken) || !r.vector && slices.Contains(reserved, r.number) {
			r.number++
		}
		if r.number > 31 {
			return false
		}
	}
	return true
}
