package learn

import (
	"context"
	"math"

	"github.com/hopsweep/hopsweep/core/dense"
)

// roundingRoom is how far each weight may move later without voiding Result.Corrects.
const roundingRoom = 1. / (1 << 20)

// result scales the solutions and judges them by their exact fields, trusting nothing of the search.
func (s *solver) result(ctx context.Context) Result {
	n := len(s.neurons)
	s.expand(ctx, s.neurons, s.incoming, s.solutions)
	s.each(ctx, n, func(row int) { s.normalise(s.incoming.Row(s.neurons[row]), s.progress[row].size) })
	s.Product(ctx, s.fields, s.incoming, s.columns)

	result := Result{Weights: s.weights, LeastMargin: math.Inf(1), Corrects: n}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		w, fields, least := s.incoming.Row(i), s.fields.Row(i), float32(math.MaxFloat32)
		for p, sign := range s.columns.Row(i) {
			if h := sign * fields[p]; h < least {
				least = h
			}
		}
		margin := 0.0
		if least != 0 {
			margin = float64(least) / math.Sqrt(float64(s.Dot(w, w)))
		}
		result.MeanMargin += margin / float64(n)
		result.LeastMargin = min(result.LeastMargin, margin)
		if s.measured {
			result.Corrects = s.bearable(w, float64(least)-float64(float64(n)*roundingRoom), result.Corrects)
		}
	}
	dense.Of(s.weights, n, n).Copy(s.incoming.T())

	switch {
	case s.impossible:
		result.Outcome = Impossible
	case result.LeastMargin > 0 && result.LeastMargin >= s.margin:
		result.Outcome = Solved
	default:
		result.Outcome = GaveUp
	}
	if !s.measured {
		return Result{Weights: s.weights, Outcome: result.Outcome}
	}
	return result
}

// normalise divides weights by the size of their fields. It rounds them to a
// grid on which any signed sum of them is exact in a float32.
func (s *solver) normalise(w []float32, size float32) {
	total := math.Sqrt(float64(max(len(w), 16))*float64(s.Dot(w, w))) / float64(size) // at least Σ|w|, and 4 times any
	if usable := total > tiny && total < 1/tiny; !usable {
		clear(w)
		return
	}
	// The total comes to under 2²⁴−n steps of the grid, and rounding adds at most n/2.
	_, exponent := math.Frexp(1.01 * total / float64(1<<24-len(w)))
	coarse := float32(math.Ldexp(3<<22, exponent)) // its last place is one step
	by := 1 / size
	for j, weight := range w {
		w[j] = float32(float32(weight*by)+coarse) - coarse
	}
}

// bearable returns the most flips, up to a limit, that cannot use up a field.
// The worst flips are those of the largest weights, and each takes twice its weight.
func (s *solver) bearable(w []float32, field float64, limit int) int {
	if limit == 0 {
		return 0
	}
	// Most neurons pass a quick test: no flip costs more than twice the cut, but for what lies above it.
	cut, above := float32(0.42*field/float64(limit)), 0.0
	for _, weight := range w {
		if abs(weight) > cut {
			above += float64(abs(weight) - cut)
		}
	}
	if above < 0.07*field {
		return limit
	}
	largest := s.largest[:limit] // ascending
	clear(largest)
	for _, weight := range w {
		if size := abs(weight); size > largest[0] {
			at := 1
			for ; at < limit && largest[at] < size; at++ {
				largest[at-1] = largest[at]
			}
			largest[at-1] = size
		}
	}
	for flips := range limit {
		if field -= float64(2 * largest[limit-1-flips]); field <= 0 {
			return flips
		}
	}
	return limit
}
