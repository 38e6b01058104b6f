// Package pattern draws the patterns that a network stores.
package pattern

import (
	"encoding/binary"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/kernel"
)

// The largest sizes. Within them, overlaps and the weights of a block of neurons fit in 32 bits.
const (
	MaxNeurons  = 1 << 24
	MaxPatterns = 1 << 22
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

// A Set is M patterns of N neurons.
type Set struct {
	N, M int
	// Negative has bit p set if the signed rule subtracts pattern p. It is nil except for gold with M <= N.
	Negative Bits
	words    []uint64
}

// NewSet returns m patterns of n neurons, all -1.
func NewSet(n, m int) *Set { return &Set{N: n, M: m, words: make([]uint64, SetBytes(n, m)/8)} }

// SetBytes returns the memory of a set.
func SetBytes(n, m int) int64 { return 8 * int64(Words(n)) * int64(kernel.Pad(m, kernel.BandPatterns)) }

// Row returns pattern p, which the caller may change.
func (s *Set) Row(p int) Bits { return s.words[p*Words(s.N) : (p+1)*Words(s.N)] }

// Rows returns the patterns in the kernel's layout, with rows of zeros up to a whole band.
func (s *Set) Rows() []uint64 { return s.words }

// Add appends a pattern of all -1, and returns it.
func (s *Set) Add() Bits {
	if s.M%kernel.BandPatterns == 0 {
		s.words = append(s.words, make([]uint64, SetBytes(s.N, 1)/8)...)
	}
	s.M++
	return s.Row(s.M - 1)
}
