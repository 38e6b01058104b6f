package recall

import (
	"context"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// MaxBlock is the most neurons that a network may put in a block.
const MaxBlock = 512

// FieldLimit bounds a field at the start of a block. Flips within the block must move it by less.
const FieldLimit = kernel.FieldLimit

// Cut brings a field within the limit, which cannot change what its neuron does.
func Cut(field int64) int32 { return int32(max(-FieldLimit, min(field, FieldLimit))) }

// MaxSyncFlips is the most that a reader observes at once under [Sync]. Loading a probe
// again costs less than following more, as in a cycle with the negative.
func MaxSyncFlips(n int) int { return n / 3 }

// A Network is a matrix of integer weights, in whatever form is fastest.
type Network interface {
	// Begin starts a batch of probes. It returns the number of neurons whose
	// fields are read together, which is a multiple of [kernel.TileNeurons].
	Begin(d *Dynamics, origin int64) (block int)
	// Load sets the first states of some probes, unless ctx ends first.
	Load(ctx context.Context, probes []int, states []pattern.Bits)
	// Open makes a window of blocks readable, from position first of order up to end,
	// unless ctx ends first. Most networks have a single window, which is always open.
	Open(ctx context.Context, first int, order []uint32) (end int)
	// Scale returns what the real weights were multiplied by.
	Scale() float64
	// Reader returns the network as one thread sees it. Readers can be used
	// at once for different probes, and under [Sync] for different blocks.
	Reader(hand int) Reader
	// SelfCoupling returns the weight on the diagonal that fields have even when it is not kept.
	SelfCoupling() int32
	// Slack returns how far rounding may have moved a field. One that close to the threshold ties with it.
	Slack() int32
	// Terms returns about how much work a step of one probe is.
	Terms() int64
}

// A Reader follows probes, which are numbered within their batch, and gives their fields.
type Reader interface {
	// Observe takes the flips that a probe has made since the last call, and may overwrite
	// them. It is called after Load, with none, and then between steps under [Sync].
	// Otherwise it is called between blocks, while the window of the flips is still open.
	Observe(probe int, flips []kernel.Flip)
	// Fields returns, for each of the probes, the fields of the block that
	// starts at position first of order. A nil order is index order. A field
	// is less the origin, and may be [Cut]. The caller must not change them.
	Fields(first int, order []uint32, probes []int) [][]int32
	// Couplings returns those of the last block read. Rows may be missing.
	Couplings() *kernel.Couplings
	// Couple makes the row of position i ready.
	Couple(i int)
}
