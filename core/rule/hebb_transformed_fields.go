package rule

import (
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/walsh"
)

const (
	transformedBlock = kernel.TileNeurons

	// These weigh the work on one field against a term of the kernel's product.
	termsToGather = 180 // to look up a weight
	termsToAdd    = 15  // to add it

	// Flips since a refresh move a field by less than this, which leaves room for those within a block.
	maxDrift = 1 << 28
)

// A transformedReader gives the fields of snapshots. Where neurons are updated one at a time, it adds the
// weights of those that have flipped since, the sources, until that has cost as much as refreshing would.
type transformedReader struct {
	*transformed
	hand   int
	result [][]int32

	sources  []uint32 // neurons that have flipped in any of its probes, which share their weights
	sourceOf []uint16 // 1 more than each neuron's place among them, or 0
	spent    int64    // terms, on adding their weights

	labels  [transformedBlock]walsh.Label // of the last block read
	within  couplings
	rows    []int32 // the sources' weights to a word of the block
	scratch []int32
}

func maxSources(n int) int { return min(n, 1<<14) }

func orderedReaderBytes(plan Plan) int64 {
	return 2*int64(plan.N) + 4*65*int64(maxSources(plan.N)) + 4*int64(plan.Batch)*transformedBlock +
		couplingsBytes(transformedBlock, transformedBlock) + 48<<10
}

func newTransformedReader(t *transformed, hand int) *transformedReader {
	r := &transformedReader{transformed: t, hand: hand}
	if t.oneAtATime() && hand < t.Batch { // any further hands share only the blocks of sync
		r.sources, r.sourceOf = make([]uint32, 0, maxSources(t.N)), make([]uint16, t.N)
		r.rows, r.scratch = make([]int32, 64*maxSources(t.N)), make([]int32, t.Batch*transformedBlock)
		r.within = newCouplings(transformedBlock, transformedBlock)
	}
	return r
}

func (r *transformedReader) Observe(probe int, flips []kernel.Flip) {
	s := &r.probes[probe]
	s.stale = s.stale || len(flips) > 0
	for _, flip := range flips {
		s.state.Flip(int(flip.Neuron()))
	}
	if r.sync {
		r.refresh(r.hand, s)
		return
	}
	for _, flip := range flips {
		source := &r.sourceOf[flip.Neuron()]
		if *source == 0 {
			r.sources = append(r.sources, flip.Neuron())
			*source = uint16(len(r.sources))
		}
		s.since = append(s.since, kernel.NewFlip(uint32(*source-1), flip.Firing()))
	}
}

func (r *transformedReader) Fields(first int, order []uint32, probes []int) [][]int32 {
	r.result = r.result[:0]
	if r.sync {
		for _, probe := range probes {
			fields := r.probes[probe].fields[first:]
			r.result = append(r.result, fields[:min(len(fields), recall.MaxBlock)])
		}
		return r.result
	}

	if first == 0 || r.refreshIsDue(probes) { // between steps, probes change readers
		r.refreshAll(probes)
	}
	r.within.forget()
	r.inOrder(r.labels[:], r.patterns.Labels, first, order)
	for j, probe := range probes {
		r.result = append(r.result, r.inOrder(r.scratch[j*transformedBlock:], r.probes[probe].fields, first, order))
	}
	for at := 0; at < transformedBlock && len(r.sources) > 0; at += 64 {
		for i, neuron := range r.sources {
			r.engine.Gather(r.rows[64*i:][:64], r.weights, r.labels[at:], r.patterns.Labels[neuron])
		}
		for j, probe := range probes {
			r.kernel.AddRows((*[64]int32)(r.result[j][at:]), r.rows, 64, len(r.sources), r.probes[probe].since, false)
		}
	}
	return r.result
}

// inOrder copies the values of a block's neurons.
func (r *transformedReader) inOrder(to, byNeuron []int32, first int, order []uint32) []int32 {
	if to = to[:transformedBlock]; order == nil {
		copy(to, byNeuron[first:])
		return to
	}
	for i, neuron := range order[first:min(first+transformedBlock, r.N)] {
		to[i] = byNeuron[neuron]
	}
	return to
}

// refreshIsDue counts the cost of the sources in one more block, and reports whether to be rid of them.
func (r *transformedReader) refreshIsDue(probes []int) bool {
	var stale, flips int
	for _, probe := range probes {
		stale, flips = stale+min(len(r.probes[probe].since), 1), flips+len(r.probes[probe].since)
	}
	r.spent += transformedBlock * int64(termsToGather*len(r.sources)+termsToAdd*flips)
	room := len(r.sources) + transformedBlock
	return r.spent > int64(stale)*transformTerms(r.Plan) || int64(len(r.sources))*r.widest > maxDrift || min(room, r.N) > cap(r.sources)
}

func (r *transformedReader) refreshAll(probes []int) {
	for _, probe := range probes {
		r.refresh(r.hand, &r.probes[probe])
	}
	for _, neuron := range r.sources {
		r.sourceOf[neuron] = 0
	}
	r.sources, r.spent = r.sources[:0], 0
}

func (r *transformedReader) Couplings() *kernel.Couplings { return (*kernel.Couplings)(&r.within) }

func (r *transformedReader) Couple(i int) {
	r.within.ready(i, func(row []int32) { r.engine.Gather(row[i&^63:], r.weights, r.labels[i&^63:], r.labels[i]) })
}
