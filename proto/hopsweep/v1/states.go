package hopsweepv1

// The states of a sweep. They are strings, so that they read well in JSON.
const (
	StateRunning   = "running"
	StateWaiting   = "waiting"
	StateDone      = "done"
	StateCancelled = "cancelled"
	StateFailed    = "failed"
	StateDisputed  = "disputed"
)

// Active reports whether the sweep is to get more trials.
func (s *Sweep) Active() bool { return s.GetState() == StateRunning || s.GetState() == StateWaiting }
