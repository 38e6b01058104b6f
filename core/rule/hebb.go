package rule

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
)

// hebb is the rule n·wᵢⱼ = Σₚ xᵢᵖxⱼᵖ, without its matrix: with the overlaps
// q = Xs of a state, the fields are Xᵀq. The signed rule puts a sign λₚ in each
// term, and so takes the overlaps with the patterns λₚxᵖ.
//
// Its columns are filled by the form that embeds it: storedHebb or redrawnHebb.
type hebb struct {
	layout
	hebbScale
	kernel  *kernel.Kernel
	threads *crew.Crew

	columns   []uint64
	senders   []uint64  // the columns times their signs
	tiles     []byte    // in index order; nil if readers pack them as they go
	couplings couplings // within the blocks of index order
	probes    []overlaps
	readers   []*reader

	// These are set for each batch.
	block       int
	spans       int     // calls of Observe in a step
	incremental bool    // whether probes keep their fields, and add only what has changed
	origin      int64   // what fields are counted from
	blank       []int32 // the fields of a block before anything is added
}

func newHebb(plan Plan, bank pattern.Bank, signed bool, k *kernel.Kernel, threads *crew.Crew) *hebb {
	l := newLayout(plan)
	h := &hebb{
		layout: l, hebbScale: hebbScale{bank: bank, signed: signed, n: plan.N}, kernel: k, threads: threads,
		columns: make([]uint64, l.allColumnWords()),
		probes:  make([]overlaps, plan.Batch),
		readers: make([]*reader, threads.Size()),
		blank:   make([]int32, recall.MaxBlock),
	}
	if h.senders = h.columns; signed {
		h.senders = make([]uint64, len(h.columns))
	}
	if l.keepsTiles {
		h.tiles = make([]byte, l.tilesBytes(l.neurons))
	}
	if l.keepsCouplings {
		h.couplings = reusedCouplings(l.neurons, l.orderedBlock)
	}
	for i := range h.probes {
		h.probes[i] = newOverlaps(&l)
	}
	return h
}

func hebbTerms(n, m int) int64 {
	return int64(kernel.Pad(n, kernel.TileNeurons)) * int64(kernel.Pad(m, kernel.ChunkPatterns)+64)
}

func (h *hebb) Recycle() int64 { return h.couplings.recycle() }

func (h *hebb) Terms() int64 { return hebbTerms(h.N, h.M) }

func (h *hebb) Load(ctx context.Context, probes []int, states []pattern.Bits) {
	h.bank.Overlaps(ctx, states, func(i int, overlaps []int32) {
		o := &h.probes[probes[i]]
		o.calls = 0
		copy(o.pending, overlaps)
	})
}

func (h *hebb) Loaded(probe int) []int32 { return h.probes[probe].pending[:h.M] }

// transposeStrip turns the strip of some patterns that starts at a neuron into columns.
func transposeStrip(k *kernel.Kernel, columns []uint64, columnWords int, patterns *pattern.Set, first int) {
	rows, rowWords := patterns.Rows(), pattern.Words(patterns.N)
	for p := 0; p < patterns.M; p += kernel.BandPatterns {
		k.Transpose(columns[p/64:], columnWords, rows[p*rowWords+first/64:], rowWords)
	}
}

func (h *hebb) Begin(d *recall.Dynamics, origin int64) int {
	h.block, h.spans = h.syncBlock, 1
	if d.Update != recall.Sync {
		h.block, h.spans = h.orderedBlock, (h.N+h.orderedBlock-1)/h.orderedBlock
	}
	h.incremental = (h.keepsFields || h.keepsSums) && d.Update != recall.Shuffled && d.MaxSteps > 1
	if h.origin = origin; h.incremental && h.keepsSums {
		origin = 0 // the sums start from it
	}
	for i := range h.blank[:min(h.block, h.neurons)] {
		h.blank[i] = recall.Cut(-origin)
	}
	return h.block
}

func (h *hebb) Reader(hand int) recall.Reader { return h.reader(hand) }

func (h *hebb) reader(hand int) *reader {
	if h.readers[hand] == nil {
		h.readers[hand] = newReader(h)
	}
	return h.readers[hand]
}
