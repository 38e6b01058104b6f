package trial

import (
	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// A Shard is what a worker is handed.
type Shard []Range

// A Range is consecutive trials, for points that all have the same [Point.Networks].
type Range struct {
	Points       []*Point
	First, Count uint64
}

// maxBatch probes share each read of a network. More would only push their fields out of the cache.
const maxBatch = 128

// A Plan is the room that some points need. Equal plans can use the same [Runner].
type Plan struct {
	patterns pattern.Spec
	rule     string
	network  rule.Plan
	winners  bool
}

// PlanFor returns the plan for points that have the same networks.
func PlanFor(points ...*Point) Plan {
	first := points[0]
	network, winners := rule.Plan{N: first.N, M: first.M, Active: first.Active(), Options: first.options()}, false
	for _, p := range points {
		batches := (p.Probes + maxBatch - 1) / maxBatch
		network.Batch = max(network.Batch, (p.Probes+batches-1)/batches)
		network.Probes += p.Probes
		network.Sync = network.Sync || p.Update == recall.Sync
		network.Async = network.Async || p.Update == recall.Async
		network.Shuffled = network.Shuffled || p.Update == recall.Shuffled
		winners = winners || p.Winners
	}
	return Plan{first.patternSpec(), first.Rule, network, winners}
}

// Bytes returns the most memory that the plan's runner uses, with a crew of that many threads.
func (p Plan) Bytes(threads int) int64 {
	n, m := p.network.N, p.network.M
	store, step := rule.Named(p.rule).Terms(n, m)
	hands := crew.Hands(threads, int64(min(max(store, step*float64(p.network.Batch)), 1e18)))
	drawing := 24*int64(m) + int64(n) + p.patterns.Bytes()
	return drawing + pattern.SetBytes(n, m) + rule.Named(p.rule).Bytes(p.network, hands) + recall.BatchBytes(n, p.network.Batch, hands, p.winners)
}

// TermsPerSecond is about what one thread does.
const TermsPerSecond = 3e11

// SetupTerms guesses the work of drawing and storing one of a point's networks.
func SetupTerms(p *Point) float64 {
	store, _ := rule.Named(p.Rule).Terms(p.N, p.M)
	return store
}

// Terms guesses the work of one trial of a point, before any has been timed.
func Terms(p *Point) float64 {
	const usualSteps, perProbe, perHotNeuron = 10, 100_000, 1000
	store, step := rule.Named(p.Rule).Terms(p.N, p.M)
	steps := min(p.MaxSteps, usualSteps)
	if p.Hot() {
		steps, step = p.MaxSteps, step+perHotNeuron*float64(p.N)
	}
	return store + float64(p.Probes)*(perProbe+float64(1+steps)*step)
}
