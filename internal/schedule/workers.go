package schedule

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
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

	recentTrials, recentSeconds float64 // both fade
}

// The reasons for a dismissal.
var (
	ErrLapsed    = errors.New("the worker was silent for longer than its lease")
	ErrBanned    = errors.New("the host is shut out")
	ErrBadResult = errors.New("a result cannot be right")
)

func (w *worker) idle() bool { return len(w.shards) < w.Threads && !w.draining }

// fade lets some seconds pass, so that its speed is that of about the last ten.
func (w *worker) fade(seconds float64) {
	kept := math.Exp(-seconds / 10)
	w.recentTrials, w.recentSeconds = kept*w.recentTrials, kept*(w.recentSeconds+seconds)
}

func (w *worker) fitsTask(t *task) bool { return t.bytesOn(w) <= w.Memory }

// A capacity is all that decides what fits a worker.
type capacity struct {
	threads int
	memory  int64
}

// Join adds a worker, in the place of any with its ID, unless its host is shut out.
func (s *Scheduler) Join(now time.Time, joining Worker) error {
	if reason, ok := s.banned[joining.Host]; ok {
		return fmt.Errorf("%w: %s", ErrBanned, reason)
	}
	s.Leave(now, joining.ID)
	w := &worker{Worker: joining, heard: now}
	s.workers, s.byID[w.ID], s.threads = append(s.workers, w), w, s.threads+w.Threads
	s.forgetAbsentHosts()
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
	// If the scheduler itself has been held up, what workers said meanwhile is still on its way.
	stalled := !s.ticked.IsZero() && now.Sub(s.ticked) > s.config.Lease/3
	passed := now.Sub(s.ticked).Seconds()
	s.now, s.ticked = now, now
	for _, w := range slices.Clone(s.workers) {
		w.fade(passed)
		if stalled {
			w.heard = now
		}
		if s.config.Lease > 0 && now.Sub(w.heard) > s.config.Lease {
			s.dismiss(w, ErrLapsed)
		}
	}
	s.cancelUnwanted()
	s.findStragglers()
	s.offerAll()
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
			return t.open && !t.job.Stopped && p.First < t.stop.Trials
		})
	})
}
