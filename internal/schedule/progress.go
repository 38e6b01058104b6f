package schedule

import (
	"cmp"
	"slices"
)

// Progress is how far a sweep has come. The points of a search are its curves.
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
	p := Progress{Running: s.Running(name), Points: len(j.Points)}
	var roomiest *worker
	if len(s.workers) > 0 {
		roomiest = slices.MaxFunc(s.workers, func(a, b *worker) int { return cmp.Compare(a.Memory, b.Memory) })
	}
	if j.Search != nil {
		p.addSearch(j.curves, roomiest)
		return p
	}
	var spent, left float64
	for _, t := range j.tasks {
		stored := t.judged.Trials
		if t.open {
			stored = min(t.main.stored(stored), t.stop.Trials-1)
			left += t.seconds() * float64(t.stop.Trials-stored)
		}
		p.add(t, t.rows, roomiest)
		p.Trials, spent = p.Trials+stored-t.first, spent+t.seconds()*float64(stored-t.first)
	}
	if p.Share = 1; left > 0 {
		underWay := min(s.underWay(j), 0.99*left)
		spent, left = spent+underWay, left-underWay
		p.Share = spent / (spent + left)
	}
	if j.inFlight > 0 && spent > 0 && p.Running {
		p.SecondsLeft = left / s.threadsFor(j)
	}
	return p
}

// add counts some rows that are in the state of a task.
func (p *Progress) add(t *task, rows int, roomiest *worker) {
	switch {
	case t.open:
		if roomiest != nil && !roomiest.fitsTask(t) {
			p.Unfit, p.UnfitBytes = p.Unfit+rows, max(p.UnfitBytes, t.bytesOn(roomiest))
		}
	case !t.done:
		p.Failed, p.Problem = p.Failed+rows, t.problem()
	case t.dispute() != nil:
		p.Disputed, p.Problem = p.Disputed+rows, t.problem()
	default:
		p.Done += rows
	}
}

// addSearch counts curves. What a search will want cannot be known, so it has no time left.
func (p *Progress) addSearch(curves []*curve, roomiest *worker) {
	for _, c := range curves {
		answer, telling := c.Answer(), cmp.Or(c.troubled(), c.asked[0].task)
		if i := slices.IndexFunc(c.waiting(), func(a ask) bool { return a.task.open }); i >= 0 {
			telling = c.waiting()[i].task
		}
		p.add(telling, 1, roomiest)
		p.Trials, p.Share = p.Trials+answer.Trials, p.Share+answer.Share
	}
	p.Share /= float64(len(curves))
}

// underWay guesses the seconds of work that a sweep's long shards have done, so that progress
// moves within a trial of hours. Past half of what is expected it slows, and never arrives.
func (s *Scheduler) underWay(j *job) (seconds float64) {
	for i := 0; i < len(s.workers) && j.inFlight > 0; i++ {
		w := s.workers[i]
		for _, sh := range w.shards {
			age := s.now.Sub(sh.issued).Seconds()
			if sh.job != j || sh.released || !s.long(age) {
				continue
			}
			share := age * float64(w.Threads) / float64(len(w.shards)) / sh.expected()
			if share > 0.5 {
				share = 1 - 0.25/share
			}
			seconds += share * sh.expected()
		}
	}
	return seconds
}

// threadsFor returns a sweep's share of all threads.
func (s *Scheduler) threadsFor(j *job) float64 {
	all := 0
	for _, w := range s.workers {
		all += len(w.shards)
	}
	return float64(s.threads*j.inFlight) / float64(all)
}
