package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// An Outcome is what a sweep reports in a row.
type Outcome struct {
	Tally   trial.Tally   // of a point's first trials, with none missing
	Answer  *sweep.Answer // in its place, for a curve of a search
	Done    bool
	Problem string
}

// A Table is the rows of a sweep. Outcome may be called only until the scheduler's next event.
type Table struct {
	Points  []sweep.Point
	Outcome func(row int) Outcome
}

// Table returns that of a sweep that the scheduler has. A search has its answers, or else the points that it has tried.
func (s *Scheduler) Table(name string, tried bool) Table {
	switch j := s.jobs[name]; {
	case j.Search == nil:
		return Table{j.Points, func(row int) Outcome { return j.rows[row].outcome() }}
	case tried:
		return j.tried()
	default:
		return j.answers()
	}
}

// Outcomes returns that of every row.
func (t Table) Outcomes() []Outcome {
	outcomes := make([]Outcome, len(t.Points))
	for row := range outcomes {
		outcomes[row] = t.Outcome(row)
	}
	return outcomes
}

func (t *task) outcome() Outcome {
	o := Outcome{Tally: t.judged, Problem: t.problem()}
	if !t.done {
		spans, _ := t.stored(t.stop.Next(t.judged.Trials))
		addAll(&o.Tally, spans)
	}
	o.Done = t.done && o.Problem == ""
	return o
}

func (t *task) problem() string {
	if s := t.failure(); s != nil {
		return "failed: " + s.fault
	}
	a := t.dispute()
	if a == nil {
		return ""
	}
	var hosts []string
	for _, opinion := range a.opinions {
		hosts = append(hosts, opinion.Host)
	}
	return fmt.Sprintf("disputed: %s count the same trials differently; add another host to settle it", strings.Join(hosts, " and "))
}

func (t *task) dispute() *audit {
	for _, l := range t.ledgers() {
		if len(l.disputes) > 0 {
			return l.disputes[0]
		}
	}
	return nil
}

// Running reports whether a sweep is waiting for trials, or for a host that is present to settle a dispute.
func (s *Scheduler) Running(name string) bool {
	j := s.jobs[name]
	if j == nil || j.Stopped {
		return false
	}
	return j.open > 0 || slices.ContainsFunc(s.audits, func(a *audit) bool {
		return len(a.opinions) > 1 && slices.ContainsFunc(s.workers, a.openTo) &&
			slices.ContainsFunc(a.ledger.tasks, func(t *task) bool { return t.job == j })
	})
}

// InFlight returns the number of a sweep's shards that workers hold.
func (s *Scheduler) InFlight(name string) int { return s.jobs[name].inFlight }

// Unfit returns a point that keeps a sweep from going on, since no worker has the memory for it, or nil.
func (s *Scheduler) Unfit(name string) *trial.Point {
	j := s.jobs[name]
	if j.inFlight > 0 || len(j.tooLarge) == 0 {
		return nil
	}
	for _, t := range j.tasks {
		if t.open && !slices.ContainsFunc(s.workers, func(w *worker) bool { return w.fitsTask(t) }) {
			return t.point
		}
	}
	return nil
}

// A WorkerStatus is what a worker is doing.
type WorkerStatus struct {
	Shards   int
	Trials   uint64  // counted since it joined
	Speed    float64 // trials a second, of late
	Draining bool
}

// WorkerStatus returns that of a worker that has joined.
func (s *Scheduler) WorkerStatus(id string) (WorkerStatus, bool) {
	if w := s.byID[id]; w != nil {
		return WorkerStatus{len(w.shards), w.trials, w.recentTrials / max(w.recentSeconds, 1), w.draining}, true
	}
	return WorkerStatus{}, false
}

// Workers returns how many have joined.
func (s *Scheduler) Workers() int { return len(s.workers) }

// Banned returns why each host that is shut out is.
func (s *Scheduler) Banned() map[string]string { return maps.Clone(s.banned) }
