package learn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
)

func TestAdvanceIsTheSameInVectors(t *testing.T) {
	if !dense.NewEngine[float32](kernel.Best(), nil).Vectors() {
		t.Skip("this CPU has no vector code")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for length := range 100 {
		l, start := limits{rng.Float32(), 1 + rng.Float32(), rng.Float32()}, make([]float32, 3*(length+1))
		for i := range start { // the entry after each row is a sentinel
			start[i] = float32(rng.NormFloat64())
		}
		signs := make([]float32, length)
		for i := range signs {
			signs[i] = float32(1 - 2*rng.IntN(2))
		}
		run := func(vectors bool) []float32 {
			rows := slices.Clone(start)
			row := func(i int) []float32 { return rows[i*(length+1):][:length] }
			least, residual := l.advance(row(0), row(1), row(2), signs, vectors)
			return append(rows, least, residual)
		}
		if got, want := run(true), run(false); !slices.Equal(got, want) {
			t.Fatalf("length %d gives %v, want %v", length, got, want)
		}
	}
}
