package schedule

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A host's first shard, and then one part in auditEvery of its work, is run again on another host.
const auditEvery = 100

const spareHosts = 100

type host struct {
	owed    float64 // seconds of work that is due to be audited
	pending int     // audits that wait for a second host
}

// An audit collects counts of the same trials from different hosts, until two agree.
type audit struct {
	ledger   *ledger
	opinions []Span // the first is the one that was stored
	seconds  float64
	since    time.Time
	crashes  map[string]int // by host
	running  bool
	closed   bool
}

func (a *audit) id() SpanID { return SpanID{a.ledger.id, a.opinions[0].First} }

func (a *audit) point() *trial.Point { return a.ledger.tasks[0].point }

func (a *audit) openTo(w *worker) bool {
	if w.draining || slices.ContainsFunc(a.opinions, func(o Span) bool { return o.Host == w.Host }) {
		return false
	}
	return a.crashes[w.Host] < maxCrashes && w.fitsTask(a.ledger.tasks[0])
}

func (s *Scheduler) host(name string) *host {
	if s.hosts[name] == nil {
		s.hosts[name] = &host{}
	}
	return s.hosts[name]
}

// forgetAbsentHosts keeps names that never return, as those of containers, from adding up. One that does return is audited as new.
func (s *Scheduler) forgetAbsentHosts() {
	if len(s.hosts) <= len(s.workers)+len(s.audits)+spareHosts {
		return
	}
	present := map[string]bool{}
	for _, w := range s.workers {
		present[w.Host] = true
	}
	maps.DeleteFunc(s.hosts, func(name string, h *host) bool { return !present[name] && h.pending == 0 })
}

// dueAudit reports whether a result is one to run again.
func (s *Scheduler) dueAudit(name string, parts []Part) bool {
	h := s.host(name)
	// Audits that no other host can run must neither pile up nor stop all others.
	due := s.config.Audit && h.owed >= 0 && (h.pending == 0 || h.owed > 5*s.config.ShardTime.Seconds() && h.pending < 2*MaxTallies)
	if due {
		h.owed = min(h.owed, s.config.ShardTime.Seconds())
	}
	for _, p := range parts {
		h.owed += p.Elapsed.Seconds() / auditEvery
	}
	return due
}

func (s *Scheduler) addAudit(l *ledger, opinions []Span, seconds float64) {
	a := &audit{ledger: l, seconds: seconds, since: s.now, crashes: map[string]int{}}
	s.audits = append(s.audits, a)
	s.host(opinions[0].Host).owed -= seconds
	s.setOpinions(a, opinions)
}

// setOpinions keeps in step all that follows from an audit's opinions. With none, it is closed.
func (s *Scheduler) setOpinions(a *audit, opinions []Span) {
	if len(a.opinions) == 1 {
		s.host(a.opinions[0].Host).pending--
	}
	if len(a.opinions) > 0 {
		s.changes.Audits[a.id()] = nil
	}
	a.ledger.disputes = slices.DeleteFunc(a.ledger.disputes, func(other *audit) bool { return other == a })

	if a.opinions, a.closed = opinions, len(opinions) == 0; a.closed {
		return
	}
	if s.changes.Audits[a.id()], s.fresh = opinions, true; len(opinions) == 1 {
		s.host(opinions[0].Host).pending++
	} else {
		a.ledger.disputes = append(a.ledger.disputes, a)
	}
}

// abandon closes an audit with no verdict, so its host's next shard takes its place.
func (s *Scheduler) abandon(a *audit) {
	for _, opinion := range a.opinions {
		s.host(opinion.Host).owed = 0
	}
	s.setOpinions(a, nil)
}

// closeAudits abandons some audits, and drops all that are closed.
func (s *Scheduler) closeAudits(which func(*audit) bool) {
	s.audits = slices.DeleteFunc(s.audits, func(a *audit) bool {
		if !a.closed && which(a) {
			s.abandon(a)
		}
		return a.closed
	})
}

func (s *Scheduler) closeUnusedAudits() {
	s.closeAudits(func(a *audit) bool { return len(a.ledger.tasks) == 0 })
}

// pressing reports whether an audit goes before the sweeps. A long one waits for an idle thread, for a time.
func (s *Scheduler) pressing(a *audit) bool {
	return len(a.opinions) > 1 || !s.long(a.seconds) || s.now.Sub(a.since).Seconds() > auditEvery*a.seconds
}

func (s *Scheduler) cutAudits(w *worker, mayBeLong bool, chosen func(*audit) bool) (sh shard) {
	for _, a := range s.audits {
		if a.running || !a.openTo(w) || !chosen(a) || s.long(a.seconds) && !mayBeLong {
			continue
		}
		if bytes := a.ledger.tasks[0].bytesOn(w); bytes <= w.Memory-w.bytes {
			trials := trial.Range{Points: []*trial.Point{a.point()}, First: a.opinions[0].First, Count: a.opinions[0].Tally.Trials}
			a.running = true
			if sh.add(part{Range: trials, audit: a}, w.Host, bytes, a.seconds); sh.full(s.config.ShardTime.Seconds()) {
				break
			}
		}
	}
	return sh
}

// judge takes a host's counts for some audits. When two hosts agree, any that differ are shut out.
func (s *Scheduler) judge(host string, sh *shard, parts []Part) {
	for i, p := range sh.parts {
		a, got := p.audit, parts[i]
		if _, banned := s.banned[host]; banned || a.closed {
			continue
		}
		if got.Fault != "" {
			if a.crashes[host]++; len(a.opinions) == 1 { // it might crash every worker in turn
				s.abandon(a)
			}
		}
		if len(got.Tallies) == 0 || got.Tallies[0].Trials < p.Count {
			continue
		}
		opinions := a.opinions
		agreeing := slices.IndexFunc(opinions, func(o Span) bool { return o.Tally == got.Tallies[0] })
		if agreeing < 0 {
			s.setOpinions(a, append(slices.Clip(opinions), Span{p.First, host, got.Tallies[0]}))
			continue
		}
		s.setOpinions(a, nil)
		for _, o := range opinions {
			if o.Tally != got.Tallies[0] {
				s.ban(o.Host, fmt.Sprintf("%s counted trials %d to %d of a point differently from %s and %s, which agree",
					o.Host, p.First, p.First+p.Count-1, opinions[agreeing].Host, host))
			}
		}
	}
	s.closeAudits(func(*audit) bool { return false })
}

// ban shuts a host out, and forgets all that it has counted.
func (s *Scheduler) ban(host, reason string) {
	s.banned[host], s.changes.Banned[host] = reason, reason
	for _, w := range slices.Clone(s.workers) {
		if w.Host == host {
			s.dismiss(w, fmt.Errorf("%w: %s", ErrBanned, reason))
		}
	}
	its := func(span Span) bool { return span.Host == host }
	s.closeAudits(func(a *audit) bool { return its(a.opinions[0]) })
	for _, a := range s.audits {
		s.setOpinions(a, slices.DeleteFunc(slices.Clone(a.opinions), its))
	}
	for _, l := range s.ledgers {
		l.spans = slices.DeleteFunc(l.spans, func(span entry) bool {
			if span.host == host {
				s.changes.Spans[SpanID{l.id, span.first}] = nil
			}
			return span.host == host
		})
	}
	for _, name := range slices.Sorted(maps.Keys(s.jobs)) {
		if j := s.jobs[name]; j.Search != nil { // the host may have led it astray
			s.replace(j.Sweep)
			continue
		}
		for _, t := range s.jobs[name].tasks {
			t.judged, t.done = trial.Tally{}, false
			s.review(t.main)
		}
	}
}
