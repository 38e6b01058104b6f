// Package pool runs a scheduler's orders on the threads of this process.
package pool

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
)

// maxGarbage is how much memory finished networks may hold before it is given back.
const maxGarbage = 32 << 20

// A Pool runs orders on some threads. The scheduler sees to it that they fit in memory.
type Pool struct {
	// Patience, if set, is how long all threads may stay taken before an order runs beside
	// them, so that a small sweep does not wait for trials that take hours.
	Patience time.Duration
	// Each, if set, is that of every [trial.Runner]. Threads call it at once.
	Each func(p *trial.Point, trial uint64, tally *trial.Tally)

	kernel   *kernel.Kernel
	threads  *crew.Crew
	memory   int64
	finish   func(schedule.Result)
	cancels  sync.Map // of each order in hand, by its ID
	running  sync.WaitGroup
	acquired atomic.Pointer[time.Time] // when a thread last was
	garbage  atomic.Int64
}

// New returns a pool that answers each order with one call of finish. Its threads and
// memory must be those that the scheduler knows, so that both come to the same plans.
func New(k *kernel.Kernel, threads int, memory int64, finish func(schedule.Result)) *Pool {
	return &Pool{kernel: k, threads: crew.New(threads), memory: memory, finish: finish}
}

// Handle starts an order, or cancels one. It does not block.
func (p *Pool) Handle(message schedule.Message) {
	if order := message.Order; order != nil {
		ctx, cancel := context.WithCancel(context.Background())
		p.cancels.Store(order.ID, cancel)
		p.running.Go(func() {
			result := p.run(ctx, order)
			p.cancels.Delete(order.ID)
			cancel()
			p.finish(result)
		})
	} else if cancel, ok := p.cancels.Load(message.Cancel); ok {
		cancel.(context.CancelFunc)()
	}
}

// Drain cancels every order, and waits until all are answered.
func (p *Pool) Drain() {
	for _, cancel := range p.cancels.Range {
		cancel.(context.CancelFunc)()
	}
	p.running.Wait()
}

func (p *Pool) run(ctx context.Context, order *schedule.Order) schedule.Result {
	result := schedule.Result{ID: order.ID, Parts: make([]schedule.Part, len(order.Shard))}
	if p.acquire(ctx) {
		defer p.threads.Release()
	}
	start := time.Now()
	more := func() bool { return order.Limit == 0 || time.Since(start) < order.Limit }
	b := bench{pool: p}
	defer b.clear()
	for i := 0; i < len(order.Shard) && ctx.Err() == nil && (i == 0 || more()); i++ {
		result.Parts[i] = b.run(ctx, order.Shard[i], more)
	}
	return result
}

// acquire waits for a thread, until ctx ends or patience runs out.
func (p *Pool) acquire(ctx context.Context) bool {
	if last := p.acquired.Load(); p.Patience > 0 && last != nil {
		const least = 100 * time.Millisecond // for a thread that is only on loan
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, max(least, p.Patience-time.Since(*last)))
		defer stop()
	}
	if p.threads.Acquire(ctx) != nil {
		return false
	}
	p.acquired.Store(new(time.Now()))
	return true
}

// A bench keeps a runner for as long as the ranges of a shard can use it.
type bench struct {
	pool   *Pool
	plan   trial.Plan
	runner *trial.Runner
}

func (b *bench) run(ctx context.Context, trials trial.Range, more func() bool) (part schedule.Part) {
	defer func() {
		if reason := recover(); reason != nil {
			b.clear()
			part.Fault = fmt.Sprint("panic: ", reason)
		}
	}()
	start := time.Now()
	if plan := trial.PlanFor(trials.Points...).Within(b.pool.memory, b.pool.threads.Size()); b.runner == nil || plan != b.plan {
		b.clear()
		b.plan, b.runner = plan, trial.NewRunner(plan, b.pool.kernel, b.pool.threads)
		b.runner.Each = b.pool.Each
	}
	tallies, err := b.runner.RunWhile(ctx, trials, more)
	if err != nil && ctx.Err() == nil {
		part.Fault = err.Error()
	}
	if len(tallies) > 0 && tallies[0].Trials > 0 {
		part.Tallies, part.Elapsed = tallies, time.Since(start)
	}
	return part
}

// clear drops the runner. Left to itself, Go would let as much garbage gather as there is in use.
func (b *bench) clear() {
	if b.runner == nil {
		return
	}
	garbage := b.pool.garbage.Add(b.plan.Bytes(b.pool.threads.Size()) - b.runner.Recycle())
	if b.runner = nil; garbage > maxGarbage && garbage > scannedBytes() {
		b.pool.garbage.Store(0)
		runtime.GC()
	}
}

// scannedBytes is the memory with pointers, which a collection must read: a sweep's points, but not its
// networks. Collecting for less garbage than that would take time as the square of the points.
func scannedBytes() int64 {
	sample := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
