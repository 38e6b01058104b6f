package rule

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
)

// MaxMatrixNeurons is the largest network whose weights are kept as a matrix.
const MaxMatrixNeurons = 1 << 16

const (
	matrixBlock = 256
	finestScale = 1 << 23 // a float32 weight near 1 has no more digits
	widestSum   = 1 << 28 // of the sizes of the weights into a neuron
)

// matrix is a network whose real weights are rounded to integers once.
type matrix struct {
	Plan
	kernel  *kernel.Kernel
	threads *crew.Crew
	bank    *pattern.Stored
	learner learn.Learner
	binary  bool
	slack   int32
	unit    int // weights that are multiples of 1/unit stay exact

	neurons, stride int
	scale           float64
	rows            []int32 // what each neuron's flip to +1 adds to every field
	diagonal        []int32
	silent          []int32 // the fields when no neuron fires, without the diagonal
	blank           []int32 // the same, as this batch counts them
	sizes           []float32
	ready           []kernel.Status
	probes          []track
	readers         []*matrixReader
}

func matrixRule(l learn.Rule) Rule {
	return Rule{
		Forms: func(plan Plan) iter.Seq[Plan] { return slices.Values([]Plan{plan}) },
		New: func(plan Plan, k *kernel.Kernel, threads *crew.Crew) Network {
			return newMatrix(plan, k, threads, l.New(plan.N, plan.M, plan.Options, k, threads))
		},
		Bytes: func(plan Plan, hands int) int64 {
			return pattern.StoredBytes(plan.Spec, hands) + l.Bytes(plan.N, plan.M) + matrixBytes(plan, hands)
		},
		Terms: func(plan Plan) (store, step float64) {
			n := float64(plan.N)
			return l.Terms(plan.N, plan.M) + 1000*n*n + termsToStore*n*float64(plan.M), n * (n + 64)
		},
		Check: checkMatrix,
	}
}

func checkMatrix(s pattern.Spec) error {
	if s.N > MaxMatrixNeurons {
		return fmt.Errorf("n is %d, and this rule keeps a matrix of weights: use n up to %d, or the rule hebb", s.N, MaxMatrixNeurons)
	}
	return nil
}

// strideOf keeps the rows of a column out of one set of the cache.
func strideOf(n int) int { return kernel.Pad(n, kernel.TileNeurons) + 16 }

func matrixBytes(plan Plan, hands int) int64 {
	stride := int64(strideOf(plan.N))
	eachHand := 4*int64(plan.Batch)*matrixBlock + couplingsBytes(matrixBlock, matrixBlock) + 16<<10
	return 4*stride*int64(plan.N+16) + int64(plan.Batch)*(20*stride+256) + int64(hands)*eachHand + 32<<10
}

func newMatrix(plan Plan, k *kernel.Kernel, threads *crew.Crew, learner learn.Learner) *matrix {
	neurons := kernel.Pad(plan.N, kernel.TileNeurons)
	m := &matrix{
		Plan: plan, kernel: k, threads: threads, bank: pattern.NewStored(plan.Spec, k, threads),
		learner: learner, unit: plan.N, neurons: neurons, stride: strideOf(plan.N),
		rows: make([]int32, plan.N*strideOf(plan.N)), diagonal: make([]int32, plan.N), sizes: make([]float32, plan.N),
		silent: make([]int32, plan.N), blank: make([]int32, neurons), ready: make([]kernel.Status, matrixBlock),
		slack:  int32(3 * math.Sqrt(float64(plan.N))), // ten standard deviations of the rounding in a field
		probes: make([]track, plan.Batch), readers: make([]*matrixReader, threads.Size()),
	}
	for i := range m.ready {
		m.ready[i].Store(kernel.RowReady)
	}
	for i := range m.probes {
		m.probes[i] = track{fields: make([]int32, neurons), flips: make([]kernel.Flip, 0, 3*plan.N), seen: make([]int32, neurons/64), panels: make([]int32, 0, neurons/64)}
	}
	return m
}

func (m *matrix) Terms() int64        { return int64(m.N) * int64(m.N) }
func (m *matrix) Scale() float64      { return m.scale }
func (m *matrix) Slack() int32        { return m.slack }
func (m *matrix) SelfCoupling() int32 { return 0 }

func (m *matrix) Patterns() pattern.Bank { return m.bank }

func (m *matrix) Open(context.Context, int, []uint32) int { return m.N }

func (m *matrix) Store(ctx context.Context, stream random.Stream) (learn.Result, error) {
	m.bank.Draw(stream)
	result, err := m.learner.Learn(ctx, m.bank.Set)
	if err == nil {
		m.scale = m.scaleFor(result.Weights)
		m.round(result.Weights)
	}
	return result, err
}

// scaleFor returns the finest scale, of the unit times a power of two, at which no field can overflow.
func (m *matrix) scaleFor(weights []float32) float64 {
	sizes := m.sizes
	clear(sizes)
	for j := range m.N {
		for i, weight := range weights[j*m.N:][:len(sizes)] {
			sizes[i] += math.Float32frombits(math.Float32bits(weight) &^ (1 << 31))
		}
	}
	scale, widest := float64(m.unit)*finestScale, float64(min(slices.Max(sizes), math.MaxFloat32))
	for scale > finestScale || scale*widest > widestSum {
		scale /= 2
	}
	return scale
}

func (m *matrix) round(weights []float32) {
	silent, scale := m.silent, m.scale
	clear(silent)
	for j := range m.N {
		row := m.rows[j*m.stride:][:len(silent)]
		for i, weight := range weights[j*m.N:][:len(silent)] {
			// Adding 1.5·2⁵² rounds to the nearest integer, and leaves that in the low bits.
			row[i] = int32(math.Float64bits(float64(float64(weight)*scale) + 0x1.8p52))
		}
		if m.diagonal[j], row[j] = row[j], 0; m.binary {
			continue
		}
		for i, weight := range row { // a flip moves a state by 2
			silent[i], row[i] = silent[i]-weight, 2*weight
		}
	}
}

func (m *matrix) Begin(d *recall.Dynamics, origin int64) int {
	for i, self := range m.diagonal {
		if !d.KeepDiagonal {
			self = 0
		}
		silent := m.silent[i]
		if !m.binary {
			silent, self = silent-self, 2*self
		}
		m.rows[i*m.stride+i], m.blank[i] = self, recall.Cut(int64(silent)-origin)
	}
	return matrixBlock
}

func (m *matrix) Reader(hand int) recall.Reader {
	if m.readers[hand] == nil {
		m.readers[hand] = &matrixReader{matrix: m}
	}
	return m.readers[hand]
}
