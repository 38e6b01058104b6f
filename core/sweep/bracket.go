package sweep

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A Bracket closes in on where one curve of a search crosses the target. Single trials find the place, and
// the marks around it then get more and more, until one is shown to be under the target and one over it.
// What it wants next depends only on the tallies that it has taken, and is the same on every CPU.
type Bracket struct {
	search *Search
	curve  *Point
	span
	counts  []int32 // of patterns or flips at each mark, a precision apart
	rungs   []int   // the first mark, those that double it, and the last
	samples map[int]sample
}

// A sample is what is known of the rate at a mark.
type sample struct {
	trials      uint64
	rate        float64
	under, over bool // whether it is shown to be
}

// A Want asks for the tally of a point's first trials.
type Want struct {
	Point  Point
	Trials uint64
	Mark   int // orders the points of a curve
}

const (
	leastShowing = 5   // trials; fewer show nothing, as their spread is too uncertain
	fewTrials    = 10  // are enough for a mark that is far from the target
	manyTrials   = 100 // are enough for the only one left
)

// NewBracket starts on one of the search's curves.
func (s *Search) NewBracket(curve int) *Bracket {
	b := &Bracket{search: s, curve: &s.Curves[curve], span: s.span(&s.Curves[curve]), samples: map[int]sample{}}
	for count, rung := b.least, 0; count < b.most; count += b.step * max(1, int(float64(count/b.step)*s.Precision)) {
		if count >= rung {
			b.rungs, rung = append(b.rungs, len(b.counts)), 2*count
		}
		b.counts = append(b.counts, int32(count))
	}
	b.rungs, b.counts = append(b.rungs, len(b.counts)), append(b.counts, int32(b.most))
	return b
}

// moreTrials returns the next of 1, 2, 5, 10, 20, 50, ...
func moreTrials(trials uint64) uint64 {
	for decade := uint64(1); ; decade *= 10 {
		for _, next := range []uint64{decade, 2 * decade, 5 * decade} {
			if next > trials {
				return next
			}
		}
	}
}

// Take gives the bracket a tally that it wanted.
func (b *Bracket) Take(w *Want, t *trial.Tally) {
	r := b.search.Measure.Strict(t, b.curve.N)
	s := sample{trials: t.Trials, rate: r.Value}
	if room := (b.search.Target - r.Value) / b.caution(); t.Trials >= leastShowing {
		s.under, s.over = r.High-r.Value < room, r.Low-r.Value >= room
	}
	b.samples[w.Mark] = s
}

// caution widens intervals as more marks stay near the target, since each has its chance of a wrong verdict.
// Each doubling of those marks more than halves that chance, so that the sum stays small on a flat curve.
func (b *Bracket) caution() float64 {
	near := uint(0)
	for _, s := range b.samples {
		if s.trials >= fewTrials && !s.under && !s.over {
			near++
		}
	}
	return math.Sqrt(1 + float64(0.25*float64(bits.Len(near/3))))
}

// Wants returns what it needs to go on. It must take them all before it is asked again. With none it has finished.
func (b *Bracket) Wants() (wants []Want) {
	for _, mark := range b.next() {
		wants = append(wants, Want{b.point(int(b.counts[mark])), min(moreTrials(b.samples[mark].trials), b.search.Trials), mark})
	}
	return wants
}

func (b *Bracket) point(count int) Point {
	p, _ := b.search.at(b.curve, count) // all of the span exists
	return p
}

func (b *Bracket) next() []int {
	lo, hi := b.ends(len(b.counts))
	if marks := b.narrow(lo, hi); len(marks) > 0 {
		return marks
	}
	if marks := b.doubtsBelow(lo); len(marks) > 0 {
		return marks
	}
	if marks := b.doubtsOfHump(lo); len(marks) > 0 {
		return marks
	}
	return b.doubtsAbove(hi)
}

// ends returns, of the marks before end, the first that is shown to be over, and the last
// before it that is shown to be under. Where there is none, it is just outside those marks.
func (b *Bracket) ends(end int) (lo, hi int) {
	lo = -1
	for _, mark := range b.between(lo, end) {
		if b.samples[mark].over {
			return lo, mark
		} else if b.samples[mark].under {
			lo = mark
		}
	}
	return lo, end
}

// between returns the marks that have trials, in order.
func (b *Bracket) between(lo, hi int) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.samples)), func(mark int) bool { return mark <= lo || mark >= hi })
}

func (b *Bracket) precise(lo, hi int) bool {
	if hi-lo == 1 || lo < 0 || hi == len(b.counts) {
		return hi-lo == 1
	}
	onTheTarget := hi-lo == 2 && b.samples[lo+1].trials >= manyTrials
	return onTheTarget || float64(b.counts[hi]-b.counts[lo]) <= b.search.Precision*float64(b.counts[hi]+b.counts[lo])
}

// open reports whether more trials could yet settle a mark.
func (b *Bracket) open(mark int) bool {
	s := b.samples[mark]
	return mark >= 0 && mark < len(b.counts) && !s.under && !s.over && s.trials < b.search.Trials
}

// split returns the neighbours between which the rate most likely crosses: where a
// rising fit to the samples does, which is where the sum of their excesses is least.
func (b *Bracket) split(lo, hi int) (below, above int) {
	marks := append(b.between(lo, hi), hi)
	below, above = lo, marks[0]
	var sum, least float64
	for i, mark := range marks[:len(marks)-1] {
		s := b.samples[mark]
		if sum += float64(float64(s.trials) * (s.rate - b.search.Target)); sum < least {
			least, below, above = sum, mark, marks[i+1]
		}
	}
	return below, above
}

// narrow returns the marks whose trials will bring the ends closer.
func (b *Bracket) narrow(lo, hi int) []int {
	if b.precise(lo, hi) {
		return nil
	}
	// leastTried keeps the marks that could move an end, and of those the ones that have fewest trials.
	leastTried := func(marks ...int) []int {
		marks = slices.DeleteFunc(marks, func(mark int) bool { return mark <= lo || mark >= hi || !b.open(mark) })
		fewest := b.search.Trials
		for _, mark := range marks {
			fewest = min(fewest, b.samples[mark].trials)
		}
		return slices.DeleteFunc(marks, func(mark int) bool { return b.samples[mark].trials > fewest })
	}
	// Once a mark has had all its trials in vain, the ends lie further out.
	if spent := slices.DeleteFunc(b.between(lo, hi), b.open); len(spent) > 0 {
		first, last := spent[0], spent[len(spent)-1]
		step := max(1, (last-first)/2)
		return leastTried(max(first-step, 0), min(last+step, len(b.counts)-1))
	}
	below, above := b.split(lo, hi)
	most := max(b.samples[below].trials, b.samples[above].trials)
	switch weaker := leastTried(below, above); {
	case above-below == 1 && b.samples[weaker[0]].trials >= fewTrials: // one of them may be too near the crossing ever to settle
		return leastTried(below-1, below, above, above+1)
	case above-below == 1 || len(weaker) > 0 && b.samples[weaker[0]].trials < most:
		return weaker
	case above == len(b.counts):
		next, _ := slices.BinarySearch(b.rungs, below+1)
		return b.rungs[next : next+1]
	}
	return []int{(below + above) / 2}
}
