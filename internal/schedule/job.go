package schedule

import (
	"cmp"
	"slices"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A Sweep is some points, and how many trials of each are wanted.
type Sweep struct {
	Name    string
	Points  []sweep.Point
	Stop    sweep.Stop
	Stopped bool // it keeps its results, and gets no more trials
}

type job struct {
	Sweep
	tasks    []task
	queue    []*bundle // those that may have trials to hand out, in turn
	open     int       // tasks that want more trials
	inFlight int       // shards
	servedAt uint64    // the id of its last order
	pace     float64   // of the bundle last timed
}

// A task is one point of one sweep.
type task struct {
	point      *trial.Point
	job        *job
	bundle     *bundle
	main, head *ledger
	terms      float64     // the guessed work of a trial
	judged     trial.Tally // of the trials before the last checkpoint that is complete
	done       bool
	open       bool // neither done nor failed
}

// A bundle is tasks that have the same networks, and draw each once.
type bundle struct {
	tasks  []*task
	pace   float64 // measured seconds for each guessed term, or 0
	queued bool
}

const (
	firstPace  = 1 / 3e11
	maxBundle  = 32
	maxCrashes = 4 // the first may be another point's doing; after it a point runs alone
)

// Add starts a sweep, in the place of any of that name. Its points that had failed are tried again.
func (s *Scheduler) Add(sw Sweep) {
	j := &job{Sweep: sw, tasks: make([]task, len(sw.Points)), pace: firstPace}
	filling := map[string]*bundle{}
	for i := range j.tasks {
		t, point := &j.tasks[i], &sw.Points[i].Point
		*t = task{point: point, job: j, main: s.ledger(LedgerID{Key: point.Key()}), terms: trial.Terms(point)}
		if t.main.straddling(sw.Stop.Trials) != nil {
			t.head = s.ledger(LedgerID{t.main.id.Key, sw.Stop.Trials})
			t.head.tasks = append(t.head.tasks, t)
		}
		t.main.tasks, t.main.crashes = append(t.main.tasks, t), nil

		networks := point.Networks()
		if t.bundle = filling[networks]; t.bundle == nil || !s.hasRoom(t.bundle, t) {
			t.bundle = &bundle{}
			filling[networks] = t.bundle
		}
		t.bundle.tasks = append(t.bundle.tasks, t)
	}
	for i := range j.tasks {
		s.review(j.tasks[i].main)
	}
	s.Remove(sw.Name) // only now, so that shards which both want go on
	s.jobs[sw.Name] = j
	s.offerAll()
}

// hasRoom keeps apart points so slow that sharing a network saves little, and would only delay their results.
func (s *Scheduler) hasRoom(b *bundle, t *task) bool {
	terms := t.terms
	for _, other := range b.tasks {
		terms += other.terms
	}
	return len(b.tasks) < maxBundle && terms < max(s.config.ShardTime.Seconds()/firstPace, 100*trial.SetupTerms(t.point))
}

// Stop gives a sweep no more trials. Its shards in flight hand in what they have finished.
func (s *Scheduler) Stop(name string) {
	if j := s.jobs[name]; j != nil {
		j.Stopped, j.queue = true, nil
		s.cancelUnwanted()
	}
}

// Remove forgets a sweep, and those of its results that no other sweep has.
func (s *Scheduler) Remove(name string) {
	j := s.jobs[name]
	if j == nil {
		return
	}
	s.Stop(name)
	delete(s.jobs, name)
	for i := range j.tasks {
		for _, l := range []*ledger{j.tasks[i].main, j.tasks[i].head} {
			if l != nil {
				l.tasks = slices.DeleteFunc(l.tasks, func(t *task) bool { return t.job == j })
				s.dropIfUnused(l)
			}
		}
	}
}

// review brings the tasks of a ledger up to date with it.
func (s *Scheduler) review(l *ledger) {
	for _, t := range l.tasks {
		j := t.job
		for !t.done {
			next := j.Stop.Next(t.judged.Trials)
			tally := t.prefix(next)
			if tally.Trials < next {
				break
			}
			t.judged, t.done = tally, j.Stop.Met(&tally)
		}
		if t.open {
			j.open--
		}
		if t.open = !t.done && !t.failed(); t.open {
			j.open++
			s.enqueue(j, t.bundle)
		}
	}
}

func (s *Scheduler) enqueue(j *job, b *bundle) {
	if b.queued || j.Stopped {
		return
	}
	b.queued, j.queue, s.fresh = true, append(j.queue, b), true
	if !slices.Contains(s.ready, j) {
		s.ready = append(s.ready, j)
	}
}

func (t *task) failed() bool { return !t.done && len(t.main.crashes) >= maxCrashes }

// prefix returns the tally of the first trials, up to end, that are stored without a gap.
func (t *task) prefix(end uint64) trial.Tally {
	tally := t.judged
	t.main.extend(&tally, end)
	if from, ok := t.headStart(); ok && tally.Trials == from {
		t.head.extend(&tally, end)
	}
	return tally
}

// headStart returns the first trial that must come from the head ledger, if any must.
func (t *task) headStart() (uint64, bool) {
	if t.head != nil {
		if span := t.main.straddling(t.job.Stop.Trials); span != nil {
			return span.First, true
		}
	}
	return 0, false
}

// horizon is the end of the trials worth running now. Under a stopping rule it
// looks one checkpoint ahead, so that threads need not wait at each.
func (t *task) horizon() uint64 {
	stop := t.job.Stop
	if stop.Adaptive() {
		return stop.Next(stop.Next(t.judged.Trials))
	}
	return stop.Trials
}

// wants returns the first trials that the task lacks and nobody is running, and the ledger that they belong in.
func (t *task) wants() (*ledger, stretch, bool) {
	if !t.open {
		return nil, stretch{}, false
	}
	if gap, ok := t.main.firstGap(t.judged.Trials, t.horizon()); ok {
		return t.main, gap, true
	}
	if from, ok := t.headStart(); ok {
		gap, ok := t.head.firstGap(from, t.horizon())
		return t.head, gap, ok
	}
	return nil, stretch{}, false
}

// seconds returns how long a trial is expected to take on one thread.
func (t *task) seconds() float64 { return t.terms * cmp.Or(t.bundle.pace, t.job.pace) }
