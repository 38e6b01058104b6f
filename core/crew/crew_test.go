package crew

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestSplitCoversEachItemOnceOnIdleThreads(t *testing.T) {
	c := New(4)
	for busy, wantHands := range []int32{4, 3, 2, 1} {
		if err := c.Acquire(t.Context()); err != nil {
			t.Fatal(err)
		}
		visits := make([]int, 101)
		var hands atomic.Int32
		c.Split(len(visits), grain, func(_, first, end int) {
			hands.Add(1)
			for i := first; i < end; i++ {
				visits[i]++
			}
		})
		if slices.Min(visits) != 1 || slices.Max(visits) != 1 || hands.Load() != wantHands {
			t.Errorf("with %d other threads busy, %d hands made the visits %v", busy, hands.Load(), visits)
		}
	}
}

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if reason := recover(); reason != 1 {
			t.Errorf("recovered %v", reason)
		}
	}()
	New(2).Split(2, grain, func(hand, _, _ int) {
		if hand > 0 {
			panic(hand)
		}
	})
}

func TestAPartnerTakesEachHalfOnceAndComesBack(t *testing.T) {
	c := New(2)
	if err := c.Acquire(t.Context()); err != nil {
		t.Fatal(err)
	}
	p := c.Partner(2 * grain)
	if p == nil || c.Partner(2*grain) != nil {
		t.Fatal("a crew of two has just one thread to lend")
	}
	var calls [2]int
	for round := 1; round <= 20_000; round++ {
		if p.Halve(func(half int) { calls[half]++ }); calls != [2]int{round, round} {
			t.Fatalf("after round %d the halves ran %v times", round, calls)
		}
	}
	p.Release()
	if err := c.Acquire(t.Context()); err != nil {
		t.Fatal(err)
	}
}
