package worker

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const (
	heartbeatEvery = 2 * time.Second
	drainTime      = 5 * time.Second // for the child to end, and again for the coordinator to answer
)

// session runs one stream to the coordinator, with a child of its own, so that no order outlives the stream.
// When ctx ends it drains. It returns why the stream ended.
func (w *worker) session(ctx context.Context) error {
	streaming, end := context.WithCancelCause(context.WithoutCancel(ctx))
	defer end(nil)
	keep := context.AfterFunc(ctx, func() { end(nil) })
	stream, err := w.join(streaming)
	if keep(); err != nil {
		return err
	}
	child, err := startChild(w.Command, w.Nice)
	if err != nil {
		return status.Errorf(codes.FailedPrecondition, "cannot start the process that runs trials: %v", err)
	}
	defer child.kill()

	held := &holding{idle: w.idle, limit: w.IdleExit}
	defer held.close()
	go func() { end(child.feed(stream, func() { held.add(1) })) }()
	crash := relay(ctx, streaming, stream, child, held)

	// The coordinator ends the stream once it has read everything.
	_ = stream.CloseSend() // it never fails
	timer := time.AfterFunc(drainTime, func() { end(errors.New("the coordinator does not answer")) })
	defer timer.Stop()
	<-streaming.Done()
	return cmp.Or(crash, context.Cause(streaming))
}

func (w *worker) join(ctx context.Context) (pb.WorkService_WorkClient, error) {
	stream, err := pb.NewWorkServiceClient(w.conn).Work(ctx)
	if err != nil {
		return nil, err
	}
	coordinator, _ := peer.FromContext(stream.Context())
	w.node.Reached(coordinator.Addr.String())
	_ = stream.Send(w.hello()) // Recv gives the reason for a failure
	if _, err := stream.Recv(); err != nil {
		return nil, err
	}
	w.Log.Info("connected", "coordinator", coordinator.Addr, "worker", w.name, "threads", w.Threads, "memory", humanize.Bytes(uint64(w.Memory)), "kernel", w.Kernel.Name(), "gossip", w.node.Address())
	w.trouble, w.joined = "", true
	return stream, nil
}

// relay sends the child's results and the heartbeats, until the child or the stream ends. It returns any crash of the child.
func relay(ctx, streaming context.Context, stream pb.WorkService_WorkClient, child *child, held *holding) error {
	heartbeat := time.NewTicker(heartbeatEvery)
	defer heartbeat.Stop()
	var tooLate <-chan time.Time
	for drain := ctx.Done(); ; {
		var request *pb.WorkRequest
		select {
		case <-heartbeat.C:
		case <-drain:
			drain, tooLate = nil, time.After(drainTime)
			child.drain()
		case request = <-child.results:
			if request == nil {
				crash := child.wait()
				if crash != nil && ctx.Err() == nil {
					_ = stream.Send(&pb.WorkRequest{Message: &pb.WorkRequest_Crash{Crash: wire.Brief(crash.Error())}}) // the stream ends in any case
				}
				return crash
			}
			held.add(-1)
		case <-tooLate:
			return nil
		case <-streaming.Done():
			return nil
		}
		if request == nil {
			request = &pb.WorkRequest{Message: &pb.WorkRequest_Draining{Draining: drain == nil}}
		}
		_ = stream.Send(request) // after a failure, Recv gives the reason and ends the stream
	}
}

// holding counts a session's orders, and runs the worker's idle timer while there are none.
type holding struct {
	mu     sync.Mutex
	orders int
	idle   *time.Timer // nil once closed
	limit  time.Duration
}

func (h *holding) add(orders int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch h.orders += orders; {
	case h.idle == nil:
	case h.orders == 0:
		h.idle.Reset(h.limit)
	default:
		h.idle.Stop()
	}
}

func (h *holding) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.orders > 0 {
		h.idle.Reset(h.limit)
	}
	h.idle = nil
}
