package rule

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
)

// termsToStore is the work of drawing and transposing a bit.
const termsToStore = 10

// storedHebb keeps the columns of all neurons.
type storedHebb struct {
	*hebb
	patterns *pattern.Set
}

var storedForm = hebbForm{
	new: func(plan Plan, signed bool, k *kernel.Kernel, threads *crew.Crew) Network {
		bank := pattern.NewStored(plan.Spec, k, threads)
		return storedHebb{newHebb(plan, bank, signed, k, threads), bank.Set}
	},
	bytes: func(plan Plan, signed bool, hands int) int64 {
		return pattern.StoredBytes(plan.Spec, hands) + hebbBytes(plan, signed, hands)
	},
	terms: func(plan Plan) (store, step int64) {
		step = hebbTerms(plan.N, plan.M)
		return termsToStore * step, step
	},
}

func (h storedHebb) Open(context.Context, int, []uint32) int { return h.N }

func (h storedHebb) Store(_ context.Context, stream random.Stream) (learn.Result, error) {
	h.draw(stream, h.M)
	h.couplings.forget()
	h.threads.Split(64*pattern.Words(h.N)/kernel.StripNeurons, 8*hebbTerms(kernel.StripNeurons, h.M), func(hand, firstStrip, endStrip int) {
		for first := firstStrip * kernel.StripNeurons; first < endStrip*kernel.StripNeurons; first += kernel.StripNeurons {
			transposeStrip(h.kernel, h.columns[first*h.columnWords:], h.columnWords, h.patterns, first)
			if h.keepsTiles {
				h.reader(hand).pack(h.tiles[h.tilesBytes(first):], first, min(kernel.StripNeurons, h.neurons-first), nil)
			}
			for at := first * h.columnWords; h.signed && at < (first+kernel.StripNeurons)*h.columnWords; at += h.columnWords {
				for w, signs := range h.patterns.Negative[:h.columnWords] {
					h.senders[at+w] = h.columns[at+w] ^ signs
				}
			}
		}
	})
	return learn.Result{}, nil
}
