package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const maxWorkers = 10_000

// Work is a worker's stream.
func (c *Coordinator) Work(stream pb.WorkService_WorkServer) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	hello := request.GetHello()
	err = checkHello(hello)
	if err == nil {
		err = c.serveWorker(stream, hello)
	}
	log := c.log.With("worker", wire.Brief(hello.GetName()))
	switch {
	case errors.Is(err, io.EOF):
		log.Info("a worker has left")
		return nil
	case errors.Is(err, schedule.ErrBanned) || errors.Is(err, schedule.ErrBadResult):
		err = status.Error(codes.FailedPrecondition, err.Error())
	case errors.Is(err, schedule.ErrLapsed):
		err = status.Error(codes.Aborted, err.Error())
	case errors.Is(err, context.Canceled) || status.Code(err) == codes.Canceled:
		log.Info("a worker has vanished")
		return err
	}
	log.Warn("a worker is turned away", "reason", status.Convert(err).Message())
	return err
}

func checkHello(h *pb.Hello) error {
	switch {
	case h.GetModelVersion() != trial.ModelVersion:
		return status.Errorf(codes.FailedPrecondition, "the worker has model version %d and the coordinator %d, so their counts would differ: run the same release on both",
			h.GetModelVersion(), trial.ModelVersion)
	case h.GetThreads() < 1 || h.GetThreads() > crew.MaxThreads || h.GetMemory() < 1 || h.GetMemory() > math.MaxInt64/2:
		return status.Errorf(codes.InvalidArgument, "a worker needs from 1 to %d threads, and some memory", crew.MaxThreads)
	}
	return cmp.Or(checkName("host", h.GetHost()), checkName("name", h.GetName()), checkName("kernel", h.GetKernel()))
}

// serveWorker returns why the worker is gone.
func (c *Coordinator) serveWorker(stream pb.WorkService_WorkServer, hello *pb.Hello) error {
	if err := c.register(hello); err != nil {
		return err
	}
	defer c.unregister(hello)
	ctx, end := context.WithCancelCause(stream.Context())
	defer end(nil)
	queue := make(chan schedule.Message, 4*hello.GetThreads()+4) // an order and its cancellation, for each slot
	seat, err := c.driver.Join(
		schedule.Worker{ID: hello.GetName(), Host: hello.GetHost(), Threads: int(hello.GetThreads()), Memory: int64(hello.GetMemory())},
		func(message schedule.Message) {
			if message.Dismiss != nil {
				end(message.Dismiss)
				return
			}
			select {
			case queue <- message:
			default:
				end(status.Error(codes.Aborted, "the worker does not read its orders"))
			}
		})
	if err != nil {
		return err
	}
	defer seat.Leave()
	c.log.Info("a worker has joined", "worker", hello.GetName(), "threads", hello.GetThreads(), "kernel", hello.GetKernel())

	go func() { end(c.receive(stream, seat, hello)) }()
	return sendAll(ctx, stream, queue, func() bool { return c.isIdle(hello.GetName()) })
}

func (c *Coordinator) receive(stream pb.WorkService_WorkServer, seat schedule.Seat, hello *pb.Hello) (err error) {
	defer c.survive(&err)
	defer seat.Leave() // at once, since the sender may be stuck
	for {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		switch message := request.GetMessage().(type) {
		case *pb.WorkRequest_Result:
			result, err := wire.DecodeResult(message.Result)
			if err != nil {
				return fmt.Errorf("%w: %w", schedule.ErrBadResult, err)
			}
			seat.Finish(result)
		case *pb.WorkRequest_Crash:
			c.log.Warn("a worker's trials crashed", "worker", hello.GetName(), "reason", wire.Brief(message.Crash))
			seat.Crash(wire.Brief(message.Crash))
		default:
			seat.Heard(request.GetDraining())
		}
	}
}
