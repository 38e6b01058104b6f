package rule

import (
	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
)

// hebb is the rule n·wᵢⱼ = Σₚ xᵢᵖxⱼᵖ, without its matrix: with the overlaps
// q = Xs of a state, the fields are Xᵀq.
type hebb struct {
	layout
	kernel  *kernel.Kernel
	threads *crew.Crew

	patterns  *pattern.Set
	columns   []uint64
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

// fieldLimit bounds a field at the start of a block. Flips within the block move it by less.
const fieldLimit = 1 << 30

func newHebb(plan Plan, k *kernel.Kernel, threads *crew.Crew) Network {
	l := newLayout(plan)
	h := &hebb{
		layout: l, kernel: k, threads: threads,
		columns: make([]uint64, l.allColumnWords()),
		probes:  make([]overlaps, plan.Batch),
		readers: make([]*reader, threads.Size()),
		blank:   make([]int32, recall.MaxBlock),
	}
	if l.keepsTiles {
		h.tiles = make([]byte, l.tilesBytes(l.neurons))
	}
	if plan.Async {
		h.couplings = newCouplings(l.neurons, l.orderedBlock)
	}
	for i := range h.probes {
		h.probes[i] = newOverlaps(&l)
	}
	return h
}

func hebbTerms(n, m int) int64 {
	return int64(kernel.Pad(n, kernel.TileNeurons)) * int64(kernel.Pad(m, kernel.ChunkPatterns)+64)
}

func (h *hebb) Terms() int64        { return hebbTerms(h.N, h.M) }
func (h *hebb) SelfCoupling() int32 { return int32(h.M) }

func (h *hebb) Store(patterns *pattern.Set) {
	h.patterns = patterns
	h.couplings.forget()
	rows, rowWords := patterns.Rows(), pattern.Words(h.N)
	h.threads.Split(64*rowWords/kernel.StripNeurons, 8*hebbTerms(kernel.StripNeurons, h.M), func(hand, firstStrip, endStrip int) {
		for first := firstStrip * kernel.StripNeurons; first < endStrip*kernel.StripNeurons; first += kernel.StripNeurons {
			for p := 0; p < h.M; p += kernel.BandPatterns {
				h.kernel.Transpose(h.columns[first*h.columnWords+p/64:], h.columnWords, rows[p*rowWords+first/64:], rowWords)
			}
			if h.keepsTiles {
				h.reader(hand).pack(h.tiles[h.tilesBytes(first):], first, min(kernel.StripNeurons, h.neurons-first), nil)
			}
		}
	})
}

func (h *hebb) Begin(d recall.Dynamics) int {
	h.block, h.spans = h.syncBlock, 1
	if d.Update != recall.Sync {
		h.block, h.spans = h.orderedBlock, (h.N+h.orderedBlock-1)/h.orderedBlock
	}
	h.incremental = h.keepsFields && d.Update != recall.Shuffled && d.MaxSteps > 1
	h.origin = d.Threshold.Floor
	for i := range h.blank[:min(h.block, h.neurons)] {
		h.blank[i] = cut(-h.origin)
	}
	return h.block
}

func cut(field int64) int32 { return int32(max(-fieldLimit, min(field, fieldLimit))) }

func (h *hebb) Reader(hand int) recall.Reader { return h.reader(hand) }

func (h *hebb) reader(hand int) *reader {
	if h.readers[hand] == nil {
		h.readers[hand] = newReader(h)
	}
	return h.readers[hand]
}
