package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A beta is a beta distribution. Both of its shapes are at least 1.
type beta struct{ a, b float64 }

// A side is one end of an interval.
type side float64

const (
	lower side = -1
	upper side = 1
)

const (
	tail    = 0.025             // the probability beyond each limit
	normalZ = 1.959963984540054 // the normal quantile with that tail

	largeShape = 50  // from here the closed form is within 0.01% of the quantile
	hugeShape  = 1e8 // from here gonum's beta loses more digits than the gamma limit does
)

// limit returns the quantile that leaves the tail on one side.
func (d beta) limit(s side) float64 {
	p := 0.5 + float64(s)*(0.5-tail)
	switch {
	case min(d.a, d.b) >= largeShape:
		return d.outerLimit(s)
	case d.a > d.b:
		return 1 - beta{d.b, d.a}.limit(-s)
	case d.a == 1: // every row without a failure, so worth its shortcut
		return -math.Expm1(math.Log(1-p) / d.b)
	case d.b >= hugeShape:
		x := mathext.GammaIncRegInv(d.a, p)
		return x / (x + d.b)
	default:
		return mathext.InvRegIncBeta(d.a, d.b, p)
	}
}

// outerLimit is the same on every CPU. It equals limit for large shapes, and lies just beyond it for small ones.
func (d beta) outerLimit(s side) float64 {
	if min(d.a, d.b) >= largeShape {
		return d.paulson(float64(s) * normalZ)
	}
	return d.paulson(float64(s) * 1.98)
}

// paulson returns the quantile that matches the normal quantile z, by Paulson's approximation. The odds
// are a ratio of two gamma variables, and the cube root of each is nearly normal (Wilson–Hilferty).
func (d beta) paulson(z float64) float64 {
	varA, varB := 1/(9*d.a), 1/(9*d.b)
	meanA, meanB := 1-varA, 1-varB
	// Solve (meanB·root - meanA)² = z²·(varB·root² + varA).
	leading := float64(meanB*meanB) - float64(z*z*varB)
	spread := math.Sqrt(float64(meanA*meanA*varB) + float64(leading*varA))
	root := (float64(meanA*meanB) + float64(z*spread)) / leading
	x := float64(d.a * root * root * root)
	return x / (x + d.b)
}
