package schedule

import "slices"

// findStragglers gives each sweep a list of its shards that are late.
func (s *Scheduler) findStragglers() {
	for _, j := range s.ready {
		j.late = nil
	}
	for _, w := range s.workers {
		for _, sh := range w.shards {
			if sh.job == nil {
				continue
			}
			if s.now.Sub(sh.issued).Seconds() > 3*max(sh.expected(), sh.waited)+3*s.config.ShardTime.Seconds() {
				sh.job.late = append(sh.job.late, sh)
				s.makeReady(sh.job)
			}
		}
	}
}

// overtake frees the trials of a late shard that another worker holds, and cuts a shard of
// them. The late one goes on, and whichever result comes first counts.
func (s *Scheduler) overtake(j *job, w *worker, mayBeLong bool) (again shard) {
	unfit := func(p part) bool { return p.alone || p.tasks[0].bytesOn(w) > w.Memory-w.bytes }
	for _, sh := range j.late {
		if sh.released || sh.holder == w || !mayBeLong && (s.long(sh.seconds) || !j.timed) || slices.ContainsFunc(sh.parts, unfit) {
			continue
		}
		sh.release()
		s.reviewAll(sh)
		again, _ = s.cut(j, w, true)
		again.waited = s.now.Sub(sh.issued).Seconds() // which keeps repeats of a truly slow trial few
		break
	}
	return again
}
