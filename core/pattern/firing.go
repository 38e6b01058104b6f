package pattern

import (
	"iter"
	"math/bits"
)

// Count returns the number of neurons that are +1.
func (b Bits) Count() (count int) {
	for _, word := range b {
		count += bits.OnesCount64(word)
	}
	return count
}

// Firing visits the neurons that are +1, in order.
func (b Bits) Firing() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(64*w + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
