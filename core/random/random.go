// Package random gives each trial its own counter-based random numbers, so that
// no count depends on the order in which work is done.
//
// Everything is AES-128 of the counter (trial, purpose, index). Changing
// anything here changes the counts of a seed, and so the model version.
package random

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// A Purpose keeps the numbers drawn for one job apart from all others.
type Purpose uint8

// New purposes go at the end.
const (
	patternBits Purpose = iota
	Members             // which members of a family are stored
	Targets             // the order in which probes go round the patterns
	Noise               // the bits flipped, by probe
	UpdateOrder         // the order of a shuffled step, by step
	heat                // thermal noise, by probe and step
	Winners             // the order in which equal fields win
)

// A Stream is all the randomness of one trial.
type Stream struct {
	cipher cipher.Block
	trial  uint64
}

// New returns the stream of trial 0. Streams of different names share nothing.
func New(name string) Stream {
	key := sha256.Sum256([]byte(name))
	block, err := aes.NewCipher(key[:16])
	if err != nil {
		panic(err) // only a wrong key size fails
	}
	return Stream{cipher: block}
}

// Trial returns the stream of the same name for another trial.
func (s Stream) Trial(trial uint64) Stream { return Stream{s.cipher, trial} }

func (s Stream) counter(purpose Purpose, index int) []byte {
	counter := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(counter, s.trial)
	binary.BigEndian.PutUint64(counter[8:], uint64(purpose)<<56|uint64(index))
	return counter
}

// A Keystream reads a trial's pattern bits in order.
type Keystream struct{ ctr cipher.Stream }

// Keystream returns the trial's pattern bits from word first on, which must be even.
func (s Stream) Keystream(first int) Keystream {
	return Keystream{cipher.NewCTR(s.cipher, s.counter(patternBits, first/2))}
}

// Fill sets words to the next bits.
func (k Keystream) Fill(words []uint64) {
	for len(words) > 0 {
		part := words[:min(len(words), len(zeros)/8)]
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&part[0])), 8*len(part))
		k.ctr.XORKeyStream(bytes, zeros[:len(bytes)])
		if cpu.IsBigEndian {
			for i := range part {
				part[i] = bits.ReverseBytes64(part[i])
			}
		}
		words = words[len(part):]
	}
}

var zeros [8192]byte

// A Source draws choices for one purpose, from a PCG generator that AES seeds.
type Source struct{ pcg rand.PCG }

// Source returns the choices for one purpose and index.
func (s Stream) Source(purpose Purpose, index int) (source Source) {
	seed := s.counter(purpose, index)
	s.cipher.Encrypt(seed, seed)
	source.pcg.Seed(binary.LittleEndian.Uint64(seed), binary.LittleEndian.Uint64(seed[8:]))
	return source
}

// below draws from 0 to n-1. For n up to 2²⁴ no chance is off by more than 2⁻⁴⁰ of itself.
func (s *Source) below(n int) uint64 {
	choice, _ := bits.Mul64(s.pcg.Uint64(), uint64(n))
	return choice
}

// UpTo draws from 0 to last, both included, with exactly equal chances however large last is.
func (s *Source) UpTo(last uint64) uint64 {
	for {
		if choice := s.pcg.Uint64() >> bits.LeadingZeros64(last); choice <= last {
			return choice
		}
	}
}

// Subset sets k of the first n bits of mask, and clears the rest. The subset
// for a smaller k is part of that for a larger one.
func (s Source) Subset(mask []uint64, n, k int) {
	clear(mask)
	for k > 0 {
		i := s.below(n)
		k -= int(^mask[i/64] >> (i % 64) & 1)
		mask[i/64] |= 1 << (i % 64)
	}
}

// Permute makes the first k elements of order the start of a random order of its indices.
func (s Source) Permute(order []uint32, k int) {
	for i := range order {
		order[i] = uint32(i)
	}
	for i := range k {
		j := i + int(s.below(len(order)-i))
		order[i], order[j] = order[j], order[i]
	}
}
