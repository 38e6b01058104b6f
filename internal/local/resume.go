package local

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/store"
)

// Resume returns a driver for one sweep, on top of all that a store holds. It
// names the sweep after its content, and stores it as stopped, so that a
// coordinator on the same directory keeps its results and does not take it up.
func Resume(s *store.Store, sw *store.Sweep) (*schedule.Driver, error) {
	hash := sha256.New()
	fmt.Fprint(hash, sw.Stop)
	for i := range sw.Points {
		key := sw.Points[i].Key()
		hash.Write(key[:])
	}
	sw.Name = fmt.Sprintf("run-%x", hash.Sum(nil)[:6])

	others, records, err := s.Load()
	if err != nil {
		return nil, err
	}
	all := []schedule.Sweep{sw.Sweep}
	for _, other := range slices.DeleteFunc(others, func(other *store.Sweep) bool { return other.Name == sw.Name }) {
		other.Stopped = true
		all = append(all, other.Sweep)
	}
	stopped := *sw
	stopped.Stopped = true
	return schedule.NewDriver(schedule.New(Config, records, all...), s), s.PutSweep(&stopped)
}
