package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hopsweep/hopsweep/core/trial"
)

// An Outcome is what a sweep reports for a point.
type Outcome struct {
	Tally   trial.Tally // of the first trials, with none missing
	Done    bool
	Problem string
}

// Outcome returns the outcome of a point of a sweep that the scheduler has.
func (s *Scheduler) Outcome(name string, point int) Outcome {
	t := s.jobs[name].rows[point]
	o := Outcome{Tally: t.judged}
	if !t.done {
		spans, _ := t.stored(t.job.Stop.Next(t.judged.Trials))
		addAll(&o.Tally, spans)
	}
	o.Problem = t.problem()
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

// Progress is how far a sweep has come.
type Progress struct {
	Running          bool
	Points, Done     int
	Failed, Disputed int
	Problem          string  // of one such point
	Trials           uint64  // stored, and wanted
	Share            float64 // of the expected work that is done
	SecondsLeft      float64 // expected; under a stopping rule, the most; 0 if unknown
	Unfit            int     // points that no present worker has the memory for
	UnfitBytes       int64   // what the largest of them needs
}

// Progress returns that of a sweep that the scheduler has.
func (s *Scheduler) Progress(name string) Progress {
	j := s.jobs[name]
	p := Progress{Running: s.Running(name), Points: len(j.rows), Share: 1}
	var spent, left float64
	var roomiest *worker
	if len(s.workers) > 0 {
		roomiest = slices.MaxFunc(s.workers, func(a, b *worker) int { return cmp.Compare(a.Memory, b.Memory) })
	}
	for _, t := range j.tasks {
		stored := t.judged.Trials
		switch {
		case t.open:
			stored = min(t.main.stored(stored), j.Stop.Trials-1)
			left += t.seconds() * float64(j.Stop.Trials-stored)
			if roomiest != nil && !roomiest.fitsTask(t) {
				p.Unfit, p.UnfitBytes = p.Unfit+t.rows, max(p.UnfitBytes, t.bytesWith(roomiest.Threads))
			}
		case !t.done:
			p.Failed, p.Problem = p.Failed+t.rows, t.problem()
		case t.dispute() != nil:
			p.Disputed, p.Problem = p.Disputed+t.rows, t.problem()
		default:
			p.Done += t.rows
		}
		p.Trials, spent = p.Trials+stored, spent+t.seconds()*float64(stored)
	}
	if left > 0 {
		p.Share = spent / (spent + left)
	}
	if j.inFlight > 0 && spent > 0 && p.Running {
		p.SecondsLeft = left / s.threadsFor(j)
	}
	return p
}

// threadsFor returns a sweep's share of all threads.
func (s *Scheduler) threadsFor(j *job) float64 {
	all := 0
	for _, w := range s.workers {
		all += len(w.shards)
	}
	return float64(s.threads*j.inFlight) / float64(all)
}

// A WorkerStatus is what a worker is doing.
type WorkerStatus struct {
	Shards   int
	Trials   uint64 // counted since it joined
	Draining bool
}

// WorkerStatus returns that of a worker that has joined.
func (s *Scheduler) WorkerStatus(id string) (WorkerStatus, bool) {
	if w := s.byID[id]; w != nil {
		return WorkerStatus{len(w.shards), w.trials, w.draining}, true
	}
	return WorkerStatus{}, false
}

// Workers returns how many have joined.
func (s *Scheduler) Workers() int { return len(s.workers) }

// Banned returns why each host that is shut out is.
func (s *Scheduler) Banned() map[string]string { return maps.Clone(s.banned) }
