package learn

import (
	"context"
	"math"
	"slices"
)

// roundingRoom is how far each weight may move later without voiding Result.Corrects.
const roundingRoom = 1. / (1 << 20)

// result scales the solutions and judges them by their exact fields, trusting nothing of the search.
func (s *solver) result(ctx context.Context) Result {
	n := len(s.neurons)
	s.expand(ctx, s.neurons, s.incoming, s.solutions)
	s.each(ctx, n, func(row int) { s.normalise(s.incoming.Row(row), s.progress[row].size) })
	s.Product(ctx, s.fields, s.incoming, s.columns)

	result := Result{Weights: s.weights, LeastMargin: math.Inf(1), Corrects: n}
	for row := 0; row < n && ctx.Err() == nil; row++ {
		w, least := s.incoming.Row(row), float32(math.MaxFloat32)
		fields := s.fields.Row(row)
		for p, sign := range s.columns.Row(s.neurons[row]) {
			if h := sign * fields[p]; h < least {
				least = h
			}
		}
		margin := 0.0
		if least != 0 {
			margin = float64(least) / length(w)
		}
		result.MeanMargin += margin / float64(n)
		result.LeastMargin = min(result.LeastMargin, margin)
		if s.measured {
			result.Corrects = s.bearable(w, float64(least)-float64(float64(n)*roundingRoom), result.Corrects)
		}
	}
	s.transpose(ctx)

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
	total := 0.0
	for _, weight := range w {
		total += float64(abs(weight))
	}
	if !(size > 0 && total > 0 && total/float64(size) < math.MaxFloat32) {
		clear(w)
		return
	}
	// The total comes to under 2²⁴−n steps of the grid, and rounding adds at most n/2.
	_, exponent := math.Frexp(total / float64(size) / float64(1<<24-len(w)))
	step := math.Ldexp(1, exponent)
	toSteps := 1 / float64(size) / step
	for j, weight := range w {
		w[j] = float32(math.RoundToEven(float64(weight)*toSteps) * step)
	}
}

func length(w []float32) float64 {
	sum := 0.0
	for _, weight := range w {
		sum += float64(weight) * float64(weight) // exact, so fusing changes nothing
	}
	return math.Sqrt(sum)
}

// bearable returns the most flips, up to a limit, that cannot use up a field.
// The worst flips are those of the largest weights, and each takes twice its weight.
func (s *solver) bearable(w []float32, field float64, limit int) int {
	if limit == 0 {
		return 0
	}
	largest := s.largest[:limit] // ascending
	clear(largest)
	for _, weight := range w {
		if size := abs(weight); size > largest[0] {
			at, _ := slices.BinarySearch(largest, size)
			copy(largest, largest[1:at])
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

// transpose stores the incoming weights by sender, in the neurons' own order.
func (s *solver) transpose(ctx context.Context) {
	const strip = 16 // senders at a time: a cache line of each row
	n := len(s.neurons)
	for first := 0; first < n && ctx.Err() == nil; first += strip {
		for row, i := range s.neurons {
			for j, weight := range s.incoming.Row(row)[first:min(first+strip, n)] {
				s.weights[(first+j)*n+i] = weight
			}
		}
	}
}
