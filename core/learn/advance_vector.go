//go:build amd64 || arm64

package learn

import (
	"math"
	"slices"
)

// advanceVector runs the loop of advance over whole vectors, and returns how many entries those are.
func (l limits) advanceVector(states, targets, fields, signs []float32) (done int, least, residual float32) {
	var extremes [2][8]float32
	for lane := range extremes[0] {
		extremes[0][lane] = math.MaxFloat32
	}
	if done = min(len(states), len(targets), len(fields), len(signs)) &^ 7; done > 0 {
		advanceEights(&states[0], &targets[0], &fields[0], &signs[0], done, &[4]float32{l.floor, l.top, l.pull, relaxation}, &extremes)
	}
	return done, slices.Min(extremes[0][:]), slices.Max(extremes[1][:])
}
