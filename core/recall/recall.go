// Package recall runs the dynamics of a Hopfield network: a neuron becomes +1
// if its field Σⱼ wᵢⱼsⱼ is above the threshold, and -1 otherwise.
package recall

import (
	"context"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
)

// End is how a recall ended.
type End int

// The ends.
const (
	Unsettled End = iota // no state had repeated by the last step
	Fixed                // at a fixed point
	Cycled               // in a 2-cycle
)

// A Probe is a state on its way through a network.
type Probe struct {
	State pattern.Bits
	Steps int // up to the first repeated state
	End   End

	oneBack, twoBack pattern.Bits  // the state before this step, and before the last
	unseen           []kernel.Flip // flips that the network has yet to observe
}

// A Batch sends probes through a network side by side, so that they share each read of its weights.
type Batch struct {
	network Network
	kernel  *kernel.Kernel
	threads *crew.Crew
	n       int
	probes  []Probe
	live    []int    // the probes still moving
	order   []uint32 // of a shuffled step
	hands   []*hand
	block   int
	limits  kernel.Limits
}

// hand is the scratch memory of one thread.
type hand struct {
	state [MaxBlock / 64]uint64
	flips []kernel.Flip
}

// NewBatch returns room for that many probes of a network of n neurons.
func NewBatch(network Network, n, probes int, k *kernel.Kernel, threads *crew.Crew) *Batch {
	b := &Batch{network: network, kernel: k, threads: threads, n: n, probes: make([]Probe, probes), hands: make([]*hand, threads.Size())}
	for i := range b.probes {
		b.probes[i] = Probe{State: pattern.NewBits(n), oneBack: pattern.NewBits(n), twoBack: pattern.NewBits(n), unseen: make([]kernel.Flip, 0, min(n, MaxBlock))}
	}
	return b
}

// BatchBytes returns the most memory that a batch uses when that many threads work on it.
func BatchBytes(n, probes, hands int) int64 {
	states, flips := 3*8*int64(pattern.Words(n)), 4*int64(min(n, MaxBlock))
	return int64(probes)*(states+flips+128) + int64(hands+1)*4*int64(n+MaxBlock)
}

// Probes returns the batch's probes. Set their states before Run, and read them after.
func (b *Batch) Probes() []Probe { return b.probes }

// Run takes the first count probes to their states after d.MaxSteps steps. It
// fails only if ctx ends. A shuffled step takes its order from stream.
func (b *Batch) Run(ctx context.Context, d Dynamics, stream random.Stream, count int) error {
	b.block = b.network.Begin(d)
	b.limits = d.limits(b.network.SelfCoupling())
	b.live = b.live[:0]
	for i := range count {
		b.live = append(b.live, i)
	}
	b.splitLive(func(reader Reader, _ *hand, probes []int) {
		for _, i := range probes {
			p := &b.probes[i]
			p.End, p.unseen = Unsettled, p.unseen[:0]
			copy(p.oneBack, p.State)
			reader.Load(i, p.State)
		}
	})

	for step := 1; step <= d.MaxSteps && len(b.live) > 0 && ctx.Err() == nil; step++ {
		for _, i := range b.live {
			p := &b.probes[i]
			p.oneBack, p.twoBack = p.twoBack, p.oneBack
			copy(p.oneBack, p.State)
		}
		switch d.Update {
		case Sync:
			b.stepAtOnce(ctx)
		case Async:
			b.stepInOrder(ctx, nil)
		case Shuffled:
			b.order = slices.Grow(b.order[:0], b.n)[:b.n]
			stream.Source(random.UpdateOrder, step).Permute(b.order, b.n)
			b.stepInOrder(ctx, b.order)
		}
		b.live = slices.DeleteFunc(b.live, func(i int) bool { return b.probes[i].repeats(step, d) })
	}
	return ctx.Err()
}

// repeats reports whether the rest of the probe's path is known, and if so moves it to the end.
func (p *Probe) repeats(step int, d Dynamics) bool {
	p.Steps = step
	switch {
	case slices.Equal(p.State, p.oneBack):
		p.End = Fixed
	case d.Update != Shuffled && slices.Equal(p.State, p.twoBack):
		p.End = Cycled
		if (d.MaxSteps-step)%2 == 1 {
			copy(p.State, p.oneBack)
		}
	}
	return p.End != Unsettled
}

// splitLive shares the live probes between threads.
func (b *Batch) splitLive(do func(reader Reader, h *hand, probes []int)) {
	b.threads.Split(len(b.live), b.network.Terms(), func(i, first, end int) {
		if b.hands[i] == nil {
			b.hands[i] = new(hand)
		}
		do(b.network.Reader(i), b.hands[i], b.live[first:end])
	})
}
