package local

import (
	"slices"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/store"
)

// Resume returns a driver for one sweep, on top of all that a store holds. It
// names the sweep after its content, and stores it as stopped, so that a
// coordinator on the same directory keeps its results and does not take it up.
func Resume(s *store.Store, sw *spec.Sweep) (*schedule.Driver, error) {
	others, records, err := s.Load()
	if err != nil {
		return nil, err
	}
	fingerprint := sw.Fingerprint()
	for sw.Name = "run-" + fingerprint[:12]; slices.ContainsFunc(others, func(other *spec.Sweep) bool { return other.Name == sw.Name && other.Fingerprint() != fingerprint }); {
		sw.Name += "+" // someone has submitted another sweep under its name
	}
	all := []schedule.Sweep{sw.Sweep}
	for _, other := range others {
		if other.Stopped = true; other.Name != sw.Name {
			all = append(all, other.Sweep)
		}
	}
	stopped := *sw
	stopped.Stopped = true
	return schedule.NewDriver(schedule.New(Config, records, all...), s), s.PutSweep(&stopped)
}
