package random

import (
	"math/bits"
	"slices"
	"testing"
)

func TestFillDoesNotDependOnTiling(t *testing.T) {
	stream, whole, part := New("a").Trial(3), make([]uint64, 5000), make([]uint64, 1501)
	stream.Keystream(0).Fill(whole)
	keystream := stream.Keystream(2046)
	keystream.Fill(part[:2])
	keystream.Fill(part[2:])
	if !slices.Equal(part, whole[2046:][:len(part)]) {
		t.Error("a part differs from the whole")
	}
}

func TestStreamsShareNoWord(t *testing.T) {
	seen := map[uint64]bool{}
	for _, stream := range []Stream{New("a"), New("a").Trial(1), New("b"), New("b").Trial(1)} {
		words := make([]uint64, 1000)
		stream.Keystream(0).Fill(words)
		for _, purpose := range []Purpose{Members, Targets, Noise, UpdateOrder} {
			for index := range 10 {
				source := stream.Source(purpose, index)
				words = append(words, source.pcg.Uint64())
			}
		}
		for _, word := range words {
			if seen[word] {
				t.Fatalf("%x comes twice", word)
			}
			seen[word] = true
		}
	}
}

// checkUniform is a chi-squared test, at a level of about 1e-4 for up to 20 outcomes.
func checkUniform[K comparable](t *testing.T, counts map[K]int, outcomes, draws int) {
	t.Helper()
	chi, mean := 0.0, float64(draws)/float64(outcomes)
	for _, count := range counts {
		chi += (float64(count) - mean) * (float64(count) - mean) / mean
	}
	if len(counts) != outcomes || chi > 51 {
		t.Errorf("chi-squared is %.1f over %d of %d outcomes", chi, len(counts), outcomes)
	}
}

func TestSubsetsAreUniformAndNested(t *testing.T) {
	counts, small, large := map[uint64]int{}, []uint64{0}, []uint64{0}
	for i := range 20_000 {
		New("a").Source(Noise, i).Subset(small, 6, 3)
		New("a").Source(Noise, i).Subset(large, 6, 5)
		if bits.OnesCount64(small[0]) != 3 || bits.OnesCount64(large[0]) != 5 || small[0]&^large[0] != 0 {
			t.Fatalf("the subsets are %b and %b", small[0], large[0])
		}
		counts[small[0]]++
	}
	checkUniform(t, counts, 20, 20_000)
}

func TestOrdersAreUniform(t *testing.T) {
	counts, order := map[[2]uint32]int{}, make([]uint32, 5)
	for i := range 20_000 {
		New("a").Source(Targets, i).Permute(order, 2)
		counts[[2]uint32(order)]++
	}
	checkUniform(t, counts, 20, 20_000)
}
