package coordinator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func (v view) summary(sw *spec.Sweep) *pb.Sweep {
	if sw == nil {
		return nil
	}
	p := v.Progress(sw.Name)
	summary := &pb.Sweep{Name: sw.Name, Spec: sw.Spec, Points: uint32(p.Points), PointsDone: new(uint32(p.Done)), Trials: &p.Trials, Progress: &p.Share}
	if summary.State, summary.Note = v.state(&p); p.SecondsLeft > 0 {
		summary.SecondsLeft = &p.SecondsLeft
	}
	return summary
}

func (v view) state(p *schedule.Progress) (state, note string) {
	if p.Problem != "" {
		note = fmt.Sprintf("%d of its points failed and %d are disputed; one %s", p.Failed, p.Disputed, p.Problem)
	}
	if p.Unfit > 0 && p.Running {
		note = fmt.Sprintf("no worker has the memory for %d of its points, which need up to %s", p.Unfit, humanize.Bytes(uint64(p.UnfitBytes)))
	}
	switch {
	case p.Done == p.Points:
		return pb.StateDone, ""
	case p.Running && v.storeErr != nil:
		return pb.StateWaiting, v.storeErr.Error()
	case p.Running && v.Workers() == 0:
		return pb.StateWaiting, "no worker is connected"
	case p.Running && p.Unfit > 0 && p.Unfit+p.Done+p.Failed+p.Disputed == p.Points:
		return pb.StateWaiting, note
	case p.Running:
		return pb.StateRunning, note
	case p.Done+p.Failed+p.Disputed < p.Points:
		return pb.StateCancelled, note
	case p.Failed > 0:
		return pb.StateFailed, note
	}
	return pb.StateDisputed, note
}

func (c *Coordinator) summary(name string) (*pb.Sweep, error) {
	return read(c, func(v view) (*pb.Sweep, error) {
		sw, err := find(v.sweeps, name)
		return v.summary(sw), err
	})
}

// GetSweep is a call of the API.
func (c *Coordinator) GetSweep(_ context.Context, request *pb.GetSweepRequest) (*pb.GetSweepResponse, error) {
	summary, err := c.summary(request.GetSweep())
	return &pb.GetSweepResponse{Sweep: summary}, err
}

// ListSweeps is a call of the API.
func (c *Coordinator) ListSweeps(_ context.Context, request *pb.ListSweepsRequest) (*pb.ListSweepsResponse, error) {
	size, err := pageSize(request.GetPageSize())
	if err != nil {
		return nil, err
	}
	return read(c, func(v view) (*pb.ListSweepsResponse, error) {
		names, page := slices.Sorted(maps.Keys(v.sweeps)), &pb.ListSweepsResponse{}
		first, _ := slices.BinarySearch(names, request.GetPageToken())
		if names = names[first:]; len(names) > size {
			names, page.NextPageToken = names[:size], names[size]
		}
		for _, name := range names {
			summary := v.summary(v.sweeps[name])
			summary.Spec, page.Sweeps = nil, append(page.Sweeps, summary)
		}
		return page, nil
	})
}

// WatchSweep is a call of the API.
func (c *Coordinator) WatchSweep(request *pb.WatchSweepRequest, stream pb.SweepService_WatchSweepServer) error {
	for {
		summary, err := c.summary(request.GetSweep())
		if err != nil {
			return err
		}
		if err := stream.Send(&pb.WatchSweepResponse{Sweep: summary}); err != nil || !summary.Active() {
			return err
		}
		pause, stop := context.WithTimeout(stream.Context(), 500*time.Millisecond)
		// With a full disk the scheduler may have finished a sweep that the store has not.
		_ = c.driver.Wait(pause, func(s *schedule.Scheduler) bool {
			return summary.GetState() == pb.StateRunning && !s.Running(summary.GetName())
		})
		stop()
	}
}
