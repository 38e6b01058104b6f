package rule

import (
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/recall"
)

// reader is one thread's view of a Hebb network.
type reader struct {
	*hebb

	// These describe the last block read.
	first, size int
	order       []uint32
	blockTiles  []byte
	within      couplings

	// The rest is scratch memory.
	packed   []byte
	shuffled couplings
	scratch  []int32
	result   [][]int32
	narrow   []int
	lanes    [kernel.TileNeurons]uint32
	flips    [2 * recall.MaxBlock]kernel.Flip
	signs    [cachedChunks]kernel.Table
}

func newReader(h *hebb) *reader {
	r := &reader{hebb: h, scratch: make([]int32, h.Batch*h.largestBlock())}
	if h.Shuffled || !h.keepsTiles {
		r.packed = make([]byte, h.tilesBytes(h.largestBlock()))
	}
	if h.couplesAfresh() {
		r.shuffled = newCouplings(min(h.orderedBlock, h.neurons), h.orderedBlock)
	}
	return r
}

// neuronAt returns the neuron at a position of an order. Any neuron will do for padding.
func (r *reader) neuronAt(position int, order []uint32) uint32 {
	if order == nil {
		return uint32(position)
	}
	return order[min(position, r.N-1)]
}

func (r *reader) pack(tiles []byte, first, size int, order []uint32) {
	for at := 0; at < size; at += kernel.TileNeurons {
		for lane := range r.lanes {
			r.lanes[lane] = r.neuronAt(first+at+lane, order)
		}
		r.kernel.Pack(tiles[r.tilesBytes(at):], r.columns, r.columnWords, &r.lanes)
	}
}

func (r *reader) Fields(first int, order []uint32, probes []int) [][]int32 {
	r.first, r.size, r.order = first, min(r.block, r.neurons-first), order
	if r.keepsTiles && order == nil {
		r.blockTiles = r.tiles[r.tilesBytes(first):]
	} else {
		r.blockTiles = r.packed
		r.pack(r.packed, first, r.size, order)
	}
	if order != nil {
		r.shuffled.forget()
		r.within = r.shuffled
	} else if r.keepsCouplings {
		r.within = r.couplings.from(first)
	}

	r.result, r.narrow = r.result[:0], r.narrow[:0]
	for j, probe := range probes {
		o, fields := &r.probes[probe], r.scratch[j*r.size:][:r.size]
		switch {
		case r.incremental && r.keepsFields:
			fields, r.narrow = o.fields[first:][:r.size], append(r.narrow, j)
		case o.bound()+max(r.origin, -r.origin) < recall.FieldLimit:
			copy(fields, r.blank)
			r.narrow = append(r.narrow, j)
		case r.incremental:
			r.addWide(o.sums[first:], fields, o)
			clear(fields)
		default:
			r.wideFields(fields, o)
		}
		r.result = append(r.result, fields)
	}

	// Every probe reads a cache's worth of tiles before any moves on.
	strip := cachedChunks / r.panelChunks * kernel.TileNeurons
	for panel := range r.panels {
		for at := 0; at < r.size; at += strip {
			end, tiles := min(at+strip, r.size), r.panelTiles(at, panel)
			for _, j := range r.narrow {
				planes := r.probes[probes[j]].panels[panel]
				for i := range planes {
					r.kernel.Lookup(r.result[j][at:end], tiles, r.tileBytes, &planes[i])
				}
			}
		}
	}
	for j := 0; j < len(probes) && r.incremental && r.keepsSums; j++ {
		sums := r.probes[probes[j]].sums[first:][:r.size]
		for i, change := range r.result[j] {
			sums[i] += int64(change)
			r.result[j][i] = recall.Cut(sums[i])
		}
	}
	return r.result
}

// panelTiles returns the block's tiles, from a position and a panel on.
func (r *reader) panelTiles(position, panel int) []byte {
	return r.blockTiles[position/kernel.TileNeurons*r.tileBytes+panel*r.panelChunks*kernel.ChunkBytes:]
}

// wideFields adds up in 64 bits the fields that might not fit in 32.
func (r *reader) wideFields(fields []int32, o *overlaps) {
	var sums [recall.MaxBlock]int64
	r.addWide(sums[:], fields, o)
	for j := range fields {
		fields[j] = recall.Cut(sums[j] - r.origin)
	}
}

// addWide adds what is pending to the sums of the block, a plane at a time.
func (r *reader) addWide(sums []int64, scratch []int32, o *overlaps) {
	for panel, planes := range o.panels {
		for i := range planes {
			digits, scale := planes[i].Unscaled()
			clear(scratch)
			r.kernel.Lookup(scratch, r.panelTiles(0, panel), r.tileBytes, &digits)
			for j, field := range scratch {
				sums[j] += scale * int64(field)
			}
		}
	}
}

func (r *reader) Couplings() *kernel.Couplings { return (*kernel.Couplings)(&r.within) }

func (r *reader) Couple(i int) {
	r.within.ready(i, func(row []int32) {
		start := i / kernel.TileNeurons * kernel.TileNeurons
		column, ahead := r.senders[int(r.neuronAt(r.first+i, r.order))*r.columnWords:], row[start:r.size]
		clear(ahead)
		for panel, size := 0, r.panelChunks*kernel.ChunkPatterns; panel*size < r.M; panel++ {
			plane := kernel.ColumnPlane(r.signs[:], column, panel*size, min((panel+1)*size, r.M))
			r.kernel.Lookup(ahead, r.panelTiles(start, panel), r.tileBytes, &plane)
		}
	})
}
