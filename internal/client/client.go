// Package client makes the calls to a coordinator that take more than one message.
package client

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A Client is the API, at one coordinator.
type Client struct{ pb.SweepServiceClient }

// Submit creates a sweep, and first uploads its patterns if the coordinator lacks them.
func (c Client) Submit(ctx context.Context, request *pb.CreateSweepRequest, file *pattern.File) (*pb.CreateSweepResponse, error) {
	response, err := c.CreateSweep(ctx, request)
	if file == nil || status.Code(err) != codes.FailedPrecondition {
		return response, err
	}
	stream, err := c.UploadPatterns(ctx)
	if err != nil {
		return nil, err
	}
	for chunk := range wire.Chunks(file.Set) {
		if stream.Send(&pb.UploadPatternsRequest{Patterns: chunk}) != nil {
			break // CloseAndRecv gives the reason
		}
	}
	if _, err := stream.CloseAndRecv(); err != nil {
		return nil, err
	}
	return c.CreateSweep(ctx, request)
}

// watch shows a sweep's progress until it is no longer active, and returns its last state.
func (c Client) watch(ctx context.Context, name string, show func(*pb.Sweep)) (*pb.Sweep, error) {
	stream, err := c.WatchSweep(ctx, &pb.WatchSweepRequest{Sweep: name})
	for err == nil {
		var response *pb.WatchSweepResponse
		if response, err = stream.Recv(); err == nil {
			if !response.GetSweep().Active() {
				return response.GetSweep(), nil
			}
			show(response.GetSweep())
		}
	}
	return nil, err
}

// Rows returns every page of a sweep's results.
func (c Client) Rows(ctx context.Context, request *pb.GetResultsRequest) (rows []*pb.Row, err error) {
	for request.PageSize = 5000; ; {
		page, err := c.GetResults(ctx, request)
		if rows, request.PageToken = append(rows, page.GetRows()...), page.GetNextPageToken(); request.GetPageToken() == "" {
			return rows, err
		}
	}
}

// Await watches a sweep to its end, and returns that with its rows.
func (c Client) Await(ctx context.Context, name string, show func(*pb.Sweep)) (*pb.Sweep, []*pb.Row, error) {
	for {
		last, err := c.watch(ctx, name, show)
		if err != nil {
			return nil, nil, err
		}
		// An audit may undo a sweep while its rows are being read.
		rows, err := c.Rows(ctx, &pb.GetResultsRequest{Sweep: name})
		if err != nil || last.GetState() != pb.StateDone || !slices.ContainsFunc(rows, func(row *pb.Row) bool { return !row.GetDone() }) {
			return last, rows, err
		}
	}
}

// Sweeps returns every page of sweeps.
func (c Client) Sweeps(ctx context.Context) (sweeps []*pb.Sweep, err error) {
	for request := (&pb.ListSweepsRequest{}); ; {
		page, err := c.ListSweeps(ctx, request)
		if sweeps, request.PageToken = append(sweeps, page.GetSweeps()...), page.GetNextPageToken(); request.GetPageToken() == "" {
			return sweeps, err
		}
	}
}

// Persist makes calls again for as long as the coordinator is away, and tells of each failure.
func Persist(ctx context.Context, calls func() error, away func()) error {
	for {
		err := calls()
		if code := status.Code(err); ctx.Err() != nil || code != codes.Unavailable && code != codes.Canceled {
			return err
		}
		away()
		select {
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
}
