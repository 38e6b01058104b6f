package pattern

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/random"
)

// A Bank has the patterns of one trial after another. It may keep them ([Stored]),
// know them by their structure ([Walsh]), or draw them whenever they are read ([Redrawn]).
type Bank interface {
	// Draw turns to the patterns of the trial that has this stream.
	Draw(stream random.Stream)
	// Read fills a row, which is whole strips, with as much of pattern p as it holds.
	Read(row Bits, p int)
	// Negative returns the patterns that the signed rule subtracts, as in a [Set].
	Negative() Bits
	// Overlaps shows each state's inner products with all the patterns, unless ctx
	// ends first. Threads call see at once, and it must not keep the overlaps.
	Overlaps(ctx context.Context, states []Bits, see func(i int, overlaps []int32))
}

// Stored is a bank that keeps its patterns, which may be of any family.
type Stored struct {
	Set *Set

	draw     Drawer
	kernel   *kernel.Kernel
	threads  *crew.Crew
	overlaps [][]int32 // by hand
}

// NewStored returns the bank of a spec that passes Check.
func NewStored(s Spec, k *kernel.Kernel, threads *crew.Crew) *Stored {
	return &Stored{NewSet(s.N, s.M), s.Drawer(), k, threads, make([][]int32, threads.Size())}
}

// StoredBytes returns the most memory of that bank, when that many threads work on it.
func StoredBytes(s Spec, hands int) int64 {
	return s.Bytes() + SetBytes(s.N, s.M) + int64(hands)*5*int64(s.M)
}

// Draw is that of a [Bank].
func (s *Stored) Draw(stream random.Stream) { s.draw(s.Set, stream, s.threads) }

// Read is that of a [Bank].
func (s *Stored) Read(row Bits, p int) { copy(row, s.Set.Row(p)) }

// Negative is that of a [Bank].
func (s *Stored) Negative() Bits { return s.Set.Negative }

// Overlaps is that of a [Bank].
func (s *Stored) Overlaps(ctx context.Context, states []Bits, see func(i int, overlaps []int32)) {
	n, m := s.Set.N, s.Set.M
	s.threads.Split(len(states), int64(n)*int64(m), func(hand, first, end int) {
		if s.overlaps[hand] == nil {
			s.overlaps[hand] = make([]int32, kernel.Pad(m, 4))
		}
		for i := first; i < end && ctx.Err() == nil; i++ {
			s.kernel.Overlaps(s.overlaps[hand], s.Set.words, states[i], n)
			see(i, s.overlaps[hand][:m])
		}
	})
}
