package schedule

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A LedgerID names the stored trials of a point.
type LedgerID struct {
	Key trial.Key
	// Head is 0 for the point's main ledger. Where a sweep's cap falls inside a span of
	// that, the span's head is computed again, and kept in a ledger that has the cap here.
	Head uint64
}

// A SpanID names a span.
type SpanID struct {
	LedgerID
	First uint64
}

// Compare orders spans by ledger, and then by trial.
func (a SpanID) Compare(b SpanID) int {
	return cmp.Or(bytes.Compare(a.Key[:], b.Key[:]), cmp.Compare(a.Head, b.Head), cmp.Compare(a.First, b.First))
}

// A Span is consecutive trials that one host counted. It never crosses a checkpoint.
type Span struct {
	First uint64
	Host  string
	Tally trial.Tally
}

func (s *Span) end() uint64 { return s.First + s.Tally.Trials }

// An entry is a span whose tally is encoded, in a fraction of the memory.
type entry struct {
	stretch
	tally string
}

func entryOf(span *Span) entry {
	var room [256]byte
	return entry{stretch{span.First, span.end(), span.Host}, string(span.Tally.Append(room[:0]))}
}

func (e *entry) addTo(sum *trial.Tally) {
	var tally trial.Tally
	if err := tally.UnmarshalBinary([]byte(e.tally)); err != nil {
		panic(err) // entryOf wrote it
	}
	sum.Add(&tally)
}

// A stretch is the trials from first up to end. Its host is working on them or, in a gap, on those just before.
type stretch struct {
	first, end uint64
	host       string
}

// A ledger knows which trials of a point are counted and which are in flight, for all sweeps that have the point.
type ledger struct {
	id       LedgerID
	tasks    []*task
	spans    []entry   // in order, and disjoint
	claims   []stretch // in order, and disjoint
	suspects []*suspect
	disputes []*audit
}

func (s *Scheduler) ledger(id LedgerID) *ledger {
	l := s.ledgers[id]
	if l == nil {
		l = &ledger{id: id}
		s.ledgers[id] = l
	}
	return l
}

func (s *Scheduler) dropIfUnused(l *ledger) {
	if len(l.tasks) > 0 {
		return
	}
	for _, span := range l.spans {
		s.changes.Spans[SpanID{l.id, span.first}] = nil
	}
	delete(s.ledgers, l.id)
}

// spanAfter returns the index of the first span that ends after a trial's start.
func (l *ledger) spanAfter(trial uint64) int {
	return sort.Search(len(l.spans), func(i int) bool { return l.spans[i].end > trial })
}

func (l *ledger) claimAfter(trial uint64) int {
	return sort.Search(len(l.claims), func(i int) bool { return l.claims[i].end > trial })
}

func (l *ledger) claim(c stretch) { l.claims = slices.Insert(l.claims, l.claimAfter(c.first), c) }

func (l *ledger) release(first uint64) {
	i := l.claimAfter(first)
	if l.claims = slices.Delete(l.claims, i, i+1); len(l.claims) == 0 {
		l.claims = nil
	}
}

// cutAfter returns the first boundary after a trial that no new span may cross: a checkpoint, or a sweep's cap.
func (l *ledger) cutAfter(trial uint64) uint64 {
	cut := sweep.Checkpoint(trial)
	for _, t := range l.tasks {
		if limit := t.stop.Trials; limit > trial {
			cut = min(cut, limit)
		}
	}
	return cut
}

// accepts reports whether these trials could be stored as a span.
func (l *ledger) accepts(first, end uint64) bool {
	return len(l.tasks) > 0 && end <= l.cutAfter(first) && l.lacks(first, end)
}

// lacks reports whether none of these trials is stored.
func (l *ledger) lacks(first, end uint64) bool {
	i := l.spanAfter(first)
	return i == len(l.spans) || l.spans[i].first >= end
}

// insert stores a span that the ledger accepts, joined to its neighbours from the same host.
func (l *ledger) insert(span Span, changes map[SpanID]*Span) {
	from := l.spanAfter(span.First)
	to := from
	if to < len(l.spans) && l.joins(stretch{span.First, span.end(), span.Host}, l.spans[to].stretch) {
		l.spans[to].addTo(&span.Tally)
		changes[SpanID{l.id, l.spans[to].first}] = nil
		to++
	}
	if from > 0 && l.joins(l.spans[from-1].stretch, stretch{span.First, span.end(), span.Host}) {
		from--
		span.First = l.spans[from].first
		l.spans[from].addTo(&span.Tally)
	}
	l.spans = slices.Replace(l.spans, from, to, entryOf(&span))
	changes[SpanID{l.id, span.First}] = &span
	l.acquit()
}

func (l *ledger) joins(a, b stretch) bool {
	return a.end == b.first && a.host == b.host && b.end <= l.cutAfter(a.first)
}

// run returns the whole spans that follow on from first without a gap, up to end, and where they stop.
func (l *ledger) run(first, end uint64) ([]entry, uint64) {
	spans, count := l.spans[l.spanAfter(first):], 0
	for ; count < len(spans) && spans[count].first == first && spans[count].end <= end; count++ {
		first = spans[count].end
	}
	return spans[:count], first
}

// straddling returns the span that has trials on both sides of a cap, or nil.
func (l *ledger) straddling(limit uint64) *entry {
	if i := l.spanAfter(limit); i < len(l.spans) && l.spans[i].first < limit {
		return &l.spans[i]
	}
	return nil
}

// gaps visits the stretches from first to end that are neither stored nor claimed.
func (l *ledger) gaps(first, end uint64) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		spans, claims := l.spans[l.spanAfter(first):], l.claims[l.claimAfter(first):]
		for gap := (stretch{first: first}); gap.first < end; {
			taken := stretch{first: end, end: end}
			switch {
			case len(spans) > 0 && (len(claims) == 0 || spans[0].first <= claims[0].first):
				taken, spans = spans[0].stretch, spans[1:]
			case len(claims) > 0:
				taken, claims = claims[0], claims[1:]
			}
			if gap.end = min(taken.first, end); gap.first < gap.end && !yield(gap) {
				return
			}
			gap.first, gap.host = max(gap.first, taken.end), taken.host
		}
	}
}

func (l *ledger) firstGap(first, end uint64) (stretch, bool) {
	for gap := range l.gaps(first, end) {
		return gap, true
	}
	return stretch{}, false
}

// place chooses up to count trials for a host, from the first gap up to end.
// A host goes on from where it left off, and else starts far from the others.
// Its spans then join, so that a ledger stays small however long a sweep runs.
func (l *ledger) place(first stretch, end, count uint64, host string) stretch {
	var best stretch
	for gap := range l.gaps(first.first, end) {
		gap.host = cmp.Or(gap.host, first.host)
		if gap.host == host {
			best = gap
			break
		}
		if gap.end-gap.first > best.end-best.first {
			best = gap
		}
	}
	if size := best.end - best.first; best.host != host && best.host != "" && size/4 >= count {
		best.first += size / 2
	}
	return stretch{best.first, min(best.first+count, best.end), host}
}

// stored counts the trials that are stored, given that all before first are.
func (l *ledger) stored(first uint64) uint64 {
	for i := l.spanAfter(first); i < len(l.spans); i++ {
		first += l.spans[i].end - l.spans[i].first
	}
	return first
}

// taken is stored, with the trials in flight.
func (l *ledger) taken(first uint64) uint64 {
	count := l.stored(first)
	for _, c := range l.claims {
		count += c.end - c.first
	}
	return count
}
