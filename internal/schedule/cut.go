package schedule

import "github.com/hopsweep/hopsweep/core/trial"

// cut makes a shard of the bundles at the head of a sweep's queue. It reports
// whether it stopped at one that must wait for the worker to free memory.
func (s *Scheduler) cut(j *job, w *worker, mayBeLong bool) (sh shard, wait bool) {
	if sh.job = j; j.tooLarge[capacity{w.Threads, w.Memory}] {
		return sh, false
	}
	var budget float64
	anyFits := false
	for range len(j.queue) {
		b := j.queue[0]
		for {
			need, fits := s.leader(b, w)
			if anyFits = anyFits || fits; need.task == nil {
				break
			}
			p, bytes := follow(need, w)
			each := p.seconds()
			if budget == 0 {
				budget = s.budget(need.task, each, w)
			}
			if !mayBeLong && (s.long(each) || b.pace == 0 && j.inFlight > 0 && (!j.timed || len(j.late) > 0)) || len(sh.parts) > 0 && (p.alone || sh.seconds+each > budget) {
				return sh, false
			}
			planned := len(p.tasks)
			if p.place(need, uint64(max(1, min((budget-sh.seconds)/each, 1e15))), w.Host); len(p.tasks) < planned {
				bytes = p.fit(w) // fewer points may take another form, which can be larger
			}
			if bytes > w.Memory-w.bytes {
				return sh, true
			}
			if sh.add(p, w.Host, bytes, each*float64(p.Count)); p.alone || sh.full(budget-each) {
				j.queue = append(j.queue[1:], b)
				return sh, false
			}
		}
		if j.queue = j.queue[1:]; b.queued {
			j.queue = append(j.queue, b)
		}
	}
	if !anyFits && len(j.queue) > 0 {
		j.tooLarge[capacity{w.Threads, w.Memory}] = true
	}
	return sh, false
}

// leader returns the first want in a bundle that the worker can meet, if any, and whether any
// want fits its memory. It unmarks the bundle as queued if no other worker could find one.
func (s *Scheduler) leader(b *bundle, w *worker) (_ want, fits bool) {
	b.queued = false
	for _, t := range b.tasks {
		if !t.open {
			continue
		}
		if !w.fitsTask(t) {
			b.queued = true
		} else if need, ok := t.wants(); ok {
			if b.queued, fits = true, true; s.suits(w, need) {
				return need, true
			}
		}
	}
	return want{}, fits
}

// follow returns the part of a want and of the tasks that can share its networks, and the memory that they need.
func follow(need want, w *worker) (part, int64) {
	leader := need.task
	p := part{Range: trial.Range{Points: []*trial.Point{leader.point}}, tasks: []*task{leader}, ledgers: []*ledger{need.ledger}}
	if p.alone = need.suspect != nil; p.alone {
		return p, w.Memory
	}
	for _, t := range leader.bundle.tasks {
		if t != leader && need.ledger == leader.main && t.open && len(t.main.suspects) == 0 && t.horizon() > need.gap.first {
			p.Points, p.tasks, p.ledgers = append(p.Points, t.point), append(p.tasks, t), append(p.ledgers, t.main)
		}
	}
	bytes := p.fit(w)
	return p, bytes
}

// fit returns the memory of the part. It drops the followers, unless all fit in their fastest form.
func (p *part) fit(w *worker) int64 {
	if len(p.tasks) > 1 {
		if bytes := trial.PlanFor(p.Points...).Bytes(w.Threads); bytes <= w.Memory {
			return bytes
		}
	}
	p.Points, p.tasks, p.ledgers = p.Points[:1], p.tasks[:1], p.ledgers[:1]
	return p.tasks[0].bytesOn(w)
}

// place gives the part up to count trials.
func (p *part) place(need want, count uint64, host string) {
	end := min(need.task.horizon(), need.ledger.cutAfter(need.gap.first))
	if len(need.ledger.suspects) > 0 { // a later gap may be a suspect's
		end, host = min(end, need.gap.end), need.gap.host
	}
	place := need.ledger.place(need.gap, end, count, host)
	p.First, p.Count = place.first, place.end-place.first
	p.dropTaken()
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
