// Package crew shares a fixed number of threads between trials. Each running
// trial holds one, and its large loops borrow whichever others are idle.
package crew

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// grain is the least work, in terms of a product, that repays waking a thread: about 0.1 ms.
const grain = 30_000_000

// MaxThreads is the largest crew.
const MaxThreads = 4096

// A Crew is a number of threads. A nil Crew lends none.
type Crew struct {
	size int
	idle *semaphore.Weighted
}

// New returns a crew of that many threads, all idle.
func New(threads int) *Crew { return &Crew{threads, semaphore.NewWeighted(int64(threads))} }

// Size returns the number of threads.
func (c *Crew) Size() int {
	if c == nil {
		return 1
	}
	return c.size
}

// Acquire waits for a thread, for a caller that is about to compute.
func (c *Crew) Acquire(ctx context.Context) error { return c.idle.Acquire(ctx, 1) }

// Release gives back the thread of Acquire.
func (c *Crew) Release() { c.idle.Release(1) }

// Hands returns the most threads, of those given, that Split puts on that much work.
func Hands(threads int, terms int64) int { return int(max(1, min(int64(threads), terms/grain))) }

// Split covers the items from 0 to count with calls of do, on the caller's
// thread and on idle ones, and waits for them. Calls that run at once get
// different hands, counted from 0.
func (c *Crew) Split(count int, termsEach int64, do func(hand, first, end int)) {
	hands := 1
	for hands < min(count, Hands(c.Size(), int64(count)*termsEach)) && c.idle.TryAcquire(1) {
		hands++
	}
	if hands == 1 {
		do(0, 0, count)
		return
	}
	var helpers sync.WaitGroup
	var panicked atomic.Pointer[any] // passed to the caller, who can recover from it
	defer func() {
		if helpers.Wait(); panicked.Load() != nil {
			panic(*panicked.Load())
		}
	}()
	for hand := 1; hand < hands; hand++ {
		helpers.Go(func() {
			defer func() {
				if reason := recover(); reason != nil {
					panicked.Store(&reason)
				}
				c.Release()
			}()
			do(hand, hand*count/hands, (hand+1)*count/hands)
		})
	}
	do(0, 0, count/hands)
}
