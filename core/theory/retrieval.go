package theory

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// leastTemperature bounds the work of the integrals, which grows as 1/T.
const leastTemperature = 0.01

// Retrieval returns the overlap of the retrieval state under the Hebb rule, or 0 if there is none. It solves the
// replica-symmetric equations of Amit, Gutfreund and Sompolinsky (1985), for a normal field h of mean m and deviation σ:
//
//	m = ⟨tanh(h/T)⟩,  q = ⟨tanh²(h/T)⟩,  C = (1-q)/T,  σ = √(load·q)/(1-C)
func Retrieval(load, temperature float64) float64 {
	m, sigma := 1.0, math.Sqrt(load)/2
	for range 3000 { // only within a few millionths of the critical load does it take longer
		next, q, c := averages(m, sigma, temperature)
		if c >= 1 || next < 0.01 {
			break
		}
		spread := math.Sqrt(load*q) / (1 - c)
		if math.Abs(next-m)+math.Abs(spread-sigma) < 1e-10 {
			return next
		}
		m, sigma = next, spread
	}
	return 0
}

func averages(mean, sigma, temperature float64) (m, q, c float64) {
	if temperature == 0 {
		return math.Erf(mean / (sigma * math.Sqrt2)), 1, 2 * distuv.Normal{Mu: mean, Sigma: sigma}.Prob(0)
	}
	// The trapezoid rule is good to 10⁻⁸ with a step of half the width of both factors.
	step := min(1, temperature/sigma) / 2
	for z := -7.0; z < 7; z += step {
		weight, s := step*distuv.UnitNormal.Prob(z), math.Tanh((mean+sigma*z)/temperature)
		m, q, c = m+weight*s, q+weight*s*s, c+weight*(1-s*s)/temperature
	}
	return m, q, c
}

// RetrievalCapacity returns the largest load whose retrieval state has at least some overlap.
func RetrievalCapacity(temperature, overlap float64) float64 {
	return lastThat(0.14, func(load float64) bool { return Retrieval(load, temperature) >= overlap })
}
