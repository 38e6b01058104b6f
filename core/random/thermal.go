package random

import (
	"math"
	"math/bits"
	"sync"
)

// A Thermal is a probe's thermal noise in one step.
type Thermal uint64

// Thermal returns the noise of a probe, below 2²⁴, in a step, below 2³⁰.
func (s Stream) Thermal(probe, step int) Thermal {
	source := s.Source(heat, probe<<30|step)
	return Thermal(source.pcg.Uint64())
}

// From returns the same noise, with the neurons counted from one of them.
func (t Thermal) From(neuron int) Thermal { return t + Thermal(neuron)*golden }

const golden = 0x9e3779b97f4a7c15

// At returns a neuron's noise, which is below x with a chance of (1 + tanh x)/2.
// That holds to 0.1% of the nearer tail, down to tails of 2⁻³³.
func (t Thermal) At(neuron uint32, table *Logistic) float64 {
	x := uint64(t) + uint64(neuron)*golden // SplitMix64
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	x ^= x >> 31
	// The zeros at one end choose an octave of the tail, and the bits at the other a side and a place in it.
	return float64(table[bits.LeadingZeros64(x|1<<32)&31][x%uint64(len(table[0]))])
}

// A Logistic is a table of quantiles.
type Logistic [32][1024]float32

// Quantiles returns the table for [Thermal.At].
var Quantiles = sync.OnceValue(func() *Logistic {
	table := new(Logistic)
	for octave := range table {
		for i := range table[octave] {
			tail := math.Ldexp(1+(float64(i/2)+0.5)/512, -2-octave)
			table[octave][i] = float32(float64(1-i%2*2) * Log((1-tail)/tail) / 2)
		}
	}
	return table
})

// Log is the natural logarithm, with the same rounding on every CPU, which [math.Log] does not promise.
func Log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	z := (fraction - 1) / (fraction + 1)
	sum := 0.0
	for k := 35.0; k > 0; k -= 2 { // the series of atanh z
		sum = 1/k + float64(sum*float64(z*z))
	}
	return float64(2*z*sum) + float64(float64(exponent)*math.Ln2)
}
