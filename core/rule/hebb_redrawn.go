package rule

import (
	"context"
	"iter"
	"slices"
	"sort"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
)

const (
	ampleWindow = 16_384                    // in index order, more neurons than this save no time
	tileWords   = pattern.TilePatterns / 64 // in a column of a tile of patterns
)

// redrawnHebb keeps the columns of one window of the update order, and draws them as it opens.
// To the hebb within, a neuron goes by the number of its column.
type redrawnHebb struct {
	*hebb
	patterns *pattern.Redrawn

	positions []uint32   // of each neuron, in the order of this step
	columnAt  []uint32   // each position's column
	strips    [][]uint64 // by hand

	// Under sync a step's flips are of all windows, so they wait for a pass of their own.
	sync    bool
	waiting [][]kernel.Flip // by probe
}

var redrawnForm = hebbForm{
	new: newRedrawnHebb,
	bytes: func(plan Plan, _ bool, hands int) int64 {
		own := 8*int64(plan.N) + int64(hands)*8*kernel.StripNeurons*tileWords + 16<<10
		if plan.Sync {
			own += int64(plan.Batch) * (2*int64(plan.N) + 32)
		}
		return own + pattern.RedrawnBytes(plan.Spec, plan.Batch, hands) + hebbBytes(plan, false, hands)
	},
	terms: func(plan Plan) (store, step int64) {
		store, step = storedForm.terms(plan)
		passes := 2
		if plan.Shuffled {
			passes = (plan.N + plan.Window - 1) / plan.Window
		}
		return store, step + store/int64(plan.Batch)*int64(passes)
	},
}

// windowSizes gives those worth trying, largest first. A shuffled window needs all of
// the patterns drawn, so there size is speed. Below the last, a smaller batch is better.
func windowSizes(plan Plan) iter.Seq[int] {
	strips, least := kernel.Pad(plan.N, kernel.StripNeurons)/kernel.StripNeurons, (plan.Batch+7)/8
	if !plan.Shuffled {
		strips = min(strips, ampleWindow/kernel.StripNeurons)
	}
	return func(yield func(int) bool) {
		for strips := strips; yield(strips*kernel.StripNeurons) && strips > least; {
			strips = max(least, strips*15/16)
		}
	}
}

func newRedrawnHebb(plan Plan, _ bool, k *kernel.Kernel, threads *crew.Crew) Network {
	bank := pattern.NewRedrawn(plan.Spec, plan.Batch, k, threads)
	h := &redrawnHebb{
		hebb: newHebb(plan, bank, false, k, threads), patterns: bank,
		positions: make([]uint32, plan.N), columnAt: make([]uint32, plan.N), strips: make([][]uint64, threads.Size()),
	}
	for position := range h.columnAt {
		h.columnAt[position] = uint32(position % plan.Window)
	}
	for plan.Sync && len(h.waiting) < plan.Batch {
		h.waiting = append(h.waiting, make([]kernel.Flip, 0, recall.MaxSyncFlips(plan.N)))
	}
	return h
}

func (h *redrawnHebb) Store(_ context.Context, stream random.Stream) (learn.Result, error) {
	h.draw(stream, h.M)
	return learn.Result{}, nil
}

func (h *redrawnHebb) Begin(d *recall.Dynamics, origin int64) int {
	h.sync = d.Update == recall.Sync
	for probe := range h.waiting { // a cancelled batch leaves some
		h.waiting[probe] = h.waiting[probe][:0]
	}
	return h.hebb.Begin(d, origin)
}

func (h *redrawnHebb) Open(ctx context.Context, first int, order []uint32) (end int) {
	if first == 0 {
		for position := range h.N {
			if order == nil {
				h.positions[position] = uint32(position)
			} else {
				h.positions[order[position]] = uint32(position)
			}
		}
		h.addWaiting(ctx)
	}
	return h.drawWindow(ctx, first, order == nil)
}

// drawWindow fills the columns with those of the window that starts at a position.
func (h *redrawnHebb) drawWindow(ctx context.Context, first int, inIndexOrder bool) (end int) {
	end = min(first+h.Window, h.N)
	from, to := 0, h.N
	if inIndexOrder {
		from, to = first, end
	}
	h.patterns.Scan(ctx, from, to, termsToStore, func(hand int, tile *pattern.Set, firstPattern, firstNeuron int) {
		if h.strips[hand] == nil {
			h.strips[hand] = make([]uint64, kernel.StripNeurons*tileWords)
		}
		strip, words := h.strips[hand], kernel.Pad(tile.M, kernel.BandPatterns)/64
		for at := 0; at < tile.N; at += kernel.StripNeurons {
			transposeStrip(h.kernel, strip, tileWords, tile, at)
			for i, position := range h.positions[firstNeuron+at:][:min(kernel.StripNeurons, tile.N-at)] {
				if column := position - uint32(first); column < uint32(h.Window) {
					copy(h.columns[int(column)*h.columnWords+firstPattern/64:], strip[i*tileWords:][:words])
				}
			}
		}
	})
	return end
}

// addWaiting adds the flips that wait to their probes' overlaps.
func (h *redrawnHebb) addWaiting(ctx context.Context) {
	var probes []int
	for probe, flips := range h.waiting {
		if len(flips) > 0 {
			probes = append(probes, probe)
		}
	}
	for first := 0; first < h.N && ctx.Err() == nil; first += h.Window {
		within := func(probe int) []kernel.Flip {
			flips := h.waiting[probe]
			from := func(neuron int) int {
				return sort.Search(len(flips), func(i int) bool { return int(flips[i].Neuron()) >= neuron })
			}
			return flips[from(first):from(first+h.Window)]
		}
		if !slices.ContainsFunc(probes, func(probe int) bool { return len(within(probe)) > 0 }) {
			continue
		}
		h.drawWindow(ctx, first, true)
		h.threads.Split(len(probes), hebbTerms(h.Window, h.M), func(hand, firstProbe, endProbe int) {
			r := h.reader(hand)
			for _, probe := range probes[firstProbe:endProbe] {
				for flips := range slices.Chunk(within(probe), len(r.flips)) {
					h.kernel.AddColumns(h.probes[probe].pending, h.columns, h.byColumn(r.flips[:0], flips))
				}
			}
		})
	}
	for _, probe := range probes {
		h.reader(0).tabulate(&h.probes[probe])
		h.waiting[probe] = h.waiting[probe][:0]
	}
}

// byColumn appends flips of the open window's neurons, as those of their columns.
func (h *redrawnHebb) byColumn(to, flips []kernel.Flip) []kernel.Flip {
	for _, flip := range flips {
		to = append(to, kernel.NewFlip(h.columnAt[h.positions[flip.Neuron()]], flip.Firing()))
	}
	return to
}

func (h *redrawnHebb) Reader(hand int) recall.Reader { return redrawnReader{h.reader(hand), h} }

type redrawnReader struct {
	*reader
	network *redrawnHebb
}

func (r redrawnReader) Observe(probe int, flips []kernel.Flip) {
	if h := r.network; h.sync {
		h.waiting[probe] = append(h.waiting[probe], flips...)
		r.reader.Observe(probe, nil)
	} else {
		r.reader.Observe(probe, h.byColumn(flips[:0], flips))
	}
}

func (r redrawnReader) Fields(first int, _ []uint32, probes []int) [][]int32 {
	return r.reader.Fields(first, r.network.columnAt, probes)
}

// Couple compares columns, which lie side by side in a window. That is faster than tables, and here rows last for only one step.
func (r redrawnReader) Couple(i int) {
	r.within.ready(i, func(row []int32) {
		columns, ahead := r.columns[int(r.network.columnAt[r.first])*r.columnWords:], row[i&^3:r.size]
		r.kernel.Overlaps(ahead, columns[(i&^3)*r.columnWords:], columns[i*r.columnWords:][:r.columnWords], r.M)
		for j := range ahead {
			ahead[j] *= 2
		}
	})
}
