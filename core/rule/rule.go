// Package rule sets a network's weights from its patterns.
package rule

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
)

// A Plan is what a network stores, and what it must have room for.
type Plan struct {
	pattern.Spec
	learn.Options

	// These affect speed and memory, never a count.
	Batch                 int  // the most probes at once
	Probes                int  // all the probes that one network meets
	Sync, Async, Shuffled bool // the update orders that they use
	Form                  Form
	Window                int // under Redrawn, the neurons whose columns are held at once; whole strips
}

func (p Plan) oneAtATime() bool { return p.Async || p.Shuffled }

// A Form is how a network holds its patterns.
type Form int

// The forms, one for each kind of [pattern.Bank].
const (
	Stored Form = iota
	Transformed
	Redrawn
)

// A Network can store one set of patterns after another, in the same memory.
type Network interface {
	recall.Network
	// Store draws the patterns of a trial and sets the weights. It fails only if ctx ends.
	Store(ctx context.Context, stream random.Stream) (learn.Result, error)
	// Patterns returns the bank that has them.
	Patterns() pattern.Bank
}

// An Overlapper is a network that takes the overlaps of the states that it loads.
type Overlapper interface {
	// Loaded returns those of a probe, with every pattern, until the probe is first observed.
	Loaded(probe int) []int32
}

// A Recycler is a network that can leave some of its memory to later ones.
type Recycler interface {
	// Recycle does so, and returns the bytes. The network cannot be used again.
	Recycle() int64
}

// A Rule is a way to set weights.
type Rule struct {
	// Forms gives the ways to carry out a plan, from the fastest to the smallest.
	Forms func(Plan) iter.Seq[Plan]
	// New returns a network that has stored nothing yet.
	New func(Plan, *kernel.Kernel, *crew.Crew) Network
	// Bytes returns the most memory that it uses, with its patterns, when that many threads work on it.
	Bytes func(plan Plan, hands int) int64
	// Terms returns about how much work it is to store the patterns, and to take one probe one step.
	Terms func(Plan) (store, step float64)
	// Check says why it cannot store these patterns, if it cannot.
	Check func(pattern.Spec) error
	// Binary is whether a field sums over the firing neurons alone, as if states were 0 and 1.
	Binary bool
}

// The rules that callers treat apart.
const (
	Hebb       = "hebb"
	Signed     = "signed"
	Margin     = "margin"
	Robust     = "robust"
	Covariance = "covariance"
	Willshaw   = "willshaw"
)

var rules = map[string]Rule{
	Hebb:         hebbRule(false, func(pattern.Spec) error { return nil }),
	Signed:       hebbRule(true, checkSigned),
	"projection": matrixRule(learn.Projection),
	"storkey":    matrixRule(learn.Storkey),
	Margin:       matrixRule(learn.Margin),
	Robust:       matrixRule(learn.Robust),
	Covariance:   sparseRule(covariance, false),
	Willshaw:     sparseRule(willshaw, true),
}

// Names returns the names of the rules, in order.
func Names() []string { return slices.Sorted(maps.Keys(rules)) }

// Named returns the rule that has one of those names.
func Named(name string) Rule { return rules[name] }

func checkSigned(s pattern.Spec) error {
	switch {
	case s.Family != pattern.GoldFamily:
		return errors.New("the rule signed takes its signs from Gold sequences: use the family gold")
	case bits.Len(uint(s.N))%2 == 0:
		return fmt.Errorf("the rule signed needs n = 2^r - 1 with an odd r, not %d: the nearest is %d", s.N, s.N/2)
	case s.M > s.N:
		return fmt.Errorf("m is %d, but the rule signed has signs for only n = %d members", s.M, s.N)
	}
	return nil
}
