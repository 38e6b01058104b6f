package recall

import (
	"context"
	"iter"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// windows opens the network's windows in turn, and gives the positions that each starts and ends at.
func (b *Batch) windows(ctx context.Context, order []uint32) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < b.n; start = end {
			if end = b.network.Open(ctx, start, order); ctx.Err() != nil || !yield(start, end) {
				return
			}
		}
	}
}

// stepAtOnce updates every neuron from the state before the step.
func (b *Batch) stepAtOnce(ctx context.Context, winners int) {
	if b.load(ctx, func(p *Probe) bool { return p.oneBack.Distance(p.twoBack) > MaxSyncFlips(b.n) }) != nil {
		return
	}
	b.splitLive(func(reader Reader, h *hand, probes []int) {
		h.flips = slices.Grow(h.flips[:0], MaxSyncFlips(b.n))
		for _, i := range probes {
			if p := &b.probes[i]; !p.ahead {
				reader.Observe(i, p.lastFlips(h.flips))
			}
		}
		b.catchUp(reader, probes)
	})
	termsEach := b.network.Terms() * int64(len(b.live)) / int64((b.n+b.block-1)/b.block)
	for start, end := range b.windows(ctx, nil) {
		b.threads.Split((end-start+b.block-1)/b.block, termsEach, func(hand, firstBlock, endBlock int) {
			for block := firstBlock; block < endBlock && ctx.Err() == nil; block++ {
				b.decideBlock(b.network.Reader(hand), b.hand(hand), start+block*b.block, winners)
			}
		})
	}
	for _, i := range b.live {
		if b.probes[i].State.Trim(b.n); winners > 0 {
			b.compete(b.hand(0), &b.probes[i], winners)
		}
	}
}

func (b *Batch) decideBlock(reader Reader, h *hand, first, winners int) {
	for j, fields := range reader.Fields(first, nil, b.live) {
		if p := &b.probes[b.live[j]]; winners > 0 {
			copy(p.fields[first:], fields)
		} else {
			state := p.State[first/64:][:len(fields)/64]
			fields, limits := b.against(h, b.live[j], first, nil, fields, state)
			b.kernel.Decide(fields, state, limits)
		}
	}
}

// catchUp has the network observe those of some probes that are ahead of it.
func (b *Batch) catchUp(reader Reader, probes []int) {
	for _, i := range probes {
		if p := &b.probes[i]; p.ahead {
			reader.Observe(i, p.unseen)
			p.ahead = false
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
	for start, end := range b.windows(ctx, order) {
		b.splitLive(func(reader Reader, h *hand, probes []int) {
			for first := start; first < end && ctx.Err() == nil; first += b.block {
				b.catchUp(reader, probes)
				for j, fields := range reader.Fields(first, order, probes) {
					b.updateBlock(reader, h, probes[j], first, order, fields)
				}
			}
			if end-start < b.n { // the window is about to close
				b.catchUp(reader, probes)
			}
		})
	}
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
	p.unseen, p.ahead = flips, true
}

// gather returns the states of some neurons, side by side.
func (h *hand) gather(state pattern.Bits, neurons []uint32) pattern.Bits {
	for w := 0; 64*w < len(neurons); w++ {
		var word uint64
		for some := (*[64]uint32)(neurons[64*w : 64*w+64])[:]; len(some) >= 4; some = some[4:] {
			word = word>>4 | state[some[0]/64]>>(some[0]%64)&1<<60 | state[some[1]/64]>>(some[1]%64)&1<<61 |
				state[some[2]/64]>>(some[2]%64)&1<<62 | state[some[3]/64]>>(some[3]%64)<<63
		}
		h.state[w] = word
	}
	return h.state[:]
}
