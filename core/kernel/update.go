package kernel

import "sync/atomic"

// Limits say when a neuron fires: one that is firing if its field is above On,
// and a silent one if its field is above Off. A limit less a field must fit in 32 bits.
type Limits struct{ On, Off int32 }

// Decide sets every neuron of state from its field.
func (k *Kernel) Decide(fields []int32, state []uint64, limits Limits) {
	_ = state[0]
	k.decide(fields[:64*len(state)], state, limits.On, limits.Off)
}

// Couplings has, for each neuron of a block, what its flip to +1 adds to the block's fields.
// A row is read only once its status is RowReady, and only from its own neuron's word on.
type Couplings struct {
	Rows   []int32
	Stride int
	Status []Status
}

// A Status tells threads about a row.
type Status = atomic.Uint32

// RowReady is the status of a row that has been filled.
const RowReady = 2

// Cascade sets the neurons of a block one at a time, starting at position from.
// Each sees its field as moved by the flips before it, to which its own is
// appended; there must be room. Cascade returns at position end, or earlier at
// a neuron that would flip but whose row is not ready.
func (k *Kernel) Cascade(fields []int32, state []uint64, limits Limits, c *Couplings, flips []Flip, from, end int) (stop int, _ []Flip) {
	words := (end + 63) / 64
	_, _, _ = &c.Status[from:end][0], c.Rows[(end-1)*c.Stride+64*words-1], flips[:len(flips)+end-from]
	stop, count := k.cascade(fields[:64*words], state[:words], limits.On, limits.Off, &c.Rows[0], c.Stride, &c.Status[0], flips, from, end)
	return stop, flips[:count]
}

// AddRows moves 64 fields by some flips, of neurons below n. A neuron's row is what its flip to +1 adds.
// It is faster if told that all are flips to +1.
func (k *Kernel) AddRows(fields *[64]int32, rows []int32, stride, n int, flips []Flip, allFiring bool) {
	_ = rows[(n-1)*stride+63]
	if len(flips) > 0 {
		k.addRows(fields, &rows[0], stride, flips, allFiring)
	}
}
