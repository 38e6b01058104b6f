package rule

import (
	"cmp"
	"unsafe"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
)

const (
	cachedChunks = 20       // chunks of tiles that stay in a 32 KB cache while probes take turns
	maxKeptTiles = 48 << 20 // past this many bytes, tiles are packed again for each step
)

// layout is the sizes of a Hebb network's parts.
type layout struct {
	Plan
	neurons        int // padded to whole tiles
	chunks         int
	columnWords    int
	tileBytes      int
	panels         int // the chunks are cut into panels that fit the cache
	panelChunks    int
	syncBlock      int
	orderedBlock   int
	keepsTiles     bool
	keepsFields    bool // in 32 bits, where no patterns can overflow them
	keepsSums      bool // the same in 64, where that is small beside the patterns
	keepsCouplings bool
}

func newLayout(plan Plan) layout {
	l := layout{
		Plan:        plan,
		neurons:     kernel.Pad(plan.N, kernel.TileNeurons),
		chunks:      kernel.Pad(plan.M, kernel.ChunkPatterns) / kernel.ChunkPatterns,
		columnWords: kernel.Pad(plan.M, kernel.BandPatterns) / 64,
		syncBlock:   recall.MaxBlock,
	}
	if plan.Form == Redrawn {
		l.columnWords = pattern.Words(plan.M) // as rows are padded, to be compared as they are
	}
	l.tileBytes = kernel.TileBytes(l.columnWords)
	l.panels = (l.chunks + cachedChunks - 1) / cachedChunks
	l.panelChunks = (l.chunks + l.panels - 1) / l.panels
	inIndexOrder := plan.Sync || plan.Async
	l.keepsTiles = inIndexOrder && plan.Form == Stored && l.tilesBytes(l.neurons) <= maxKeptTiles
	l.keepsFields = inIndexOrder && int64(plan.N+2)*int64(plan.M) < recall.FieldLimit
	l.keepsSums = inIndexOrder && !l.keepsFields && plan.M >= 256*plan.Batch
	l.keepsCouplings = plan.Async && plan.Form == Stored

	// A larger block needs fewer tables and more couplings, which only many probes repay.
	l.orderedBlock = 256
	if plan.Probes < 16 || 2*plan.M*l.orderedBlock > recall.FieldLimit {
		l.orderedBlock = kernel.TileNeurons
	}
	return l
}

func (l *layout) allColumnWords() int64 {
	return 64 * int64(pattern.Words(cmp.Or(l.Window, l.N))) * int64(l.columnWords)
}

// couplesAfresh reports whether readers need couplings of their own, which last for one block.
func (l *layout) couplesAfresh() bool { return l.Shuffled || l.Async && !l.keepsCouplings }

func (l *layout) tilesBytes(neurons int) int64 {
	return int64(neurons/kernel.TileNeurons) * int64(l.tileBytes)
}

// largestBlock returns the most neurons that a reader holds at once.
func (l *layout) largestBlock() int {
	if l.Sync {
		return min(l.syncBlock, l.neurons)
	}
	return min(l.orderedBlock, l.neurons)
}

// levels returns the most planes of a panel. A change in an overlap is at most 2n, and is even.
func (l *layout) levels() int { return kernel.MaxTables(l.N) }

func hebbBytes(plan Plan, signed bool, hands int) int64 {
	l := newLayout(plan)
	shared := 8 * l.allColumnWords()
	if signed {
		shared *= 2
	}
	eachProbe := 2*4*64*int64(l.columnWords) +
		int64(l.levels())*(int64(l.chunks)*int64(unsafe.Sizeof(kernel.Table{}))+int64(l.panels)*int64(unsafe.Sizeof(kernel.Plane{})))
	eachHand := l.tilesBytes(l.largestBlock()) + 4*int64(plan.Batch*l.largestBlock()) + 16<<10
	if l.keepsTiles {
		shared += l.tilesBytes(l.neurons)
	}
	if l.keepsFields {
		eachProbe += 4 * int64(l.neurons)
	}
	if l.keepsSums {
		eachProbe += 8 * int64(l.neurons)
	}
	if (l.keepsFields || l.keepsSums) && plan.Async {
		eachProbe += 4*int64(l.neurons) + int64(l.neurons)/32
	}
	if l.keepsCouplings {
		shared += couplingsBytes(l.neurons, l.orderedBlock)
	}
	if l.couplesAfresh() {
		eachHand += couplingsBytes(l.orderedBlock, l.orderedBlock)
	}
	eachProbe += min(eachProbe/4, 48<<10) // Go rounds allocations up
	return shared + int64(plan.Batch)*(eachProbe+256) + int64(hands)*eachHand
}
