package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hopsweep/hopsweep/core/random"
)

// thermalThatGives returns the noise that gives a neuron this hash, by running SplitMix64 backwards.
func thermalThatGives(hash uint64, neuron uint32) random.Thermal {
	unshift := func(x uint64, by int) uint64 { return x ^ x>>by ^ x>>(2*by) }
	x := unshift(unshift(unshift(hash, 31)*0x319642b2d24d8ec3, 27)*0x96de1b173f119089, 30)
	return random.Thermal(x - uint64(neuron)*0x9e3779b97f4a7c15)
}

func TestShake(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		for zeros := range 40 { // chance alone would never reach the far octaves
			size, scale := 64*(1+r.IntN(3)), math.Ldexp(1, r.IntN(33))
			fields, state, neurons := randomInts(r, size, 1<<r.IntN(30)), randomWords(r, size/64), make([]uint32, size)
			for i := range neurons {
				neurons[i] = r.Uint32N(1 << 24)
			}
			h := Heat{[2]float64{math.Floor(scale * r.NormFloat64()), math.Floor(scale * r.NormFloat64())}, [2]float64{r.Float64(), 0}, scale * r.Float64()}
			far, hash := neurons[r.IntN(size)], (1<<63|r.Uint64()|-r.Uint64N(2))>>zeros
			thermal := thermalThatGives(hash, far)
			if got, want := thermal.At(far, random.Quantiles()), random.Quantiles()[min(zeros, 31)][hash%1024]; got != float64(want) {
				t.Fatalf("the hash %#x gives %v, want %v", hash, got, want)
			}
			got, want := make([]int32, size+8), make([]int32, size+8)
			for i, neuron := range neurons {
				firing := (sign(state, i) + 1) / 2
				moved := math.Floor(h.Fractions[firing] + float64(h.Temperature*thermal.At(neuron, random.Quantiles())))
				want[i] = int32(math.Max(-FieldLimit, math.Min(float64(fields[i])-h.Limits[firing]-moved, FieldLimit)))
			}
			k.Shake(got, fields, state, neurons, thermal, &h)
			same(t, got, want)
		}
	})
}
