package rule

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
)

// hebb is the rule n·wᵢⱼ = Σₚ xᵢᵖxⱼᵖ, without its matrix: with the overlaps
// q = Xs of a state, the fields are Xᵀq. The signed rule puts a sign λₚ in each
// term, and so takes the overlaps with the patterns λₚxᵖ.
type hebb struct {
	layout
	kernel  *kernel.Kernel
	threads *crew.Crew

	patterns  *pattern.Set
	columns   []uint64
	signed    bool
	senders   []uint64 // the columns times their signs
	self      int32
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

func hebbRule(signed bool, check func(pattern.Spec) error) Rule {
	return Rule{
		New: func(plan Plan, k *kernel.Kernel, threads *crew.Crew) Network {
			return newHebb(plan, signed, k, threads)
		},
		Bytes: func(plan Plan, hands int) int64 { return hebbBytes(plan, signed, hands) },
		Terms: func(n, m int) (store, step float64) { return 10 * float64(hebbTerms(n, m)), float64(hebbTerms(n, m)) },
		Check: check,
	}
}

func newHebb(plan Plan, signed bool, k *kernel.Kernel, threads *crew.Crew) Network {
	l := newLayout(plan)
	h := &hebb{
		layout: l, kernel: k, threads: threads,
		columns: make([]uint64, l.allColumnWords()),
		probes:  make([]overlaps, plan.Batch),
		readers: make([]*reader, threads.Size()),
		blank:   make([]int32, recall.MaxBlock),
	}
	if h.senders, h.signed = h.columns, signed; signed {
		h.senders = make([]uint64, len(h.columns))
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
func (h *hebb) SelfCoupling() int32 { return h.self }
func (h *hebb) Slack() int32        { return 0 }
func (h *hebb) Scale() float64      { return float64(h.N) }

func (h *hebb) Store(_ context.Context, patterns *pattern.Set, _ random.Stream) (learn.Result, error) {
	if h.patterns, h.self = patterns, int32(h.M); h.signed {
		h.self -= 2 * int32(patterns.Negative.Count())
	}
	h.couplings.forget()
	h.threads.Split(64*pattern.Words(h.N)/kernel.StripNeurons, 8*hebbTerms(kernel.StripNeurons, h.M), func(hand, firstStrip, endStrip int) {
		for first := firstStrip * kernel.StripNeurons; first < endStrip*kernel.StripNeurons; first += kernel.StripNeurons {
			transposeStrip(h.kernel, h.columns, h.columnWords, patterns, first)
			if h.keepsTiles {
				h.reader(hand).pack(h.tiles[h.tilesBytes(first):], first, min(kernel.StripNeurons, h.neurons-first), nil)
			}
			for at := first * h.columnWords; h.signed && at < (first+kernel.StripNeurons)*h.columnWords; at += h.columnWords {
				for w, signs := range patterns.Negative[:h.columnWords] {
					h.senders[at+w] = h.columns[at+w] ^ signs
				}
			}
		}
	})
	return learn.Result{}, nil
}

func transposeStrip(k *kernel.Kernel, columns []uint64, columnWords int, patterns *pattern.Set, first int) {
	rows, rowWords := patterns.Rows(), pattern.Words(patterns.N)
	for p := 0; p < patterns.M; p += kernel.BandPatterns {
		k.Transpose(columns[first*columnWords+p/64:], columnWords, rows[p*rowWords+first/64:], rowWords)
	}
}

func (h *hebb) Begin(d *recall.Dynamics, origin int64) int {
	h.block, h.spans = h.syncBlock, 1
	if d.Update != recall.Sync {
		h.block, h.spans = h.orderedBlock, (h.N+h.orderedBlock-1)/h.orderedBlock
	}
	h.incremental = h.keepsFields && d.Update != recall.Shuffled && d.MaxSteps > 1
	h.origin = origin
	for i := range h.blank[:min(h.block, h.neurons)] {
		h.blank[i] = recall.Cut(-h.origin)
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
