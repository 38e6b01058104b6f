package trial

import (
	"context"
	"errors"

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
	kernel   *kernel.Kernel
	threads  *crew.Crew
	draw     pattern.Drawer
	patterns *pattern.Set
	network  rule.Network
	batch    *recall.Batch
	overlaps []int32

	// These are of the trial that is stored.
	trial      uint64
	stream     random.Stream
	learned    learn.Result
	targets    []uint32 // the order in which probes go round the patterns
	prints     []uint64 // of the patterns, once they are needed
	firstProbe int      // of the batch
}

// NewRunner returns a runner for the plan of points that pass Check. It borrows idle threads of the crew, which may be nil.
func NewRunner(plan Plan, k *kernel.Kernel, threads *crew.Crew) *Runner {
	n, m := plan.network.N, plan.network.M
	network := rule.Named(plan.rule).New(plan.network, k, threads)
	return &Runner{
		plan: plan, kernel: k, threads: threads, draw: plan.patterns.Drawer(), patterns: pattern.NewSet(n, m),
		network: network, batch: recall.NewBatch(network, n, plan.network.Batch, k, threads),
		overlaps: make([]int32, kernel.Pad(m, 4)), targets: make([]uint32, m), prints: make([]uint64, 0, m),
	}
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
		if p.patternSpec() != r.plan.patterns || p.Rule != r.plan.rule || p.options() != r.plan.network.Options || p.Seed != points[0].Seed {
			return random.Stream{}, errors.New("trial: the points of a range must have the same networks")
		}
	}
	if PlanFor(points...) != r.plan {
		return random.Stream{}, errors.New("trial: the runner was made for another plan")
	}
	return random.New(points[0].streamName()), nil
}

func (r *Runner) store(ctx context.Context, streams random.Stream, trial uint64) (err error) {
	r.trial, r.stream, r.prints = trial, streams.Trial(trial), r.prints[:0]
	r.draw(r.patterns, r.stream, r.threads)
	r.stream.Source(random.Targets, 0).Permute(r.targets, min(r.plan.network.Probes, len(r.targets)))
	r.learned, err = r.network.Store(ctx, r.patterns, r.stream)
	return err
}

// send recalls count probes, a batch at a time.
func (r *Runner) send(ctx context.Context, d *recall.Dynamics, count int,
	start func(i int, state pattern.Bits), finish func(i int, probe *recall.Probe),
) error {
	probes := r.batch.Probes()
	for first := 0; first < count; first += len(probes) {
		size := min(len(probes), count-first)
		for i := range size {
			start(first+i, probes[i].State)
		}
		r.firstProbe = first
		if err := r.batch.Run(ctx, d, r.stream, first, size); err != nil {
			return err
		}
		for i := range size {
			finish(first+i, &probes[i])
		}
	}
	return nil
}
