package theory

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// OneStepErrors returns the exact bit error rate after one sync step under the Hebb rule, from a pattern with
// some bits flipped. A neuron's n·h·x is the sum of its own pattern's terms, and of (n-1)(m-1) fair signs.
func OneStepErrors(n, m, flips int, keepDiagonal, holdTies bool) (rate float64) {
	signs, flipped := float64(n-1)*float64(m-1), float64(flips)/float64(n)
	for _, own := range []struct{ state, chance float64 }{{1, 1 - flipped}, {-1, flipped}} {
		signal, wrongTies := float64(n-2*flips)-own.state, 0.5
		if keepDiagonal {
			signal += own.state * float64(m)
		}
		if holdTies {
			wrongTies = (1 - own.state) / 2
		}
		rate += own.chance * ((1-wrongTies)*atMost(-signal-1, signs) + wrongTies*atMost(-signal, signs))
	}
	return rate
}

// atMost returns the chance that some fair signs add up to no more than sum.
func atMost(sum, signs float64) float64 {
	heads := math.Floor((sum + signs) / 2)
	// The normal is off by about z⁴/(12·signs) of itself, and gonum's binomial by more near the middle of many signs.
	if z := (2*heads + 1 - signs) / math.Sqrt(signs); signs > 1e5 && z*z*z*z < 1e-4*signs {
		return distuv.UnitNormal.CDF(z)
	}
	return distuv.Binomial{N: signs, P: 0.5}.CDF(heads)
}
