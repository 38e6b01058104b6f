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
}

// PlanFor returns the plan for points that have the same networks.
func PlanFor(points ...*Point) Plan {
	first := points[0]
	network := rule.Plan{N: first.N, M: first.M}
	for _, p := range points {
		batches := (p.Probes + maxBatch - 1) / maxBatch
		network.Batch = max(network.Batch, (p.Probes+batches-1)/batches)
		network.Probes += p.Probes
		network.Sync = network.Sync || p.Update == recall.Sync
		network.Async = network.Async || p.Update == recall.Async
		network.Shuffled = network.Shuffled || p.Update == recall.Shuffled
	}
	return Plan{first.patternSpec(), first.Rule, network}
}

// Bytes returns the most memory that the plan's runner uses, with a crew of that many threads.
func (p Plan) Bytes(threads int) int64 {
	n, m := p.network.N, p.network.M
	hands := crew.Hands(threads, p.stepTerms()*int64(max(p.network.Batch, setupSteps)))
	drawing := 8*int64(m) + int64(n)
	return drawing + pattern.SetBytes(n, m) + rule.Named(p.rule).Bytes(p.network, hands) + recall.BatchBytes(n, p.network.Batch, hands)
}

// setupSteps is about what drawing and storing a network costs, in steps of one probe.
const setupSteps = 10

func (p Plan) stepTerms() int64 { return rule.Named(p.rule).Terms(p.network.N, p.network.M) }

// SetupTerms guesses the work of drawing and storing one of a point's networks.
func SetupTerms(p *Point) float64 { return setupSteps * float64(PlanFor(p).stepTerms()) }

// Terms guesses the work of one trial of a point, before any has been timed.
func Terms(p *Point) float64 {
	const usualSteps, perProbe = 10, 100_000
	return SetupTerms(p) + float64(p.Probes)*(perProbe+float64(1+min(p.MaxSteps, usualSteps))*float64(PlanFor(p).stepTerms()))
}
