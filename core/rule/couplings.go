package rule

import (
	"runtime"
	"sync"

	"github.com/hopsweep/hopsweep/core/kernel"
)

// couplings keeps each neuron's weights to the rest of its block. The first
// thread to need a row computes it.
type couplings kernel.Couplings

// The statuses before kernel.RowReady.
const (
	missing = iota
	claimed
)

// spareRows passes rows from one network to the next. They are most of a small one's
// memory, need no clearing, and cost more to make than a few trials do.
var spareRows sync.Pool

const maxSpareRows = 1 << 19

func newCouplings(neurons, block int) couplings {
	return couplings{Rows: make([]int32, neurons*block), Stride: block, Status: make([]kernel.Status, neurons)}
}

// reusedCouplings is newCouplings, with spare rows if some are of that size.
func reusedCouplings(neurons, block int) couplings {
	if spare, ok := spareRows.Get().(*[]int32); ok && len(*spare) == neurons*block {
		return couplings{Rows: *spare, Stride: block, Status: make([]kernel.Status, neurons)}
	}
	return newCouplings(neurons, block)
}

// recycle gives the rows up if they are few, and returns the bytes that it gave.
func (c *couplings) recycle() int64 {
	rows := c.Rows
	if *c = (couplings{}); len(rows) == 0 || len(rows) > maxSpareRows {
		return 0
	}
	spareRows.Put(&rows)
	return 4 * int64(len(rows))
}

func couplingsBytes(neurons, block int) int64 { return 4 * int64(neurons) * int64(block+1) }

// from returns the rows from a neuron on.
func (c *couplings) from(neuron int) couplings {
	return couplings{Rows: c.Rows[neuron*c.Stride:], Stride: c.Stride, Status: c.Status[neuron:]}
}

// forget drops every row. No other thread may be using them.
func (c *couplings) forget() { clear(c.Status) }

// ready returns once row i is, filling it unless another thread does.
func (c *couplings) ready(i int, fill func(row []int32)) {
	if c.Status[i].CompareAndSwap(missing, claimed) {
		defer c.Status[i].Store(kernel.RowReady) // even in a panic, which others would wait out for ever
		fill(c.Rows[i*c.Stride:][:c.Stride])
		return
	}
	for c.Status[i].Load() != kernel.RowReady {
		runtime.Gosched()
	}
}
