package trial

import (
	"cmp"
	"math/bits"
	"slices"
)

// TallyLayout changes whenever a Tally counts more things. Tallies of different layouts must not be added.
const TallyLayout = 1

// OverlapBins cut the overlaps from -1 to 1 into equal parts. The last has 1 itself.
const OverlapBins = 20

// MarginUnit is the margin that a tally counts as 1.
const MarginUnit = 1.0 / (1 << 20)

// A Tally is the integer counts from some trials of one point.
type Tally struct {
	Trials    uint64
	Probes    uint64
	Failures  Count  // probes that failed
	BitErrors Count  // neurons that ended wrong, in all probes
	Misses    uint64 // those of them that should have fired
	Cycled    uint64
	Unsettled uint64
	Steps     uint64

	// Where probes ended, by the least overlap that counts as recall. Each is in the first of these that fits, or none.
	OnPattern, OnNegative, OnOther uint64
	Ambiguous                      uint64 // probes that began at least as close to another stored pattern
	Overlaps                       [OverlapBins]uint64
	FirstFailed                    [3]Failure // as many as there are failures

	// Wrong neurons, summed over the averaged steps.
	LateErrors, LateMisses uint64

	// Networks, by what came of solving for their weights, and their margins.
	Solved, Impossible, GaveUp uint64
	Margins                    int64 // the sum of each network's mean
	LeastMargin, LeastCorrects int64
}

// A Failure names a probe that failed.
type Failure struct{ Trial, Probe uint64 }

// A Count is a sum over trials, with what is needed to know how much it varies between them.
type Count struct {
	Sum     uint64
	Squares Uint128
	Some    uint64 // trials in which it was not 0
	Full    uint64 // trials in which it was as large as it can be
}

// sums lists the counts that simply add.
func (t *Tally) sums() [15]*uint64 {
	return [...]*uint64{
		&t.Trials, &t.Probes, &t.Misses, &t.Cycled, &t.Unsettled, &t.Steps, &t.OnPattern, &t.OnNegative, &t.OnOther, &t.Ambiguous,
		&t.LateErrors, &t.LateMisses, &t.Solved, &t.Impossible, &t.GaveUp,
	}
}

// Failed returns the first few probes that failed.
func (t *Tally) Failed() []Failure {
	return t.FirstFailed[:min(t.Failures.Sum, uint64(len(t.FirstFailed)))]
}

// Add adds the trials of another tally.
func (t *Tally) Add(other *Tally) {
	if t.Trials == 0 {
		*t = *other
		return
	}
	if other.Trials == 0 {
		return
	}
	if other.Failures.Sum > 0 {
		var room [2 * len(t.FirstFailed)]Failure
		failed := append(append(room[:0], t.Failed()...), other.Failed()...)
		slices.SortFunc(failed, func(a, b Failure) int { return cmp.Or(cmp.Compare(a.Trial, b.Trial), cmp.Compare(a.Probe, b.Probe)) })
		copy(t.FirstFailed[:], failed)
	}
	theirs := other.sums()
	for i, sum := range t.sums() {
		*sum += *theirs[i]
	}
	for bin, count := range &other.Overlaps {
		t.Overlaps[bin] += count
	}
	t.Failures.add(other.Failures)
	t.BitErrors.add(other.BitErrors)
	t.Margins += other.Margins
	t.LeastMargin, t.LeastCorrects = min(t.LeastMargin, other.LeastMargin), min(t.LeastCorrects, other.LeastCorrects)
}

func (c *Count) add(other Count) {
	low, carry := bits.Add64(c.Squares.Low, other.Squares.Low, 0)
	*c = Count{c.Sum + other.Sum, Uint128{c.Squares.High + other.Squares.High + carry, low}, c.Some + other.Some, c.Full + other.Full}
}

// oneTrial returns the count of one trial with that many events, of the most that it can have.
func oneTrial(events, most uint64) Count {
	return Count{events, Product(events, events), min(events, 1), events / most}
}
