package trial

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/rule"
)

// AutoTheta returns the threshold that a signal-to-noise analysis of the first step gives,
// for a point that otherwise passes Check. It is 0 unless the rule is for low activity.
func (p *Point) AutoTheta() decimal.Decimal {
	n, k := float64(p.N), float64(p.Active())
	misses := float64(p.Flips) * k / n // the neurons of its pattern that a probe lacks, on average
	if p.NoiseModel == Swap {
		misses = float64(p.Flips / 2)
	}
	var theta float64
	switch p.Rule {
	case rule.Willshaw: // just under the least that a neuron of the pattern gets, since one miss more silences all
		if p.NoiseModel != Swap {
			misses = min(k, math.Ceil(misses+float64(4*math.Sqrt(misses))))
		}
		if theta = k - misses - 0.5; p.Diagonal != Keep {
			theta--
		}
		theta = max(theta, 0.5) / k
	case rule.Covariance:
		// Fields have means m(1-f) and -mf, and a variance of αf. This is where firing and silence are equally likely.
		f, m := k/n, max(0.01, 1-misses/k-(float64(p.Flips)-misses)/(n-k))
		theta = float64(m*(1-f-f)/2) + float64(p.M)/n*f*random.Log((n-k)/k)/m
		theta = max(-float64(m*f), min(theta, float64(m*(1-f))))
	}
	return decimal.NewFromFloat(theta).Round(6)
}
