package schedule

import "slices"

// maxCrashes fail a point. The first may be another point's doing, and after it the trials run alone.
const maxCrashes = 4

// A suspect is trials that were in flight in a crash, and have not all been counted since.
type suspect struct {
	first, end uint64
	crashed    []string // workers
	fault      string   // the last reason
}

// blame notes that a part's range crashed.
func (l *ledger) blame(p *part, worker, fault string) {
	i := slices.IndexFunc(l.suspects, func(s *suspect) bool { return s.first <= p.First && p.First < s.end })
	switch {
	case i < 0:
		l.suspects = append(l.suspects, &suspect{p.First, p.First + p.Count, []string{worker}, fault})
	case p.alone:
		l.suspects[i].crashed, l.suspects[i].fault = append(l.suspects[i].crashed, worker), fault
	}
}

// acquit drops the suspects whose trials are all stored.
func (l *ledger) acquit() {
	l.suspects = slices.DeleteFunc(l.suspects, func(s *suspect) bool {
		next := s.first
		for i := l.spanAfter(next); i < len(l.spans) && l.spans[i].first <= next; i++ {
			next = l.spans[i].end
		}
		return next >= s.end
	})
}

// failure returns the suspect that keeps a task from its next checkpoint, if one does.
func (t *task) failure() *suspect {
	for _, l := range t.ledgers() {
		for _, s := range l.suspects {
			if len(s.crashed) >= maxCrashes && !t.done && s.first < t.stop.Next(t.judged.Trials) {
				return s
			}
		}
	}
	return nil
}

// suits prefers a worker that a suspect has not crashed, since a crash may be the worker's fault.
func (s *Scheduler) suits(w *worker, need want) bool {
	untried := func(w *worker) bool {
		return !w.draining && w.fitsTask(need.task) && !slices.Contains(need.suspect.crashed, w.ID)
	}
	return need.suspect == nil || untried(w) || !slices.ContainsFunc(s.workers, untried)
}
