package trial

import (
	"context"
	"errors"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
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
	plan     Plan
	threads  *crew.Crew
	draw     pattern.Drawer
	patterns *pattern.Set
	network  rule.Network
	batch    *recall.Batch
	targets  []uint32 // the order in which probes go round the patterns
}

// NewRunner returns a runner for the plan of points that pass Check. It borrows idle threads of the crew, which may be nil.
func NewRunner(plan Plan, k *kernel.Kernel, threads *crew.Crew) *Runner {
	n, m := plan.network.N, plan.network.M
	network := rule.Named(plan.rule).New(plan.network, k, threads)
	return &Runner{
		plan: plan, threads: threads, draw: plan.patterns.Drawer(), patterns: pattern.NewSet(n, m),
		network: network, batch: recall.NewBatch(network, n, plan.network.Batch, k, threads), targets: make([]uint32, m),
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
		tests[i] = test{Point: p, dynamics: p.dynamics(), maxErrors: p.maxErrors()}
	}
	tallies := make([]Tally, len(tests))
	for trial := uint64(0); trial < trials.Count && (trial == 0 || more()); trial++ {
		stream := streams.Trial(trials.First + trial)
		r.store(stream)
		for i := range tests {
			if tests[i].last, err = r.probe(ctx, &tests[i], stream); err != nil {
				return tallies, err
			}
		}
		for i := range tests {
			tallies[i].Add(&tests[i].last)
		}
	}
	return tallies, nil
}

// Recall replaces each of the states by its final state in the network of a point's trial 0.
func (r *Runner) Recall(ctx context.Context, p *Point, states *pattern.Set) error {
	stream, err := r.streams([]*Point{p})
	if err != nil {
		return err
	}
	if states.N != p.N {
		return errors.New("trial: the states and the network differ in n")
	}
	r.store(stream)
	return r.send(ctx, p.dynamics(), stream, states.M,
		func(i int, state pattern.Bits) { copy(state, states.Row(i)) },
		func(i int, probe *recall.Probe) { copy(states.Row(i), probe.State) })
}

// streams returns the stream of trial 0 of some points, if they are the runner's.
func (r *Runner) streams(points []*Point) (random.Stream, error) {
	for _, p := range points {
		if p.patternSpec() != r.plan.patterns || p.Rule != r.plan.rule || p.Seed != points[0].Seed {
			return random.Stream{}, errors.New("trial: the points of a range must have the same networks")
		}
	}
	if PlanFor(points...) != r.plan {
		return random.Stream{}, errors.New("trial: the runner was made for another plan")
	}
	return random.New(points[0].streamName()), nil
}

func (r *Runner) store(stream random.Stream) {
	r.draw(r.patterns, stream, r.threads)
	r.network.Store(r.patterns)
	stream.Source(random.Targets, 0).Permute(r.targets, min(r.plan.network.Probes, len(r.targets)))
}

// A test is a point with its decimals resolved.
type test struct {
	*Point
	dynamics  recall.Dynamics
	maxErrors int
	last      Tally // counted only once every point has finished the trial
}

// probe returns the tally of one trial, on the network that is stored.
func (r *Runner) probe(ctx context.Context, t *test, stream random.Stream) (Tally, error) {
	target := func(i int) pattern.Bits { return r.patterns.Row(int(r.targets[i%t.M])) }
	tally := Tally{Trials: 1, Probes: uint64(t.Probes)}
	var failures, bitErrors uint64
	err := r.send(ctx, t.dynamics, stream, t.Probes,
		func(i int, state pattern.Bits) {
			stream.Source(random.Noise, i).Subset(state, t.N, t.Flips)
			for w, word := range target(i) {
				state[w] ^= word
			}
		},
		func(i int, probe *recall.Probe) {
			wrong := probe.State.Distance(target(i))
			bitErrors += uint64(wrong)
			tally.Steps += uint64(probe.Steps)
			if wrong > t.maxErrors || probe.End == recall.Cycled && t.Cycles == Fail {
				failures++
			}
			switch probe.End {
			case recall.Cycled:
				tally.Cycled++
			case recall.Unsettled:
				tally.Unsettled++
			case recall.Fixed:
			}
		})
	tally.Failures, tally.BitErrors = oneTrial(failures, tally.Probes), oneTrial(bitErrors, tally.Probes*uint64(t.N))
	return tally, err
}

// send recalls count probes, a batch at a time.
func (r *Runner) send(ctx context.Context, d recall.Dynamics, stream random.Stream, count int,
	start func(i int, state pattern.Bits), finish func(i int, probe *recall.Probe),
) error {
	probes := r.batch.Probes()
	for first := 0; first < count; first += len(probes) {
		size := min(len(probes), count-first)
		for i := range size {
			start(first+i, probes[i].State)
		}
		if err := r.batch.Run(ctx, d, stream, size); err != nil {
			return err
		}
		for i := range size {
			finish(first+i, &probes[i])
		}
	}
	return nil
}
