package recall

import (
	"context"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// stepAtOnce updates every neuron from the state before the step.
func (b *Batch) stepAtOnce(ctx context.Context, winners int) {
	b.splitLive(func(reader Reader, h *hand, probes []int) {
		h.flips = slices.Grow(h.flips[:0], b.n)
		for _, i := range probes {
			// Starting afresh costs less than following so many flips, as in a cycle with the negative.
			if p := &b.probes[i]; p.oneBack.Distance(p.twoBack) > b.n/3 {
				reader.Load(i, p.State)
				reader.Observe(i, nil)
			} else {
				reader.Observe(i, p.lastFlips(h.flips))
			}
		}
	})
	blocks := (b.n + b.block - 1) / b.block
	b.threads.Split(blocks, b.network.Terms()*int64(len(b.live))/int64(blocks), func(hand, firstBlock, endBlock int) {
		reader := b.network.Reader(hand)
		for first := firstBlock * b.block; first < endBlock*b.block && ctx.Err() == nil; first += b.block {
			for j, fields := range reader.Fields(first, nil, b.live) {
				if p := &b.probes[b.live[j]]; winners > 0 {
					copy(p.fields[first:], fields)
				} else {
					state := p.State[first/64:][:len(fields)/64]
					fields, limits := b.against(b.hand(hand), b.live[j], first, nil, fields, state)
					b.kernel.Decide(fields, state, limits)
				}
			}
		}
	})
	for _, i := range b.live {
		if b.probes[i].State.Trim(b.n); winners > 0 {
			b.compete(b.hand(0), &b.probes[i], winners)
		}
	}
}

// lastFlips appends the flips of the step before this one.
func (p *Probe) lastFlips(flips []kernel.Flip) []kernel.Flip {
	for w, word := range p.oneBack {
		for changed := word ^ p.twoBack[w]; changed != 0; changed &= changed - 1 {
			bit := bits.TrailingZeros64(changed)
			flips = append(flips, kernel.NewFlip(uint32(64*w+bit), word>>bit&1))
		}
	}
	return flips
}

// stepInOrder updates one neuron at a time. A nil order is index order.
func (b *Batch) stepInOrder(ctx context.Context, order []uint32) {
	b.splitLive(func(reader Reader, h *hand, probes []int) {
		for first := 0; first < b.n && ctx.Err() == nil; first += b.block {
			for _, i := range probes {
				reader.Observe(i, b.probes[i].unseen)
			}
			for j, fields := range reader.Fields(first, order, probes) {
				b.updateBlock(reader, h, probes[j], first, order, fields)
			}
		}
	})
}

// updateBlock flips each neuron that disagrees with its field, which moves the fields of the neurons after it.
func (b *Batch) updateBlock(reader Reader, h *hand, probe, first int, order []uint32, fields []int32) {
	p := &b.probes[probe]
	count, state, couplings := min(b.block, b.n-first), p.State[first/64:], reader.Couplings()
	if order != nil {
		state = h.gather(p.State, order[first:][:count])
	}
	fields, limits := b.against(h, probe, first, order, fields, state)
	stop, flips := b.kernel.Cascade(fields, state, limits, couplings, p.unseen[:0], 0, count)
	for stop < count {
		reader.Couple(stop)
		stop, flips = b.kernel.Cascade(fields, state, limits, couplings, flips, stop, count)
	}
	for i, flip := range flips {
		neuron := uint32(first) + flip.Neuron()
		if order != nil {
			neuron = order[neuron]
			p.State.Flip(int(neuron))
		}
		flips[i] = kernel.NewFlip(neuron, flip.Firing())
	}
	p.unseen = flips
}

// gather returns the states of some neurons, side by side.
func (h *hand) gather(state pattern.Bits, neurons []uint32) pattern.Bits {
	for w := 0; 64*w < len(neurons); w++ {
		var word uint64
		for bit, neuron := range neurons[64*w : min(64*w+64, len(neurons))] {
			word |= state.Bit(int(neuron)) << (bit & 63)
		}
		h.state[w] = word
	}
	return h.state[:]
}
