package dashboard

import (
	"context"
	"slices"
	"strings"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// The most that are listed.
const maxSweeps, maxWorkers = 100, 500

// shortlist keeps up to a limit of items, and puts first those that are urgent.
func shortlist[T any](items []T, limit int, urgent func(T) bool) []T {
	var first, rest []T
	for _, item := range items {
		if urgent(item) {
			first = append(first, item)
		} else {
			rest = append(rest, item)
		}
	}
	return slices.Concat(first, rest)[:min(len(items), limit)]
}

type sweepList struct {
	Choice choice
	Shown  []*pb.Sweep
	Found  int
}

func (d dashboard) sweeps(ctx context.Context, c choice) (sweepList, error) {
	var found []*pb.Sweep
	for request := (&pb.ListSweepsRequest{PageSize: pageSize}); ; {
		page, err := d.api.ListSweeps(ctx, request)
		for _, sweep := range page.GetSweeps() {
			if strings.Contains(strings.ToLower(sweep.GetName()), strings.ToLower(c.Find)) {
				found = append(found, sweep)
			}
		}
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			return sweepList{c, shortlist(found, maxSweeps, (*pb.Sweep).Active), len(found)}, err
		}
	}
}

type workerList struct {
	Shown                   []*pb.Worker
	All, Connected, Threads int
	Speed                   float64
}

func (d dashboard) workers(ctx context.Context, _ choice) (workerList, error) {
	response, err := d.api.ListWorkers(ctx, &pb.ListWorkersRequest{})
	all := response.GetWorkers()
	absent := func(w *pb.Worker) bool { return w.GetThreads() == 0 }
	list := workerList{Shown: shortlist(all, maxWorkers, absent), All: len(all)}
	for _, w := range all {
		if !absent(w) {
			list.Connected++
			list.Threads += int(w.GetThreads())
			list.Speed += w.GetTrialsPerSecond()
		}
	}
	return list, err
}
