// Package local runs a sweep on this machine: the scheduler, with one worker and no socket.
package local

import (
	"cmp"
	"context"
	"fmt"
	"sort"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/pool"
	"github.com/hopsweep/hopsweep/internal/schedule"
)

// Config is the scheduler's pace where orders cost nothing to send.
var Config = schedule.Config{ShardTime: 200 * time.Millisecond}

// A Machine is what trials may use.
type Machine struct {
	Kernel  *kernel.Kernel
	Threads int
	Memory  int64
	Log     *TrialLog // if set, it gets every trial
}

func (m Machine) plan(p *trial.Point) trial.Plan { return trial.PlanFor(p).Within(m.Memory, m.Threads) }

// Bytes returns the memory of a trial of the point or, if it does not fit, the least that would do.
func (m Machine) Bytes(p *trial.Point) int64 { return m.plan(p).Bytes(m.Threads) }

// Check refuses the points if the trials of any do not fit in memory, and names the one that needs most.
func (m Machine) Check(points ...sweep.Point) error {
	var p trial.Point
	need := m.Memory
	for i := range points {
		if bytes := m.Bytes(&points[i].Point); bytes > need {
			p, need = points[i].Point, bytes
		}
	}
	if need == m.Memory {
		return nil
	}
	fix := "lower n"
	if most := sort.Search(p.M, func(less int) bool { p := p; p.M = less + 1; return m.Bytes(&p) > m.Memory }); most > 0 {
		fix = fmt.Sprintf("lower m to %d", most)
	}
	return fmt.Errorf("a trial of n = %d, m = %d needs %s of memory, and may use %s: raise --memory if the machine has more, or %s",
		p.N, p.M, humanize.BytesN(uint64(need), 4), humanize.BytesN(uint64(m.Memory), 4), fix)
}

// Build returns the network of one trial, which uses all threads.
func (m Machine) Build(ctx context.Context, p *sweep.Point, index uint64) (*trial.Network, error) {
	threads := crew.New(m.Threads)
	if err := cmp.Or(m.Check(*p), threads.Acquire(ctx)); err != nil {
		return nil, err
	}
	return trial.NewRunner(m.plan(&p.Point), m.Kernel, threads).Build(ctx, &p.Point, index)
}

// Run works on one of the driver's sweeps until it is finished, ctx ends, or all that it wants is too large.
func (m Machine) Run(ctx context.Context, driver *schedule.Driver, name, host string) error {
	var seat schedule.Seat
	seated := make(chan struct{})
	runners := pool.New(m.Kernel, m.Threads, m.Memory, func(result schedule.Result) {
		<-seated
		seat.Finish(result)
	})
	if m.Log != nil {
		runners.Each = m.Log.add
	}
	ctx, dismiss := context.WithCancel(ctx)
	defer dismiss()
	var dismissal error
	seat, err := driver.Join(schedule.Worker{ID: host, Host: host, Threads: m.Threads, Memory: m.Memory}, func(message schedule.Message) {
		if runners.Handle(message); message.Dismiss != nil {
			dismissal = message.Dismiss
			dismiss()
		}
	})
	if close(seated); err != nil {
		return err
	}
	defer seat.Leave()

	var unfit *trial.Point
	if driver.Wait(ctx, func(s *schedule.Scheduler) bool { unfit = s.Unfit(name); return unfit != nil || !s.Running(name) }) != nil {
		// Shards hand in their finished trials at once, unless they are in the middle of drawing a huge network.
		grace, cancel := context.WithTimeout(context.Background(), Config.ShardTime)
		defer cancel()
		driver.Do(func(s *schedule.Scheduler) { s.Stop(name) })
		_ = driver.Wait(grace, func(s *schedule.Scheduler) bool { return s.InFlight(name) == 0 })
	}
	driver.Do(func(s *schedule.Scheduler) {
		s.Stop(name)
		err = dismissal
	})
	if unfit != nil {
		return fmt.Errorf("the search cannot go on, unless its range ends sooner (as with --m FIRST:LAST): %w", m.Check(sweep.Point{Point: *unfit}))
	}
	return err
}
