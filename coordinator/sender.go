package coordinator

import (
	"cmp"
	"context"
	"time"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const forgetAfter = 10 * time.Minute

// A sender writes to a worker, and sends each file of patterns before the first order that needs it.
type sender struct {
	stream  pb.WorkService_WorkServer
	encoder wire.Encoder
	needed  map[string]time.Time // when each file that the worker holds last was, by digest
}

// sendAll welcomes a worker and passes on its messages. It returns why it can no longer.
func sendAll(ctx context.Context, stream pb.WorkService_WorkServer, queue <-chan schedule.Message, idle func() bool) error {
	s := sender{stream: stream, encoder: wire.Encoder{}, needed: map[string]time.Time{}}
	tidy := time.Tick(forgetAfter / 10)
	err := stream.Send(&pb.WorkResponse{})
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case message := <-queue:
			err = s.send(message)
		case <-tidy:
			if len(s.needed) > 0 && idle() { // a long trial may still be using a file
				err = s.forgetUnused()
			}
		}
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (s *sender) send(message schedule.Message) error {
	if message.Order == nil {
		return s.stream.Send(&pb.WorkResponse{Message: &pb.WorkResponse_Cancel{Cancel: message.Cancel}})
	}
	order, files := s.encoder.Order(message.Order)
	for _, file := range files {
		if err := s.sendFile(file); err != nil {
			return err
		}
	}
	for _, file := range files { // only now, since sending takes time
		s.needed[file.Digest] = time.Now()
	}
	if err := s.forgetUnused(); err != nil {
		return err
	}
	return s.stream.Send(&pb.WorkResponse{Message: &pb.WorkResponse_Order{Order: order}})
}

func (s *sender) sendFile(file *pattern.File) error {
	if _, held := s.needed[file.Digest]; held {
		return nil
	}
	s.needed[file.Digest] = time.Now()
	for chunk := range wire.Chunks(file.Set) {
		if err := s.stream.Send(&pb.WorkResponse{Message: &pb.WorkResponse_Patterns{Patterns: chunk}}); err != nil {
			return err
		}
	}
	return s.stream.Send(&pb.WorkResponse{Message: &pb.WorkResponse_PatternsEnd{PatternsEnd: file.Digest}})
}

func (s *sender) forgetUnused() error {
	for digest, last := range s.needed {
		if time.Since(last) < forgetAfter {
			continue
		}
		delete(s.needed, digest)
		clear(s.encoder) // its points would keep the file of a deleted sweep in memory
		if err := s.stream.Send(&pb.WorkResponse{Message: &pb.WorkResponse_ForgetPatterns{ForgetPatterns: digest}}); err != nil {
			return err
		}
	}
	return nil
}
