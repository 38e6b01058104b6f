// Package stats turns tallies into error rates with 95% confidence intervals.
//
// The probes of one network fail together, so an observation is the rate of one
// trial. Each limit imagines one more trial, on its own side of the mean, for
// what has not been seen yet. It is a quantile of the beta distribution that has
// the mean and variance of those trials' Bayesian bootstrap. With one probe a
// trial, that is the Clopper–Pearson interval. docs/intervals.md has the
// formulas and the measured coverage.
//
// [Precise] and [Measure.Strict] decide which trials are reported, so all that they call
// must round alike on every CPU: float64(x*y) stops a product from fusing with a sum.
package stats

import (
	"math"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A Rate is an estimate and its 95% confidence interval.
type Rate struct{ Value, Low, High float64 }

// PatternErrors returns the share of probes that failed. The tally must hold a trial.
func PatternErrors(t *trial.Tally) Rate {
	return PER.sample(t, 1).rate(beta.limit)
}

// BitErrors returns the share of bits that ended wrong, with n neurons. The tally must hold a trial.
func BitErrors(t *trial.Tally, n int) Rate {
	return BER.sample(t, n).rate(beta.limit)
}

// Precise reports whether half the width of the interval of [PatternErrors] is
// at most that share of the rate. It answers alike on every CPU, at the price of
// saying no to some intervals that rest on few failures and are only just that narrow.
func Precise(t *trial.Tally, share float64) bool {
	r := PER.sample(t, 1).rate(beta.outerLimit)
	return (r.High-r.Low)/2 <= share*r.Value
}

const (
	fewTrials    = 20  // fewer than this often show too small a spread
	manyNetworks = 100 // once this many have failed, their spread limits the width
)

// A sample describes the rates of some trials, each from 0 to 1.
type sample struct {
	trials  float64
	mean    float64
	rest    float64 // 1 - mean, without cancellation
	scatter float64 // the sum of squared distances from the mean

	// The imagined trial lies at least burst from the mean, and at least reach of the way to 0 or 1.
	burst, reach float64
}

// newSample returns the sample of a count, to which a probe adds at most perProbe.
func newSample(t *trial.Tally, c *trial.Count, perProbe uint64) sample {
	all := trial.Product(t.Probes, perProbe)
	trials, most := float64(t.Trials), float(all)/float64(t.Trials)
	s := sample{
		trials:  trials,
		mean:    float64(c.Sum) / float(all),
		rest:    float(minus(all, trial.Uint128{Low: c.Sum})) / float(all),
		scatter: scatter(c, t.Trials) / (most * most),
	}
	if s.scatter == 0 {
		return s
	}
	// The networks that show the rarer outcome: a failure, or near a rate of 1 a success.
	seen := float64(min(c.Some, t.Trials-c.Full))
	probe := trials / float64(t.Probes)
	// A trial this far away moves the mean by a standard error, and leaves the interval within 1.5 times Student's.
	far := math.Sqrt(s.scatter * trials / (trials - 1))
	if c.Some < manyNetworks {
		// The fewer have been seen, the larger a burst may have been missed: a whole probe at the least.
		s.burst, s.reach = max(probe, 1/(1+seen)), far*max(1, fewTrials/trials)
	} else {
		// Narrow towards Student's interval, unless one avalanche would still outweigh many small errors.
		s.reach = min(far, max(probe, far*math.Sqrt(manyNetworks/seen)))
	}
	return s
}

// rate returns the estimate, with limits that are found by a method of beta.
func (s sample) rate(limit func(beta, side) float64) Rate {
	var low, high float64
	if s.scatter == 0 {
		// Equal trials say nothing of the others, so all the share that they may have missed goes to 0 or to 1.
		missed := limit(beta{1, s.trials}, upper)
		low, high = s.mean-float64(missed*s.mean), s.mean+float64(missed*s.rest)
	} else {
		low, high = limit(s.with(-s.distance(s.mean)), lower), limit(s.with(s.distance(s.rest)), upper)
	}
	// With huge counts, rounding can take a limit past the mean.
	return Rate{s.mean, min(low, s.mean), min(max(high, s.mean), 1)}
}

// distance returns how far from the mean the imagined trial lies, on a side with that much room.
func (s sample) distance(room float64) float64 { return min(room, max(s.burst, s.reach*room)) }

// with returns the distribution of the rate, given one more trial at an offset from the mean.
// Weighting n trials by a flat Dirichlet gives their mean a variance of scatter/(n(n+1)).
func (s sample) with(offset float64) beta {
	n := s.trials + 1
	mean, rest := s.mean+offset/n, s.rest-offset/n
	variance := (s.scatter + offset*offset*s.trials/n) / (n * (n + 1))
	size := mean*rest/variance - 1
	return beta{float64(mean * size), float64(rest * size)}
}

// scatter returns Squares - Sum²/trials. With Sum = q·trials + r, the terms that cancel are all integers.
func scatter(c *trial.Count, trials uint64) float64 {
	q, r := c.Sum/trials, c.Sum%trials
	square := trial.Product(r, r)
	whole, part := bits.Div64(square.High, square.Low, trials)
	rest := minus(minus(c.Squares, trial.Product(q, c.Sum)), trial.Product(q, r))
	return float(minus(rest, trial.Uint128{Low: whole})) - float64(part)/float64(trials)
}

func minus(x, y trial.Uint128) trial.Uint128 {
	low, borrow := bits.Sub64(x.Low, y.Low, 0)
	return trial.Uint128{High: x.High - y.High - borrow, Low: low}
}

func float(x trial.Uint128) float64 { return float64(float64(x.High)*0x1p64) + float64(x.Low) }
