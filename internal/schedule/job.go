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
	Search  *sweep.Search // if it is one; the points are then its curves, and it needs no Stop
	Stopped bool          // it keeps its results, and gets no more trials

	dealt []stretch // the trials of each point, if it is a [Portion] that has only some
}

type job struct {
	Sweep
	tasks    []*task
	rows     []*task           // that of each point of a grid; equal points have one
	curves   []*curve          // or the rows of a search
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
	s.replace(sw)
	s.offerAll()
}

func (s *Scheduler) replace(sw Sweep) {
	j := &job{Sweep: sw, tooLarge: map[capacity]bool{}, pace: firstPace}
	filling := map[string]*bundle{}
	for i := range sw.Points {
		if sw.Search != nil {
			j.curves = append(j.curves, &curve{Bracket: sw.Search.NewBracket(i)})
			s.advance(j, j.curves[i])
			continue
		}
		point := &sw.Points[i].Point
		main := s.ledger(LedgerID{Key: point.Key()})
		if len(main.tasks) == 0 || main.tasks[len(main.tasks)-1].job != j {
			first, stop := sw.Trials(i)
			t := s.addTask(j, point, main, stop, filling)
			t.first, t.judged.Trials = first, first
		}
		j.rows = append(j.rows, main.tasks[len(main.tasks)-1])
		j.rows[i].rows++
	}
	for _, t := range j.tasks {
		s.review(t.main)
	}
	s.Remove(sw.Name) // only now, so that shards which both want go on
	s.jobs[sw.Name] = j
}

// addTask ties a new task to its ledgers, and to the bundle that is filling for its networks.
func (s *Scheduler) addTask(j *job, point *trial.Point, main *ledger, stop sweep.Stop, filling map[string]*bundle) *task {
	t := &task{point: point, stop: stop, job: j, main: main, terms: trial.Terms(point)}
	if main.straddling(stop.Trials) != nil {
		t.head = s.ledger(LedgerID{main.id.Key, stop.Trials})
	}
	for _, l := range t.ledgers() {
		l.tasks, l.suspects = append(l.tasks, t), nil
	}
	networks := point.Networks()
	if t.bundle = filling[networks]; t.bundle == nil || !s.hasRoom(t.bundle, t) {
		t.bundle = &bundle{}
		filling[networks] = t.bundle
	}
	t.bundle.tasks, j.tasks = append(t.bundle.tasks, t), append(j.tasks, t)
	return t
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

// review brings the tasks of a ledger up to date with it, and the searches that were waiting for them.
func (s *Scheduler) review(l *ledger) {
	for _, t := range l.tasks {
		wasDone := t.done
		if s.update(t); t.curve != nil && t.done && !wasDone {
			s.advance(t.job, t.curve)
		}
	}
}

func (s *Scheduler) update(t *task) {
	j := t.job
	if t.judge(); t.open {
		j.open--
	}
	if t.open = !t.done && t.failure() == nil; t.open {
		j.open++
		s.enqueue(j, t.bundle)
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
