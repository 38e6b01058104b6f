package rule

import "github.com/hopsweep/hopsweep/core/kernel"

// overlaps is what a Hebb network knows of one probe.
//
// Fields are linear in the overlaps. So a probe that keeps its fields needs only
// the change in the overlaps since each block was last read, and once few
// neurons flip, that change fits in one plane of bytes where the overlaps need two or three.
type overlaps struct {
	pending []int32 // what the next block's fields lack, by pattern
	initial []int32 // the overlaps of the first state
	fields  []int32
	sums    []int64 // in their place, if they might not fit
	calls   int     // of Observe

	// Under async, each block's flips stay pending until it has been read again.
	flips   []kernel.Flip // with a block of room for each block
	flipped []uint16      // how many each block has

	panels [][]kernel.Plane // pending, tabulated
	tables []kernel.Table
}

func newOverlaps(l *layout) overlaps {
	o := overlaps{
		pending: make([]int32, 64*l.columnWords),
		panels:  make([][]kernel.Plane, l.panels),
		tables:  make([]kernel.Table, l.chunks*l.levels()),
	}
	for i := range o.panels {
		o.panels[i] = make([]kernel.Plane, 0, l.levels())
	}
	if l.keepsFields {
		o.fields = make([]int32, l.neurons)
	}
	if l.keepsSums {
		o.sums = make([]int64, l.neurons)
	}
	if (l.keepsFields || l.keepsSums) && l.Async {
		o.initial, o.flips, o.flipped = make([]int32, l.M), make([]kernel.Flip, l.neurons), make([]uint16, l.neurons/kernel.TileNeurons)
	}
	return o
}

// start makes the overlaps that were loaded the first that are pending.
func (r *reader) start(o *overlaps) {
	if r.signed {
		for p := range r.bank.Negative().Firing() {
			o.pending[p] = -o.pending[p]
		}
	}
	if r.incremental {
		for first := 0; first < len(o.fields); first += r.block {
			copy(o.fields[first:], r.blank[:r.block])
		}
		for i := range o.sums {
			o.sums[i] = -r.origin
		}
		copy(o.initial, o.pending)
		clear(o.flipped)
	}
}

func (r *reader) Observe(probe int, flips []kernel.Flip) {
	o := &r.probes[probe]
	call := o.calls
	o.calls++
	changed := call == 0
	switch {
	case call == 0:
		r.start(o)
	case !r.incremental:
	case r.spans == 1:
		clear(o.pending)
		changed = true
	default:
		flips = r.exchange(o, (call-1)%r.spans, flips)
		if call == r.spans {
			for p, overlap := range o.initial {
				o.pending[p] -= overlap
			}
			changed = true
		}
	}
	if !changed && len(flips) == 0 {
		return
	}
	r.kernel.AddColumns(o.pending, r.senders, flips)
	r.tabulate(o)
}

// exchange records a block's new flips, and returns them with the undoing of its
// previous ones, which every block has now seen.
func (r *reader) exchange(o *overlaps, block int, flips []kernel.Flip) []kernel.Flip {
	kept, all := o.flips[block*r.block:], r.flips[:o.flipped[block]]
	for i := range all {
		all[i] = kept[i].Undone()
	}
	o.flipped[block] = uint16(copy(kept, flips))
	return append(all, flips...)
}

func (r *reader) tabulate(o *overlaps) {
	shift := int32(1)
	if r.N%2 == 1 && (!r.incremental || o.calls <= r.spans) { // overlaps have the parity of n, and their changes are even
		shift = 0
	}
	pending, room := o.pending[:r.chunks*kernel.ChunkPatterns], o.tables
	clear(pending[r.M:])
	for i := range o.panels {
		size := min(len(pending), r.panelChunks*kernel.ChunkPatterns)
		o.panels[i], room = r.kernel.Tabulate(o.panels[i][:0], room, pending[:size], shift)
		pending = pending[size:]
	}
}

// bound returns the most that the pending overlaps can add to a field.
func (o *overlaps) bound() (sum int64) {
	for _, planes := range o.panels {
		for i := range planes {
			sum += planes[i].Bound()
		}
	}
	return sum
}
