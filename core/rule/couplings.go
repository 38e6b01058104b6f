package rule

import (
	"runtime"
	"sync/atomic"
)

// couplings keeps each neuron's weights to the rest of its block. The first
// thread to need a row computes it.
type couplings struct {
	block  int
	rows   []int32
	states []atomic.Uint32
}

const (
	unknown = iota
	claimed
	known
)

func newCouplings(neurons, block int) couplings {
	return couplings{block, make([]int32, neurons*block), make([]atomic.Uint32, neurons)}
}

func couplingsBytes(neurons, block int) int64 { return 4 * int64(neurons) * int64(block+1) }

// forget drops every row. No other thread may be using them.
func (c *couplings) forget() { clear(c.states) }

// claim returns a neuron's row, and whether the caller must fill it and then publish it.
func (c *couplings) claim(neuron int) (row []int32, mustFill bool) {
	row = c.rows[neuron*c.block:][:c.block]
	for state := &c.states[neuron]; state.Load() != known; runtime.Gosched() {
		if state.CompareAndSwap(unknown, claimed) {
			return row, true
		}
	}
	return row, false
}

func (c *couplings) publish(neuron int) { c.states[neuron].Store(known) }
