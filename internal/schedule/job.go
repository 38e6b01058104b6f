package schedule

import (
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
	tasks    []*task           // one for each distinct point
	rows     []*task           // that of each of the sweep's points
	queue    []*bundle         // those that may have trials to hand out, in turn
	tooLarge map[capacity]bool // for workers that none of the queue fits
	late     []*shard
	open     int     // tasks that want more trials
	inFlight int     // shards
	servedAt uint64  // the id of its last order
	timed    bool    // whether any bundle has been
	pace     float64 // of the bundle last timed
}

// A bundle is tasks that have the same networks, and draw each once.
type bundle struct {
	tasks  []*task
	pace   float64 // measured seconds for each guessed term, or 0
	queued bool
}

const (
	firstPace = 1 / trial.TermsPerSecond
	maxBundle = 32
)

// Add starts a sweep, in the place of any of that name. Its points that had failed are tried again.
func (s *Scheduler) Add(sw Sweep) {
	j := &job{Sweep: sw, rows: make([]*task, len(sw.Points)), tooLarge: map[capacity]bool{}, pace: firstPace}
	filling := map[string]*bundle{}
	for i := range sw.Points {
		point := &sw.Points[i].Point
		main := s.ledger(LedgerID{Key: point.Key()})
		if len(main.tasks) == 0 || main.tasks[len(main.tasks)-1].job != j {
			s.addTask(&task{point: point, job: j, main: main, terms: trial.Terms(point)}, filling)
		}
		j.rows[i] = main.tasks[len(main.tasks)-1]
		j.rows[i].rows++
	}
	for _, t := range j.tasks {
		s.review(t.main)
	}
	s.Remove(sw.Name) // only now, so that shards which both want go on
	s.jobs[sw.Name] = j
	s.offerAll()
}

// addTask ties a task to its ledgers, and to the bundle that is filling for its networks.
func (s *Scheduler) addTask(t *task, filling map[string]*bundle) {
	if limit := t.job.Stop.Trials; t.main.straddling(limit) != nil {
		t.head = s.ledger(LedgerID{t.main.id.Key, limit})
	}
	for _, l := range t.ledgers() {
		l.tasks, l.suspects = append(l.tasks, t), nil
	}
	networks := t.point.Networks()
	if t.bundle = filling[networks]; t.bundle == nil || !s.hasRoom(t.bundle, t) {
		t.bundle = &bundle{}
		filling[networks] = t.bundle
	}
	t.bundle.tasks, t.job.tasks = append(t.bundle.tasks, t), append(t.job.tasks, t)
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
		j.Stopped, j.queue, j.late = true, nil, nil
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
	for _, t := range j.tasks {
		for _, l := range t.ledgers() {
			l.tasks = slices.DeleteFunc(l.tasks, func(other *task) bool { return other == t })
			s.dropIfUnused(l)
		}
	}
	s.closeUnusedAudits()
}

// review brings the tasks of a ledger up to date with it.
func (s *Scheduler) review(l *ledger) {
	for _, t := range l.tasks {
		j := t.job
		if t.judge(); t.open {
			j.open--
		}
		if t.open = !t.done && t.failure() == nil; t.open {
			j.open++
			s.enqueue(j, t.bundle)
		}
	}
}

func (s *Scheduler) enqueue(j *job, b *bundle) {
	if clear(j.tooLarge); !b.queued && !j.Stopped {
		b.queued, j.queue, s.fresh = true, append(j.queue, b), true
		s.makeReady(j)
	}
}

func (s *Scheduler) makeReady(j *job) {
	if !slices.Contains(s.ready, j) {
		s.ready = append(s.ready, j)
	}
}
