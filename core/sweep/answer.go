package sweep

import (
	"math"
	"slices"
)

// The outcomes of a search along a curve. Only the first two have an answer.
const (
	Crosses      = "crosses"
	CrossesTwice = "crosses twice" // the answer is the first crossing
	NeverCrosses = "never crosses"
	RunsOut      = "runs out"     // the rate is under the target with all of the family's members
	StartsAbove  = "starts above" // it is over the target at the least load or noise
	Undecided    = "undecided"    // the trials so far show too little
)

// None stands for a count that has not been found.
const None = -1

// An Answer is what is known of a curve, in counts of patterns or flips.
type Answer struct {
	Criterion
	Outcome  string
	Crossing float64 // where the rate is estimated to meet the target
	Count    int     // the largest that is below that
	Point    Point   // that has that count, or else the curve's first
	// The interval: the rate is shown to be under the target at one, and over it at the other.
	Under, Over int
	UnderAgain  int     // past Over
	Trials      uint64  // of all its points
	Share       float64 // roughly, of the way to the end
	Done        bool
	Capped      bool   // the interval is as narrow as the trials allow, and wider than was asked
	Limit       *Limit // if [Search.AddLimits] has found one
}

// Unknown names the parameters that follow from the count, if there is none.
func (a *Answer) Unknown() (names []string) {
	if a.Count != None {
		return nil
	}
	if names = Searched(a.Kind); a.Kind == Capacity && a.Point.askedProbes <= 0 {
		names = append(names, "probes")
	}
	if a.Point.autoTheta {
		names = append(names, "theta")
	}
	return names
}

// Answer returns what the bracket has found so far.
func (b *Bracket) Answer() Answer {
	lo, hi := b.ends(len(b.counts))
	unsure := slices.DeleteFunc(b.hump(lo), func(mark int) bool { return b.samples[mark].under })
	if len(unsure) > 0 { // the rate may have crossed there already
		lo, _ = b.ends(unsure[0])
	}
	a := Answer{
		Criterion: b.search.Criterion, Count: None, Point: *b.curve, Done: len(b.next()) == 0,
		Under: b.countAt(lo), Over: b.countAt(hi), UnderAgain: b.countAt(b.underAgain(hi)),
	}
	a.Capped = a.Done && !b.precise(lo, hi)
	for _, s := range b.samples {
		a.Trials += s.trials
	}
	if a.Share = 1; !a.Done {
		below, above := b.split(lo, hi)
		a.Share = 0.9 - 0.45*math.Log(float64((hi-lo)*(above-below)))/math.Log(float64(len(b.counts)+1))
	}

	switch toTheEnd := a.Under == b.most; {
	case toTheEnd && b.runsOut:
		a.Outcome = RunsOut
	case toTheEnd:
		a.Outcome = NeverCrosses
	case a.Over == b.least:
		a.Outcome = StartsAbove
	case a.Under == None || a.Over == None || len(unsure) > 0:
		a.Outcome = Undecided
	default:
		a.Outcome, a.Crossing = Crosses, b.crossing(b.split(lo, hi))
		a.Count = max(a.Under, b.step*int(math.Ceil(a.Crossing/float64(b.step))-1))
		if a.Point = b.point(a.Count); a.UnderAgain != None {
			a.Outcome = CrossesTwice
		}
	}
	return a
}

func (b *Bracket) countAt(mark int) int {
	if mark < 0 || mark == len(b.counts) {
		return None
	}
	return int(b.counts[mark])
}

// crossing returns the count at which the line between two marks meets the target.
func (b *Bracket) crossing(below, above int) float64 {
	low, high := b.samples[below].rate, b.samples[above].rate
	return float64(b.counts[below]) + float64(b.counts[above]-b.counts[below])*(b.search.Target-low)/(high-low)
}
