package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mathext"
)

func TestLimitsAreQuantiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		d := beta{math.Pow(1000, rng.Float64()), math.Pow(1e9, rng.Float64())}
		if d.b < 1e6 && rng.IntN(2) == 0 {
			d.a, d.b = d.b, d.a
		}
		low, high := d.limit(lower), d.limit(upper)
		below, above := mathext.RegIncBeta(d.a, d.b, low), 1-mathext.RegIncBeta(d.a, d.b, high)
		if !(math.Abs(below-0.025) < 5e-5 && math.Abs(above-0.025) < 5e-5) {
			t.Fatalf("%v: the limits leave tails of %v and %v", d, below, above)
		}
		if d.outerLimit(lower) > low || d.outerLimit(upper) < high {
			t.Fatalf("%v: the outer limits %v and %v are inside %v and %v", d, d.outerLimit(lower), d.outerLimit(upper), low, high)
		}
	}
}
