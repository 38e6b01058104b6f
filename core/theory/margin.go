package theory

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// LargestMargin returns the κ that weights can give each neuron at a load below 2, by Gardner (1988): 1/load = (1+κ²)Φ(κ) + κφ(κ).
func LargestMargin(load float64) float64 {
	return lastThat(1/math.Sqrt(load), func(k float64) bool {
		return (1+k*k)*distuv.UnitNormal.CDF(k)+k*distuv.UnitNormal.Prob(k) <= 1/load
	})
}
