package sweep

import (
	"testing"
	"time"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

// BenchmarkSearch races a search against a uniform grid that is told the answer to within half
// of itself, and that gets only as many trials as it needs for an interval of the same precision.
func BenchmarkSearch(b *testing.B) {
	for _, c := range []struct {
		name string
		goal Goal
		grid Grid
	}{
		{"capacity/n=512", goal(Capacity, stats.PER, 0.5), Grid{N: "512", Noise: "0.1"}},
		{"capacity/n=2048", goal(Capacity, stats.PER, 0.5), Grid{N: "2048", MinOverlap: "0.9"}},
		{"capacity/target=0.01", goal(Capacity, stats.PER, 0.01), Grid{N: "512"}},
		{"tolerance/gold", goal(Tolerance, stats.PER, 0.5), Grid{Family: "gold", N: "2047", Load: "0.3"}},
		{"tolerance/projection", goal(Tolerance, stats.PER, 0.5), Grid{Rule: "projection", N: "512", Load: "0.3"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var searching, gridding time.Duration
			for b.Loop() {
				c.grid.Seed++
				s, start := newSearch(b, c.goal, c.grid), time.Now()
				a := solve(s, 0, networks(b))
				searching, start = searching+time.Since(start), time.Now()
				runGrid(b, s, a)
				gridding += time.Since(start)
			}
			b.ReportMetric(searching.Seconds()/float64(b.N), "search-s")
			b.ReportMetric(gridding.Seconds()/searching.Seconds(), "grid/search")
		})
	}
}

func runGrid(b *testing.B, s *Search, a Answer) {
	width := max(a.Over-a.Under, int(2*s.Precision*float64(a.Count)))
	var points []*trial.Point
	for count := a.Count / 2; count <= 3*a.Count/2; count += max(1, width/2) {
		p, _ := s.at(&s.Curves[0], count)
		points = append(points, &p.Point)
	}
	sums, together := make([]trial.Tally, len(points)), 1
	if s.Kind == Tolerance { // its points share their networks
		together = len(points)
	}
	for had, trials := uint64(0), uint64(leastShowing); had < s.Trials; had, trials = trials, moreTrials(trials) {
		for first := 0; first < len(points); first += together {
			some := points[first : first+together]
			tallies, _ := trial.NewRunner(trial.PlanFor(some...), kernel.Best(), nil).Run(b.Context(), trial.Range{Points: some, First: had, Count: trials - had})
			for i := range tallies {
				sums[first+i].Add(&tallies[i])
			}
		}
		under := -len(points)
		for i := range sums {
			if r := s.Measure.Strict(&sums[i], a.Point.N); r.High < s.Target {
				under = i
			} else if r.Low >= s.Target && (i-under)*max(1, width/2) <= width {
				return
			}
		}
	}
}
