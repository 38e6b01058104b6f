package pattern

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/kernel"
)

// Bits is a pattern or a state: bit i is 1 if neuron i is +1. Bits past the last neuron are 0.
type Bits []uint64

// Words returns the length of the Bits of n neurons, padded for the kernel.
func Words(n int) int { return kernel.Pad(n, kernel.StripNeurons) / 64 }

// NewBits returns n neurons, all -1.
func NewBits(n int) Bits { return make(Bits, Words(n)) }

// Bit returns 1 if neuron i is +1, and 0 if it is -1.
func (b Bits) Bit(i int) uint64 { return b[uint(i)/64] >> (uint(i) % 64) & 1 }

// Flip negates neuron i.
func (b Bits) Flip(i int) { b[uint(i)/64] ^= 1 << (uint(i) % 64) }

// Signs returns the first n neurons as +1 and -1.
func (b Bits) Signs(n int) []int {
	signs := make([]int, n)
	for i := range signs {
		signs[i] = 2*int(b.Bit(i)) - 1
	}
	return signs
}

// Append appends the first n neurons in whole bytes, with neuron 0 in the lowest bit.
func (b Bits) Append(data []byte, n int) []byte {
	end := len(data) + (n+7)/8
	for _, word := range b[:(n+63)/64] {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return data[:end]
}

// SetBytes sets n neurons from what Append wrote.
func (b Bits) SetBytes(data []byte, n int) {
	for w := range (n + 63) / 64 {
		var word [8]byte
		copy(word[:], data[8*w:])
		b[w] = binary.LittleEndian.Uint64(word[:])
	}
	b.Trim(n)
}

// Distance returns the number of neurons in which two states differ.
func (b Bits) Distance(other Bits) int {
	distance := 0
	for w, word := range b {
		distance += bits.OnesCount64(word ^ other[w])
	}
	return distance
}

// Trim clears the bits past the first n.
func (b Bits) Trim(n int) {
	if n/64 < len(b) {
		b[n/64] &= 1<<(n%64) - 1
		clear(b[n/64+1:])
	}
}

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

// negate negates the first n neurons.
func (b Bits) negate(n int) {
	for w := range b {
		b[w] = ^b[w]
	}
	b.Trim(n)
}

// add adds a row of the same length, modulo 2.
func (b Bits) add(other Bits) {
	for w, word := range other[:len(b)] {
		b[w] ^= word
	}
}

// pivot returns the first bit that is set, or -1.
func (b Bits) pivot() int {
	for w, word := range b {
		if word != 0 {
			return 64*w + bits.TrailingZeros64(word)
		}
	}
	return -1
}
