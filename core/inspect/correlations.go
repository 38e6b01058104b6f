package inspect

import (
	"math"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// Correlations are sizes of inner products between patterns, beside lower bounds on the largest.
type Correlations struct {
	// At one phase, which is all that a network sees, among the first Compared patterns.
	Compared     int       `json:"patterns_compared"`
	Largest      int       `json:"max_correlation"`
	RMS          float64   `json:"rms_correlation"`
	WelchInPhase float64   `json:"welch_bound_in_phase"`
	Products     []float64 `json:"-"` // of the first pairs, with their signs

	// Over all cyclic shifts, a pattern's own included, among the first Shifted patterns. With none, these are 0.
	Shifted        int     `json:"patterns_shifted"`
	LargestShifted int     `json:"max_correlation_shifted"`
	Welch          float64 `json:"welch_bound"`
	Sidelnikov     float64 `json:"sidelnikov_bound"` // which holds for n or more sequences
}

// Correlate measures a set, or as much of it as a few seconds allow.
func Correlate(set *pattern.Set) Correlations {
	n := float64(set.N)
	c := Correlations{Compared: min(set.M, maxCompared(set.N)), Shifted: min(set.M, int(math.Sqrt(budget/(n*(n+2000)))))}
	var squares float64
	for p := range c.Compared {
		for _, overlap := range overlaps(set, p, set.Row(p)) {
			c.Largest, squares = max(c.Largest, int(overlap), -int(overlap)), squares+float64(overlap)*float64(overlap)
			if len(c.Products) < MaxSample {
				c.Products = append(c.Products, float64(overlap))
			}
		}
	}
	if m := float64(c.Compared); m > 1 {
		c.RMS, c.WelchInPhase = math.Sqrt(squares/(m*(m-1)/2)), math.Sqrt(max(0, n*(m-n)/(m-1)))
	}
	if c.Shifted == 0 || set.N == 1 {
		return c
	}

	for p := range c.Shifted {
		x := append(pattern.Bits{}, set.Row(p)...)
		for shift := range set.N {
			for _, overlap := range overlaps(set, p+min(shift, 1), x) {
				c.LargestShifted = max(c.LargestShifted, int(overlap), -int(overlap))
			}
			rotate(x, set.N)
		}
	}
	k := float64(c.Shifted)
	c.Welch, c.Sidelnikov = n*math.Sqrt((k-1)/(k*n-1)), math.Sqrt(2*n-2)
	return c
}

func maxCompared(n int) int { return int(math.Sqrt(budget / float64(n+2000))) }

// overlaps returns those of a state with the first patterns.
func overlaps(set *pattern.Set, count int, state pattern.Bits) []int32 {
	out := make([]int32, kernel.Pad(count, 4))
	best.Overlaps(out, set.Rows(), state, set.N)
	return out[:count]
}

var best = kernel.Best()

func rotate(x pattern.Bits, n int) {
	carry := x.Bit(n - 1)
	for w, word := range x {
		x[w], carry = word<<1|carry, word>>63
	}
	x.Trim(n)
}
