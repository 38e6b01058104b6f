package worker

import (
	"bufio"
	"errors"
	"io"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/internal/pool"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Compute is the child of a worker. It runs the orders that it reads, and writes
// their results. At the end of its input it hands in the trials that have finished.
func Compute(in io.Reader, out io.Writer, k *kernel.Kernel, threads int, memory int64) error {
	var writing sync.Mutex
	writer := bufio.NewWriter(out)
	finish := func(result schedule.Result) {
		writing.Lock()
		defer writing.Unlock()
		_, _ = protodelim.MarshalTo(writer, wire.EncodeResult(result)) // if the worker is gone, input ends too
		_ = writer.Flush()
	}
	runners := pool.New(k, threads, memory, finish)
	runners.Patience = 3 * time.Second
	defer runners.Drain()

	files, assembly := map[string]*pattern.File{}, wire.Assembly{}
	for reader := bufio.NewReader(in); ; {
		var response pb.WorkResponse
		err := protodelim.UnmarshalFrom(reader, &response)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		}
		switch message := response.GetMessage().(type) {
		case *pb.WorkResponse_Order:
			var order *schedule.Order
			if order, err = wire.DecodeOrder(message.Order, files); err == nil {
				runners.Handle(schedule.Message{Order: order})
			}
		case *pb.WorkResponse_Cancel:
			runners.Handle(schedule.Message{Cancel: message.Cancel})
		case *pb.WorkResponse_Patterns:
			err = assembly.Add(message.Patterns)
		case *pb.WorkResponse_PatternsEnd:
			if files[message.PatternsEnd], err = assembly.Take(); err == nil && files[message.PatternsEnd].Digest != message.PatternsEnd {
				err = errors.New("a file of patterns arrived damaged")
			}
		case *pb.WorkResponse_ForgetPatterns:
			delete(files, message.ForgetPatterns)
		}
		if err != nil {
			return err
		}
	}
}
