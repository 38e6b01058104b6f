package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Finish takes a worker's result. One for an order that the worker does not hold is ignored.
func (s *Scheduler) Finish(now time.Time, id string, result Result) {
	s.now = now
	w := s.byID[id]
	if w == nil {
		return
	}
	w.heard = now
	i := slices.IndexFunc(w.shards, func(sh *shard) bool { return sh.id == result.ID })
	if i < 0 {
		return
	}
	if err := w.shards[i].check(result.Parts); err != nil {
		s.dismiss(w, fmt.Errorf("%w: %w", ErrBadResult, err))
		s.offerAll()
		return
	}

	sh := s.retire(w, i)
	if sh.job == nil {
		s.judge(w.Host, sh, result.Parts)
	} else {
		audited := s.dueAudit(w.Host, result.Parts)
		for i := range sh.parts {
			s.record(w, &sh.parts[i], &result.Parts[i], audited)
		}
		s.reviewAll(sh)
	}
	s.offer(w)
}

// Crash drops a worker whose trials have killed the process that ran them. Any of its shards may be the cause.
func (s *Scheduler) Crash(now time.Time, id, reason string) {
	w := s.byID[id]
	if w == nil {
		return
	}
	w.draining = true
	for _, sh := range slices.Clone(w.shards) {
		s.Finish(now, id, Result{sh.id, slices.Repeat([]Part{{Fault: reason}}, len(sh.parts))})
	}
	s.Leave(now, id)
}

func (sh *shard) check(parts []Part) error {
	if len(parts) != len(sh.parts) {
		return fmt.Errorf("it has %d parts for %d ranges", len(parts), len(sh.parts))
	}
	for i, got := range parts {
		want := &sh.parts[i]
		if len(got.Tallies) != 0 && len(got.Tallies) != len(want.Points) {
			return fmt.Errorf("it has %d tallies for %d points", len(got.Tallies), len(want.Points))
		}
		for j := range got.Tallies {
			tally := &got.Tallies[j]
			if tally.Trials == 0 || tally.Trials > want.Count || tally.Trials != got.Tallies[0].Trials {
				return fmt.Errorf("it counts %d trials of a range of %d", tally.Trials, want.Count)
			}
			if !tally.Possible(want.Points[j]) {
				return errors.New("a tally's counts contradict each other")
			}
		}
	}
	return nil
}

// retire takes a shard out of flight, and frees what it held.
func (s *Scheduler) retire(w *worker, index int) *shard {
	sh := w.shards[index]
	w.shards, w.bytes = slices.Delete(w.shards, index, index+1), w.bytes-sh.bytes
	if sh.release(); sh.job != nil {
		sh.job.inFlight--
	}
	for _, p := range sh.parts {
		if p.audit != nil {
			p.audit.running, s.fresh = false, true
		}
	}
	return sh
}

func (s *Scheduler) reviewAll(sh *shard) {
	for _, p := range sh.parts {
		for _, l := range p.ledgers {
			s.review(l)
		}
	}
}

func (s *Scheduler) record(w *worker, p *part, got *Part, audited bool) {
	if len(got.Tallies) > 0 {
		p.learnPace(got)
	}
	for i, l := range p.ledgers {
		if len(got.Tallies) > 0 {
			span := Span{p.First, w.Host, got.Tallies[i]}
			if l.accepts(span.First, span.end()) {
				l.insert(span, s.changes.Spans)
				w.trials, w.recentTrials = w.trials+span.Tally.Trials, w.recentTrials+float64(span.Tally.Trials)
				if audited {
					s.addAudit(l, []Span{span}, got.Elapsed.Seconds()/float64(len(p.ledgers)))
				}
			}
		}
		if got.Fault != "" {
			l.blame(p, w.ID, got.Fault)
		}
	}
}

func (p *part) learnPace(got *Part) {
	var terms float64
	for _, t := range p.tasks {
		terms += t.terms
	}
	t := p.tasks[0]
	pace := max(got.Elapsed, time.Microsecond).Seconds() / (terms * float64(got.Tallies[0].Trials))
	t.bundle.pace = (cmp.Or(t.bundle.pace, pace) + pace) / 2
	t.job.pace, t.job.timed = t.bundle.pace, true
}
