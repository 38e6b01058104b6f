package schedule

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

func TestOnlyWhatIsNewIsComputed(t *testing.T) {
	w := newWorld(t)
	m := w.addMachine("a", 2, time.Millisecond)
	for _, step := range []struct {
		sweep Sweep
		new   uint64
	}{
		{newSweep("first", "100 5 0,1", 150), 300},
		{newSweep("more trials", "100 5 0,1", 1000), 1700},
		{newSweep("more points", "100 5 0:2", 1000), 1000},
		{newSweep("at a checkpoint", "100 5 0:2", 300), 0},
		{newSweep("inside a span", "100 5 2", 950), 50},
	} {
		before := m.trials
		w.submit(step.sweep)
		w.settle()
		if w.checkDone(step.sweep.Name); m.trials-before != step.new {
			t.Errorf("%s computed %d trials, want %d", step.sweep.Name, m.trials-before, step.new)
		}
	}
	w.remove("more points")
	w.flush()
	w.restart()
	w.checkDone("first", "more trials", "at a checkpoint", "inside a span")
}

func TestSubmittingAgainLeavesShardsRunning(t *testing.T) {
	w := newWorld(t)
	w.addMachine("a", 1, time.Hour)
	w.submit(newSweep("s", "100 5 0", 1))
	w.until(func() bool { return w.now.Unix() > 1e9+3000 })
	w.submit(newSweep("s", "100 5 0", 1))
	if took := w.settle(); took > 11*time.Minute {
		t.Errorf("it took %v more", took)
	}
}

func TestASmallSweepDoesNotWait(t *testing.T) {
	for name, large := range map[string][]Sweep{
		"short trials":   {newSweep("week", "100 5:50 0", 1e9)},
		"long trials":    {newSweep("a", "400000 40000 0", 1e9), newSweep("b", "400001 40000 0", 1e9), newSweep("c", "400002 40000 0", 1e9)},
		"lack of memory": {newSweep("a", "1000000 100000 0", 1e9), newSweep("b", "1000001 100000 0", 1e9)},
		"no room at all": {newSweep("a", "10000000 100000:110000 0", 1e9)},
	} {
		w := newWorld(t)
		m := w.addMachine("a", 2, 10*time.Millisecond)
		m.Memory, m.perLargeTrial = 30e9, time.Hour
		for _, sw := range large {
			w.submit(sw)
		}
		for range 100 {
			w.step()
		}
		w.submit(newSweep("small", "101 5 0", 100))
		if took := w.until(func() bool { return !w.Running("small") }); took > 15*time.Second {
			t.Errorf("behind %s, a second of work took %v", name, took)
		}
	}
}

func TestALedgerStaysSmall(t *testing.T) {
	w := newWorld(t)
	for i := range 8 {
		w.addMachine(fmt.Sprint("host", i), 1, time.Duration(100+10*i)*time.Millisecond)
	}
	w.submit(newSweep("s", "100 5 0", 100_000))
	w.settle()
	if w.flush(); len(w.disk.Spans) > int(w.lastID)/10 {
		t.Errorf("%d shards left %d spans", w.lastID, len(w.disk.Spans))
	}
	var computed uint64
	for _, m := range w.machines {
		computed += m.trials
	}
	if w.checkDone("s"); computed < 100_800 || computed > 101_500 {
		t.Errorf("%d trials were computed, want about 1%% more than 100000", computed)
	}
}

func TestASilentWorkersShardsMove(t *testing.T) {
	w := newWorld(t)
	frozen := w.addMachine("a", 1, time.Minute)
	w.submit(newSweep("s", "100 5 0", 1))
	w.step()
	frozen.awayUntil = w.now.Add(time.Hour)
	if took := w.until(func() bool { return w.Workers() == 0 }); took > 16*time.Second {
		t.Errorf("its lease lasted %v", took)
	}
}

func TestAStragglerIsRunAgain(t *testing.T) {
	w := newWorld(t)
	w.addMachine("slow", 1, time.Hour)
	w.addMachine("fast", 1, time.Millisecond)
	w.submit(newSweep("s", "100 5 0", 1000))
	w.submit(newSweep("keeps them busy", "100 6 0", 1e9))
	if took := w.until(func() bool { return !w.Running("s") }); took > time.Minute {
		t.Errorf("it took %v", took)
	}
	w.checkDone("s")
}

func TestAPointWaitsForMemory(t *testing.T) {
	w := newWorld(t)
	w.addMachine("small", 4, time.Millisecond).Memory = 4 << 20
	w.submit(newSweep("s", "100,50000 1000 0", 30))
	w.until(func() bool { return w.Progress("s").Done == 1 })
	if p := w.Progress("s"); p.Unfit != 1 || p.UnfitBytes <= 4<<20 || !p.Running {
		t.Fatalf("got %+v", p)
	}
	w.addMachine("large", 4, time.Millisecond).Memory = w.Progress("s").UnfitBytes
	w.settle()
	w.checkDone("s")
}

func TestAPoisonedPointFailsAlone(t *testing.T) {
	for _, poison := range []string{"panic", "kill"} {
		for machines := 1; machines <= 6; machines++ {
			w := newWorld(t)
			for i := range machines {
				w.addMachine(fmt.Sprint("host", i), 1+i%3, 20*time.Millisecond)
			}
			w.poison = func(p *trial.Point, trial uint64) string {
				if p.M == 5 && p.Flips == 1 && trial == 37 {
					return poison
				}
				return ""
			}
			sw := newSweep("s", "100 5,6 0:2", 200)
			w.submit(sw)
			w.settle()
			if p := w.Progress("s"); p.Done != 5 || p.Failed != 1 || !strings.HasPrefix(w.Table("s", false).Outcome(1).Problem, "failed: ") {
				t.Fatalf("%s on %d machines gives %+v", poison, machines, p)
			}
			w.poison = newWorld(t).poison
			w.submit(sw)
			w.settle()
			w.checkDone("s")
		}
	}
}

func TestAPoisonedTrialEndsAWeekLongPoint(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		w.addMachine(fmt.Sprint("host", i), 2, 20*time.Millisecond)
	}
	w.poison = func(_ *trial.Point, trial uint64) string { return map[uint64]string{437: "kill"}[trial] }
	w.submit(newSweep("s", "100 5 0", 1e9))
	if took := w.until(func() bool { return !w.Running("s") }); took > time.Minute || w.Progress("s").Failed != 1 {
		t.Errorf("after %v it has %+v", took, w.Progress("s"))
	}
}

func TestAStalledSchedulerBlamesNoWorker(t *testing.T) {
	w := newWorld(t)
	w.addMachine("a", 1, time.Hour)
	w.step()
	if w.Tick(w.now.Add(time.Minute)); w.Workers() != 1 {
		t.Error("the worker is dropped")
	}
}

func TestUnrelatedKillsNeverFailAPoint(t *testing.T) {
	w := newWorld(t)
	m := w.addMachine("a", 1, time.Minute)
	w.submit(newSweep("s", "100 5 0", 1))
	for range 100 {
		w.step()
		w.kill(m, 0)
	}
	w.settle()
	w.checkDone("s")
}

func TestAThirdHostSettlesADispute(t *testing.T) {
	w := newWorld(t)
	w.addMachine("liar", 1, 10*time.Millisecond).wrong = true
	w.addMachine("honest", 1, 10*time.Millisecond)
	w.addMachine("honest", 1, 10*time.Millisecond) // a second worker there is no third opinion
	w.submit(newSweep("s", "100 5 0", 1000))
	w.settle()
	w.flush()
	w.restart()
	if o := w.Table("s", false).Outcome(0); o.Done || !strings.HasPrefix(o.Problem, "disputed: ") || w.Running("s") || len(w.Banned()) > 0 {
		t.Fatalf("got %+v", o)
	}
	w.addMachine("third", 1, 10*time.Millisecond)
	w.step()
	w.settle()
	w.checkDone("s")
	w.flush()
	w.restart()
	if err := w.Join(w.now, w.machines[0].Worker); !errors.Is(err, ErrBanned) {
		t.Errorf("the liar joins with %v", err)
	}
}

func TestAnImpossibleResultIsRefused(t *testing.T) {
	for name, damage := range map[string]func(*Result){
		"no parts":    func(r *Result) { r.Parts = nil },
		"extra tally": func(r *Result) { r.Parts[0].Tallies = append(r.Parts[0].Tallies, r.Parts[0].Tallies[0]) },
		"extra trial": func(r *Result) { r.Parts[0].Tallies[0].Add(&r.Parts[0].Tallies[0]) },
		"failures":    func(r *Result) { r.Parts[0].Tallies[0].Failures.Sum = 2 },
	} {
		s := New(simulated, Records{}, newSweep("s", "100 5 0", 1))
		if err := s.Join(time.Time{}, Worker{"w", "h", 1, 1 << 30}); err != nil {
			t.Fatal(err)
		}
		order := s.TakeMessages()[0].Order
		result := Result{order.ID, []Part{{Tallies: []trial.Tally{counted(order.Shard[0].Points[0], 0, 1, false)}}}}
		damage(&result)
		s.Finish(time.Time{}, "w", result)
		if messages := s.TakeMessages(); len(messages) != 1 || !errors.Is(messages[0].Dismiss, ErrBadResult) || s.Progress("s").Trials != 0 {
			t.Errorf("%s gives %+v", name, messages)
		}
	}
}

func TestAWorkersSpeedIsItsRecentOne(t *testing.T) {
	w := newWorld(t)
	m := w.addMachine("a", 1, 250*time.Millisecond)
	w.submit(newSweep("s", "100 5 0", 1e9))
	w.until(func() bool { return m.trials > 100 })
	if status, _ := w.WorkerStatus(m.ID); status.Speed < 3.5 || status.Speed > 4.5 {
		t.Errorf("4 trials a second show as %v", status.Speed)
	}
	w.remove("s")
	idle := w.now
	w.until(func() bool { return w.now.Sub(idle) > time.Minute })
	if status, _ := w.WorkerStatus(m.ID); status.Speed > 0.05 {
		t.Errorf("an idle minute shows as %v", status.Speed)
	}
}

func TestProgressMovesWithinALongTrial(t *testing.T) {
	w := newWorld(t)
	w.addMachine("a", 1, time.Hour)
	w.submit(newSweep("s", "400000 40000 0", 1))
	w.until(func() bool { return w.now.Unix() > 1e9+3 })
	before := w.Progress("s")
	for w.step(); w.Running("s"); w.step() {
		now := w.Progress("s")
		if now.Share <= before.Share && now.Share < 0.98 || now.Share >= 1 || now.SecondsLeft <= 0 {
			t.Fatalf("after %+v comes %+v", before, now)
		}
		before = now
	}
}
