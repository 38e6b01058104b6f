package rule

import (
	"context"
	"slices"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// A track is what a matrix knows of one probe. Flips are added to a word of
// fields only when that is read, so that probes share its weights in the cache.
type track struct {
	fields []int32
	flips  []kernel.Flip
	seen   []int32 // how many of the flips each word has
	panels []int32 // where the flips that made the first state pass each panel of neurons
}

// panelNeurons have rows, for one word of fields, that fit the first cache.
const panelNeurons = 96

type matrixReader struct {
	*matrix
	result   [][]int32
	within   couplings
	shuffled couplings
	gathered []int32
	block    []uint32 // the neurons last read, under a shuffled order
}

func (m *matrix) Load(_ context.Context, probes []int, states []pattern.Bits) {
	m.threads.Split(len(probes), m.Terms(), func(_, first, end int) {
		for i := first; i < end; i++ {
			m.probes[probes[i]].load(states[i], m.blank)
		}
	})
}

func (t *track) load(state pattern.Bits, blank []int32) {
	copy(t.fields, blank)
	clear(t.seen)
	t.flips = t.flips[:0]
	t.panels = t.panels[:0]
	for neuron := range state.Firing() {
		for neuron >= (len(t.panels)+1)*panelNeurons {
			t.panels = append(t.panels, int32(len(t.flips)))
		}
		t.flips = append(t.flips, kernel.NewFlip(uint32(neuron), 1))
	}
	t.panels = append(t.panels, int32(len(t.flips)))
}

func (r *matrixReader) Observe(probe int, flips []kernel.Flip) {
	t := &r.probes[probe]
	if len(t.flips)+len(flips) > cap(t.flips) {
		old := slices.Min(t.seen)
		t.flips, t.panels = slices.Delete(t.flips, 0, int(old)), t.panels[:0]
		for w := range t.seen {
			t.seen[w] -= old
		}
	}
	t.flips = append(t.flips, flips...)
}

func (r *matrixReader) Fields(first int, order []uint32, probes []int) [][]int32 {
	size := min(matrixBlock, r.neurons-first)
	r.result = r.result[:0]
	if order == nil {
		r.catchUp(first, first+size, probes)
		r.within = couplings{Rows: r.rows[first*r.stride+first:], Stride: r.stride, Status: r.ready}
		for _, probe := range probes {
			r.result = append(r.result, r.probes[probe].fields[first:][:size])
		}
		return r.result
	}

	if r.gathered == nil {
		r.gathered, r.shuffled = make([]int32, r.Batch*matrixBlock), newCouplings(matrixBlock, matrixBlock)
	}
	r.catchUp(0, r.neurons, probes)
	r.shuffled.forget()
	r.block, r.within = order[first:min(first+size, r.N)], r.shuffled
	for j, probe := range probes {
		r.result = append(r.result, r.gathered[j*size:][:size])
		r.gather(r.result[j], r.probes[probe].fields)
	}
	return r.result
}

func (r *matrixReader) catchUp(first, end int, probes []int) {
	for at := first; at < end; at += 64 {
		add := func(t *track, upTo int32, allFiring bool) {
			if seen := &t.seen[at/64]; upTo > *seen {
				r.kernel.AddRows((*[64]int32)(t.fields[at:]), r.rows[at:], r.stride, r.N, t.flips[*seen:upTo], allFiring)
				*seen = upTo
			}
		}
		fresh := r.probes[probes[0]].seen[at/64] == 0 // as the rest mostly are, then
		for panel := 0; fresh && panel*panelNeurons < r.N; panel++ {
			for _, probe := range probes {
				if t := &r.probes[probe]; panel < len(t.panels) {
					add(t, t.panels[panel], true)
				}
			}
		}
		for _, probe := range probes {
			add(&r.probes[probe], int32(len(r.probes[probe].flips)), false)
		}
	}
}

func (r *matrixReader) gather(to, from []int32) {
	for i, neuron := range r.block {
		to[i] = from[neuron]
	}
}

func (r *matrixReader) Couplings() *kernel.Couplings { return (*kernel.Couplings)(&r.within) }

func (r *matrixReader) Couple(i int) {
	r.within.ready(i, func(row []int32) { r.gather(row, r.rows[int(r.block[i])*r.stride:]) })
}
