// Package learn holds the rules whose weights are real numbers.
//
// The weights have the same bits on every CPU, kernel and number of threads.
// So sums go through package dense or run in one order, and a product that
// feeds a sum is rounded by a conversion, or Go would fuse the two on some CPUs.
package learn

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// Options are the parameters of the rules.
type Options struct {
	Margin     float64 // the κ that Margin is asked for; 0 is the largest
	TrainNoise float64 // the share of flipped bits that Robust prepares for
}

// An Outcome says how the search for weights ended.
type Outcome int

// The outcomes.
const (
	Direct     Outcome = iota // the rule solves nothing
	Solved                    // the weights were checked
	Impossible                // provably, no weights would do
	GaveUp                    // the effort ran out
)

// A Result is a learned network.
type Result struct {
	// Weights[j*n+i] is the weight from j to i. They are finite, a best effort
	// whatever the outcome, and valid until the next Learn.
	Weights []float32
	Outcome Outcome

	// Only Margin sets the rest.
	MeanMargin  float64 // each neuron's smallest κ, averaged
	LeastMargin float64 // the network's smallest κ
	Corrects    int     // flips that one step provably corrects at threshold 0, even if each weight moves by 2⁻²⁰
}

// A Learner learns sets of one size, one at a time, in the same memory.
type Learner interface {
	// Learn fails only if ctx ends.
	Learn(ctx context.Context, patterns *pattern.Set) (Result, error)
}

// A Rule makes learners for m patterns of n neurons.
type Rule struct {
	New   func(n, m int, o Options, k *kernel.Kernel, threads *crew.Crew) Learner // threads may be nil
	Bytes func(n, m int) int64                                                    // the most that a learner allocates
	Terms func(n, m int) float64                                                  // a rough cost, where 3e11 is a second
}

// spareBytes covers a learner's small parts, and the rounding up of its large ones.
const spareBytes = 128 << 10

// unpack sets the rows of x to the patterns from first on, as +1 and -1.
func unpack[T dense.Float](x dense.Matrix[T], patterns *pattern.Set, first int) {
	signs := [2]T{-1, 1}
	for p := range x.Rows {
		row, bits := x.Row(p), patterns.Row(first+p)
		for i := range row {
			row[i] = signs[bits.Bit(i)]
		}
	}
}
