package schedule

import (
	"cmp"
	"slices"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

// offerAll fills idle threads, a shard for each worker in turn, and then the reserves.
func (s *Scheduler) offerAll() {
	for _, hasRoom := range []func(*worker) bool{(*worker).idle, s.hasSlot} {
		for hungry := slices.Clone(s.workers); len(hungry) > 0; {
			hungry = slices.DeleteFunc(hungry, func(w *worker) bool { return !hasRoom(w) || !s.assign(w) })
		}
	}
	s.fresh = false
}

// offer fills the slots of a worker that has just freed some.
func (s *Scheduler) offer(w *worker) {
	if s.fresh {
		s.offerAll()
		return
	}
	for more := true; more; {
		more = s.hasSlot(w) && s.assign(w)
	}
}

// assign gives a worker one shard if it can: from the sweep that has the fewest in flight.
func (s *Scheduler) assign(w *worker) bool {
	if s.paused || w.draining {
		return false
	}
	// The reserve is kept for short shards, so that a small sweep always finds room.
	long := s.longShards(w)
	mayBeLong := long < w.Threads
	if s.issue(w, s.cutAudits(w, mayBeLong, s.pressing)) {
		return true
	}
	s.ready = slices.DeleteFunc(s.ready, func(j *job) bool { return len(j.queue)+len(j.late) == 0 })
	slices.SortStableFunc(s.ready, func(a, b *job) int {
		return cmp.Or(cmp.Compare(a.share(), b.share()), cmp.Compare(a.servedAt, b.servedAt))
	})
	for _, j := range s.ready {
		sh, wait := s.cut(j, w, mayBeLong)
		if s.issue(w, sh) || !wait && s.issue(w, s.overtake(j, w, mayBeLong)) {
			return true
		}
		// Others must not keep the memory from it for ever, but short shards can pass while a long one holds it.
		if mayBeLong = mayBeLong && !wait; wait && long == 0 {
			return false
		}
	}
	return w.idle() && s.issue(w, s.cutAudits(w, mayBeLong, func(*audit) bool { return true }))
}

// share counts a sweep's shards in flight, less those that are late on a worker far slower than the others.
func (j *job) share() int {
	if j.timed {
		return j.inFlight - len(j.late)
	}
	return j.inFlight
}

func (s *Scheduler) longShards(w *worker) (count int) {
	for _, sh := range w.shards {
		if s.long(max(sh.seconds, s.now.Sub(sh.issued).Seconds()/3)) {
			count++
		}
	}
	return count
}

// hasSlot allows a reserve beyond the threads, so that they never wait for the
// network, and a second where shards that proved long have taken the first.
func (s *Scheduler) hasSlot(w *worker) bool {
	spare, reserve := len(w.shards)-w.Threads, (w.Threads+3)/4
	return spare < reserve || spare < 2*reserve && spare < reserve+s.longShards(w)-w.Threads
}

func (s *Scheduler) long(seconds float64) bool { return seconds > 2*s.config.ShardTime.Seconds() }

func (s *Scheduler) issue(w *worker, sh shard) bool {
	if len(sh.parts) == 0 {
		return false
	}
	s.lastID++
	sh.id, sh.issued, sh.holder = s.lastID, s.now, w
	order := &Order{ID: sh.id, Shard: make(trial.Shard, len(sh.parts))}
	for i := range sh.parts {
		order.Shard[i] = sh.parts[i].Range
	}
	if j := sh.job; j != nil {
		j.inFlight, j.servedAt = j.inFlight+1, sh.id
		order.Limit = max(time.Duration(1.5e9*min(sh.seconds, s.config.ShardTime.Seconds())), s.config.ShardTime/20)
	}
	w.shards, w.bytes, w.served = append(w.shards, &sh), w.bytes+sh.bytes, true
	s.messages = append(s.messages, Message{Worker: w.ID, Order: order})
	return true
}
