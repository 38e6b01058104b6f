package schedule

import (
	"cmp"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A task is some trials of one point, which one sweep wants.
type task struct {
	point      *trial.Point
	rows       int    // of the sweep that resolve to the point
	first      uint64 // in a portion; those before it are others', and are taken as judged
	stop       sweep.Stop
	job        *job
	curve      *curve // that asked for it, in a search
	bundle     *bundle
	main, head *ledger
	terms      float64     // the guessed work of a trial
	judged     trial.Tally // of the trials before the last checkpoint that is complete
	done       bool
	open       bool // neither done nor failed

	bytes    int64    // of a trial, as last worked out,
	bytesFor capacity // and for what worker
}

func (t *task) ledgers() []*ledger {
	if t.head == nil {
		return []*ledger{t.main}
	}
	return []*ledger{t.main, t.head}
}

// judge takes the task past every checkpoint that is complete, up to the first that ends it.
func (t *task) judge() {
	for !t.done {
		next := t.stop.Next(t.judged.Trials)
		spans, reached := t.stored(next)
		if reached < next {
			return
		}
		addAll(&t.judged, spans)
		t.done = t.stop.Met(&t.judged)
	}
}

// stored returns the spans that follow the judged trials without a gap, up to end, and where they stop.
func (t *task) stored(end uint64) (spans [2][]entry, reached uint64) {
	spans[0], reached = t.main.run(t.judged.Trials, end)
	if from, ok := t.headStart(); ok && reached == from {
		spans[1], reached = t.head.run(from, end)
	}
	return spans, reached
}

func addAll(sum *trial.Tally, spans [2][]entry) {
	for _, some := range spans {
		for i := range some {
			some[i].addTo(sum)
		}
	}
}

// headStart returns the first trial that must come from the head ledger, if any must.
func (t *task) headStart() (uint64, bool) {
	if t.head != nil {
		if span := t.main.straddling(t.stop.Trials); span != nil {
			return span.first, true
		}
	}
	return 0, false
}

// horizon is the end of the trials worth running now. Under a stopping rule it
// looks one checkpoint ahead, so that threads need not wait at each.
func (t *task) horizon() uint64 {
	if t.stop.Adaptive() {
		return t.stop.Next(t.stop.Next(t.judged.Trials))
	}
	return t.stop.Trials
}

// A want is trials that a task lacks and nobody is running.
type want struct {
	task    *task
	ledger  *ledger
	gap     stretch
	suspect *suspect // that they are part of, or nil
}

func (t *task) wants() (want, bool) {
	need, ok := t.wantsIn(t.main, t.judged.Trials)
	if from, hasHead := t.headStart(); !ok && hasHead {
		return t.wantsIn(t.head, from)
	}
	return need, ok
}

// wantsIn returns the first suspect trials, or else the first of any.
func (t *task) wantsIn(l *ledger, first uint64) (want, bool) {
	end := t.horizon()
	for _, s := range l.suspects {
		if len(s.crashed) >= maxCrashes {
			end = min(end, s.first) // the trials before it may yet satisfy a stopping rule
		}
	}
	for _, s := range l.suspects {
		if gap, ok := l.firstGap(max(first, s.first), min(end, s.end)); ok {
			return want{t, l, gap, s}, true
		}
	}
	gap, ok := l.firstGap(first, end)
	return want{t, l, gap, nil}, ok
}

// seconds returns how long a trial is expected to take on one thread.
func (t *task) seconds() float64 { return t.terms * cmp.Or(t.bundle.pace, t.job.pace) }

// bytesOn returns the memory of a trial on a worker or, if it does not fit, the least that would do.
func (t *task) bytesOn(w *worker) int64 {
	if c := (capacity{w.Threads, w.Memory}); t.bytesFor != c {
		t.bytes, t.bytesFor = trial.PlanFor(t.point).Within(w.Memory, w.Threads).Bytes(w.Threads), c
	}
	return t.bytes
}
