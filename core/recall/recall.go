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
	ahead            bool          // whether it has yet to observe those, or a state that it was given
	thermal          random.Thermal
	fields           []int32 // of all neurons, where they compete
}

// A Batch sends probes through a network side by side, so that they share each read of its weights.
type Batch struct {
	network Network
	kernel  *kernel.Kernel
	threads *crew.Crew
	n       int
	probes  []Probe
	live    []int    // the probes still moving
	order   []uint32 // of a shuffled step, or of equal winners
	loading []int
	states  []pattern.Bits
	hands   []*hand
	block   int
	law     law

	// Watch, if set, sees each live probe after each step.
	Watch func(probe int, p *Probe)
}

// hand is the scratch memory of one thread.
type hand struct {
	state  [MaxBlock / 64]uint64
	flips  []kernel.Flip
	fields [MaxBlock]int32
	best   []int64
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
func BatchBytes(n, probes, hands int, winners bool) (bytes int64) {
	if winners {
		bytes = 5*int64(probes)*int64(n+MaxBlock) + 64*int64(hands)*int64(n)
	}
	states, flips := 3*8*int64(pattern.Words(n)), 4*int64(min(n, MaxBlock))
	return bytes + int64(probes)*(states+flips+256) + int64(hands+1)*4*int64(n+3*MaxBlock)
}

// Probes returns the batch's probes. Set their states before Begin, and read them after Run.
func (b *Batch) Probes() []Probe { return b.probes }

// Begin gives the network the states of the first count probes. It fails only if ctx ends.
func (b *Batch) Begin(ctx context.Context, d *Dynamics, count int) error {
	d.resolve(b.network.Scale())
	b.block = b.network.Begin(d, d.origin)
	b.live = b.live[:0]
	for i := range count {
		p := &b.probes[i]
		b.live, p.End = append(b.live, i), Unsettled
		if copy(p.oneBack, p.State); d.Winners > 0 && p.fields == nil {
			p.fields = make([]int32, b.n)
		}
	}
	return b.load(ctx, func(*Probe) bool { return true })
}

// load gives the network the states of some live probes.
func (b *Batch) load(ctx context.Context, chosen func(*Probe) bool) error {
	b.loading, b.states = b.loading[:0], b.states[:0]
	for _, i := range b.live {
		if p := &b.probes[i]; chosen(p) {
			b.loading, b.states = append(b.loading, i), append(b.states, p.State)
			p.unseen, p.ahead = p.unseen[:0], true
		}
	}
	if len(b.loading) > 0 {
		b.network.Load(ctx, b.loading, b.states)
	}
	return ctx.Err()
}

// Run takes the probes of Begin, for the same dynamics, to their states after d.MaxSteps steps. It
// fails only if ctx ends. Chance comes from stream, in which the probes are numbered from firstProbe.
func (b *Batch) Run(ctx context.Context, d *Dynamics, stream random.Stream, firstProbe int) error {
	if d.Winners > 0 {
		b.shuffle(stream.Source(random.Winners, 0))
	}
	for step := 1; step <= d.MaxSteps && len(b.live) > 0 && ctx.Err() == nil; step++ {
		b.law = d.law(step, b.network)
		for _, i := range b.live {
			p := &b.probes[i]
			p.Steps, p.oneBack, p.twoBack = step, p.twoBack, p.oneBack
			if copy(p.oneBack, p.State); b.law.Temperature > 0 {
				p.thermal = stream.Thermal(firstProbe+i, step)
			}
		}
		switch d.Update {
		case Sync:
			b.stepAtOnce(ctx, d.Winners)
		case Async:
			b.stepInOrder(ctx, nil)
		case Shuffled:
			b.shuffle(stream.Source(random.UpdateOrder, step))
			b.stepInOrder(ctx, b.order)
		}
		b.live = slices.DeleteFunc(b.live, func(i int) bool {
			if b.Watch != nil {
				b.Watch(i, &b.probes[i])
			}
			return b.probes[i].repeats(d)
		})
	}
	return ctx.Err()
}

func (b *Batch) shuffle(source random.Source) {
	b.order = slices.Grow(b.order[:0], b.n+MaxBlock)[:b.n] // the kernel reads whole blocks
	source.Permute(b.order, b.n)
}

// Fields returns the real field of each neuron in a state, with the diagonal that d gives. It uses the batch's first probe.
func (b *Batch) Fields(d *Dynamics, state pattern.Bits) []float64 {
	scale, self := b.network.Scale(), d.Self.InexactFloat64()
	if !d.KeepDiagonal {
		self -= float64(b.network.SelfCoupling()) / scale
	}
	ctx, probes, reader := context.Background(), []int{0}, b.network.Reader(0)
	block := b.network.Begin(&Dynamics{Update: d.Update, KeepDiagonal: d.KeepDiagonal, MaxSteps: 1}, 0)
	b.network.Load(ctx, probes, []pattern.Bits{state})
	reader.Observe(0, nil)
	fields := make([]float64, 0, b.n)
	for start, end := range b.windows(ctx, nil) {
		for first := start; first < end; first += block {
			for i, field := range reader.Fields(first, nil, probes)[0][:min(block, end-first)] {
				fields = append(fields, float64(field)/scale+self*(2*float64(state.Bit(first+i))-1))
			}
		}
	}
	return fields
}

// repeats reports whether the rest of the probe's path is known, and if so moves it to the end.
func (p *Probe) repeats(d *Dynamics) bool {
	switch {
	case p.Steps < d.MaxSteps && (p.Steps < d.steadyFrom() || d.hot()): // all of the averaged steps are taken
	case slices.Equal(p.State, p.oneBack):
		p.End = Fixed
	case d.Update != Shuffled && p.Steps > d.steadyFrom() && slices.Equal(p.State, p.twoBack):
		p.End = Cycled
		if (d.MaxSteps-p.Steps)%2 == 1 {
			copy(p.State, p.oneBack)
		}
	}
	return p.End != Unsettled
}

// splitLive shares the live probes between threads.
func (b *Batch) splitLive(do func(reader Reader, h *hand, probes []int)) {
	b.threads.Split(len(b.live), b.network.Terms(), func(i, first, end int) {
		do(b.network.Reader(i), b.hand(i), b.live[first:end])
	})
}

func (b *Batch) hand(i int) *hand {
	if b.hands[i] == nil {
		b.hands[i] = new(hand)
	}
	return b.hands[i]
}
