package sweep

import (
	"math"
	"testing"

	"github.com/hopsweep/hopsweep/core/trial"
)

func TestCheckpoint(t *testing.T) {
	var last uint64
	check := func(want uint64) {
		t.Helper()
		for _, after := range []uint64{last, last + 1, want - 1} {
			if got := Checkpoint(after); got != want {
				t.Errorf("Checkpoint(%d) = %d, want %d", after, got, want)
			}
		}
		last = want
	}
	for power := uint64(10); power <= 1e18; power *= 10 {
		for digit := range uint64(9) {
			check((digit + 1) * power)
		}
	}
	check(1e19)
	check(math.MaxUint64)
}

func TestStopNextEndsAtTheCap(t *testing.T) {
	for _, c := range []struct{ trials, after, want uint64 }{{3, 0, 3}, {250, 0, 10}, {250, 100, 200}, {250, 200, 250}} {
		if got := (Stop{Trials: c.trials}).Next(c.after); got != c.want {
			t.Errorf("a cap of %d, after %d: got %d, want %d", c.trials, c.after, got, c.want)
		}
	}
}

func TestStopMet(t *testing.T) {
	// Half of 100 networks fail all 4 probes. Clopper–Pearson gives 0.3983 to 0.6017, or ±20.34%.
	half := trial.Tally{Trials: 100, Probes: 400, Failures: trial.Count{Sum: 200, Squares: trial.Uint128{Low: 800}, Some: 50, Full: 50}}
	clean := trial.Tally{Trials: 100, Probes: 400}
	for _, c := range []struct {
		name  string
		stop  Stop
		tally trial.Tally
		want  bool
	}{
		{"no rule", Stop{Trials: 101}, half, false},
		{"the cap", Stop{Trials: 100}, half, true},
		{"the cap overrides rules", Stop{Trials: 100, MinFailures: 1, Precision: 0.1}, clean, true},
		{"enough failed probes", Stop{Trials: 1000, MinFailures: 200}, half, true},
		{"one failure short", Stop{Trials: 1000, MinFailures: 201}, half, false},
		{"precise", Stop{Trials: 1000, Precision: 0.204}, half, true},
		{"not quite precise", Stop{Trials: 1000, Precision: 0.203}, half, false},
		{"a rate of 0 is never precise", Stop{Trials: 1000, Precision: 100}, clean, false},
		{"no trials", Stop{Trials: 1000, Precision: 100}, trial.Tally{}, false},
		{"both rules", Stop{Trials: 1000, MinFailures: 200, Precision: 0.3}, half, true},
		{"only the failures", Stop{Trials: 1000, MinFailures: 200, Precision: 0.1}, half, false},
		{"only the precision", Stop{Trials: 1000, MinFailures: 201, Precision: 0.3}, half, false},
	} {
		if got := c.stop.Met(&c.tally); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
