package schedule

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A Worker is what the scheduler must know of one.
type Worker struct {
	ID      string // unique
	Host    string // workers of one host do not check each other
	Threads int
	Memory  int64
}

type worker struct {
	Worker
	shards   []*shard
	bytes    int64 // that they may use together
	heard    time.Time
	served   bool
	draining bool
	trials   uint64 // counted
}

// The reasons for a dismissal.
var (
	ErrLapsed    = errors.New("the worker was silent for longer than its lease")
	ErrBanned    = errors.New("the host is shut out")
	ErrBadResult = errors.New("a result cannot be right")
)

// slots counts the threads and a reserve, so that a thread never waits for the network.
func (w *worker) slots() int { return w.Threads + (w.Threads+3)/4 }

func (w *worker) idle() bool { return len(w.shards) < w.Threads && !w.draining }

func (w *worker) fits(points ...*trial.Point) bool {
	return trial.PlanFor(points...).Bytes(w.Threads) <= w.Memory
}

// Join adds a worker, in the place of any with its ID, unless its host is shut out.
func (s *Scheduler) Join(now time.Time, joining Worker) error {
	if reason, ok := s.banned[joining.Host]; ok {
		return fmt.Errorf("%w: %s", ErrBanned, reason)
	}
	s.Leave(now, joining.ID)
	w := &worker{Worker: joining, heard: now}
	s.workers, s.byID[w.ID], s.threads = append(s.workers, w), w, s.threads+w.Threads
	s.offer(w)
	return nil
}

// Leave drops a worker. Its shards go to others.
func (s *Scheduler) Leave(now time.Time, id string) {
	s.now = now
	if w := s.byID[id]; w != nil {
		s.drop(w)
		s.offerAll()
	}
}

func (s *Scheduler) drop(w *worker) {
	for len(w.shards) > 0 {
		s.reviewAll(s.retire(w, len(w.shards)-1))
	}
	s.workers = slices.DeleteFunc(s.workers, func(other *worker) bool { return other == w })
	s.threads, s.fresh = s.threads-w.Threads, true
	delete(s.byID, w.ID)
}

func (s *Scheduler) dismiss(w *worker, reason error) {
	s.drop(w)
	s.messages = append(s.messages, Message{Worker: w.ID, Dismiss: reason})
}

// Heard renews a worker's lease. One that is draining gets no more shards.
func (s *Scheduler) Heard(now time.Time, id string, draining bool) {
	if w := s.byID[id]; w != nil {
		w.heard, w.draining = now, draining
	}
}

// Tick lets time pass. Call it a few times in each ShardTime.
func (s *Scheduler) Tick(now time.Time) {
	s.now = now
	for _, w := range slices.Clone(s.workers) {
		if s.config.Lease > 0 && now.Sub(w.heard) > s.config.Lease {
			s.dismiss(w, ErrLapsed)
		}
	}
	s.cancelUnwanted()
	s.offerAll()
	if !s.paused {
		s.copyStragglers()
	}
}

func (s *Scheduler) cancelUnwanted() {
	for _, w := range s.workers {
		for _, sh := range w.shards {
			if !sh.cancelled && !slices.ContainsFunc(sh.parts, part.wanted) {
				sh.cancelled = true
				s.messages = append(s.messages, Message{Worker: w.ID, Cancel: sh.id})
			}
		}
	}
}

func (p part) wanted() bool {
	if p.audit != nil {
		return !p.audit.closed
	}
	return slices.ContainsFunc(p.ledgers, func(l *ledger) bool {
		return l.accepts(p.First, p.First+1) && slices.ContainsFunc(l.tasks, func(t *task) bool {
			return t.open && !t.job.Stopped && p.First < t.job.Stop.Trials
		})
	})
}

// copyStragglers gives workers that have nothing to do a copy of a late shard. The first result counts.
func (s *Scheduler) copyStragglers() {
	idle := slices.DeleteFunc(slices.Clone(s.workers), func(w *worker) bool { return !w.idle() })
	for _, slow := range s.workers {
		for _, sh := range slow.shards {
			waited := s.now.Sub(sh.issued).Seconds()
			if sh.job == nil || sh.copied || sh.cancelled || waited < 3*sh.seconds+2*s.config.ShardTime.Seconds() {
				continue
			}
			if i := slices.IndexFunc(idle, func(w *worker) bool { return w != slow && w.idle() && w.canCopy(sh) }); i >= 0 {
				// Expecting it to take as long as it has keeps copies of a truly slow shard few.
				again := shard{job: sh.job, seconds: waited}
				for _, p := range sh.parts {
					again.add(p, idle[i].Host, trial.PlanFor(p.Points...).Bytes(idle[i].Threads), 0)
				}
				sh.copied = s.issue(idle[i], again)
			}
		}
	}
}

func (w *worker) canCopy(sh *shard) bool {
	return !slices.ContainsFunc(sh.parts, func(p part) bool {
		return p.alone || trial.PlanFor(p.Points...).Bytes(w.Threads) > w.Memory-w.bytes
	})
}
