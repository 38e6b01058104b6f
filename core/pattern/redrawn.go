package pattern

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/random"
)

// A tile stays in the second cache, and its columns fill whole lines.
const (
	TilePatterns = 512
	tileNeurons  = 4096
)

const keystreamBytes = 768 // more than the standard library allocates for one

// Redrawn is a bank that keeps nothing. It draws random patterns again, a tile at a time.
type Redrawn struct {
	n, m     int
	kernel   *kernel.Kernel
	threads  *crew.Crew
	stream   random.Stream
	overlaps [][]int32 // by state
	hands    []*tiler
	opened   atomic.Int64 // keystreams
}

// A tiler is the scratch memory of one thread.
type tiler struct {
	tile     Set
	rows     [TilePatterns]random.Keystream
	overlaps [TilePatterns]int32
}

// CanRedraw reports whether [Redrawn] has these patterns.
func (s Spec) CanRedraw() bool { return s.Family == RandomFamily }

// NewRedrawn returns the bank of a spec that it has, with room for the overlaps of that many states.
func NewRedrawn(s Spec, states int, k *kernel.Kernel, threads *crew.Crew) *Redrawn {
	r := &Redrawn{n: s.N, m: s.M, kernel: k, threads: threads, overlaps: make([][]int32, states), hands: make([]*tiler, threads.Size())}
	for i := range r.overlaps {
		r.overlaps[i] = make([]int32, s.M)
	}
	return r
}

// RedrawnBytes returns the most memory of that bank, when that many threads work on it.
func RedrawnBytes(s Spec, states, hands int) int64 {
	eachHand := tileBytes(s.N, s.M) + 16<<10 + 2*keystreamBytes*TilePatterns
	return int64(states)*5*int64(s.M) + keystreamBytes*maxOpened(s.M) + int64(hands)*eachHand
}

func tileBytes(n, m int) int64 { return SetBytes(min(n, tileNeurons), min(m, TilePatterns)) }

// maxOpened is how many keystreams may gather as garbage. Left to itself, Go would let memory double.
func maxOpened(m int) int64 { return int64(max(m, 4096)) }

// open returns the bits of a pattern, from the start of a strip on.
func (r *Redrawn) open(p, neuron int) random.Keystream {
	if r.opened.Add(1)%maxOpened(r.m) == 0 {
		runtime.GC()
	}
	return r.stream.Keystream(p*Words(r.n) + neuron/64)
}

// Draw is that of a [Bank].
func (r *Redrawn) Draw(stream random.Stream) { r.stream = stream }

// Read is that of a [Bank].
func (r *Redrawn) Read(row Bits, p int) {
	r.open(p, 0).Fill(row)
	row.Trim(r.n)
}

// Negative is that of a [Bank].
func (r *Redrawn) Negative() Bits { return nil }

// Overlaps is that of a [Bank].
func (r *Redrawn) Overlaps(ctx context.Context, states []Bits, see func(i int, overlaps []int32)) {
	for i := range states {
		clear(r.overlaps[i])
	}
	r.Scan(ctx, 0, r.n, len(states), func(hand int, tile *Set, pattern, neuron int) {
		parts := r.hands[hand].overlaps[:kernel.Pad(tile.M, 4)]
		for i, state := range states {
			r.kernel.Overlaps(parts, tile.words, state[neuron/64:][:Words(tile.N)], tile.N)
			sums := r.overlaps[i][pattern:][:tile.M]
			for p := range sums {
				sums[p] += parts[p]
			}
		}
	})
	for i := 0; i < len(states) && ctx.Err() == nil; i++ {
		see(i, r.overlaps[i])
	}
}

// Scan shows tiles that cover every pattern from neuron first, which starts a strip, up to end,
// unless ctx ends first. Each comes with its first pattern and neuron, and costs visit that many
// terms a bit. Threads call visit at once, for different patterns.
func (r *Redrawn) Scan(ctx context.Context, first, end, terms int, visit func(hand int, tile *Set, pattern, neuron int)) {
	groups := kernel.Pad(r.m, TilePatterns) / TilePatterns
	r.threads.Split(groups, int64(max(terms, termsPerBit))*int64(end-first)*int64(r.m/groups), func(hand, firstGroup, endGroup int) {
		if r.hands[hand] == nil {
			r.hands[hand] = &tiler{tile: Set{words: make([]uint64, tileBytes(r.n, r.m)/8)}}
		}
		t := r.hands[hand]
		for pattern := firstGroup * TilePatterns; pattern < endGroup*TilePatterns && ctx.Err() == nil; pattern += TilePatterns {
			t.tile.M = min(TilePatterns, r.m-pattern)
			for p := range t.tile.M {
				t.rows[p] = r.open(pattern+p, first)
			}
			for neuron := first; neuron < end && ctx.Err() == nil; neuron += tileNeurons {
				t.advance(min(tileNeurons, end-neuron))
				visit(hand, &t.tile, pattern, neuron)
			}
		}
	})
}

// advance fills the tile with the next neurons of its rows.
func (t *tiler) advance(neurons int) {
	t.tile.N = neurons
	for p := range t.tile.M {
		t.rows[p].Fill(t.tile.Row(p))
		t.tile.Row(p).Trim(neurons)
	}
	clear(t.tile.words[t.tile.M*Words(neurons) : SetBytes(neurons, t.tile.M)/8])
}
