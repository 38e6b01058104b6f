package trial

import (
	"context"
	"math"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// A test is a point with its decimals resolved.
type test struct {
	*Point
	dynamics recall.Dynamics
	gauge    gauge
	chance   float64
	last     Tally // counted only once every point has finished the trial
}

func newTest(p *Point) test {
	return test{Point: p, dynamics: p.dynamics(), gauge: p.gauge(), chance: p.chance()}
}

// An errorCount is how a state differs from a pattern.
type errorCount struct{ wrong, misses int }

func compare(state, target pattern.Bits) (e errorCount) {
	for w, word := range target {
		e.wrong += bits.OnesCount64(word ^ state[w])
		e.misses += bits.OnesCount64(word &^ state[w])
	}
	return e
}

// own returns the number of a probe's pattern.
func (r *Runner) own(probe int) int { return int(r.targets[probe%len(r.targets)]) }

// corrupt sets target to a probe's pattern, and state to that with noise.
func (r *Runner) corrupt(t *test, probe int, target, state pattern.Bits) {
	source := r.stream.Source(random.Noise, probe)
	r.patterns.Read(target, r.own(probe))
	switch t.NoiseModel {
	case Exact:
		source.Subset(state, t.N, t.Flips)
	case Draws:
		source.Draws(state, t.N, t.Flips)
	case Bernoulli:
		source.Bernoulli(state, t.N, t.chance)
	case Swap:
		firing := target.Count()
		source.Swaps(state, target, t.N, min(t.Flips/2, firing, t.N-firing))
	}
	for w, word := range target {
		state[w] ^= word
	}
}

// probe sets t.last to the tally of the trial whose network is stored.
func (r *Runner) probe(ctx context.Context, t *test) error {
	t.last = Tally{Trials: 1, Probes: uint64(t.Probes)}
	tally := &t.last
	if r.batch.Watch = nil; t.Hot() {
		r.batch.Watch = func(i int, probe *recall.Probe) {
			if probe.Steps > t.MaxSteps-t.AverageSteps {
				e := compare(probe.State, r.goals[i])
				tally.LateErrors, tally.LateMisses = tally.LateErrors+uint64(e.wrong), tally.LateMisses+uint64(e.misses)
			}
		}
	}
	for first, probes := range r.batches(t.Probes) {
		for i := range probes {
			r.corrupt(t, first+i, r.goals[i], probes[i].State)
		}
		if err := r.send(ctx, t, first, probes); err != nil {
			return err
		}
	}
	tally.Failures, tally.BitErrors = oneTrial(tally.Failures.Sum, tally.Probes), oneTrial(tally.BitErrors.Sum, tally.Probes*uint64(t.N))
	tally.addLearning(&r.learned)
	return nil
}

// send recalls a batch of probes that have been corrupted, and adds what became of them to t.last.
func (r *Runner) send(ctx context.Context, t *test, first int, probes []recall.Probe) error {
	if err := r.batch.Begin(ctx, &t.dynamics, len(probes)); err != nil {
		return err
	}
	for i := range probes {
		r.others.seek(search{state: probes[i].State, own: r.own(first + i), distance: probes[i].State.Distance(r.goals[i])})
	}
	loaded, _ := r.network.(rule.Overlapper)
	t.last.Ambiguous += r.others.count(ctx, loaded)

	if err := r.batch.Run(ctx, &t.dynamics, r.stream, first); err != nil {
		return err
	}
	for i := range probes {
		r.score(t, first+i, &probes[i], r.goals[i])
	}
	t.last.OnOther += r.others.count(ctx, nil)
	return ctx.Err()
}

// score counts a probe's end, but for whether it is on another pattern, which it leaves to be sought.
func (r *Runner) score(t *test, i int, probe *recall.Probe, target pattern.Bits) {
	tally, e := &t.last, compare(probe.State, target)
	tally.BitErrors.Sum += uint64(e.wrong)
	tally.Misses += uint64(e.misses)
	tally.Steps += uint64(probe.Steps)
	tally.Overlaps[t.gauge.bin(e)]++
	recalled := t.gauge.recalls(e)
	switch {
	case recalled:
		tally.OnPattern++
	case t.gauge.recalls(errorCount{t.N - e.wrong, t.gauge.active - e.misses}):
		tally.OnNegative++
	default:
		r.others.seek(search{state: probe.State, own: r.own(i), distance: t.gauge.farthest, gauge: &t.gauge})
	}
	if !recalled || probe.End == recall.Cycled && t.Cycles == Fail {
		if tally.Failures.Sum < uint64(len(tally.FirstFailed)) {
			tally.FirstFailed[tally.Failures.Sum] = Failure{r.trial, uint64(i)}
		}
		tally.Failures.Sum++
	}
	switch probe.End {
	case recall.Cycled:
		tally.Cycled++
	case recall.Unsettled:
		tally.Unsettled++
	case recall.Fixed:
	}
}

func (t *Tally) addLearning(result *learn.Result) {
	switch result.Outcome {
	case learn.Solved:
		t.Solved++
	case learn.Impossible:
		t.Impossible++
	case learn.GaveUp:
		t.GaveUp++
	case learn.Direct:
	}
	t.Margins, t.LeastMargin = int64(math.Round(result.MeanMargin/MarginUnit)), int64(math.Floor(result.LeastMargin/MarginUnit))
	t.LeastCorrects = int64(result.Corrects)
}
