package theory

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

func TestPublishedValues(t *testing.T) {
	for name, c := range map[string]struct{ got, want, within float64 }{
		"critical load":        {RetrievalCapacity(0, 0.5), 0.137906, 2e-6},
		"overlap at it":        {Retrieval(0.1379, 0), 0.9674, 1e-3},
		"overlap at 0.10":      {Retrieval(0.10, 0), 0.99800, 1e-5},
		"overlap at 0.13":      {Retrieval(0.13, 0), 0.98721, 1e-5},
		"load at an overlap":   {RetrievalCapacity(0, 0.98721), 0.13, 1e-5},
		"past it":              {Retrieval(0.138, 0), 0, 0},
		"nearly cold":          {Retrieval(0.13, leastTemperature), 0.98721, 2e-4},
		"critical at T = 0.2":  {RetrievalCapacity(0.2, 0.1), 0.1226, 1e-4},
		"critical at T = 0.4":  {RetrievalCapacity(0.4, 0.1), 0.0810, 1e-4},
		"critical at T = 0.6":  {RetrievalCapacity(0.6, 0.1), 0.0388, 1e-4},
		"critical at T = 0.8":  {RetrievalCapacity(0.8, 0.1), 0.0101, 1e-4},
		"m = tanh(2m)":         {Retrieval(1e-9, 0.5), 0.957504, 1e-6},
		"too hot":              {Retrieval(1e-9, 1.1), 0, 0},
		"margin at load 0.25":  {LargestMargin(0.25), 1.7356, 1e-4},
		"margin at load 1":     {LargestMargin(1), 0.4707, 1e-4},
		"margin at load 2":     {LargestMargin(2), 0, 1e-6},
		"one step at large n":  {OneStepErrors(1e6, 184_800, 0, false, false), 0.01, 1e-5},
		"one step, kept":       {OneStepErrors(1e6, 1e6, 0, true, false), 0.02275, 1e-5},
		"one step, with noise": {OneStepErrors(1e6, 250_000, 250_000, false, false), 0.158655, 1e-5},
		"one pattern":          {OneStepErrors(9, 1, 4, false, true), 0, 0},
	} {
		if !(math.Abs(c.got-c.want) <= c.within) {
			t.Errorf("%s is %v, want %v", name, c.got, c.want)
		}
	}
}

func TestTheBinomialIsItsSum(t *testing.T) {
	for _, signs := range []float64{1, 12, 1001, 1e5, 1e5 + 1, 1e7, 1e8} {
		for _, z := range []float64{0.05, 0.5, 2, 3, 6, 12} {
			heads, want := math.Floor((signs-z*math.Sqrt(signs))/2), 0.0
			for k := heads; k >= max(0, heads-5*math.Sqrt(signs)); k-- {
				want += math.Exp(combin.LogGeneralizedBinomial(signs, k) - signs*math.Ln2)
			}
			if got := atMost(2*heads-signs+1, signs); !(math.Abs(got-want) <= 1e-4*want) {
				t.Errorf("%v signs at %v deviations give %v, want %v", signs, z, got, want)
			}
		}
	}
}

func expand(t *testing.T, g sweep.Grid) []sweep.Point {
	points, _, err := g.Expand()
	if err != nil {
		t.Fatal(err)
	}
	return points
}

func TestOneStepIsWhatTrialsGive(t *testing.T) {
	for _, p := range expand(t, sweep.Grid{N: "7,12", M: "2,5", Flips: "0,3", Diagonal: "zero,keep", Tie: "minus,plus,hold", Update: "sync", MaxSteps: "1", Seed: 1}) {
		tally, _ := trial.Run(t.Context(), p.Point, 4000)
		got, want := stats.BER.Strict(&tally, p.N), At(&p.Point)
		if margin := got.High - got.Low; want.Theory != Binomial || math.Abs(got.Value-want.Value) > 0.75*margin {
			t.Errorf("%+v gives %v, and the theory %v", p.Grid(), got, want)
		}
	}
}

func TestTheoriesKeepToTheirAssumptions(t *testing.T) {
	for _, c := range []struct {
		grid         sweep.Grid
		point, curve string
	}{
		{sweep.Grid{}, AGS, McEliece},
		{sweep.Grid{MinOverlap: "0.9"}, AGS, AGS},
		{sweep.Grid{MinOverlap: "0.9", Temperature: "0.2"}, AGS, AGS},
		{sweep.Grid{MinOverlap: "0.9", Update: "sync"}, AGS, ""},
		{sweep.Grid{MinOverlap: "0.9", Update: "sync", Cycles: "read"}, AGS, AGS},
		{sweep.Grid{MinOverlap: "0.99"}, AGS, McEliece},
		{sweep.Grid{MinOverlap: "0.2"}, AGS, ""},
		{sweep.Grid{Noise: "0.1"}, "", McEliece},
		{sweep.Grid{Noise: "0.1", MinOverlap: "0.9"}, "", ""},
		{sweep.Grid{Noise: "0.001", NoiseModel: "bernoulli", MinOverlap: "0.9"}, "", ""},
		{sweep.Grid{Noise: "0.6"}, "", ""},
		{sweep.Grid{Load: "0.15"}, "", McEliece},
		{sweep.Grid{Update: "sync", MaxSteps: "1", Noise: "0.1"}, Binomial, ""},
		{sweep.Grid{Update: "sync", MaxSteps: "1", Noise: "0.1", NoiseModel: "draws"}, "", ""},
		{sweep.Grid{Update: "sync", Temperature: "0.2"}, "", ""},
		{sweep.Grid{Anneal: "2", Temperature: "0.2"}, "", ""},
		{sweep.Grid{MaxSteps: "1"}, "", McEliece},
		{sweep.Grid{Diagonal: "keep"}, "", ""},
		{sweep.Grid{Theta: "0.1"}, "", ""},
		{sweep.Grid{Family: "gold"}, "", ""},
		{sweep.Grid{Rule: "projection"}, "", ""},
		{sweep.Grid{Rule: "margin"}, Gardner, Gardner},
		{sweep.Grid{Rule: "margin", Load: "2.5", Noise: "0.1"}, "", ""},
		{sweep.Grid{Rule: "margin", Margin: "0.5"}, "", ""},
	} {
		if c.grid.N = "127"; c.grid.Load == "" {
			c.grid.Load = "0.1"
		}
		p := &expand(t, c.grid)[0].Point
		if point, curve := At(p), For(sweep.Criterion{Kind: sweep.Capacity, Measure: stats.PER}, p); point.Theory != c.point || curve.Theory != c.curve {
			t.Errorf("%+v has %v and %v", c.grid, point, curve)
		}
	}
}
