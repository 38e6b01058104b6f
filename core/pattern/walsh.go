package pattern

import (
	"context"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/walsh"
)

// A structure makes a family's members rows of a Walsh matrix. Each member has a key, and each neuron a
// label, all distinct. The neuron's value is its label's sign, negated for each bit that the two share.
type structure struct {
	roster
	label func(neuron int) walsh.Label
	keys  func(keys []walsh.Label, members []uint64) // the members are in order
}

// Walsh is a bank that keeps only its patterns' keys. One transform of a state gives all of its overlaps.
type Walsh struct {
	Labels []walsh.Label // by neuron, padded to whole tiles
	Keys   []walsh.Label // by pattern

	structure
	n         int
	engine    *walsh.Engine
	threads   *crew.Crew
	neurons   []walsh.Label // by label, with its sign; n for a label that no neuron has
	chosen    []uint64
	negatives Bits
	spectra   [][2][]int32 // by hand
}

// WalshSize returns the length of the transform of these patterns, or 0 if they have none.
func (s Spec) WalshSize() int {
	if families[s.Family].structure == nil {
		return 0
	}
	return max(walsh.MinSize, 1<<bits.Len(uint(max(s.N, s.M)-1)))
}

// NewWalsh returns the bank of a spec that passes Check, and has a transform.
func NewWalsh(s Spec, k *kernel.Kernel, threads *crew.Crew) *Walsh {
	w := &Walsh{
		Labels: make([]walsh.Label, kernel.Pad(s.N, kernel.TileNeurons)), Keys: make([]walsh.Label, s.M, kernel.Pad(s.M, 8)),
		structure: families[s.Family].structure(s), n: s.N, engine: walsh.For(k), threads: threads,
		neurons: make([]walsh.Label, s.WalshSize()), spectra: make([][2][]int32, threads.Size()),
	}
	for i := range w.neurons {
		w.neurons[i] = walsh.Label(s.N)
	}
	for i := range s.N {
		label := w.label(i)
		w.Labels[i], w.neurons[label&^walsh.Minus] = label, walsh.Label(i)|label&walsh.Minus
	}
	return w
}

// WalshBytes returns the most memory of that bank, when that many threads work on it.
func WalshBytes(s Spec, hands int) int64 {
	return s.Bytes() + 5*int64(s.M) + int64(8+8*hands)*int64(s.WalshSize())
}

// WalshTerms weighs a transform of that length, with the reordering that goes with it, against a term of the kernel's product.
func WalshTerms(size int) int64 { return 16 * int64(size) * int64(bits.Len(uint(size))+4) }

// Draw is that of a [Bank].
func (w *Walsh) Draw(stream random.Stream) {
	w.chosen = choose(stream, w.count, len(w.Keys))
	w.keys(w.Keys, w.chosen)
	w.negatives = w.signs(w.negatives, w.chosen)
}

// Read is that of a [Bank].
func (w *Walsh) Read(row Bits, p int) {
	sumRow(row, w.n, func(row Bits) { w.add(row, int(w.chosen[p])) })
}

// Negative is that of a [Bank].
func (w *Walsh) Negative() Bits { return w.negatives }

// Overlaps is that of a [Bank].
func (w *Walsh) Overlaps(ctx context.Context, states []Bits, see func(i int, overlaps []int32)) {
	w.threads.Split(len(states), WalshTerms(len(w.neurons)), func(hand, first, end int) {
		for i := first; i < end && ctx.Err() == nil; i++ {
			spectrum, overlaps := w.Spectrum(hand, states[i])
			w.engine.Gather(overlaps[:cap(w.Keys)], spectrum, w.Keys[:cap(w.Keys)], 0)
			see(i, overlaps[:len(w.Keys)])
		}
	})
}

// Spectrum returns a state's overlap with the pattern of every key, and a spare vector of
// the same length. They are the caller's until that hand next uses the bank.
func (w *Walsh) Spectrum(hand int, state Bits) (spectrum, spare []int32) {
	if w.spectra[hand][0] == nil {
		w.spectra[hand] = [2][]int32{make([]int32, len(w.neurons)), make([]int32, len(w.neurons))}
	}
	spectrum, spare = w.spectra[hand][0], w.spectra[hand][1]
	for at, word := range state[:(w.n+63)/64] {
		values := (*[64]int32)(spare[64*at:])
		for i := 0; i < 64; i, word = i+8, word>>8 {
			*(*[8]int32)(values[i:]) = byteSigns[byte(word)]
		}
	}
	if w.n < len(spare) {
		spare[w.n] = 0
	}
	w.engine.Gather(spectrum, spare, w.neurons, 0)
	w.engine.Transform(spectrum)
	return spectrum, spare
}

var byteSigns = func() (signs [256][8]int32) {
	for b := range signs {
		for i := range 8 {
			signs[b][i] = int32(b>>i&1*2 - 1)
		}
	}
	return signs
}()
