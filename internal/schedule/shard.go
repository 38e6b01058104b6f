package schedule

import (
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
	waited    float64 // the seconds that a late shard of the same trials had had
	holder    *worker
	released  bool // its trials are free for others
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

func (sh *shard) add(p part, host string, bytes int64, seconds float64) {
	for _, l := range p.ledgers {
		l.claim(stretch{p.First, p.First + p.Count, host})
	}
	sh.parts, sh.tallies = append(sh.parts, p), sh.tallies+len(p.Points)
	sh.bytes, sh.seconds = max(sh.bytes, bytes), sh.seconds+seconds
}

// expected returns the seconds of a sweep's shard by the latest pace, which may be far from the one that sized it.
func (sh *shard) expected() (seconds float64) {
	for i := range sh.parts {
		seconds += sh.parts[i].seconds() * float64(sh.parts[i].Count)
	}
	return seconds
}

func (sh *shard) release() {
	if sh.released {
		return
	}
	sh.released = true
	for _, p := range sh.parts {
		for _, l := range p.ledgers {
			l.release(p.First)
		}
	}
}

func (sh *shard) full(budget float64) bool {
	return sh.seconds >= budget || sh.tallies+maxBundle > MaxTallies
}
