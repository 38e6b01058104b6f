package coordinator

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A page is rows before their rates are worked out, which need not hold the scheduler up.
type page struct {
	points   []*sweep.Point
	outcomes []schedule.Outcome
	next     string
}

// GetResults is a call of the API.
func (c *Coordinator) GetResults(_ context.Context, request *pb.GetResultsRequest) (*pb.GetResultsResponse, error) {
	size, err := pageSize(request.GetPageSize())
	if err != nil {
		return nil, err
	}
	keep, err := spec.NewFilter(request.GetFilter())
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, "filter: "+err.Error())
	}
	found, err := read(c, func(v view) (p page, err error) {
		sw, err := find(v.sweeps, request.GetSweep())
		if err != nil {
			return p, err
		}
		if sw.Search != nil && !request.GetPoints() && slices.ContainsFunc(sweep.Searched(sw.Search.Kind), func(name string) bool { return request.GetFilter()[name] != "" }) {
			return p, status.Error(codes.InvalidArgument, "filter: a search's rows cannot be chosen by what it finds: filter on its other parameters")
		}
		table := v.Table(sw.Name, request.GetPoints())
		first, err := firstOfPage(table.Points, request.GetPageToken())
		for i := first; i < len(table.Points) && err == nil && p.next == ""; i++ {
			if !keep.Point(&table.Points[i]) {
				continue
			}
			switch outcome := table.Outcome(i); {
			case !keep.Done(outcome.Done):
			case len(p.points) == size:
				p.next = pageToken(table.Points, i)
			default:
				p.points, p.outcomes = append(p.points, &table.Points[i]), append(p.outcomes, outcome)
			}
		}
		return p, err
	})
	response := &pb.GetResultsResponse{NextPageToken: found.next}
	for i, point := range found.points {
		response.Rows = append(response.Rows, report.NewRow(point, &found.outcomes[i]))
	}
	return response, err
}

// pageToken names a point by its place and its key, so that it fails if the grid has changed.
func pageToken(points []sweep.Point, i int) string {
	key := points[i].Key()
	return fmt.Sprintf("%d-%d-%x", i, len(points), key[:4])
}

func firstOfPage(points []sweep.Point, token string) (int, error) {
	index, _, _ := strings.Cut(token, "-")
	first, err := strconv.Atoi(index)
	if token != "" && (err != nil || first >= len(points) || token != pageToken(points, first)) {
		return 0, status.Error(codes.InvalidArgument, "page_token is not from this sweep as it is now: start again without one")
	}
	return first, nil
}
