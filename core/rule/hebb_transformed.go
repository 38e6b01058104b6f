package rule

import (
	"context"
	"math"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/walsh"
)

// transformed is the Hebb or signed rule on rows of a Walsh matrix H. With λ as the diagonal
// that has each stored pattern's sign at its key, and 0 elsewhere, the fields are HλHs.
type transformed struct {
	Plan
	hebbScale
	kernel   *kernel.Kernel
	engine   *walsh.Engine
	threads  *crew.Crew
	patterns *pattern.Walsh

	lambda  []int8
	weights []int32 // what a flip to +1 adds to a field, by the XOR of the two neurons' labels
	widest  int64   // of the weights between different neurons
	probes  []snapshot
	readers []*transformedReader

	// These are set for each batch.
	sync   bool
	origin int64
}

// A snapshot is a probe's state, and its fields when it was last transformed.
type snapshot struct {
	state  pattern.Bits
	fields []int32
	stale  bool
	since  []kernel.Flip // under async and shuffled, numbered as their reader's sources
}

var transformedForm = hebbForm{
	new: newTransformed,
	bytes: func(plan Plan, _ bool, hands int) int64 {
		size, hands := int64(plan.WalshSize()), min(hands, plan.Batch)
		shared, eachProbe := size+32<<10, 4*size+size/8+256
		if plan.oneAtATime() {
			shared += 4*size + int64(hands)*orderedReaderBytes(plan)
			eachProbe += 4 * int64(maxSources(plan.N))
		}
		return pattern.WalshBytes(plan.Spec, hands) + shared + int64(plan.Batch)*(eachProbe+min(eachProbe/4, 24<<10))
	},
	terms: func(plan Plan) (store, step int64) {
		return 5 * transformTerms(plan), transformedStepTerms(plan)
	},
}

// transformTerms is the work of taking a state to its fields.
func transformTerms(plan Plan) int64 { return 2 * pattern.WalshTerms(plan.WalshSize()) }

// transformedStepTerms is for a step in which many neurons flip. Those slow only async and
// shuffled, by the root of n, and the factors are where each was measured to draw level.
func transformedStepTerms(plan Plan) int64 {
	factor := 0.0
	if plan.Async {
		factor = 19
	} else if plan.Shuffled {
		factor = 12
	}
	return transformTerms(plan) + int64(factor*math.Sqrt(float64(plan.N)))*int64(plan.WalshSize())
}

// transformIsFaster compares trials of a usual length.
func transformIsFaster(plan Plan) bool {
	steps := 10 * float64(plan.Probes)
	store, step := storedForm.terms(plan)
	return steps*float64(transformedStepTerms(plan)) < float64(store)+steps*float64(step)
}

// transformedBatch bounds the probes' fields, but leaves some probes for threads to share.
// Only probes that update one neuron at a time gain from each other.
func transformedBatch(plan Plan) int {
	fields := 1 << 24
	if plan.oneAtATime() {
		fields *= 4
	}
	return min(plan.Batch, max(8, fields/plan.WalshSize()))
}

func newTransformed(plan Plan, signed bool, k *kernel.Kernel, threads *crew.Crew) Network {
	bank := pattern.NewWalsh(plan.Spec, k, threads)
	t := &transformed{
		Plan: plan, hebbScale: hebbScale{bank: bank, signed: signed, n: plan.N},
		kernel: k, engine: walsh.For(k), threads: threads, patterns: bank,
		lambda: make([]int8, plan.WalshSize()), probes: make([]snapshot, plan.Batch), readers: make([]*transformedReader, threads.Size()),
	}
	for i := range t.probes {
		t.probes[i] = snapshot{state: pattern.NewBits(plan.N), fields: make([]int32, len(bank.Labels))}
	}
	if plan.oneAtATime() {
		t.weights = make([]int32, len(t.lambda))
		for i := range t.probes {
			t.probes[i].since = make([]kernel.Flip, 0, maxSources(plan.N))
		}
	}
	return t
}

func (t *transformed) Terms() int64 { return transformedStepTerms(t.Plan) }

func (t *transformed) Open(context.Context, int, []uint32) int { return t.N }

func (t *transformed) Store(_ context.Context, stream random.Stream) (learn.Result, error) {
	t.draw(stream, t.M)
	clear(t.lambda)
	for p, key := range t.patterns.Keys {
		if t.lambda[key] = 1; t.signed {
			t.lambda[key] -= 2 * int8(t.patterns.Negative().Bit(p))
		}
	}
	if t.weights != nil {
		for key, sign := range t.lambda {
			t.weights[key] = 2 * int32(sign)
		}
		t.engine.Transform(t.weights)
		t.weights[0] = 0 // a flip moves only the fields of other neurons
		t.widest = int64(max(slices.Max(t.weights), -slices.Min(t.weights)))
	}
	return learn.Result{}, nil
}

func (t *transformed) Begin(d *recall.Dynamics, origin int64) int {
	if t.sync, t.origin = d.Update == recall.Sync, origin; t.sync {
		return recall.MaxBlock
	}
	return transformedBlock
}

func (t *transformed) Load(_ context.Context, probes []int, states []pattern.Bits) {
	for i, probe := range probes {
		copy(t.probes[probe].state, states[i])
		t.probes[probe].stale = true
	}
}

// refresh brings a probe's fields up to date with its state.
func (t *transformed) refresh(hand int, s *snapshot) {
	if !s.stale {
		return
	}
	s.stale, s.since = false, s.since[:0]
	overlaps, high := t.patterns.Spectrum(hand, s.state)
	if t.engine.Weigh(overlaps, t.lambda)+max(t.origin, -t.origin) < recall.FieldLimit {
		t.spread(s.fields, overlaps)
		for i := 0; i < len(s.fields) && t.origin != 0; i++ {
			s.fields[i] -= int32(t.origin)
		}
		return
	}
	// The overlaps' sizes add up to at most 2³⁵, so the sums of each of these parts fit in 32 bits.
	const lowBits = 8
	for key, overlap := range overlaps {
		overlaps[key], high[key] = overlap&(1<<lowBits-1), overlap>>lowBits
	}
	t.spread(s.fields, overlaps)
	t.spread(overlaps[:len(s.fields)], high)
	for i, low := range s.fields {
		s.fields[i] = recall.Cut(int64(overlaps[i])<<lowBits + int64(low) - t.origin)
	}
}

// spread sets fields to the sum of the patterns times their overlaps, which it overwrites.
func (t *transformed) spread(fields, overlaps []int32) {
	t.engine.Transform(overlaps)
	t.engine.Gather(fields, overlaps, t.patterns.Labels, 0)
}

func (t *transformed) Reader(hand int) recall.Reader {
	if t.readers[hand] == nil {
		t.readers[hand] = newTransformedReader(t, hand)
	}
	return t.readers[hand]
}
