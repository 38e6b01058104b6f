package coordinator

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A listener hears the kind of each message.
type listener struct {
	pb.WorkService_WorkServer
	kinds chan string
}

func (l listener) Send(response *pb.WorkResponse) error {
	m := response.ProtoReflect()
	if field := m.WhichOneof(m.Descriptor().Oneofs().ByName("message")); field != nil {
		l.kinds <- string(field.Name())
	}
	return nil
}

func orderOf(file *pattern.File) schedule.Message {
	point := trial.NewPoint(9, 1)
	point.Patterns = file
	return schedule.Message{Order: &schedule.Order{Shard: trial.Shard{{Points: []*trial.Point{&point}, Count: 1}}}}
}

func TestBothEndsLetGoOfAnUnusedFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		worker, queue := listener{kinds: make(chan string, 9)}, make(chan schedule.Message)
		var idle atomic.Bool
		go func() { _ = sendAll(t.Context(), worker, queue, idle.Load) }()
		hears := func(want ...string) {
			t.Helper()
			time.Sleep(2 * forgetAfter)
			var got []string
			for len(worker.kinds) > 0 {
				got = append(got, <-worker.kinds)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("the worker hears %v, want %v", got, want)
			}
		}
		file := pattern.NewFile("", pattern.NewSet(9, 1))
		queue <- orderOf(file)
		hears("patterns", "patterns_end", "order")
		queue <- orderOf(file)
		hears("order")
		queue <- orderOf(nil)
		hears("forget_patterns", "order")

		idle.Store(true)
		queue <- orderOf(file)
		kept := weak.Make(file)
		hears("patterns", "patterns_end", "order", "forget_patterns")
		if runtime.GC(); kept.Value() != nil {
			t.Error("the sender keeps the file")
		}
	})
}
