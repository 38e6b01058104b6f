// Package theory gives the values that published theories predict, for the points that meet their assumptions.
// All are for random patterns at θ = 0, and all but the binomial are limits for large n.
package theory

import (
	"math"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// The names of the theories.
const (
	Binomial = "one-step binomial"
	AGS      = "Amit-Gutfreund-Sompolinsky"
	McEliece = "McEliece et al."
	Gardner  = "Gardner"
)

// Describe ends the sentence "The theory is".
func Describe(name string) string {
	return map[string]string{
		Binomial: "the binomial of one step, which is exact.",
		AGS:      "that of Amit, Gutfreund and Sompolinsky, for infinite n.",
		McEliece: "n/(2 ln n) patterns, or half that for bad_networks (McEliece et al.).\n  It holds for large n, and falls to 0: exact recall has no other limit.",
		Gardner:  "Gardner's, for infinite n.",
	}[name]
}

// A Prediction is what a theory gives for a column of results. It is the zero value where no theory holds.
type Prediction struct {
	Theory, Column string
	Value          float64
}

// settling is the fewest steps in which a recall can be taken to have reached its end.
const settling = 20

func unbiased(p *trial.Point) bool {
	return p.Family == pattern.RandomFamily && p.Theta.IsZero() && p.ThetaSchedule == ""
}

func noiseless(p *trial.Point) bool {
	return p.Flips == 0 && (p.NoiseModel != trial.Bernoulli || p.Noise.IsZero())
}

func hopfield(p *trial.Point) bool { return p.Rule == rule.Hebb && p.Diagonal == trial.Zero }

// inEquilibrium reports whether a probe starts on its pattern, and stays in the retrieval state for as long as that is stable.
func inEquilibrium(p *trial.Point) bool {
	if !hopfield(p) || !noiseless(p) || p.MaxSteps-p.AverageSteps < settling {
		return false
	}
	return !p.Hot() || p.Update != recall.Sync && p.Anneal.IsZero() && p.Temperature.InexactFloat64() >= leastTemperature
}

// At returns the prediction for a point.
func At(p *trial.Point) Prediction {
	switch load := float64(p.M) / float64(p.N); {
	case p.Family == pattern.RandomFamily && p.Rule == rule.Margin && p.Margin.IsZero() && load < 2:
		return Prediction{Gardner, "margin_reached", LargestMargin(load)}
	case !unbiased(p):
	case p.Rule == rule.Hebb && !p.Diagonal.Numeric() && p.Update == recall.Sync && p.MaxSteps == 1 && !p.Hot() && (p.NoiseModel == trial.Exact || noiseless(p)):
		return Prediction{Binomial, "ber", OneStepErrors(p.N, p.M, p.Flips, p.Diagonal == trial.Keep, p.Tie == recall.Hold)}
	case inEquilibrium(p):
		column, temperature := "mean_overlap", 0.0
		if p.Hot() {
			column, temperature = "average_overlap", p.Temperature.InexactFloat64()
		}
		if overlap := Retrieval(load, temperature); overlap > 0 {
			return Prediction{AGS, column, overlap}
		}
	}
	return Prediction{}
}

// For returns the prediction for a search along the curve through a point.
func For(c sweep.Criterion, p *trial.Point) Prediction {
	// A probe that has left its pattern keeps an overlap of up to about 0.4, which a looser test would count as recall.
	const leastOverlap = 0.5
	switch overlap := p.MinOverlap.InexactFloat64(); {
	case c.Kind != sweep.Capacity || c.Measure == stats.BER || !unbiased(p):
	case overlap >= leastOverlap && !p.ExactRecall() && inEquilibrium(p) && (p.Update != recall.Sync || p.Cycles == trial.Read):
		if load := RetrievalCapacity(p.Temperature.InexactFloat64(), overlap); load > 0 {
			return Prediction{AGS, "load", load}
		}
	case !p.ExactRecall() || p.Hot() || p.N < 2:
	case p.Rule == rule.Margin && p.Margin.IsZero() && !p.Diagonal.Numeric() && noiseless(p):
		return Prediction{Gardner, "load", 2}
	case hopfield(p) && (noiseless(p) || 2*p.Flips < p.N && p.MaxSteps >= settling):
		// McEliece, Posner, Rodemich and Venkatesh (1987): n/(2 ln n) patterns if most must be exact, and half that if all must.
		load := 1 / (2 * math.Log(float64(p.N)))
		if c.Measure == stats.BadNetworks {
			load /= 2
		}
		return Prediction{McEliece, "load", load}
	}
	return Prediction{}
}

// lastThat returns the end of the stretch from 0, and below most, in which something holds.
func lastThat(most float64, holds func(float64) bool) (least float64) {
	for range 30 {
		if middle := (least + most) / 2; holds(middle) {
			least = middle
		} else {
			most = middle
		}
	}
	return least
}
