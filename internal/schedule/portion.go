package schedule

import (
	"iter"
	"math"
	"slices"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A Portion is one of some equal parts of a sweep, each of which a scheduler
// of its own can run. Shard files rely on the way that trials are dealt.
type Portion struct{ Index, Count uint64 } // from 1 to Count

// deal returns the portion's trials of the unit'th thing that has so many. Those that do not divide
// go round, and start one further on after each round, so that no portion always gets a grid's slow end.
func (p Portion) deal(unit int, trials uint64) stretch {
	each, extra := trials/p.Count, trials%p.Count
	start := (uint64(unit)*extra + uint64(unit)/p.Count) % p.Count
	turn := (p.Index - 1 + p.Count - start) % p.Count
	return stretch{first: turn*each + min(turn, extra), end: (turn+1)*each + min(turn+1, extra)}
}

// Divisible reports whether portions can share a point. A stopping rule or a search must see its trials in order.
func (sw *Sweep) Divisible() bool { return sw.Search == nil && !sw.Stop.Adaptive() }

// Of returns the portion of a sweep: the same trials of all points that share networks, or else whole points or curves.
func (p Portion) Of(whole Sweep) Sweep {
	sw, groups := whole, map[string]int{}
	sw.Points = nil
	for i, point := range whole.Points {
		if !whole.Divisible() {
			if dealt := p.deal(i, 1); dealt.first < dealt.end {
				sw.Points = append(sw.Points, point)
			}
			continue
		}
		networks := point.Networks()
		if _, ok := groups[networks]; !ok {
			groups[networks] = len(groups)
		}
		if dealt := p.deal(groups[networks], whole.Stop.Trials); dealt.first < dealt.end {
			sw.Points, sw.dealt = append(sw.Points, point), append(sw.dealt, dealt)
		}
	}
	if whole.Search != nil {
		sw.Search = new(*whole.Search)
		sw.Search.Curves = sw.Points
	}
	return sw
}

// Trials returns the first trial that a grid wants of a point, and when to stop.
func (sw *Sweep) Trials(point int) (first uint64, stop sweep.Stop) {
	if sw.dealt == nil {
		return 0, sw.Stop
	}
	return sw.dealt[point].first, sweep.Stop{Trials: sw.dealt[point].end}
}

// Spans visits what a sweep has counted. It leaves out any trials run past
// a point's end, so that a finished sweep on one host always gives the same.
func (s *Scheduler) Spans(name string) iter.Seq2[trial.Key, *Span] {
	return func(yield func(trial.Key, *Span) bool) {
		for _, t := range s.jobs[name].tasks {
			if t != t.main.tasks[0] {
				continue
			}
			for _, e := range t.main.spans[:t.main.spanAfter(t.main.wanted())] {
				span := Span{First: e.first, Host: e.host}
				if e.addTo(&span.Tally); !yield(t.main.id.Key, &span) {
					return
				}
			}
		}
	}
}

// wanted returns the end of the trials that the ledger's tasks have used, or may yet use.
func (l *ledger) wanted() (end uint64) {
	for _, t := range l.tasks {
		if !t.done {
			return math.MaxUint64
		}
		end = max(end, t.judged.Trials)
	}
	return end
}

// Restore takes one of [Scheduler.Spans], for a sweep that is added afterwards, and drops it if it has any of
// those trials. Joining it to its neighbours saves memory, but a search needs its spans cut as they were.
func (s *Scheduler) Restore(key trial.Key, span Span, join bool) {
	switch l := s.ledger(LedgerID{Key: key}); {
	case !l.lacks(span.First, span.end()):
	case join:
		l.insert(span, s.changes.Spans)
		clear(s.changes.Spans)
	default:
		l.spans = slices.Insert(l.spans, l.spanAfter(span.First), entryOf(&span))
	}
}
