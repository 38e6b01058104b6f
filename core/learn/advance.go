package learn

import "math"

// relaxation lengthens each step. Anything below 2 converges.
const relaxation = 1.8

// limits are the fields that a goal allows.
type limits struct{ floor, top, pull float32 }

// near returns the proximal point of t: it lifts t by a share of its shortfall, and to the floor.
func (l limits) near(t float32) float32 { return max(l.floor, t, t+float32(l.pull*(l.top-t))) }

// target returns the aligned field to fit next: t reflected in its proximal point.
func (l limits) target(t float32) float32 {
	z := l.near(t)
	return z + z - t
}

// advance moves a neuron's state by the errors of its fields, and sets its next targets. It returns
// the least aligned field and the largest error, and leaves the signed multipliers in place of the fields.
func (s *solver) advance(row int) (least, residual float32) {
	return s.allowed.advance(s.states.Row(row), s.targets.Row(row), s.fields.Row(row), s.columns.Row(s.neurons[row]), s.Vectors())
}

func (l limits) advance(states, targets, fields, signs []float32, vectors bool) (least, residual float32) {
	done := 0
	least = math.MaxFloat32
	if vectors {
		done, least, residual = l.advanceVector(states, targets, fields, signs)
	}
	for p := done; p < len(states); p++ {
		t := states[p]
		h, z := float32(signs[p]*fields[p]), l.near(t)
		least, residual = min(least, h), max(residual, abs(h-z))
		states[p] = t + float32(relaxation*(h-z))
		targets[p], fields[p] = signs[p]*l.target(states[p]), signs[p]*(z-t)
	}
	return least, residual
}
