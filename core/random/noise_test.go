package random

import (
	"math"
	"math/bits"
	"testing"
)

func TestLogMatchesTheLibrary(t *testing.T) {
	for x := 1e-12; x < 1e12; x *= 1.37 {
		if math.Abs(Log(x)-math.Log(x)) > 1e-14 {
			t.Fatalf("Log(%v) is %v", x, Log(x))
		}
	}
}

func TestThermalNoiseIsLogistic(t *testing.T) {
	const draws = 4_000_000
	levels, below := []float64{-5, -2, -0.3, 0, 1, 4}, make([]float64, 6)
	for i := range draws / 1000 {
		thermal := New("a").Thermal(i%50, i/50)
		for neuron := range uint32(1000) {
			for j, level := range levels {
				if thermal.At(neuron, Quantiles()) < level {
					below[j]++
				}
			}
		}
	}
	for j, level := range levels {
		if want := (1 + math.Tanh(level)) / 2; math.Abs(below[j]/draws-want) > 4*math.Sqrt(want*(1-want)/draws) {
			t.Errorf("%v of the noise is below %v, want %v", below[j]/draws, level, want)
		}
	}
}

func TestNoiseModelsFlipAsManyAsTheyShould(t *testing.T) {
	const n, runs, state = 50, 20_000, 0b1011_0001
	mask, drawn, tossed, swapped := []uint64{0}, 0.0, 0.0, map[uint64]int{}
	for i := range runs {
		source := New("a").Source(Noise, i)
		source.Draws(mask, n, 20)
		drawn += float64(bits.OnesCount64(mask[0])) / runs
		source.Bernoulli(mask, n, 0.123)
		tossed += float64(bits.OnesCount64(mask[0])) / runs
		source.Swaps(mask, []uint64{state}, 8, 1)
		if swapped[mask[0]]++; bits.OnesCount64(mask[0]&state) != 1 || bits.OnesCount64(mask[0]) != 2 {
			t.Fatalf("a swap flips %b", mask[0])
		}
	}
	if math.Abs(drawn-n*(1-math.Pow(1-1.0/n, 20))) > 0.05 || math.Abs(tossed-n*0.123) > 0.07 {
		t.Errorf("draws flip %v, and Bernoulli %v", drawn, tossed)
	}
	checkUniform(t, swapped, 16, runs)
}
