package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// setOf returns the patterns in which neuron i of pattern p fires if the function says so.
func setOf(n, m int, fires func(p, i int) bool) *pattern.Set {
	set := pattern.NewSet(n, m)
	for p := range m {
		for i := range n {
			if fires(p, i) {
				set.Row(p).Flip(i)
			}
		}
	}
	return set
}

func biasedSet(n, m int, activity float64, seed uint64) *pattern.Set {
	rng := rand.New(rand.NewPCG(seed, 1))
	return setOf(n, m, func(_, _ int) bool { return rng.Float64() < activity })
}

func randomSet(n, m int, seed uint64) *pattern.Set { return biasedSet(n, m, 0.5, seed) }

// repeatedSet goes round a few random patterns.
func repeatedSet(n, m, distinct int) *pattern.Set {
	few := randomSet(n, distinct, 2)
	return setOf(n, m, func(p, i int) bool { return few.Row(p%distinct).Bit(i) == 1 })
}

// twinSet has random patterns in which neuron i copies neuron i mod free, so their rank is at most free.
func twinSet(n, m, free int) *pattern.Set {
	short := randomSet(free, m, 1)
	return setOf(n, m, func(p, i int) bool { return short.Row(p).Bit(i%free) == 1 })
}

func learned(t testing.TB, rule Rule, o Options, set *pattern.Set) Result {
	t.Helper()
	result, err := rule.New(set.N, set.M, o, kernel.Best(), nil).Learn(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range result.Weights {
		if !(math.Abs(float64(w)) <= math.MaxFloat32) {
			t.Fatalf("a weight is %v", w)
		}
	}
	return result
}

func TestProjectionMatchesSVD(t *testing.T) {
	for i, set := range []*pattern.Set{
		randomSet(1, 1, 1), randomSet(1, 5, 1), randomSet(2, 1, 1), randomSet(7, 7, 1), randomSet(200, 101, 1),
		randomSet(150, 149, 1), randomSet(150, 150, 1), randomSet(60, 200, 1), biasedSet(140, 130, 0.01, 1),
		repeatedSet(130, 300, 53), repeatedSet(33, 100, 1), twinSet(170, 160, 110), twinSet(101, 400, 100),
	} {
		t.Run(fmt.Sprintf("%d:%dx%d", i, set.M, set.N), func(t *testing.T) {
			x := mat.NewDense(set.M, set.N, nil)
			x.Apply(func(p, i int, _ float64) float64 { return 2*float64(set.Row(p).Bit(i)) - 1 }, x)
			var svd mat.SVD
			if !svd.Factorize(x, mat.SVDThinV) {
				t.Fatal("no SVD")
			}
			var v, want mat.Dense
			svd.VTo(&v)
			span := v.Slice(0, set.N, 0, svd.Rank(1e-10))
			want.Mul(span, span.T())
			for at, got := range learned(t, Projection, Options{}, set).Weights {
				if want := want.At(at/set.N, at%set.N); math.Abs(float64(got)-want) > 1e-6*math.Abs(want)+1e-7 { // float32 sums; recall rounds to 2e-7
					t.Fatalf("weight %d is %v, want %v", at, got, want)
				}
			}
		})
	}
}
