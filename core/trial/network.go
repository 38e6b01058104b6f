package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// A Network is that of one trial, to look into. It is valid until its runner is used again.
type Network struct {
	Learned learn.Result
	runner  *Runner
	test    test
}

// Build draws and stores the network of one trial of a point.
func (r *Runner) Build(ctx context.Context, p *Point, trial uint64) (*Network, error) {
	streams, err := r.streams([]*Point{p})
	if err == nil {
		err = r.store(ctx, streams, trial)
	}
	return &Network{r.learned, r, newTest(p)}, err
}

// Patterns returns a copy of the first patterns, up to that many. Its Negative may cover more.
func (n *Network) Patterns(count int) *pattern.Set {
	set := pattern.NewSet(n.test.N, min(count, n.test.M))
	for p := range set.M {
		n.runner.patterns.Read(set.Row(p), p)
	}
	set.Negative = slices.Clone(n.runner.patterns.Negative())
	return set
}

// Fields returns the field of each neuron in a state, on the scale of θ, with the point's diagonal.
func (n *Network) Fields(state pattern.Bits) []float64 {
	return n.runner.batch.Fields(&n.test.dynamics, state)
}

// Weights returns the matrix, with the weights into a neuron as its row, by what each neuron's flip does to the fields.
func (n *Network) Weights() (weights [][]float64) {
	state, move := pattern.NewBits(n.test.N), 2.0
	if rule.Named(n.test.Rule).Binary {
		move = 1
	}
	silent := n.Fields(state)
	for range silent {
		weights = append(weights, make([]float64, len(silent)))
	}
	for j := range silent {
		state.Flip(j)
		for i, field := range n.Fields(state) {
			weights[i][j] = (field - silent[i]) / move
		}
		state.Flip(j)
	}
	return weights
}

// Recall replaces each of the states by its final state.
func (n *Network) Recall(ctx context.Context, states *pattern.Set) error {
	if states.N != n.test.N {
		return errors.New("trial: the states and the network differ in n")
	}
	r, d := n.runner, &n.test.dynamics
	r.batch.Watch = nil
	for first, probes := range r.batches(states.M) {
		for i := range probes {
			copy(probes[i].State, states.Row(first+i))
		}
		if err := cmp.Or(r.batch.Begin(ctx, d, len(probes)), r.batch.Run(ctx, d, r.stream, first)); err != nil {
			return err
		}
		for i := range probes {
			copy(states.Row(first+i), probes[i].State)
		}
	}
	return nil
}

// A Step is a state on a probe's path.
type Step struct {
	Flips   int // since the step before
	Wrong   int
	Overlap float64
	Energy  float64 // per neuron, at the last threshold
}

// Replay returns the path of one of the point's probes, from step 0 to its first repeated
// state, and the tally of that probe alone.
func (n *Network) Replay(ctx context.Context, probe int) ([]Step, Tally, error) {
	r, t := n.runner, &n.test
	if probe < 0 || probe >= t.Probes {
		return nil, Tally{}, errors.New("trial: the point has no such probe")
	}
	moving, target := r.batch.Probes()[:1], r.goals[0]
	r.corrupt(t, probe, target, moving[0].State)
	states := []pattern.Bits{slices.Clone(moving[0].State)}
	r.batch.Watch = func(_ int, p *recall.Probe) { states = append(states, slices.Clone(p.State)) }
	t.last = Tally{Trials: 1, Probes: 1}
	if err := r.send(ctx, t, probe, moving); err != nil {
		return nil, Tally{}, err
	}

	steps := make([]Step, len(states))
	for i, state := range states {
		e := compare(state, target)
		steps[i] = Step{state.Distance(states[max(i-1, 0)]), e.wrong, t.MeanOverlap(uint64(e.wrong), uint64(e.misses), 1), n.energy(state)}
	}
	return steps, t.last, nil
}

// energy is Σ sᵢ(θ - hᵢ/2) / n.
func (n *Network) energy(state pattern.Bits) (sum float64) {
	thetas, binary := n.test.dynamics.Thetas, rule.Named(n.test.Rule).Binary
	theta := thetas[len(thetas)-1].InexactFloat64()
	for i, field := range n.Fields(state) {
		if state.Bit(i) == 1 {
			sum += theta - field/2
		} else if !binary {
			sum -= theta - field/2
		}
	}
	return sum / float64(n.test.N)
}
