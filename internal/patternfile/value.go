package patternfile

import (
	"bytes"
	"strings"

	"github.com/hopsweep/hopsweep/internal/number"
)

// A value is what a file says of one neuron. Each has its own bit, so that values can be gathered by OR.
type value uint8

const (
	zero value = 1 << iota
	minus
	plus

	invalid value = 0
	mixed         = zero | minus
)

const (
	valueAdvice = "values must be 1 and -1, or 1 and 0"
	mixAdvice   = "a neuron has two states, so use 1 and -1, or 1 and 0, throughout"
)

func valueOf(x float64) value { return one(x == 0)*zero | one(x == -1)*minus | one(x == 1)*plus }

// one compiles to no branch. One on a neuron's value would be mispredicted half the time.
func one(condition bool) value {
	if condition {
		return 1
	}
	return 0
}

func parseValue(cell []byte) value {
	switch {
	case bytes.EqualFold(cell, []byte("true")):
		return plus
	case bytes.EqualFold(cell, []byte("false")):
		return zero
	case len(cell) > 1 && isBitString(cell[:2]): // 01 is two neurons, not the number 1
		return invalid
	}
	x, ok := number.Parse(strings.Replace(string(cell), ",", ".", 1))
	if !ok {
		return invalid
	}
	return valueOf(x)
}

func isBitString(cell []byte) bool {
	for _, c := range cell {
		if c|1 != '1' {
			return false
		}
	}
	return len(cell) > 0
}

// A bitList packs values as they arrive, so that memory follows the data and not what a file claims.
type bitList struct {
	words []uint64
	n     int
	seen  value
}

func (l *bitList) push(v value) {
	if l.n%64 == 0 {
		l.words = append(l.words, 0)
	}
	l.words[len(l.words)-1] |= uint64(v/plus) << (uint(l.n) % 64)
	l.n++
	l.seen |= v
}
