// Package rule sets a network's weights from its patterns.
package rule

import (
	"maps"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
)

// A Plan is what a network must have room for. It affects speed and memory, never a count.
type Plan struct {
	N, M                  int
	Batch                 int  // the most probes at once
	Probes                int  // all the probes that one network meets
	Sync, Async, Shuffled bool // the update orders that they use
}

// A Network can store one set of patterns after another, in the same memory.
type Network interface {
	recall.Network
	// Store sets the weights. The set must not change while probes run.
	Store(patterns *pattern.Set)
}

// A Rule is a way to set weights.
type Rule struct {
	// New returns a network that has stored nothing yet.
	New func(Plan, *kernel.Kernel, *crew.Crew) Network
	// Bytes returns the most memory that it uses when that many threads work on it.
	Bytes func(plan Plan, hands int) int64
	// Terms returns about how much work a step of one probe is.
	Terms func(n, m int) int64
}

var rules = map[string]Rule{
	"hebb": {newHebb, hebbBytes, hebbTerms},
}

// Names returns the names of the rules, in order.
func Names() []string { return slices.Sorted(maps.Keys(rules)) }

// Named returns the rule that has one of those names.
func Named(name string) Rule { return rules[name] }
