package sweep

import (
	"math"
	"testing"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

func firstLimit(s *Search, run source) *Limit {
	answers := make([]Answer, len(s.Curves))
	for i := range answers {
		answers[i] = solve(s, i, run)
	}
	s.AddLimits(answers)
	return answers[0].Limit
}

func scaling(p *trial.Point) float64 {
	n := float64(p.N)
	return logistic(float64(p.M), 0.2*n+math.Sqrt(n), 0.2*math.Sqrt(n))
}

func TestTheLimitsIntervalCovers(t *testing.T) {
	t.Parallel()
	s, covered := newSearch(t, goal(Capacity, stats.PER, 0.5), Grid{N: "1000,2000,4000,8000", Noise: "0.1", Probes: "8", MinOverlap: "0.9"}), 0
	for seed := range uint64(100) {
		limit := firstLimit(s, made(seed, scaling))
		if limit.Low < 0.2 && 0.2 < limit.High && limit.High-limit.Low < 0.01 {
			covered++
		}
		// Those that the exact curve gives at these n.
		if math.Abs(limit.Slope-1) > 0.15 || math.Abs(limit.CubeRoot-0.1903) > 0.005 || math.Abs(limit.Inverse-0.2096) > 0.003 {
			t.Fatalf("seed %d gives %+v", seed, limit)
		}
	}
	if t.Logf("%d of 100 cover", covered); covered < 95 {
		t.Fail()
	}
}

func TestWhatHasNoLimit(t *testing.T) {
	for _, g := range []Grid{
		{N: "100,200,800", MinOverlap: "0.9"},
		{N: "100,200,400,799", MinOverlap: "0.9"},
		{N: "100,200,400,800"},
		{N: "100,200,400,800", MinOverlap: "0.99"},
		{N: "100,200,400,800", MinOverlap: "0.9", Flips: "5"},
		{N: "64,128,256,512", MinOverlap: "0.9", Family: "hadamard"},
		{N: "100,200", MinOverlap: "0.8,0.9", Noise: "0,0.1"},
	} {
		if limit := firstLimit(newSearch(t, goal(Capacity, stats.PER, 0.5), g), made(1, scaling)); limit != nil {
			t.Errorf("%+v has the limit %+v", g, limit)
		}
	}
}

func TestAFitThatGoesBelowZeroIsNoLimit(t *testing.T) {
	steep := func(p *trial.Point) float64 { return logistic(float64(p.M), 200, 1) }
	if limit := firstLimit(newSearch(t, goal(Capacity, stats.PER, 0.5), Grid{N: "100,200,400,800", MinOverlap: "0.3"}), made(1, steep)); limit != nil {
		t.Errorf("got %+v", limit)
	}
}

func TestTheHebbRuleTendsToItsKnownCapacity(t *testing.T) {
	t.Parallel()
	limit := firstLimit(newSearch(t, goal(Capacity, stats.PER, 0.5), Grid{N: "256,512,1024,2048", MinOverlap: "0.9", Seed: 1}), networks(t))
	if limit.Value < 0.135 || limit.Value > 0.145 || limit.CubeRoot > limit.Low || limit.Inverse < limit.High {
		t.Errorf("got %+v", limit)
	}
}
