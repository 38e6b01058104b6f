package pattern

import (
	"math/bits"

	"github.com/hopsweep/hopsweep/core/walsh"
)

// primitive has a primitive polynomial for each degree, as its terms below the
// leading one: bit j is the coefficient of x^j.
var primitive = [...]uint32{
	2: 0x3, 3: 0x3, 4: 0x3, 5: 0x5, 6: 0x3, 7: 0x3, 8: 0x1d, 9: 0x11, 10: 0x9, 11: 0x5, 12: 0x53, 13: 0x1b,
	14: 0x2b, 15: 0x3, 16: 0x2d, 17: 0x9, 18: 0x81, 19: 0x27, 20: 0x9, 21: 0x5, 22: 0x3, 23: 0x21, 24: 0x1b,
}

var primitiveLengths = lengths{1, degrees(2, 24, 1), "2^r - 1, for an r from 2 to 24"}

// A cycle is two periods of a binary sequence, so that every shift of it can be read in whole words.
type cycle struct {
	n     int
	terms Bits
}

// newCycle calls next for each of the n terms, in order.
func newCycle(n int, next func(t int) uint64) cycle {
	terms := NewBits(2*n + 128)
	for t := range uint(n) {
		term, again := next(int(t)), t+uint(n)
		terms[t/64] |= term << (t % 64)
		terms[again/64] |= term << (again % 64)
	}
	return cycle{n, terms}
}

// addTo adds term t+shift to each bit t of a row, for a shift from 0 to n. It leaves litter past the first n.
func (c cycle) addTo(row Bits, shift int) {
	terms, by := c.terms[shift/64:], uint(shift%64)
	for w := range row {
		row[w] ^= terms[w]>>by | terms[w+1]<<(64-by)
	}
}

// decimated returns the terms first, first + step, and so on, for a step up to n.
func (c cycle) decimated(first, step int) cycle {
	return newCycle(c.n, func(int) uint64 {
		term := c.terms.Bit(first)
		if first += step; first >= c.n {
			first -= c.n
		}
		return term
	})
}

// shiftRegister returns the output of a register that holds the next terms, the first in bit 0, and feeds back the sum of its taps.
func shiftRegister(degree int, taps, state uint32) cycle {
	return newCycle(1<<degree-1, func(int) uint64 {
		term := state & 1
		state = state>>1 | uint32(bits.OnesCount32(state&taps)&1)<<(degree-1)
		return uint64(term)
	})
}

// mSequence returns u, whose term t is Tr(a^t) for a root a of the primitive polynomial.
func mSequence(n int) cycle {
	degree := degreeOf(n)
	taps, start := primitive[degree], uint32(0)
	for t := 1; t < degree; t++ { // Newton's identities give the first terms
		below := taps >> (degree - t)
		start |= (uint32(bits.OnesCount32(start&below)) + uint32(t)*below) & 1 << t
	}
	return shiftRegister(degree, taps, start|uint32(degree%2))
}

func checkMSequence(s Spec) error {
	return checkMembers(s, primitiveLengths, func(n int) int { return n })
}

func mSequenceStructure(s Spec) structure {
	u := mSequence(s.N)
	return structure{roster{count: s.N, add: u.addTo}, u.label, u.keys}
}

// label returns u's register at term t, of which every later term is a sum of some bits.
func (c cycle) label(t int) walsh.Label {
	var register [1]uint64
	c.addTo(register[:], t)
	return walsh.Label(register[0] & uint64(c.n))
}

// keys gives, for each of some rising shifts μ, the bits of u's register that add up to its term μ later: those of a^μ.
func (c cycle) keys(keys []walsh.Label, shifts []uint64) {
	degree := degreeOf(c.n)
	power, shift, polynomial := walsh.Label(1), uint64(0), walsh.Label(1<<degree|primitive[degree])
	for p := range keys {
		for ; shift < shifts[p]; shift++ {
			power = power<<1 ^ polynomial&-(power>>(degree-1))
		}
		keys[p] = power
	}
}
