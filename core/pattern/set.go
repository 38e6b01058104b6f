// Package pattern draws the patterns that a network stores.
package pattern

import "github.com/hopsweep/hopsweep/core/kernel"

// The largest sizes. Within them, overlaps and the weights of a block of neurons fit in 32 bits.
const (
	MaxNeurons  = 1 << 24
	MaxPatterns = 1 << 22
)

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
