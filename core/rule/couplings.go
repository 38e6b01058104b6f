package rule

import (
	"runtime"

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

func newCouplings(neurons, block int) couplings {
	return couplings{Rows: make([]int32, neurons*block), Stride: block, Status: make([]kernel.Status, neurons)}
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
