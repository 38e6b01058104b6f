package coordinator

import (
	"cmp"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/store"
)

// A view is what calls read.
type view struct {
	*schedule.Scheduler
	sweeps   map[string]*spec.Sweep
	storeErr error
}

func load(s *store.Store) (view, error) {
	sweeps, records, err := s.Load()
	v := view{sweeps: map[string]*spec.Sweep{}}
	var all []schedule.Sweep
	for _, sw := range sweeps {
		v.sweeps[sw.Name], all = sw, append(all, sw.Sweep)
	}
	v.Scheduler = schedule.New(pace, records, all...)
	return v, err
}

// read returns an answer only once all that it shows is stored. While
// nothing can be stored, it answers from what is in the store instead.
func read[T any](c *Coordinator, answer func(view) (T, error)) (result T, err error) {
	c.driver.Do(func(s *schedule.Scheduler) { result, err = answer(view{Scheduler: s, sweeps: c.sweeps}) })
	storeErr := c.driver.Flush()
	if err != nil || storeErr == nil {
		return result, err
	}
	stored := &c.stored
	stored.mu.Lock()
	defer stored.mu.Unlock()
	if revision := c.store.Revision(); stored.revision != revision {
		if stored.view, err = load(c.store); err != nil {
			return result, status.Error(codes.Internal, err.Error())
		}
		stored.revision = revision
	}
	stored.storeErr = storeErr
	return answer(stored.view)
}

// A storedView is the view of the store alone, as it was last loaded.
type storedView struct {
	mu sync.Mutex
	view
	revision int
}

func find(sweeps map[string]*spec.Sweep, name string) (*spec.Sweep, error) {
	if name == "" {
		return nil, status.Error(codes.InvalidArgument, `sweep is missing: give its name, as in {"sweep": "NAME"}`)
	}
	if sweeps[name] == nil {
		return nil, status.Errorf(codes.NotFound, "there is no sweep %.200q: 'hopsweep status' and ListSweeps give the names", name)
	}
	return sweeps[name], nil
}

const defaultPage, maxPage = 1000, 5000

func pageSize(asked uint32) (int, error) {
	if asked > maxPage {
		return 0, status.Errorf(codes.InvalidArgument, "page_size is %d, and the most is %d", asked, maxPage)
	}
	return int(cmp.Or(asked, defaultPage)), nil
}
