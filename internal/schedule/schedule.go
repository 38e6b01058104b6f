// Package schedule decides which worker runs which trials, and adds up what comes back.
//
// The [Scheduler] is a pure state machine: events and the time go in, and
// messages for workers and changes for the store come out. The [Driver] gives it
// a clock, a store and workers, which may be local or remote.
package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A Config sets a scheduler's pace.
type Config struct {
	ShardTime time.Duration // how long a shard should take on one thread
	Lease     time.Duration // how long a worker may be silent, or 0 for ever
	Audit     bool          // whether hosts check each other
}

// An Order hands a shard to a worker, which answers with one [Result], even if the order is cancelled.
type Order struct {
	ID    uint64
	Shard trial.Shard
	Limit time.Duration // after this long no further trial is started; 0 for no limit
}

// A Result has a part for each range of an order.
type Result struct {
	ID    uint64
	Parts []Part
}

// A Part is the finished trials at the start of a range.
type Part struct {
	Tallies []trial.Tally // for each point; empty if no trial finished
	Elapsed time.Duration
	Fault   string // why the range crashed, if it did
}

// A Message tells one worker one thing.
type Message struct {
	Worker  string
	Order   *Order
	Cancel  uint64 // an order whose trials are no longer wanted
	Dismiss error  // the scheduler has dropped the worker, and its orders
}

// Records is what outlives a scheduler. Among changes, a nil value is a deletion.
type Records struct {
	Spans  map[SpanID]*Span
	Audits map[SpanID][]Span // some trials, as each host counted them, until two agree
	Banned map[string]string // why each host is shut out
}

// NewRecords returns empty records.
func NewRecords() Records {
	return Records{map[SpanID]*Span{}, map[SpanID][]Span{}, map[string]string{}}
}

// Len returns the number of records.
func (r Records) Len() int { return len(r.Spans) + len(r.Audits) + len(r.Banned) }

// Update lays newer records over r.
func (r Records) Update(newer Records) {
	maps.Copy(r.Spans, newer.Spans)
	maps.Copy(r.Audits, newer.Audits)
	maps.Copy(r.Banned, newer.Banned)
}

// A Scheduler shares workers between sweeps. It is not safe for concurrent use.
type Scheduler struct {
	config  Config
	now     time.Time
	ticked  time.Time
	ledgers map[LedgerID]*ledger
	jobs    map[string]*job
	ready   []*job // those that may have trials to hand out
	workers []*worker
	byID    map[string]*worker
	threads int // of all workers
	hosts   map[string]*host
	banned  map[string]string
	audits  []*audit
	lastID  uint64
	fresh   bool // there is work that idle workers have not been offered
	paused  bool

	messages []Message
	changes  Records
}

// New returns a scheduler that has these sweeps, and of the saved records those that they use.
func New(config Config, saved Records, sweeps ...Sweep) *Scheduler {
	s := &Scheduler{
		config: config, ledgers: map[LedgerID]*ledger{}, jobs: map[string]*job{}, byID: map[string]*worker{},
		hosts: map[string]*host{}, banned: map[string]string{}, changes: NewRecords(),
	}
	maps.Copy(s.banned, saved.Banned)
	for id, span := range saved.Spans {
		l := s.ledger(id.LedgerID)
		l.spans = append(l.spans, entryOf(span))
	}
	for _, l := range s.ledgers {
		slices.SortFunc(l.spans, func(a, b entry) int { return cmp.Compare(a.first, b.first) })
	}
	for _, sweep := range sweeps {
		s.Add(sweep)
	}
	for _, id := range slices.SortedFunc(maps.Keys(saved.Audits), SpanID.Compare) {
		s.addAudit(s.ledger(id.LedgerID), saved.Audits[id], 0)
	}
	for _, l := range s.ledgers {
		s.dropIfUnused(l)
	}
	s.closeUnusedAudits()
	return s
}

// Pause stops handing out shards, or starts again. Those in flight go on.
func (s *Scheduler) Pause(paused bool) {
	s.paused = paused
	s.offerAll()
}

// TakeMessages returns the messages since the last call. They are valid until the next event.
func (s *Scheduler) TakeMessages() []Message {
	messages := s.messages
	s.messages = s.messages[:0]
	return messages
}

// TakeChanges returns the changes since the last call. They must be stored all at once.
func (s *Scheduler) TakeChanges() Records {
	changes := s.changes
	s.changes = NewRecords()
	return changes
}
