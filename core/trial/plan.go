package trial

import (
	"math"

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
	rule    string
	winners bool
	asked   rule.Plan // by the points
	network rule.Plan // the form of that which is used
}

// PlanFor returns the fastest plan for points that have the same networks.
func PlanFor(points ...*Point) Plan {
	first := points[0]
	plan := Plan{rule: first.Rule, asked: rule.Plan{Spec: first.patternSpec(), Options: first.options()}}
	asked := &plan.asked
	for _, p := range points {
		batches := (p.Probes + maxBatch - 1) / maxBatch
		asked.Batch = max(asked.Batch, (p.Probes+batches-1)/batches)
		asked.Probes += p.Probes
		asked.Sync = asked.Sync || p.Update == recall.Sync
		asked.Async = asked.Async || p.Update == recall.Async
		asked.Shuffled = asked.Shuffled || p.Update == recall.Shuffled
		plan.winners = plan.winners || p.Winners
	}
	for plan.network = range rule.Named(plan.rule).Forms(plan.asked) {
		break
	}
	return plan
}

// Within returns the fastest plan for the same points that fits in some memory, with a crew of that many
// threads. If none does, it returns the smallest. All of them give the same counts.
func (p Plan) Within(memory int64, threads int) Plan {
	smallest, least := p, int64(math.MaxInt64)
	for p.network = range rule.Named(p.rule).Forms(p.asked) {
		if bytes := p.Bytes(threads); bytes <= memory {
			return p
		} else if bytes < least {
			smallest, least = p, bytes
		}
	}
	return smallest
}

// Bytes returns the most memory that the plan's runner uses, with a crew of that many threads.
func (p Plan) Bytes(threads int) int64 {
	n, m, batch := p.network.N, p.network.M, p.network.Batch
	store, step := rule.Named(p.rule).Terms(p.network)
	hands := crew.Hands(threads, int64(min(max(store, step*float64(batch)), 1e18)))
	own := 20*int64(m) + int64(n) + int64(batch+1)*(10*int64(pattern.Words(n))+160)
	return own + rule.Named(p.rule).Bytes(p.network, hands) + recall.BatchBytes(n, batch, hands, p.winners)
}

// TermsPerSecond is about what one thread does.
const TermsPerSecond = 3e11

// SetupTerms guesses the work of drawing and storing one of a point's networks.
func SetupTerms(p *Point) float64 {
	store, _ := rule.Named(p.Rule).Terms(PlanFor(p).network)
	return store
}

// Terms guesses the work of one trial of a point, before any has been timed.
func Terms(p *Point) float64 { return PlanFor(p).Terms(p) }

// Terms is the same guess for one of the plan's points, in the plan's form.
func (p Plan) Terms(point *Point) float64 {
	const usualSteps, perProbe, perHotNeuron = 10, 100_000, 1000
	store, step := rule.Named(p.rule).Terms(p.network)
	steps := min(point.MaxSteps, usualSteps)
	if point.Hot() {
		steps, step = point.MaxSteps, step+perHotNeuron*float64(point.N)
	}
	return store + float64(point.Probes)*(perProbe+float64(1+steps)*step)
}
