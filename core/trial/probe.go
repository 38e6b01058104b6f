package trial

import (
	"context"
	"math"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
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

func (r *Runner) target(probe int) pattern.Bits {
	return r.patterns.Row(int(r.targets[probe%len(r.targets)]))
}

// corrupt sets state to a probe: its pattern, with noise.
func (r *Runner) corrupt(t *test, probe int, state pattern.Bits) {
	source, target := r.stream.Source(random.Noise, probe), r.target(probe)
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
				e := compare(probe.State, r.target(r.firstProbe+i))
				tally.LateErrors, tally.LateMisses = tally.LateErrors+uint64(e.wrong), tally.LateMisses+uint64(e.misses)
			}
		}
	}
	err := r.send(ctx, &t.dynamics, t.Probes,
		func(i int, state pattern.Bits) {
			if r.corrupt(t, i, state); r.nearOther(state, i, state.Distance(r.target(i)), nil) {
				tally.Ambiguous++
			}
		},
		func(i int, probe *recall.Probe) { r.score(t, i, probe) })
	tally.Failures, tally.BitErrors = oneTrial(tally.Failures.Sum, tally.Probes), oneTrial(tally.BitErrors.Sum, tally.Probes*uint64(t.N))
	tally.addLearning(&r.learned)
	return err
}

func (r *Runner) score(t *test, i int, probe *recall.Probe) {
	tally, e := &t.last, compare(probe.State, r.target(i))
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
	case r.nearOther(probe.State, i, t.gauge.farthest, &t.gauge):
		tally.OnOther++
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

// nearOther reports whether a state is within some distance of a stored pattern other than
// a probe's own, and if there is a gauge, counts as a recall of it.
func (r *Runner) nearOther(state pattern.Bits, probe, distance int, g *gauge) bool {
	own := int(r.targets[probe%len(r.targets)])
	near := func(p int) bool {
		return p != own && state.Distance(r.patterns.Row(p)) <= distance && (g == nil || g.recalls(compare(state, r.patterns.Row(p))))
	}
	if distance == 0 {
		sought := fingerprint(state)
		for p, stored := range r.fingerprints() {
			if stored == sought && near(p) {
				return true
			}
		}
		return false
	}
	r.kernel.Overlaps(r.overlaps, r.patterns.Rows(), state, r.patterns.N)
	least := int32(r.patterns.N - 2*distance)
	for p, overlap := range r.overlaps[:r.patterns.M] {
		if overlap >= least && near(p) {
			return true
		}
	}
	return false
}

// fingerprint is equal for equal states. It reads only the first neurons, which any state has room for.
func fingerprint(state pattern.Bits) (sum uint64) {
	for _, word := range state[:8] {
		sum = bits.RotateLeft64(sum, 9) + word
	}
	return sum
}

func (r *Runner) fingerprints() []uint64 {
	for p := len(r.prints); p < r.patterns.M; p++ {
		r.prints = append(r.prints, fingerprint(r.patterns.Row(p)))
	}
	return r.prints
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
