package schedule

import (
	"cmp"
	"slices"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

// MaxTallies is the most tallies in the result of one shard.
const MaxTallies = 2000

// A shard is an order in flight.
type shard struct {
	id        uint64
	job       *job // nil for audits
	parts     []part
	tallies   int
	bytes     int64   // the most that it uses at once
	seconds   float64 // that it is expected to take
	issued    time.Time
	copied    bool // to another worker, because it was late
	cancelled bool
}

// A part is a range, and where its tallies go: to the ledgers of tasks, or to an audit.
type part struct {
	trial.Range
	tasks   []*task
	ledgers []*ledger
	audit   *audit
	alone   bool // on its worker, so that a crash is its own
}

func (p *part) claim(host string) stretch { return stretch{p.First, p.First + p.Count, host} }

func (sh *shard) add(p part, host string, bytes int64, seconds float64) {
	for _, l := range p.ledgers {
		l.claim(p.claim(host))
	}
	sh.parts, sh.tallies = append(sh.parts, p), sh.tallies+len(p.Points)
	sh.bytes, sh.seconds = max(sh.bytes, bytes), sh.seconds+seconds
}

func (sh *shard) full(budget float64) bool {
	return sh.seconds >= budget || sh.tallies+maxBundle > MaxTallies
}

// offerAll fills idle threads, a shard for each worker in turn, and then the reserves.
func (s *Scheduler) offerAll() {
	for _, slots := range []func(*worker) int{func(w *worker) int { return w.Threads }, (*worker).slots} {
		for hungry := slices.Clone(s.workers); len(hungry) > 0; {
			hungry = slices.DeleteFunc(hungry, func(w *worker) bool { return len(w.shards) >= slots(w) || !s.assign(w) })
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
		more = len(w.shards) < w.slots() && s.assign(w)
	}
}

// assign gives a worker one shard if it can: from the sweep that has the fewest in flight.
func (s *Scheduler) assign(w *worker) bool {
	if s.paused || w.draining {
		return false
	}
	if s.issue(w, s.cutAudits(w, s.pressing)) {
		return true
	}
	s.ready = slices.DeleteFunc(s.ready, func(j *job) bool { return len(j.queue) == 0 })
	slices.SortStableFunc(s.ready, func(a, b *job) int {
		return cmp.Or(cmp.Compare(a.inFlight, b.inFlight), cmp.Compare(a.servedAt, b.servedAt))
	})
	for _, j := range s.ready {
		sh, wait := s.cut(j, w)
		if s.issue(w, sh) {
			return true
		}
		if wait { // or smaller shards would keep the memory from it for ever
			return false
		}
	}
	return w.idle() && s.issue(w, s.cutAudits(w, func(*audit) bool { return true }))
}

func (s *Scheduler) issue(w *worker, sh shard) bool {
	if len(sh.parts) == 0 {
		return false
	}
	s.lastID++
	sh.id, sh.issued = s.lastID, s.now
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

// cut makes a shard of the bundles at the head of a sweep's queue. It reports
// whether it stopped at one that must wait for the worker to free memory.
func (s *Scheduler) cut(j *job, w *worker) (sh shard, wait bool) {
	sh.job = j
	var budget float64
	for range len(j.queue) {
		b := j.queue[0]
		for {
			leader, l, gap, wanted := s.leader(b, w)
			if b.queued = wanted; leader == nil {
				break
			}
			p, bytes := follow(leader, l, gap, w)
			each := p.seconds()
			budget = cmp.Or(budget, s.budget(leader, each, w))
			if p.alone = len(leader.main.crashes) > 0; p.alone {
				bytes = w.Memory
			}
			if bytes > w.Memory-w.bytes || p.alone && len(sh.parts) > 0 {
				return sh, true
			}
			// A long trial must not wait in reserve, where no other worker can take it.
			if each > 2*s.config.ShardTime.Seconds() && !w.idle() && j.inFlight > 0 || len(sh.parts) > 0 && sh.seconds+each > budget {
				return sh, false
			}

			end := min(leader.horizon(), l.cutAfter(gap.first))
			place := l.place(gap, end, uint64(max(1, min((budget-sh.seconds)/each, 1e15))), w.Host)
			p.First, p.Count = place.first, place.end-place.first
			p.dropTaken()
			sh.add(p, w.Host, bytes, each*float64(p.Count))
			if p.alone || sh.full(budget-each) {
				j.queue = append(j.queue[1:], b)
				return sh, false
			}
		}
		if j.queue = j.queue[1:]; b.queued {
			j.queue = append(j.queue, b)
		}
	}
	return sh, false
}

// leader returns the first task of a bundle that wants trials which the worker can run, and whether any wants some.
func (s *Scheduler) leader(b *bundle, w *worker) (leader *task, _ *ledger, _ stretch, wanted bool) {
	for _, t := range b.tasks {
		if l, gap, ok := t.wants(); ok {
			if wanted = true; s.suits(w, t) {
				return t, l, gap, true
			}
		}
	}
	return nil, nil, stretch{}, wanted
}

// suits prefers, for a point that has crashed, a worker that it has not crashed on: that may have been the worker's fault.
func (s *Scheduler) suits(w *worker, t *task) bool {
	untried := func(w *worker) bool { return !w.draining && w.fits(t.point) && !slices.Contains(t.main.crashes, w.ID) }
	return untried(w) || w.fits(t.point) && !slices.ContainsFunc(s.workers, untried)
}

// follow returns the part of a leader and of the tasks that can share its networks, and the memory that they need.
func follow(leader *task, l *ledger, gap stretch, w *worker) (part, int64) {
	p := part{Range: trial.Range{Points: []*trial.Point{leader.point}}, tasks: []*task{leader}, ledgers: []*ledger{l}}
	if l == leader.main && len(l.crashes) == 0 {
		for _, t := range leader.bundle.tasks {
			if t.open && len(t.main.crashes) == 0 && t.horizon() > gap.first && !slices.Contains(p.ledgers, t.main) {
				p.Points, p.tasks, p.ledgers = append(p.Points, t.point), append(p.tasks, t), append(p.ledgers, t.main)
			}
		}
	}
	if !w.fits(p.Points...) {
		p.Points, p.tasks, p.ledgers = p.Points[:1], p.tasks[:1], p.ledgers[:1]
	}
	return p, trial.PlanFor(p.Points...).Bytes(w.Threads)
}

// dropTaken leaves out the followers that do not lack the whole range.
func (p *part) dropTaken() {
	kept, end := 1, p.First+p.Count
	for i := 1; i < len(p.tasks); i++ {
		if gap, _ := p.ledgers[i].firstGap(p.First, end); gap.first == p.First && gap.end == end && p.ledgers[i].accepts(p.First, end) {
			p.Points[kept], p.tasks[kept], p.ledgers[kept] = p.Points[i], p.tasks[i], p.ledgers[i]
			kept++
		}
	}
	p.Points, p.tasks, p.ledgers = p.Points[:kept], p.tasks[:kept], p.ledgers[:kept]
}

// seconds returns how long a trial of the part is expected to take.
func (p *part) seconds() (sum float64) {
	for _, t := range p.tasks {
		sum += t.seconds()
	}
	return sum
}

// budget returns the seconds that a shard should take. Shards shrink towards the
// end of a sweep, so that threads finish together. A worker's first is short, so
// that its audit comes back soon, and so is a bundle's, whose pace is only a guess.
func (s *Scheduler) budget(t *task, each float64, w *worker) float64 {
	usual := s.config.ShardTime.Seconds()
	if !w.served || t.bundle.pace == 0 {
		usual /= 10
	}
	left := each * float64(t.horizon()-min(t.horizon(), t.main.taken(t.judged.Trials))) * float64(len(t.job.queue))
	return max(usual/50, min(usual, left/float64(2*s.threads)))
}
