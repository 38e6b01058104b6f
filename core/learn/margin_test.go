package learn

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// inputs returns the weights to neuron i, and its fields times its bits.
func inputs(set *pattern.Set, weights []float32, i int) (w, aligned []float64) {
	w, aligned = make([]float64, set.N), make([]float64, set.M)
	for j := range w {
		w[j] = float64(weights[j*set.N+i])
	}
	for p := range aligned {
		for j, weight := range w {
			aligned[p] += weight * sign(set, p, j) * sign(set, p, i)
		}
	}
	return w, aligned
}

// checked learns by Margin, and works out everything in the result again from the weights.
func checked(t *testing.T, set *pattern.Set, asked float64, want Outcome) Result {
	t.Helper()
	got := learned(t, Margin, Options{Margin: asked}, set)
	mean, least, corrects := 0.0, math.Inf(1), set.N
	for i := range set.N {
		w, aligned := inputs(set, got.Weights, i)
		field, margin := slices.Min(aligned), 0.0
		if field != 0 {
			margin = field / floats.Norm(w, 2)
		}
		if size := floats.Norm(aligned, 2) / math.Sqrt(float64(set.M)); w[i] != 0 || margin > 0 && math.Abs(size-1) > 0.01 {
			t.Fatalf("neuron %d has a self-coupling of %v and fields of size %v", i, w[i], size)
		}
		mean, least = mean+margin/float64(set.N), min(least, margin)
		for j := range w {
			w[j] = math.Abs(w[j])
		}
		slices.Sort(w)
		for corrects > 0 && field-2*floats.Sum(w[set.N-corrects:]) <= float64(set.N)/(1<<20) {
			corrects--
		}
	}
	if math.Abs(got.MeanMargin-mean) > 1e-6 || math.Abs(got.LeastMargin-least) > 1e-6 || got.Corrects != corrects {
		t.Errorf("margins %v and %v with %d flips, want %v and %v with %d", got.MeanMargin, got.LeastMargin, got.Corrects, mean, least, corrects)
	}
	if got.Outcome != want || (want == Solved) != (least > 0 && least >= asked) {
		t.Errorf("%d patterns of %d, κ = %v: outcome %v with a least margin of %v, want %v", set.M, set.N, asked, got.Outcome, least, want)
	}
	return got
}

func TestMarginFollowsGardner(t *testing.T) {
	if got := checked(t, randomSet(256, 128, 1), 0, Solved).MeanMargin; math.Abs(got/1.0343-1) > 0.05 {
		t.Errorf("the margin at load 0.5 is %v, want 1.0343", got)
	}
	checked(t, randomSet(256, 384, 1), 0, Solved)
	checked(t, randomSet(256, 640, 1), 0, Impossible)
}

// largestMargin solves one neuron by coordinate ascent on the dual (Hildreth's method).
func largestMargin(set *pattern.Set, i int) float64 {
	w, lambda, z := make([]float64, set.N), make([]float64, set.M), make([][]float64, set.M)
	for p := range z {
		z[p] = make([]float64, set.N)
		for j := range z[p] {
			z[p][j] = sign(set, p, j) * sign(set, p, i)
		}
		z[p][i] = 0
	}
	for moved := 1.0; moved > 1e-9; {
		moved = 0
		for p := range z {
			step := max(-lambda[p], (1-floats.Dot(w, z[p]))/float64(set.N-1))
			lambda[p] += step
			floats.AddScaled(w, step, z[p])
			moved = max(moved, math.Abs(step))
		}
	}
	return 1 / floats.Norm(w, 2)
}

func TestMarginIsTheLargest(t *testing.T) {
	for _, set := range []*pattern.Set{
		randomSet(2, 1, 1), randomSet(70, 1, 1), randomSet(70, 9, 1), randomSet(61, 70, 1), biasedSet(90, 40, 0.1, 1),
		repeatedSet(40, 70, 6), repeatedSet(40, 150, 30), twinSet(30, 200, 15),
	} {
		weights := checked(t, set, 0, Solved).Weights
		for i := range set.N {
			w, aligned := inputs(set, weights, i)
			got, want := slices.Min(aligned)/floats.Norm(w, 2), largestMargin(set, i)
			if math.Abs(got-want) > 1.1e-3*max(1, want) {
				t.Fatalf("%d patterns of %d: neuron %d has margin %v, want %v", set.M, set.N, i, got, want)
			}
		}
	}
}

func TestMarginAskedFor(t *testing.T) {
	set := randomSet(100, 60, 5)
	best := checked(t, set, 0, Solved).LeastMargin
	checked(t, set, 0.1, Solved)
	checked(t, set, best-0.002, Solved)
	checked(t, set, best+0.004, Impossible)
	checked(t, set, 1e300, Impossible)
}

// hammingCode returns the 2048 words of length 15 whose ones have positions, from 1, that XOR to 0.
func hammingCode() *pattern.Set {
	set := pattern.NewSet(15, 0)
	for word := range uint64(1 << 15) {
		syndrome := 0
		for rest := word; rest != 0; rest &= rest - 1 {
			syndrome ^= bits.TrailingZeros64(rest) + 1
		}
		if syndrome == 0 {
			set.Add()[0] = word
		}
	}
	return set
}

func TestImpossibleSets(t *testing.T) {
	hamming := hammingCode()
	if got := checked(t, hamming, 0, Impossible); hamming.M != 2048 || slices.Max(got.Weights) != 0 || slices.Min(got.Weights) != 0 {
		t.Errorf("%d words of the Hamming code have weights", hamming.M)
	}
	neighbours := randomSet(600, 20, 1) // two of which differ in one neuron
	copy(neighbours.Row(3), neighbours.Row(7))
	neighbours.Row(3).Flip(11)
	for _, set := range []*pattern.Set{randomSet(1, 1, 1), neighbours, randomSet(20, 3000, 1), twinSet(50, 150, 40)} {
		checked(t, set, 0, Impossible)
		if got := learned(t, Robust, Options{TrainNoise: 0.05}, set).Outcome; got != Impossible {
			t.Errorf("%d patterns of %d: Robust's outcome is %v", set.M, set.N, got)
		}
	}
}

// No multipliers may refute a neuron that has a solution, not even those that come closest.
func TestProofsAreSound(t *testing.T) {
	solved, refuted := 0, 0
	for seed := range uint64(300) {
		n := 3 + int(seed%10)
		set := randomSet(n, n+int(seed%7), seed)
		s := newSolver(n, set.M, goal{}, kernel.Best(), nil)
		s.load(t.Context(), set)
		active := s.start(t.Context())
		for range 100 {
			s.round(t.Context(), active)
		}
		for row, i := range s.neurons[:active] {
			refutes := s.prover.refutes(t.Context(), set, i, s.fields.Row(row), 0)
			if refutes {
				refuted++
			}
			if s.progress[row].least > 0.001 {
				if solved++; refutes {
					t.Fatalf("seed %d: neuron %d is refuted, with margin %v", seed, i, s.progress[row].least)
				}
			}
		}
	}
	if solved < 300 || refuted < 300 {
		t.Errorf("only %d neurons solved and %d refuted", solved, refuted)
	}
}

// recalled returns the share of noisy probes that come back exactly, with a zero diagonal.
func recalled(set *pattern.Set, weights []float32, noise float64, sync bool, probes int) float64 {
	n, hits, rng := set.N, 0, rand.New(rand.NewPCG(7, 7))
	engine := dense.NewEngine[float32](kernel.Best(), nil)
	send := func(fields []float32, j, amount int) {
		own := fields[j]
		engine.AddScaled(fields, float32(amount), weights[j*n:])
		fields[j] = own
	}
	for probe := range probes {
		want := set.Row(probe % set.M).Signs(n)
		state, fields := slices.Clone(want), make([]float32, n)
		for _, i := range rng.Perm(n)[:int(math.Round(noise*float64(n)))] {
			state[i] *= -1
		}
		for j, s := range state {
			send(fields, j, s)
		}
		for range 40 {
			seen := fields
			if sync {
				seen = slices.Clone(fields)
			}
			for i := range state {
				if (seen[i] > 0) != (state[i] > 0) {
					state[i] *= -1
					send(fields, i, 2*state[i])
				}
			}
		}
		if slices.Equal(state, want) {
			hits++
		}
	}
	return float64(hits) / float64(probes)
}

func TestRobustBeatsProjection(t *testing.T) {
	set, probes := randomSet(512, 256, 6), 1024
	if testing.Short() {
		probes = 256
	}
	robust, projection := learned(t, Robust, Options{TrainNoise: 0.05}, set), learned(t, Projection, Options{}, set)
	for _, sync := range []bool{false, true} {
		if stable := recalled(set, robust.Weights, 0, sync, set.M); stable != 1 || robust.Outcome != Solved {
			t.Errorf("%v of the patterns are stable, with outcome %v", stable, robust.Outcome)
		}
		noise := 0.09 // rises to the first that projection does not bear
		for recalled(set, projection.Weights, noise, sync, probes) >= 0.5 {
			noise += 1. / 512
		}
		if got := recalled(set, robust.Weights, 1.25*noise, sync, probes); got < 0.5 {
			t.Errorf("sync %v: projection fails at noise %v, and robust recalls only %v at 25%% more", sync, noise, got)
		}
	}
}

func TestRobustIsStableForAnyNoise(t *testing.T) {
	for _, set := range []*pattern.Set{randomSet(100, 10, 1), randomSet(100, 130, 1), biasedSet(100, 50, 0.1, 1)} {
		for _, noise := range []float64{0, 1e-9, 0.05, 0.15, 0.3, 0.5, 1} {
			got := learned(t, Robust, Options{TrainNoise: noise}, set)
			if got.Outcome != Solved || recalled(set, got.Weights, 0, true, set.M) != 1 {
				t.Errorf("%d patterns, noise %v: outcome %v, or not stable", set.M, noise, got.Outcome)
			}
		}
	}
}
