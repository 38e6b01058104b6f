package coordinator

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// The limits on what a coordinator holds.
const (
	maxName    = 200
	maxSweeps  = 10_000
	maxPoints  = 2_000_000
	maxUploads = 100
)

func checkName(field, name string) error {
	if name == "" || len(name) > maxName || name != report.Printable(name) || name != strings.TrimSpace(name) {
		return status.Errorf(codes.InvalidArgument, "%s must be a name of 1 to %d bytes of printable text, with no space at its ends", field, maxName)
	}
	return nil
}

// CreateSweep is a call of the API.
func (c *Coordinator) CreateSweep(_ context.Context, request *pb.CreateSweepRequest) (*pb.CreateSweepResponse, error) {
	if err := checkName("sweep", request.GetSweep()); err != nil {
		return nil, err
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	file, err := c.fileOf(request.GetSpec())
	if err != nil {
		return nil, err
	}
	sw, notice, err := spec.Resolve(request.GetSweep(), request.GetSpec(), file)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, "spec: "+err.Error())
	}
	if err := c.checkRoom(sw); err != nil {
		return nil, err
	}
	summary, err := c.change(sw.Name, func() error { return c.store.PutSweep(sw) }, func(s *schedule.Scheduler) {
		c.sweeps[sw.Name] = sw
		s.Add(sw.Sweep)
	})
	if err == nil {
		c.uploads = slices.DeleteFunc(c.uploads, func(upload *pattern.File) bool { return upload == file })
	}
	return &pb.CreateSweepResponse{Sweep: summary, Notice: notice}, err
}

// fileOf returns the patterns of a spec, if it has any. No path is ever read.
func (c *Coordinator) fileOf(s *pb.Spec) (*pattern.File, error) {
	switch {
	case s == nil:
		return nil, status.Error(codes.InvalidArgument, `spec is missing: give one such as {"n": "1000", "load": "0.1:0.2:0.02"}`)
	case len(s.ProtoReflect().GetUnknown()) > 0:
		return nil, status.Error(codes.InvalidArgument, "spec has a field that this coordinator does not know: upgrade it")
	case len(s.GetPatterns()) > 255:
		return nil, status.Error(codes.InvalidArgument, "spec: patterns is a label of at most 255 bytes")
	case s.GetPatternsDigest() == "" && s.GetPatterns() != "":
		return nil, status.Error(codes.InvalidArgument, "spec: patterns is only a label here: give patterns_digest from UploadPatterns, or use 'hopsweep submit --patterns FILE'")
	case s.GetPatternsDigest() == "":
		return nil, nil
	}
	files := slices.Clone(c.uploads)
	for _, sw := range c.sweeps {
		files = append(files, sw.File)
	}
	if i := slices.IndexFunc(files, func(f *pattern.File) bool { return f != nil && f.Digest == s.GetPatternsDigest() }); i >= 0 {
		return files[i], nil
	}
	return nil, status.Error(codes.FailedPrecondition, "spec: no patterns have that patterns_digest: send them with UploadPatterns first")
}

// checkRoom refuses a sweep that passes the limits, or that would take results from the one that it replaces.
func (c *Coordinator) checkRoom(sw *spec.Sweep) error {
	sweeps, points := 1, weight(sw)
	for name, other := range c.sweeps {
		if name != sw.Name {
			sweeps, points = sweeps+1, points+weight(other)
		}
	}
	if sweeps > maxSweeps || points > maxPoints {
		return status.Errorf(codes.ResourceExhausted, "a coordinator holds up to %d sweeps with %d points in all, and this would make %d with %d: delete some",
			maxSweeps, maxPoints, sweeps, points)
	}
	old := c.sweeps[sw.Name]
	if old == nil {
		return nil
	}
	if !sw.Search.Continues(old.Search) {
		return status.Errorf(codes.AlreadyExists, "the sweep %q exists, and asks another question: choose another name, or delete it first", sw.Name)
	}
	kept := map[trial.Key]bool{}
	for i := range sw.Points {
		kept[sw.Points[i].Key()] = true
	}
	for i := range old.Points {
		if !kept[old.Points[i].Key()] {
			return status.Errorf(codes.AlreadyExists, "the sweep %q exists, and has points that this spec lacks, or another seed: choose another name, or delete it first", sw.Name)
		}
	}
	return nil
}

// weight counts a sweep's points, and for a search about those that it will ask for.
func weight(sw *spec.Sweep) int {
	if sw.Search != nil {
		return 100 * len(sw.Points)
	}
	return len(sw.Points)
}

// change stores a change to a sweep before anyone can see it. It returns the sweep, if there still is one.
func (c *Coordinator) change(name string, write func() error, apply func(*schedule.Scheduler)) (*pb.Sweep, error) {
	err := c.driver.Flush() // what an earlier deletion dropped must not come back with this sweep
	if err == nil {
		err = write()
	}
	if err != nil {
		return nil, status.Error(codes.ResourceExhausted, err.Error())
	}
	c.driver.Do(apply)
	return read(c, func(v view) (*pb.Sweep, error) { return v.summary(v.sweeps[name]), nil })
}

// CancelSweep is a call of the API.
func (c *Coordinator) CancelSweep(_ context.Context, request *pb.CancelSweepRequest) (*pb.CancelSweepResponse, error) {
	c.changing.Lock()
	defer c.changing.Unlock()
	sw, err := find(c.sweeps, request.GetSweep())
	if err != nil {
		return nil, err
	}
	stopped := *sw
	stopped.Stopped = true
	summary, err := c.change(sw.Name, func() error { return c.store.PutSweep(&stopped) }, func(s *schedule.Scheduler) { s.Stop(sw.Name) })
	return &pb.CancelSweepResponse{Sweep: summary}, err
}

// DeleteSweep is a call of the API.
func (c *Coordinator) DeleteSweep(_ context.Context, request *pb.DeleteSweepRequest) (*pb.DeleteSweepResponse, error) {
	c.changing.Lock()
	defer c.changing.Unlock()
	sw, err := find(c.sweeps, request.GetSweep())
	if err != nil {
		return nil, err
	}
	_, err = c.change(sw.Name, func() error { return c.store.DeleteSweep(sw) }, func(s *schedule.Scheduler) {
		delete(c.sweeps, sw.Name)
		s.Remove(sw.Name)
	})
	return &pb.DeleteSweepResponse{}, err
}

// UploadPatterns is a call of the API.
func (c *Coordinator) UploadPatterns(stream pb.SweepService_UploadPatternsServer) error {
	var assembly wire.Assembly
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if err := assembly.Add(request.GetPatterns()); err != nil {
			return status.Error(codes.InvalidArgument, "patterns: "+err.Error())
		}
	}
	file, err := assembly.Take()
	if err != nil {
		return status.Error(codes.InvalidArgument, "patterns: "+err.Error())
	}
	c.keepUpload(file)
	return stream.SendAndClose(&pb.UploadPatternsResponse{Digest: file.Digest})
}

// keepUpload drops the oldest uploads to make room. Their clients are told to send them again.
func (c *Coordinator) keepUpload(file *pattern.File) {
	c.changing.Lock()
	defer c.changing.Unlock()
	c.uploads = append(c.uploads, file)
	var bytes int64
	for i, upload := range slices.Backward(c.uploads) {
		if bytes += pattern.SetBytes(upload.N, upload.M); bytes > wire.MaxFileBytes || len(c.uploads)-i > maxUploads {
			c.uploads = slices.Delete(c.uploads, 0, i+1)
			return
		}
	}
}
