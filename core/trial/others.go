package trial

import (
	"context"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/rule"
)

// A search is for a stored pattern, other than a probe's own, that is within some distance of a state.
type search struct {
	state    pattern.Bits
	own      int
	distance int
	gauge    *gauge // if set, the state must also count as a recall of it
	found    bool
}

// others gathers searches, so that they share one reading of the patterns.
type others struct {
	plan     rule.Plan
	patterns pattern.Bank
	searches []search

	prints []uint64 // of the patterns, once they are needed
	row    pattern.Bits
	far    []*search
	states []pattern.Bits
}

func newOthers(plan rule.Plan, patterns pattern.Bank) others {
	return others{plan: plan, patterns: patterns, searches: make([]search, 0, plan.Batch), row: pattern.NewBits(plan.N)}
}

// forget is for when the patterns change.
func (o *others) forget() { o.prints = o.prints[:0] }

func (o *others) seek(s search) { o.searches = append(o.searches, s) }

// count makes the searches, and returns how many found a pattern, unless ctx ends.
// If a network is given, they are of the states that it has just loaded.
func (o *others) count(ctx context.Context, network rule.Overlapper) (found uint64) {
	o.far, o.states = o.far[:0], o.states[:0]
	for i := range o.searches {
		switch s := &o.searches[i]; {
		case network != nil:
			s.among(network.Loaded(i), o.plan.N)
		case s.distance == 0 && o.plan.Form != rule.Transformed: // where a transform is faster
			s.found = o.hasCopy(s)
		default:
			o.far, o.states = append(o.far, s), append(o.states, s.state)
		}
	}
	if len(o.far) > 0 {
		o.patterns.Overlaps(ctx, o.states, func(i int, overlaps []int32) { o.far[i].among(overlaps, o.plan.N) })
	}
	for _, s := range o.searches {
		if s.found {
			found++
		}
	}
	o.searches = o.searches[:0]
	return found
}

// among makes the search, given the overlaps of its state of n neurons.
func (s *search) among(overlaps []int32, n int) {
	least, firing := int32(n-2*s.distance), 0
	if s.gauge != nil {
		firing = s.state.Count()
	}
	for p, overlap := range overlaps {
		if overlap < least || p == s.own {
			continue
		}
		// Misses have a price of their own only in sparse patterns, which all have as many neurons firing.
		wrong := (n - int(overlap)) / 2
		if s.gauge == nil || s.gauge.recalls(errorCount{wrong, (wrong + s.gauge.active - firing) / 2}) {
			s.found = true
			return
		}
	}
}

// hasCopy makes a search at a distance of 0.
func (o *others) hasCopy(s *search) bool {
	o.prints = slices.Grow(o.prints, o.plan.M-len(o.prints))
	for p := len(o.prints); p < o.plan.M; p++ {
		o.patterns.Read(o.row[:printWords], p)
		o.prints = append(o.prints, fingerprint(o.row))
	}
	sought := fingerprint(s.state)
	for p, stored := range o.prints {
		if stored != sought || p == s.own {
			continue
		}
		if o.patterns.Read(o.row, p); slices.Equal(o.row, s.state) {
			return true
		}
	}
	return false
}

const printWords = 8 // which any state has room for

// fingerprint is equal for equal states. It reads only the first neurons.
func fingerprint(state pattern.Bits) (sum uint64) {
	for _, word := range state[:printWords] {
		sum = bits.RotateLeft64(sum, 9) + word
	}
	return sum
}
