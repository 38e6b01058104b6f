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
