package local

import (
	"iter"
	"sync"

	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// MaxLogged is the most trials that a sweep with a log may ask for.
const MaxLogged = 5_000_000

// A TrialLog keeps the tally of each trial, encoded.
type TrialLog struct {
	mu      sync.Mutex
	tallies map[trial.Point]map[uint64][]byte
}

func (l *TrialLog) add(p *trial.Point, index uint64, tally *trial.Tally) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tallies == nil {
		l.tallies = map[trial.Point]map[uint64][]byte{}
	}
	if l.tallies[*p] == nil {
		l.tallies[*p] = map[uint64][]byte{}
	}
	l.tallies[*p][index] = tally.Append(make([]byte, 0, 80))
}

// Rows visits the trials that the outcomes count, by point and then by number.
func (l *TrialLog) Rows(sw schedule.Sweep, outcomes []schedule.Outcome) iter.Seq2[uint64, *pb.Row] {
	return func(yield func(uint64, *pb.Row) bool) {
		l.mu.Lock()
		defer l.mu.Unlock()
		byKey := map[trial.Key]map[uint64][]byte{} // rows that resolve to one point ran once
		for p, tallies := range l.tallies {
			byKey[p.Key()] = tallies
		}
		for i := range sw.Points {
			tallies := byKey[sw.Points[i].Key()]
			for index := range outcomes[i].Tally.Trials {
				var one schedule.Outcome
				if err := one.Tally.UnmarshalBinary(tallies[index]); err != nil {
					panic(err) // a trial is logged before it is counted
				}
				if !yield(index, report.NewRow(&sw.Points[i], &one)) {
					return
				}
			}
		}
	}
}
