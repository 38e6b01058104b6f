package schedule

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

var simulated = Config{ShardTime: time.Second, Lease: 15 * time.Second, Audit: true}

// counted stands in for a trial. Its steps are a hash of the trial, so that one counted twice or left out shows.
func counted(p *trial.Point, first, count uint64, wrongly bool) (sum trial.Tally) {
	for i := first; i < first+count; i++ {
		hash := (i + uint64(p.Flips)<<32 + uint64(p.M)<<40 + 1) * 0x9e3779b97f4a7c15 >> 33
		t := trial.Tally{Trials: 1, Probes: 1, Steps: 1 + hash%900}
		if hash/900%8 <= uint64(p.Flips) {
			t.Failures = trial.Count{Sum: 1, Squares: trial.Uint128{Low: 1}, Some: 1, Full: 1}
		}
		if wrongly {
			t.Steps++
		}
		sum.Add(&t)
	}
	return sum
}

// expected is the tally of a point by the rule as it is written down, with no shards.
func expected(p *trial.Point, stop sweep.Stop) (t trial.Tally) {
	for t.Trials == 0 || !stop.Met(&t) {
		t = counted(p, 0, stop.Next(t.Trials), false)
	}
	return t
}

func newSweep(name, grid string, trials uint64) Sweep {
	g := sweep.Grid{Probes: "1"}
	if _, err := fmt.Sscan(grid, &g.N, &g.M, &g.Flips); err != nil {
		panic(err)
	}
	points, _, err := g.Expand()
	if err != nil {
		panic(err)
	}
	return Sweep{Name: name, Points: points, Stop: sweep.Stop{Trials: trials}}
}

func newSearch(name, m string, trials uint64) Sweep {
	goal := sweep.Goal{Criterion: sweep.Criterion{Kind: sweep.Tolerance, Measure: stats.PER, Target: 0.45}, Precision: 0.01, Trials: trials}
	search, _, err := sweep.NewSearch(goal, sweep.Grid{N: "100", M: m, Flips: "0:9", Probes: "1"})
	if err != nil {
		panic(err)
	}
	return Sweep{Name: name, Points: search.Curves, Search: search}
}

// expectedAnswer is that of a curve, with no scheduler.
func expectedAnswer(search *sweep.Search, curve int) sweep.Answer {
	b := search.NewBracket(curve)
	for wants := b.Wants(); len(wants) > 0; wants = b.Wants() {
		for _, w := range wants {
			b.Take(&w, new(counted(&w.Point.Point, 0, w.Trials, false)))
		}
	}
	return b.Answer()
}

// A machine is a simulated worker.
type machine struct {
	Worker
	perTrial      time.Duration
	perLargeTrial time.Duration // more, where n is over 100,000
	wrong         bool
	orders        []*running
	connected     bool
	awayUntil     time.Time // dead if it is not connected, and else frozen
	trials        uint64    // computed
}

type running struct {
	*Order
	age, spent time.Duration
	cancelled  bool
}

// A world is a scheduler, its store and its workers, on a simulated clock.
type world struct {
	t *testing.T
	*Scheduler
	now      time.Time
	machines []*machine
	sweeps   map[string]Sweep
	disk     Records
	crashed  bool
	// poison gives, for a trial, "panic" if it panics and "kill" if it kills its process.
	poison func(p *trial.Point, trial uint64) string
}

func newWorld(t *testing.T) *world {
	return &world{
		t: t, Scheduler: New(simulated, Records{}), now: time.Unix(1e9, 0), sweeps: map[string]Sweep{}, disk: NewRecords(),
		poison: func(*trial.Point, uint64) string { return "" },
	}
}

func (w *world) addMachine(host string, threads int, perTrial time.Duration) *machine {
	m := &machine{Worker: Worker{fmt.Sprint(host, len(w.machines)), host, threads, 1 << 30}, perTrial: perTrial}
	w.machines = append(w.machines, m)
	return m
}

func (w *world) submit(sw Sweep) {
	w.flush()
	w.sweeps[sw.Name] = sw
	w.Add(sw)
	w.deliver()
}

func (w *world) remove(name string) {
	delete(w.sweeps, name)
	w.Remove(name)
	w.deliver()
}

func (w *world) flush() {
	w.disk.Update(w.TakeChanges())
	maps.DeleteFunc(w.disk.Spans, func(_ SpanID, span *Span) bool { return span == nil })
	maps.DeleteFunc(w.disk.Audits, func(_ SpanID, spans []Span) bool { return spans == nil })
}

// restart is kill -9 of the coordinator: what was not flushed is lost.
func (w *world) restart() {
	var sweeps []Sweep
	for _, name := range slices.Sorted(maps.Keys(w.sweeps)) {
		sweeps = append(sweeps, w.sweeps[name])
	}
	w.Scheduler = New(simulated, w.disk, sweeps...)
	for _, m := range w.machines {
		m.connected, m.orders = false, nil
	}
}

func (w *world) kill(m *machine, away time.Duration) {
	w.Leave(w.now, m.ID)
	m.connected, m.orders, m.awayUntil = false, nil, w.now.Add(away)
	w.deliver()
}

func (w *world) drain(m *machine, away time.Duration) {
	w.Heard(w.now, m.ID, true)
	for _, r := range slices.Clone(m.orders) {
		r.cancelled = true
		w.advance(m, r)
	}
	w.kill(m, away)
}

func (w *world) deliver() {
	for _, message := range w.TakeMessages() {
		m := w.machines[slices.IndexFunc(w.machines, func(m *machine) bool { return m.ID == message.Worker })]
		switch {
		case message.Order != nil:
			m.orders = append(m.orders, &running{Order: message.Order})
			w.checkOrders(m)
		case errors.Is(message.Dismiss, ErrBadResult) || errors.Is(message.Dismiss, ErrBanned) && !m.wrong:
			w.t.Fatalf("%s is dismissed: %v", m.ID, message.Dismiss)
		case message.Dismiss != nil:
			// It hands in what it holds all the same, as a process does when it wakes.
			late := m.orders
			m.connected, m.orders = false, nil
			for _, r := range late {
				defer w.Finish(w.now, m.ID, Result{r.ID, make([]Part, len(r.Shard))})
			}
		default:
			for _, r := range m.orders {
				r.cancelled = r.cancelled || r.ID == message.Cancel
			}
		}
	}
}

func (w *world) checkOrders(m *machine) {
	var bytes int64
	for _, r := range m.orders {
		var most int64
		for _, trials := range r.Shard {
			most = max(most, trial.PlanFor(trials.Points...).Within(m.Memory, m.Threads).Bytes(m.Threads))
			if trials.Count == 0 || trials.First+trials.Count > sweep.Checkpoint(trials.First) {
				w.t.Fatalf("the range %v crosses a checkpoint", trials)
			}
		}
		bytes += most
	}
	if bytes > m.Memory {
		w.t.Fatalf("%s has %d bytes, and is given %d", m.ID, m.Memory, bytes)
	}
}

// advance answers an order if it has had the time, or has been cancelled.
func (w *world) advance(m *machine, r *running) {
	result, used, over := Result{r.ID, make([]Part, len(r.Shard))}, time.Duration(0), false
	for i, trials := range r.Shard {
		part, each := &result.Parts[i], m.perTrial*time.Duration(len(trials.Points))
		each += m.perLargeTrial * time.Duration(min(1, trials.Points[0].N/100_000))
		var count uint64
		for ; count < trials.Count && part.Fault == "" && !over; count++ {
			if used+each > r.spent && !r.cancelled {
				return
			}
			if over = used+each > r.spent; over {
				break
			}
			for _, p := range trials.Points {
				part.Fault += w.poison(p, trials.First+count)
			}
			if part.Fault == "kill" {
				w.Crash(w.now, m.ID, "out of memory")
				m.connected, m.orders = false, nil
				w.deliver()
				return
			}
			used += each
			over = r.Limit > 0 && used > r.Limit
		}
		for _, p := range trials.Points {
			if count > 0 && part.Fault == "" {
				part.Tallies, part.Elapsed = append(part.Tallies, counted(p, trials.First, count, m.wrong)), each*time.Duration(count)
			}
		}
	}
	for _, part := range result.Parts {
		for _, tally := range part.Tallies {
			m.trials += tally.Trials
		}
	}
	m.orders = slices.DeleteFunc(m.orders, func(other *running) bool { return other == r })
	w.Finish(w.now, m.ID, result)
	w.deliver()
}

const tick = 250 * time.Millisecond

func (w *world) step() {
	w.now = w.now.Add(tick)
	for _, m := range w.machines {
		if w.now.Before(m.awayUntil) {
			continue
		}
		if !m.connected {
			m.connected = w.Join(w.now, m.Worker) == nil
			w.deliver()
		}
		w.Heard(w.now, m.ID, false)
		orders := slices.Clone(m.orders)
		for i, r := range orders {
			if r.age += tick; i < m.Threads || r.cancelled || orders[m.Threads-1].age > 3*time.Second { // as a pool loses patience
				r.spent += tick
			}
			if slices.Contains(m.orders, r) {
				w.advance(m, r)
			}
		}
	}
	w.Tick(w.now)
	w.deliver()
}

// until steps until something holds, and returns how long that took.
func (w *world) until(holds func() bool) time.Duration {
	w.t.Helper()
	start := w.now
	for !holds() {
		if w.step(); w.now.Sub(start) > 48*time.Hour {
			w.t.Fatal("it never ends")
		}
	}
	return w.now.Sub(start)
}

// settle waits for all sweeps and all audits that can be run.
func (w *world) settle() time.Duration {
	w.t.Helper()
	return w.until(func() bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(w.sweeps)), w.Running) &&
			!slices.ContainsFunc(w.machines, func(m *machine) bool { return len(m.orders) > 0 })
	})
}

func (w *world) checkDone(names ...string) {
	w.t.Helper()
	for _, name := range names {
		sw := w.sweeps[name]
		for i, got := range w.Table(name, false).Outcomes() {
			want := Outcome{Done: true}
			if sw.Search != nil {
				want.Answer = new(expectedAnswer(sw.Search, i))
			} else {
				want.Tally = expected(&sw.Points[i].Point, sw.Stop)
			}
			if !reflect.DeepEqual(got, want) {
				w.t.Fatalf("point %d of %s has %+v, want %+v", i, name, got, want)
			}
		}
	}
}

// checkPrefixes holds what unfinished points report against their first trials.
func (w *world) checkPrefixes() {
	for name := range w.sweeps {
		table := w.Table(name, true)
		for i, got := range table.Outcomes() {
			if got.Tally != counted(&table.Points[i].Point, 0, got.Tally.Trials, false) || got.Problem != "" {
				w.t.Fatalf("point %d of %s has %+v on the way", i, name, got)
			}
		}
	}
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func randomSweep(r *rand.Rand) Sweep {
	if r.IntN(3) == 0 {
		return newSearch(pick(r, "a", "b", "c"), pick(r, "5", "5,6"), 1+r.Uint64N(60))
	}
	sw := newSweep(pick(r, "a", "b", "c"), "100 "+pick(r, "5", "6", "5,6")+" "+pick(r, "0", "1,2", "0:3", "2"), 1+r.Uint64N(pick[uint64](r, 12, 150, 400)))
	sw.Stop.MinFailures = pick[uint64](r, 0, 0, 20)
	return sw
}

func (w *world) disturb(r *rand.Rand) {
	m, away := pick(r, w.machines...), pick(r, 0, time.Second, 20*time.Second)
	switch r.IntN(16) {
	case 0:
		w.kill(m, away)
	case 1:
		w.drain(m, away)
	case 2:
		m.awayUntil = w.now.Add(away)
	case 3:
		w.restart()
	case 4:
		w.submit(randomSweep(r))
	case 5:
		w.remove(pick(r, "a", "b", "x", "y"))
	case 6:
		w.Pause(true) // a full disk
		w.step()
		w.Pause(false)
		w.deliver()
	case 7: // a crash that is no trial's fault, and too rare to fail a point
		if !w.crashed {
			w.crashed = true
			w.Crash(w.now, m.ID, "bad luck")
			w.kill(m, away)
		}
	case 8, 9, 10, 11:
		w.flush()
	}
}

func TestAnyScheduleGivesTheSameCounts(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3000) {
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { simulate(t, seed) }) {
			return
		}
	}
}

func simulate(t *testing.T, seed uint64) {
	r, w := rand.New(rand.NewPCG(seed, 0)), newWorld(t)
	liar := r.IntN(4) == 0
	for i := range 1 + r.IntN(5) {
		w.addMachine(fmt.Sprint("host", i/(1+r.IntN(2))), 1+r.IntN(3), pick(r, time.Millisecond, 30*time.Millisecond, 400*time.Millisecond))
	}
	if liar { // with two honest hosts, which can outvote it
		w.addMachine("other", 1, 10*time.Millisecond)
		w.addMachine("liar", 2, 10*time.Millisecond).wrong = true
	}
	w.submit(randomSweep(r))
	for range r.IntN(80) {
		if w.disturb(r); !liar && r.IntN(8) == 0 {
			w.checkPrefixes()
		}
		w.step()
	}
	w.until(func() bool {
		return !slices.ContainsFunc(w.machines, func(m *machine) bool { return w.now.Before(m.awayUntil) })
	})
	w.step()
	if liar { // if the sweep that had its first shard was removed, its next is checked
		w.submit(newSweep("more", "100 7 0", 2000))
	}
	w.settle()
	names := slices.Collect(maps.Keys(w.sweeps))
	w.checkDone(names...)

	w.flush()
	w.restart()
	w.checkDone(names...)
	for _, name := range names {
		w.remove(name)
	}
	if w.flush(); len(w.disk.Spans)+len(w.disk.Audits)+len(w.ledgers) > 0 {
		t.Fatalf("it leaves %+v", w.disk)
	}
}
