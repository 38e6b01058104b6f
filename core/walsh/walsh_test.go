package walsh

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopsweep/hopsweep/core/kernel"
)

// eachSize gives a test a random vector, of every size up to one that takes several calls at each level.
func eachSize(t *testing.T, test func(t *testing.T, e *Engine, r *rand.Rand, x []int32)) {
	for _, k := range kernel.Available() {
		for size := MinSize; size <= 2*maxWays*maxRun; size *= 2 {
			t.Run(fmt.Sprint(k.Name(), "/", size), func(t *testing.T) {
				r := rand.New(rand.NewPCG(1, uint64(size)))
				fenced := randomVector(r, size+2*lanes)
				before := slices.Clone(fenced)
				test(t, For(k), r, fenced[lanes:][:size:size])
				if !slices.Equal(fenced[:lanes], before[:lanes]) || !slices.Equal(fenced[lanes+size:], before[lanes+size:]) {
					t.Error("it wrote outside the vector")
				}
			})
		}
	}
}

func randomVector(r *rand.Rand, size int) []int32 {
	x := make([]int32, size)
	for i := range x {
		x[i] = int32(r.Uint32())
	}
	return x
}

func TestTransformIsItsDefinition(t *testing.T) {
	eachSize(t, func(t *testing.T, e *Engine, r *rand.Rand, x []int32) {
		before := slices.Clone(x)
		e.Transform(x)
		for range 20 {
			a, want := r.IntN(len(x)), int32(0)
			for b, value := range before {
				want += value * int32(1-bits.OnesCount(uint(a&b))%2*2)
			}
			if x[a] != want {
				t.Fatalf("entry %d is %d, want %d", a, x[a], want)
			}
		}
		e.Transform(x)
		for a, value := range before {
			if x[a] != value*int32(len(x)) {
				t.Fatalf("a second transform does not bring back entry %d", a)
			}
		}
	})
}

func TestGatherFollowsLabels(t *testing.T) {
	eachSize(t, func(t *testing.T, e *Engine, r *rand.Rand, x []int32) {
		from, labels, by := randomVector(r, 512), randomVector(r, len(x)), Label(r.Uint32())
		e.Gather(x, from, labels, by)
		for i, label := range labels {
			want := from[uint32(label^by)%512]
			if (label < 0) != (by < 0) {
				want = -want
			}
			if x[i] != want {
				t.Fatalf("entry %d is %d, want %d", i, x[i], want)
			}
		}
	})
}

func TestWeighSignsAndAddsUp(t *testing.T) {
	eachSize(t, func(t *testing.T, e *Engine, r *rand.Rand, x []int32) {
		signs, want, wantNorm := make([]int8, len(x)), make([]int32, len(x)), int64(0)
		for i := range signs {
			signs[i] = int8(r.IntN(3) - 1)
			want[i] = x[i] * int32(signs[i])
			wantNorm += max(int64(want[i]), -int64(want[i]))
		}
		if norm := e.Weigh(x, signs); norm != wantNorm || !slices.Equal(x, want) {
			t.Errorf("the norm is %d, want %d, or the products differ", norm, wantNorm)
		}
	})
}

func BenchmarkEngine(b *testing.B) {
	for _, k := range kernel.Available() {
		for _, size := range []int{1 << 11, 1 << 15, 1 << 21} {
			e, r := For(k), rand.New(rand.NewPCG(1, 2))
			x, to, labels := randomVector(r, size), make([]int32, size), randomVector(r, size)
			for name, do := range map[string]func(){"transform": func() { e.Transform(x) }, "gather": func() { e.Gather(to, x, labels, 0) }} {
				b.Run(fmt.Sprint(name, "/", k.Name(), "/", size), func(b *testing.B) {
					for b.Loop() {
						do()
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/number")
				})
			}
		}
	}
}
