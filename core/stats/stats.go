// Package stats turns tallies into error rates with 95% confidence intervals.
package stats

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/mathext"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A Rate is an estimate and its 95% confidence interval.
type Rate struct{ Value, Low, High float64 }

// PatternErrors returns the share of probes that failed. The tally must hold a trial.
func PatternErrors(t *trial.Tally) Rate { return newSample(t, &t.Failures, 1).rate() }

// BitErrors returns the share of bits that ended wrong, with n neurons. The tally must hold a trial.
func BitErrors(t *trial.Tally, n int) Rate { return newSample(t, &t.BitErrors, n).rate() }

// Precise reports whether half the width of the interval of [PatternErrors] is at most that share of the rate.
func Precise(t *trial.Tally, share float64) bool {
	s := newSample(t, &t.Failures, 1)
	if s.mean == 0 {
		return false
	}
	r := s.rate()
	return r.High-r.Low <= 2*share*r.Value
}

type sample struct{ trials, mean, rest, scatter, reach float64 }

func newSample(t *trial.Tally, c *trial.Count, perProbe int) sample {
	trials, all := float64(t.Trials), float64(t.Probes)*float64(perProbe)
	most := all / trials
	s := sample{trials: trials, mean: min(1, float64(c.Sum)/all), scatter: scatter(c, t.Trials) / (most * most), reach: 1}
	s.rest = 1 - s.mean
	if s.scatter > 0 {
		s.reach = min(1, max(math.Sqrt(s.scatter*trials/(trials-1)), (1-float64(c.Some)/100)*trials/float64(t.Probes)))
	}
	return s
}

func scatter(c *trial.Count, trials uint64) float64 {
	q, r := c.Sum/trials, c.Sum%trials
	high, low := bits.Mul64(q, c.Sum)
	high2, low2 := bits.Mul64(q, r)
	low, borrow := bits.Sub64(c.Squares.Low, low, 0)
	high, _ = bits.Sub64(c.Squares.High, high, borrow)
	low, borrow = bits.Sub64(low, low2, 0)
	high, _ = bits.Sub64(high, high2, borrow)
	return float64(high)*0x1p64 + float64(low) - float64(r)*float64(r)/float64(trials)
}

func (s sample) rate() Rate {
	r := Rate{s.mean, 0, 1}
	if s.mean > 0 {
		r.Low = min(s.mean, s.limit(-s.reach*s.mean, 0.025))
	}
	if s.rest > 0 {
		r.High = max(s.mean, s.limit(s.reach*s.rest, 0.975))
	}
	return r
}

func (s sample) limit(offset, p float64) float64 {
	n := s.trials + 1
	mean := s.mean + offset/n
	size := mean*(1-mean)*n*(n+1)/(s.scatter+offset*offset*s.trials/n) - 1
	return mathext.InvRegIncBeta(mean*size, (1-mean)*size, p)
}
