package sweep

import (
	"math"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A Stop says when a point has had enough trials: at the cap, or at the first checkpoint where all its rules hold.
type Stop struct {
	Trials      uint64  // the cap
	MinFailures uint64  // probes that must have failed, or 0 for no such rule
	Precision   float64 // the largest half-width of the pattern error rate's interval, as a share of the rate, or 0 for no such rule
}

// Checkpoint returns the first of 10, 20, ... 90, 100, 200, ... that is greater than after.
// Beyond the last that fits, it returns [math.MaxUint64].
func Checkpoint(after uint64) uint64 {
	step := uint64(10)
	for after/step >= 10 {
		step *= 10
	}
	last := after - after%step
	return last + min(step, math.MaxUint64-last)
}

// Next returns the number of trials at which to ask [Stop.Met] next.
func (s Stop) Next(after uint64) uint64 { return min(Checkpoint(after), s.Trials) }

// Adaptive reports whether a point may stop before the cap.
func (s Stop) Adaptive() bool { return s.MinFailures > 0 || s.Precision > 0 }

// Met reports whether a point stops at a checkpoint, given the tally of all the trials before it.
// The answer decides which trials are reported, so it is the same on every CPU.
func (s Stop) Met(t *trial.Tally) bool {
	if t.Trials >= s.Trials {
		return true
	}
	return s.Adaptive() && t.Trials > 0 && t.Failures.Sum >= s.MinFailures && (s.Precision == 0 || stats.Precise(t, s.Precision))
}
