package crew

import (
	"runtime"
	"sync/atomic"
)

// A Partner is a borrowed thread that spins while it waits, so that it can take
// halves of tasks too short to repay waking one.
type Partner struct {
	task     func(half int)
	offered  atomic.Bool // and not yet taken
	finished atomic.Bool
	panicked any
	released atomic.Bool
}

// Partner borrows an idle thread for that much work, or returns nil. The caller must release it soon.
func (c *Crew) Partner(terms int64) *Partner {
	if Hands(c.Size(), terms) < 2 || !c.idle.TryAcquire(1) {
		return nil
	}
	p := &Partner{}
	go func() {
		defer c.Release()
		for !p.released.Load() {
			spin(func() bool { return p.released.Load() || p.offered.Load() })
			if p.offered.Swap(false) {
				p.run()
			}
		}
	}()
	return p
}

func (p *Partner) run() {
	defer func() {
		p.panicked = recover()
		p.finished.Store(true)
	}()
	p.task(1)
}

// Halve calls task with 0 and with 1, at once if the partner is running.
func (p *Partner) Halve(task func(half int)) {
	p.task = task
	p.finished.Store(false)
	p.offered.Store(true)
	task(0)
	if p.offered.Swap(false) {
		task(1)
		return
	}
	if spin(p.finished.Load); p.panicked != nil {
		panic(p.panicked)
	}
}

// Release gives the thread back, if there is one.
func (p *Partner) Release() {
	if p != nil {
		p.released.Store(true)
	}
}

func spin(until func() bool) {
	for turns := 1; !until(); turns++ {
		if turns%4096 == 0 {
			runtime.Gosched()
		}
	}
}
