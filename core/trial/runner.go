package trial

import (
	"context"
	"errors"
	"iter"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// Run returns the tally of a point's first trials, on one thread and the best kernel.
func Run(ctx context.Context, p Point, trials uint64) (Tally, error) {
	if err := p.Check(); err != nil {
		return Tally{}, err
	}
	tallies, err := NewRunner(PlanFor(&p), kernel.Best(), nil).Run(ctx, Range{[]*Point{&p}, 0, trials})
	if err != nil {
		return Tally{}, err
	}
	return tallies[0], nil
}

// Draw returns the patterns that one trial of a point stores. The point must pass Check.
func (p *Point) Draw(trial uint64) *pattern.Set {
	set := pattern.NewSet(p.N, p.M)
	p.patternSpec().Drawer()(set, random.New(p.streamName()).Trial(trial), nil)
	return set
}

// A Runner holds the memory of one network, and runs one trial after another in it.
type Runner struct {
	// Each, if set, is given the tally of every trial that finishes.
	Each func(p *Point, trial uint64, tally *Tally)

	plan     Plan
	network  rule.Network
	patterns pattern.Bank
	batch    *recall.Batch

	// These are of the trial that is stored.
	trial   uint64
	stream  random.Stream
	learned learn.Result
	targets []uint32 // the order in which probes go round the patterns
	others  others

	goals []pattern.Bits // the patterns of the batch's probes
}

// NewRunner returns a runner for the plan of points that pass Check. It borrows idle threads of the crew, which may be nil.
func NewRunner(plan Plan, k *kernel.Kernel, threads *crew.Crew) *Runner {
	network := rule.Named(plan.rule).New(plan.network, k, threads)
	r := &Runner{
		plan: plan, network: network, patterns: network.Patterns(),
		batch:   recall.NewBatch(network, plan.network.N, plan.network.Batch, k, threads),
		targets: make([]uint32, plan.network.M), others: newOthers(plan.network, network.Patterns()),
	}
	for range plan.network.Batch {
		r.goals = append(r.goals, pattern.NewBits(plan.network.N))
	}
	return r
}

// Recycle leaves what it can of the runner's memory to later ones, and returns those bytes. The runner cannot be used again.
func (r *Runner) Recycle() int64 {
	if network, ok := r.network.(rule.Recycler); ok {
		return network.Recycle()
	}
	return 0
}

// Run returns a tally for each point of a range.
func (r *Runner) Run(ctx context.Context, trials Range) ([]Tally, error) {
	return r.RunWhile(ctx, trials, func() bool { return true })
}

// RunWhile is Run, but asks more before each trial after the first. If ctx
// ends, it returns the tallies of the trials that had finished, and the error.
func (r *Runner) RunWhile(ctx context.Context, trials Range, more func() bool) ([]Tally, error) {
	streams, err := r.streams(trials.Points)
	if err != nil {
		return nil, err
	}
	tests := make([]test, len(trials.Points))
	for i, p := range trials.Points {
		tests[i] = newTest(p)
	}
	tallies := make([]Tally, len(tests))
	for trial := uint64(0); trial < trials.Count && (trial == 0 || more()); trial++ {
		err := r.store(ctx, streams, trials.First+trial)
		for i := 0; i < len(tests) && err == nil; i++ {
			err = r.probe(ctx, &tests[i])
		}
		if err != nil {
			return tallies, err
		}
		for i := range tests {
			if tallies[i].Add(&tests[i].last); r.Each != nil {
				r.Each(tests[i].Point, r.trial, &tests[i].last)
			}
		}
	}
	return tallies, nil
}

// streams returns the stream of trial 0 of some points, if they are the runner's.
func (r *Runner) streams(points []*Point) (random.Stream, error) {
	for _, p := range points {
		if p.patternSpec() != r.plan.asked.Spec || p.Rule != r.plan.rule || p.options() != r.plan.asked.Options || p.Seed != points[0].Seed {
			return random.Stream{}, errors.New("trial: the points of a range must have the same networks")
		}
	}
	if plan := PlanFor(points...); plan.asked != r.plan.asked || plan.winners != r.plan.winners {
		return random.Stream{}, errors.New("trial: the runner was made for another plan")
	}
	return random.New(points[0].streamName()), nil
}

func (r *Runner) store(ctx context.Context, streams random.Stream, trial uint64) (err error) {
	r.trial, r.stream = trial, streams.Trial(trial)
	r.others.forget()
	r.stream.Source(random.Targets, 0).Permute(r.targets, min(r.plan.network.Probes, len(r.targets)))
	r.learned, err = r.network.Store(ctx, r.stream)
	return err
}

// batches gives the first probe of each batch of that many, and the batch's probes.
func (r *Runner) batches(count int) iter.Seq2[int, []recall.Probe] {
	return func(yield func(int, []recall.Probe) bool) {
		probes := r.batch.Probes()
		for first := 0; first < count && yield(first, probes[:min(len(probes), count-first)]); {
			first += len(probes)
		}
	}
}
