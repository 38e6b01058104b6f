package schedule

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPortionsHaveEachTrialOnceAndEqualShares(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		count, trials, units := 1+random.Uint64N(12), 1+random.Uint64N(30), 1+random.IntN(40)
		shares := make([]uint64, count)
		for unit := range units {
			times := make([]int, trials)
			for i := range count {
				dealt := Portion{i + 1, count}.deal(unit, trials)
				for trial := dealt.first; trial < dealt.end; trial++ {
					times[trial]++
					shares[i]++
				}
			}
			if slices.Min(times) != 1 || slices.Max(times) != 1 {
				t.Fatalf("%d portions have the trials of unit %d %v times", count, unit, times)
			}
		}
		if slices.Max(shares) > slices.Min(shares)+1 {
			t.Fatalf("%d units of %d trials are shared as %v", units, trials, shares)
		}
	}
}

func TestNoPortionKeepsGettingOneColumnOfAGrid(t *testing.T) {
	sw := newSweep("s", "100 1:4 0:3", 100)
	sw.Stop.MinFailures = 5
	var flips []int
	for _, p := range (Portion{1, 4}).Of(sw).Points {
		flips = append(flips, p.Flips)
	}
	if slices.Sort(flips); !slices.Equal(flips, []int{0, 1, 2, 3}) {
		t.Errorf("the portion has flips %v", flips)
	}
}

func TestPointsThatShareNetworksStayTogether(t *testing.T) {
	for i := range uint64(3) {
		sw := Portion{i + 1, 3}.Of(newSweep("s", "100 1:3 0:4", 1))
		if len(sw.Points) != 5 || sw.Points[0].M != sw.Points[4].M {
			t.Errorf("portion %d has %d points", i+1, len(sw.Points))
		}
	}
}

func TestRestoredSpansJoinUpToACheckpoint(t *testing.T) {
	s, sw := New(Config{}, Records{}), newSweep("s", "100 1 3", 20)
	p := &sw.Points[0].Point
	for _, first := range rand.New(rand.NewPCG(1, 2)).Perm(20) {
		for range 2 {
			s.Restore(p.Key(), Span{First: uint64(first), Tally: counted(p, uint64(first), 1, false)}, true)
		}
	}
	s.Add(sw)
	if spans := s.ledgers[LedgerID{Key: p.Key()}].spans; len(spans) != 2 || s.Table("s", false).Outcome(0).Tally != expected(p, sw.Stop) {
		t.Errorf("the spans are %v", spans)
	}
}
