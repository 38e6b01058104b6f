package local

import (
	"context"
	"time"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
)

// An Estimate is roughly what a sweep will cost.
type Estimate struct {
	Trials       uint64  // of the point that has most
	LargestBytes int64   // of one trial
	Seconds      float64 // on all threads; under a stopping rule, the most
}

// Estimate times a few points, evenly spaced, and lets each stand for those around it.
func (m Machine) Estimate(ctx context.Context, sw schedule.Sweep) Estimate {
	const samples = 16
	var e Estimate
	stride, pace := (len(sw.Points)+samples-1)/samples, 0.0
	for i := range sw.Points {
		if i%stride == 0 {
			pace = m.pace(ctx, sw.Points[min(i+stride/2, len(sw.Points)-1)].Point)
		}
		p := &sw.Points[i].Point
		e.LargestBytes = max(e.LargestBytes, m.Bytes(p))
		first, stop := sw.Trials(i)
		e.Trials = max(e.Trials, stop.Trials-first)
		e.Seconds += pace * m.plan(p).Terms(p) * float64(stop.Trials-first) / float64(m.Threads)
	}
	return e
}

// pace returns the seconds for each guessed term of a point, timing a smaller likeness of it if it is large.
func (m Machine) pace(ctx context.Context, p trial.Point) float64 {
	const likeness, most = 2047, 8192 // an n that Gold has too; patterns
	if trial.SetupTerms(&p) > 1e10 && p.Rule != "hebb" && p.Rule != rule.Signed {
		return 1 / trial.TermsPerSecond // learning outweighs the rest, and is too slow to try
	}
	if p.N > likeness && p.N*p.M > likeness*likeness/4 {
		if p.Family != pattern.GoldFamily && p.Family != pattern.SparseFamily {
			p.Family, p.Code, p.Patterns = "random", "", nil
		}
		p.M, p.Flips, p.N = max(1, p.M*likeness/p.N), p.Flips*likeness/p.N, likeness
	}
	p.M, p.Probes = min(p.M, most), min(p.Probes, 128)
	if p.Hot() && p.MaxSteps > 10 { // every step costs the same
		p.MaxSteps, p.AverageSteps = 10, 5
	}
	if p.Flips -= p.Flips % 2; p.Check() != nil {
		return 1 / trial.TermsPerSecond
	}

	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	start := time.Now()
	tallies, _ := trial.NewRunner(trial.PlanFor(&p), m.Kernel, nil).RunWhile(ctx, trial.Range{Points: []*trial.Point{&p}, Count: 1000},
		func() bool { return time.Since(start) < 10*time.Millisecond })
	pace := time.Since(start).Seconds() / (trial.Terms(&p) * float64(max(1, tallies[0].Trials)))
	if tallies[0].Trials == 0 {
		return max(pace, 1/trial.TermsPerSecond)
	}
	return pace
}
