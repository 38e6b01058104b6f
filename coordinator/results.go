package coordinator

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	keep, err := newFilter(request.GetFilter())
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, "filter: "+err.Error())
	}
	found, err := read(c, func(v view) (p page, err error) {
		sw, err := find(v.sweeps, request.GetSweep())
		if err != nil {
			return p, err
		}
		first, err := firstOfPage(sw.Points, request.GetPageToken())
		for i := first; i < len(sw.Points) && err == nil && p.next == ""; i++ {
			if !keep.point(&sw.Points[i]) {
				continue
			}
			switch outcome := v.Outcome(sw.Name, i); {
			case keep.done != nil && *keep.done != outcome.Done:
			case len(p.points) == size:
				p.next = pageToken(sw.Points, i)
			default:
				p.points, p.outcomes = append(p.points, &sw.Points[i]), append(p.outcomes, outcome)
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

type filter struct {
	allowed map[*sweep.Parameter]map[string]bool
	done    *bool
}

func newFilter(lists map[string]string) (filter, error) {
	f, names := filter{allowed: map[*sweep.Parameter]map[string]bool{}}, []string{"done"}
	for _, p := range sweep.Parameters {
		names = append(names, p.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		switch i := slices.Index(names, key); i {
		case -1:
			return f, fmt.Errorf("there is no key %.50q: %s", key, spec.Suggest(key, names))
		case 0:
			done, err := strconv.ParseBool(lists[key])
			if f.done = &done; err != nil {
				return f, errors.New("done must be true or false")
			}
		default:
			p := &sweep.Parameters[i-1]
			values, err := p.Values(lists[key])
			if err != nil {
				return f, err
			}
			if len(values) == 0 || slices.Contains(values, "all") {
				return f, fmt.Errorf("%s needs a list of the values that rows show", key)
			}
			f.allowed[p] = map[string]bool{}
			for _, value := range values {
				f.allowed[p][value] = true
			}
		}
	}
	return f, nil
}

func (f filter) point(point *sweep.Point) bool {
	for p, values := range f.allowed {
		if !values[p.Format(point)] {
			return false
		}
	}
	return true
}
