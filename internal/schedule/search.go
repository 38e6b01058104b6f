package schedule

import (
	"maps"
	"slices"

	"github.com/hopsweep/hopsweep/core/sweep"
)

// A curve is one row of a search. Each thing that its bracket wants becomes a task,
// and all are kept, since their trials are what a restart needs to find the way again.
type curve struct {
	*sweep.Bracket
	asked []ask
	taken int // those that the bracket has had
}

type ask struct {
	*sweep.Want
	task *task
}

func (c *curve) waiting() []ask { return c.asked[c.taken:] }

// advance takes a curve as far as the stored trials allow.
func (s *Scheduler) advance(j *job, c *curve) {
	for !slices.ContainsFunc(c.waiting(), func(a ask) bool { return !a.task.done }) {
		for _, a := range c.waiting() {
			c.Take(a.Want, &a.task.judged)
		}
		c.taken = len(c.asked)
		wants, filling := c.Wants(), map[string]*bundle{}
		if len(wants) == 0 {
			return
		}
		for i := range wants {
			point := &wants[i].Point.Point
			t := s.addTask(j, point, s.ledger(LedgerID{Key: point.Key()}), sweep.Stop{Trials: wants[i].Trials}, filling)
			t.curve, c.asked = c, append(c.asked, ask{&wants[i], t})
			s.update(t)
		}
	}
}

// troubled returns a task of the curve that has failed or is disputed, or nil.
func (c *curve) troubled() *task {
	if i := slices.IndexFunc(c.asked, func(a ask) bool { return a.task.problem() != "" }); i >= 0 {
		return c.asked[i].task
	}
	return nil
}

// answers returns the rows of a search. They are worked out together, since a limit needs several.
func (j *job) answers() Table {
	answers, outcomes := make([]sweep.Answer, len(j.curves)), make([]Outcome, len(j.curves))
	for i, c := range j.curves {
		answers[i] = c.Answer()
		if t := c.troubled(); t != nil {
			answers[i].Done, outcomes[i].Problem = false, t.problem()
		}
		outcomes[i].Answer, outcomes[i].Done = &answers[i], answers[i].Done
	}
	j.Search.AddLimits(answers)
	return Table{j.Points, func(row int) Outcome { return outcomes[row] }}
}

// tried returns the points of a search, curve by curve, each with the most trials that it has wanted.
func (j *job) tried() Table {
	var points []sweep.Point
	var tasks []*task
	for _, c := range j.curves {
		latest := map[int]ask{}
		for _, a := range c.asked {
			latest[a.Mark] = a
		}
		for _, mark := range slices.Sorted(maps.Keys(latest)) {
			points, tasks = append(points, latest[mark].Point), append(tasks, latest[mark].task)
		}
	}
	return Table{points, func(row int) Outcome { return tasks[row].outcome() }}
}
