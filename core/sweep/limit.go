package sweep

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/stats"
)

// A Limit is the capacity at infinite n, by a least-squares fit of limit + c/√n to the crossings, as loads.
// Its interval is statistical only: the other two fits show what rests on that exponent.
type Limit struct {
	stats.Rate
	Slope             float64 // c
	CubeRoot, Inverse float64 // the limits with n^(-1/3), and with 1/n
}

// findSeries groups the curves that have a limit. Exact recall has none: its capacity falls to 0.
// Nor has a fixed count of flips, which is another noise at each n.
func (s *Search) findSeries() {
	type rest struct {
		grid   Grid
		probes int
	}
	groups := map[rest][]int{}
	for i := range s.Curves {
		if p := &s.Curves[i]; s.Kind == Capacity && p.Family == pattern.RandomFamily && !p.ExactRecall() && (p.Flips == 0 || !p.Noise.IsZero()) {
			g := p.Grid()
			if g.N = ""; !p.Noise.IsZero() {
				g.Noise, g.Flips = p.Noise.String(), ""
			}
			groups[rest{g, p.askedProbes}] = append(groups[rest{g, p.askedProbes}], i)
		}
	}
	s.series = slices.Collect(maps.Values(groups))
}

// AddLimits gives the answers of all the curves their limits. Curves that differ only in n share one.
func (s *Search) AddLimits(answers []Answer) {
	for _, series := range s.series {
		limit := limitOf(series, answers)
		for _, i := range series {
			answers[i].Limit = limit
		}
	}
}

// limitOf is nil until all of a series are done, and unless four or more have answers, at n that span
// a factor of 8, and every fit stays above 0, which it does not where n is far too small for it.
func limitOf(series []int, answers []Answer) *Limit {
	var sizes, loads, margins []float64
	for _, i := range series {
		a := &answers[i]
		if !a.Done {
			return nil
		}
		if n := float64(a.Point.N); a.Count != None {
			sizes, loads, margins = append(sizes, n), append(loads, a.Crossing/n), append(margins, float64(a.Over-a.Under)/(2*n))
		}
	}
	if len(sizes) < 4 || slices.Max(sizes) < 8*slices.Min(sizes) {
		return nil
	}
	value, slope, margin := fit(sizes, loads, margins, 1.0/2)
	limit := &Limit{Rate: stats.Rate{Value: value, Low: value - margin, High: value + margin}, Slope: slope}
	limit.CubeRoot, _, _ = fit(sizes, loads, margins, 1.0/3)
	limit.Inverse, _, _ = fit(sizes, loads, margins, 1)
	if min(limit.Value, limit.CubeRoot, limit.Inverse) <= 0 {
		return nil
	}
	return limit
}

// fit returns the line of loads against n^-exponent. Its intercept is a weighted sum of the loads, so their margins add in quadrature.
func fit(sizes, loads, margins []float64, exponent float64) (intercept, slope, margin float64) {
	xs := make([]float64, len(sizes))
	for i, n := range sizes {
		xs[i] = math.Pow(n, -exponent)
	}
	mean, variance := stat.PopMeanVariance(xs, nil)
	for i, x := range xs {
		margin = math.Hypot(margin, margins[i]*(1-mean*(x-mean)/variance)/float64(len(xs)))
	}
	intercept, slope = stat.LinearRegression(xs, loads, nil, false)
	return intercept, slope, margin
}
