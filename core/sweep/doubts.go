package sweep

import "slices"

// Once its ends are close, a bracket makes sure that they hold the first crossing, and looks for a second.

// doubtsBelow returns the rungs before the lower end at which the rate might not be under the target after all.
func (b *Bracket) doubtsBelow(lo int) []int {
	return slices.DeleteFunc(slices.Clone(b.rungs), func(mark int) bool {
		s := b.samples[mark]
		return mark > lo || !b.open(mark) || s.rate < b.search.Target && s.trials >= min(b.samples[lo].trials, fewTrials)
	})
}

// hump returns the marks, at half the target or more, from which the rate has fallen again by the lower end.
func (b *Bracket) hump(lo int) []int {
	marks := b.between(-1, lo+1)
	return slices.DeleteFunc(slices.Clone(marks), func(mark int) bool {
		rate := b.samples[mark].rate
		return 2*rate < b.search.Target || !slices.ContainsFunc(marks, func(later int) bool {
			return 4*b.counts[later] > 5*b.counts[mark] && b.samples[later].under && rate-b.samples[later].rate > b.search.Target/10
		})
	})
}

// doubtsOfHump settles a hump at marks an eighth apart, since its top may be over the target between two doublings.
func (b *Bracket) doubtsOfHump(lo int) (doubts []int) {
	marks := b.between(-1, lo+1)
	for _, mark := range b.hump(lo) {
		if b.open(mark) {
			doubts = append(doubts, mark)
		}
		at, _ := slices.BinarySearch(marks, mark)
		for _, gap := range [][]int{{marks[max(at-1, 0)], mark}, {mark, marks[at+1]}} {
			if gap[1]-gap[0] > 1 && 8*b.counts[gap[1]] > 9*b.counts[gap[0]] {
				doubts = append(doubts, (gap[0]+gap[1])/2)
			}
		}
	}
	slices.Sort(doubts)
	return slices.Compact(doubts)
}

// doubtsAbove returns the next rung past the upper end at which the rate might be under the target again.
func (b *Bracket) doubtsAbove(hi int) []int {
	if !b.mayReturn || b.underAgain(hi) >= 0 {
		return nil
	}
	for _, mark := range b.rungs {
		if mark > hi && b.open(mark) && b.samples[mark].rate < b.search.Target {
			return []int{mark}
		}
	}
	return nil
}

// underAgain returns the first mark past the upper end that is shown to be under, or -1.
func (b *Bracket) underAgain(hi int) int {
	for _, mark := range b.between(hi, len(b.counts)) {
		if b.samples[mark].under {
			return mark
		}
	}
	return -1
}
