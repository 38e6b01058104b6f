package learn

import (
	"math"
	"math/big"
	"testing"

	"github.com/hopsweep/hopsweep/core/pattern"
)

func sign(set *pattern.Set, p, i int) float64 { return 2*float64(set.Row(p).Bit(i)) - 1 }

// exactStorkey is the rule as its author wrote it, in fractions.
func exactStorkey(set *pattern.Set) []big.Rat {
	n := set.N
	w := make([]big.Rat, n*n)
	for p := range set.M {
		times := func(x *big.Rat, i int) *big.Rat { return new(big.Rat).Mul(x, big.NewRat(int64(sign(set, p, i)), 1)) }
		h := make([]big.Rat, n*n)
		for at := range h {
			for k := range n {
				if k != at/n && k != at%n {
					h[at].Add(&h[at], times(&w[at/n*n+k], k))
				}
			}
		}
		for at := range w {
			i, j := at/n, at%n
			change := times(times(big.NewRat(1, 1), i), j)
			change.Sub(change, times(&h[j*n+i], i)).Sub(change, times(&h[at], j))
			w[at].Add(&w[at], change.Quo(change, big.NewRat(int64(n), 1)))
		}
	}
	return w
}

func TestStorkeyMatchesFractions(t *testing.T) {
	for _, size := range [][2]int{{1, 3}, {2, 70}, {3, 2}, {5, 4}, {9, 20}, {17, 11}} {
		set := randomSet(size[0], size[1], 3)
		want := exactStorkey(set)
		for at, got := range learned(t, Storkey, Options{}, set).Weights {
			if want, _ := want[at].Float64(); math.Abs(float64(got)-want) > 1e-6*max(1, math.Abs(want)) {
				t.Fatalf("%v: weight %d is %v, want %v", size, at, got, want)
			}
		}
	}
}

// stepwiseStorkey takes a pattern at a time, in float64.
func stepwiseStorkey(set *pattern.Set) []float64 {
	n := set.N
	w := make([]float64, n*n)
	for p := range set.M {
		x, h := set.Row(p).Signs(n), make([]float64, n)
		for at, weight := range w {
			if at/n != at%n {
				h[at/n] += weight * float64(x[at%n])
			}
		}
		for at, weight := range w {
			i, j := at/n, at%n
			if i == j {
				weight = 0
			}
			xi, xj := float64(x[i]), float64(x[j])
			w[at] += (xi*xj - (xi*h[j] + h[i]*xj) + 2*weight) / float64(n) // symmetric even in its rounding
		}
	}
	return w
}

func TestStorkeyInBlocks(t *testing.T) {
	set := randomSet(270, 150, 4)
	want, got := stepwiseStorkey(set), learned(t, Storkey, Options{}, set)
	for at, weight := range got.Weights {
		if math.Abs(float64(weight)-want[at]) > 1e-6 || weight != got.Weights[at%set.N*set.N+at/set.N] || got.Outcome != Direct {
			t.Fatalf("weight %d is %v, want %v and symmetry; outcome %v", at, weight, want[at], got.Outcome)
		}
	}
}

func TestStorkeyKeepsItsDirectionWhenItDiverges(t *testing.T) {
	set := randomSet(24, 4000, 4)
	want, got := stepwiseStorkey(set), learned(t, Storkey, Options{}, set)
	var both, wantSquared, gotSquared float64
	for at, weight := range got.Weights {
		both += float64(weight) * want[at]
		wantSquared += want[at] * want[at]
		gotSquared += float64(weight) * float64(weight)
	}
	if cosine := both / math.Sqrt(wantSquared*gotSquared); got.Outcome != GaveUp || !(cosine > 1-1e-8) || wantSquared < 1e30 {
		t.Errorf("outcome %v, cosine %v with weights of length %g", got.Outcome, cosine, math.Sqrt(wantSquared))
	}
}
