// Package walsh holds the Walsh-Hadamard transform, and the routines that move
// numbers in and out of its order. Every CPU gives the same integers.
package walsh

import (
	"math/bits"

	"github.com/hopsweep/hopsweep/core/kernel"
)

// MinSize is the shortest vector. Every length is a power of two.
const MinSize = 128

const (
	lanes   = 8       // numbers in a vector register
	leaf    = 64      // numbers that are transformed in registers
	cached  = 1 << 12 // numbers that are transformed in the first cache
	maxWays = 8
	maxRun  = 1 << 15 // numbers in one call, since Go cannot preempt assembly
)

// A Label is a place in a vector, with a sign. The XOR of two labels has the product of their signs.
type Label = int32

// Minus is the bit of a label that negates.
const Minus Label = -1 << 31

// An Engine is one implementation of the routines. The comments in portable.go say what each field computes.
type Engine struct {
	leaves  func(x []int32)
	combine func(x []int32, ways, stride, count int)
	gather  func(to, from []int32, labels []Label, by Label)
	weigh   func(x []int32, signs []int8) int64
}

// For returns the engine that goes with a kernel.
func For(k *kernel.Kernel) *Engine {
	if k.Portable() {
		return portable
	}
	return best()
}

// Transform sets each x[a] to the sum of ±x[b], modulo 2³², with a minus where a and b share an odd number of bits.
func (e *Engine) Transform(x []int32) {
	checkSize(x)
	done := leaf // the length of the parts that are transformed
	if len(x) <= cached {
		e.leaves(x)
	} else {
		done = max(cached, len(x)/maxWays)
		for first := 0; first < len(x); first += done {
			e.Transform(x[first:][:done])
		}
	}
	for done < len(x) {
		ways := min(maxWays, len(x)/done)
		for first := 0; first < len(x); first += ways * done {
			for at := 0; at < done; at += maxRun {
				e.combine(x[first+at:first+ways*done], ways, done, min(done, maxRun))
			}
		}
		done *= ways
	}
}

// Gather sets to[i] to the entry of from, with the sign, that the XOR of labels[i] and by names.
// Bits that are past the length of from are ignored. The length of to must be a multiple of 8.
func (e *Engine) Gather(to, from []int32, labels []Label, by Label) {
	if checkSize(from); len(to)%lanes != 0 {
		panic("walsh: Gather needs whole vectors")
	}
	for at := 0; at < len(to); at += maxRun {
		end := min(at+maxRun, len(to))
		e.gather(to[at:end], from, labels[at:end], by)
	}
}

// Weigh multiplies each number by its sign, which is -1, 0 or 1, and returns the sum of the products' sizes.
func (e *Engine) Weigh(x []int32, signs []int8) (norm int64) {
	checkSize(x)
	for at := 0; at < len(x); at += maxRun {
		end := min(at+maxRun, len(x))
		norm += e.weigh(x[at:end], signs[at:end])
	}
	return norm
}

func checkSize(x []int32) {
	if len(x) < MinSize || bits.OnesCount(uint(len(x))) != 1 {
		panic("walsh: the length of a vector must be a power of two, from MinSize on")
	}
}
