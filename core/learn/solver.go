package learn

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// Changing any of these changes the weights, and so the model version.
const (
	maxRounds  = 256 // the effort limit
	roundSteps = 4   // between looks at the bounds

	marginTolerance = 1e-3 // between the bounds on κ; relative above 1
	fieldTolerance  = 1e-2 // of Robust's fields

	// Proofs are tried each time the rounds double, for a neuron whose κ is bounded this low, or any that is late.
	firstProof = 4
	hopeless   = 0.05
	lateRound  = 16
)

// A solver reaches a goal for all neurons at once, by Douglas–Rachford splitting (ADMM).
// Each step fits weights to target fields, then moves the targets towards what the goal allows.
//
// A neuron's state has a number t for each pattern. The field wanted is z = allowed.near(t),
// the pattern's multiplier is z − t ≥ 0, and its target is z plus that.
type solver struct {
	*ridge
	goal
	prover  *prover
	allowed limits

	// A row for each neuron, with those still at work first.
	neurons                            []int
	progress                           []progress
	lengths                            []float32
	states, targets, fields, solutions matrix
	incoming                           matrix // the weights, a row for each receiver

	impossible bool
	largest    []float32
	weights    []float32
}

// progress is what the last round showed of a neuron.
type progress struct {
	least, most float32 // its κ now, and a bound on any κ
	length      float32 // ‖w‖
	size        float32 // the root mean square of its fields
	residual    float32 // how far the weights are from the goal's optimality conditions
	multipliers float32 // their sum
}

func (p progress) settling() bool { return p.residual < 2*fieldTolerance }

func newSolver(n, m int, g goal, k *kernel.Kernel, threads *crew.Crew) *solver {
	r := newRidge(n, m, k, threads)
	return &solver{
		ridge: r, goal: g, prover: newProver(n, m, r.double, r.wide),
		neurons: make([]int, n), progress: make([]progress, n), lengths: make([]float32, n),
		states: dense.New[float32](n, m), targets: dense.New[float32](n, m), fields: dense.New[float32](n, m),
		solutions: dense.New[float32](n, ridgeSize(n, m)), incoming: dense.New[float32](n, n),
		largest: make([]float32, n+1), weights: make([]float32, n*n),
	}
}

func solverBytes(n, m int) int64 {
	const closures = 1024 * maxRounds * roundSteps
	return ridgeBytes(n, m) + proverBytes(n, m) + 3*dense.Bytes[float32](n, m) +
		dense.Bytes[float32](n, ridgeSize(n, m)) + dense.Bytes[float32](2*n+10, n) + closures + 2*spareBytes
}

func solverTerms(n, m int) float64 {
	size, count := float64(n), float64(m)
	gap := count/size - 2 // from the capacity, where the steps are most
	steps := 10 + 300/(1+50*gap*gap)
	return dense.Terms[float32](size*count*(steps*(min(count, 2.5*size)+100)+2*size)) + 2000*size*size
}

func (s *solver) Learn(ctx context.Context, patterns *pattern.Set) (Result, error) {
	s.load(ctx, patterns)
	active := s.start(ctx)
	for round := 1; active > 0 && ctx.Err() == nil; round++ {
		s.round(ctx, active)
		proving := round >= firstProof && bits.OnesCount(uint(round)) == 1
		if proving || s.impossible || slices.ContainsFunc(s.progress[:active], progress.settling) {
			s.bound(ctx, active)
		}
		if proving && !s.impossible {
			s.impossible = s.refute(ctx, patterns, active, round >= lateRound)
		}
		if round == maxRounds {
			break
		}
		for row := active - 1; row >= 0; row-- {
			if s.finished(s.progress[row]) {
				active--
				s.swap(row, active)
			}
		}
	}
	return s.result(ctx), ctx.Err()
}

// start sets the first targets, and returns the number of neurons that have work to do.
func (s *solver) start(ctx context.Context) (active int) {
	const firstState = 0.5
	n := s.x.Cols
	s.invert(ctx, s.stiffness(ctx))
	s.allowed = limits{floor: 1}
	if s.penalty > 0 {
		sigma := float64(s.sigma)
		s.allowed = limits{leastField, float32(1 + s.penalty/float64(n)), float32(sigma / (sigma + s.penalty))}
	}
	s.impossible = false
	idle, target := n, s.allowed.target(firstState)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		if s.uncorrelated(i) {
			s.impossible = true
			idle--
			s.neurons[idle], s.progress[idle] = i, progress{}
			clear(s.solutions.Row(idle))
			continue
		}
		s.neurons[active] = i
		states, targets := s.states.Row(active), s.targets.Row(active)
		for p, sign := range s.columns.Row(i) {
			states[p], targets[p] = firstState, sign*target
		}
		active++
	}
	return active
}

// stiffness returns σ, which sets only the speed. The formula is fitted to random and sparse patterns.
func (s *solver) stiffness(ctx context.Context) float32 {
	n, m := float64(s.x.Cols), float64(s.x.Rows)
	variance := 0.0 // of the neurons' bits, summed
	for i := 0; i < s.x.Cols && ctx.Err() == nil; i++ {
		var sum float32
		for _, bit := range s.columns.Row(i) {
			sum += bit
		}
		variance += 1 - float64(sum)*float64(sum)/(m*m)
	}
	load := min(m/n, 2)
	soft := 1 + min(2*s.penalty/n, 2)
	return float32(max(1, soft*max(variance, n/m)/((1+load)*(1+float64(load*load)))))
}

// uncorrelated reports whether all of a neuron's Hebb weights vanish. Then its aligned
// fields sum to zero whatever its weights, so they cannot all be positive.
func (s *solver) uncorrelated(i int) bool {
	for j := range s.columns.Rows {
		if j != i && s.Dot(s.columns.Row(i), s.columns.Row(j)) != 0 {
			return false
		}
	}
	return true
}

// round takes some steps, and measures the progress.
func (s *solver) round(ctx context.Context, active int) {
	neurons, targets, fields := s.neurons[:active], s.targets.Band(0, active), s.fields.Band(0, active)
	for step := 1; step <= roundSteps; step++ {
		s.fit(ctx, neurons, s.solutions.Band(0, active), fields, targets)
		if step < roundSteps {
			s.each(ctx, active, func(row int) { s.advance(row) })
		}
	}
	s.each(ctx, active, s.measure)
}

// bound finds how much margin each neuron could have. It costs a step.
func (s *solver) bound(ctx context.Context, active int) {
	s.mixtures(ctx, s.neurons[:active], s.lengths, s.fields.Band(0, active))
	for row := range active {
		// Weights score at most the length of any mixture of the aligned patterns.
		p, mixture := &s.progress[row], sqrt(s.lengths[row])
		if p.multipliers > tiny {
			p.most = mixture / p.multipliers
		}
		p.residual = max(p.residual, abs(mixture/s.sigma/p.length-1)) // at the optimum, σw is the mixture
	}
}

// measure is the last advance of a round.
func (s *solver) measure(row int) {
	p, fields := &s.progress[row], s.fields.Row(row)
	p.length = max(sqrt(s.squaredLength(s.solutions.Row(row), fields)), tiny)
	p.size = sqrt(s.Dot(fields, fields) / float32(len(fields)))
	p.least, p.residual = s.advance(row)
	p.least, p.most = p.least/p.length, math.MaxFloat32
	p.multipliers = s.Dot(fields, s.columns.Row(s.neurons[row]))
}

// refute tries to prove that the least promising neuron cannot reach the goal.
func (s *solver) refute(ctx context.Context, patterns *pattern.Set, active int, late bool) bool {
	worst, bound := -1, max(float32(s.margin), hopeless)
	if late {
		bound = math.MaxFloat32
	}
	for row, p := range s.progress[:active] {
		if p.least <= float32(s.margin) && p.most < bound {
			worst, bound = row, p.most
		}
	}
	return worst >= 0 && s.prover.refutes(ctx, patterns, s.neurons[worst], s.fields.Row(worst), s.margin)
}

// finished reports whether a neuron has nothing more to gain. One that falls
// short works on until the network is known to be impossible.
func (s *solver) finished(p progress) bool {
	asked, tolerance := float32(s.margin), float32(marginTolerance*max(1, p.least))
	reached := p.least > asked+float32(tolerance/2) // with room for the rounding of the weights
	switch {
	case reached && asked > 0:
		return true
	case !reached && !s.impossible:
		return false
	case s.penalty > 0:
		return p.residual < fieldTolerance || p.most < tolerance
	}
	return p.most-max(p.least, 0) < tolerance
}

// swap retires the finished neuron of row a to row b, whose neuron takes its place.
func (s *solver) swap(a, b int) {
	s.neurons[a], s.neurons[b] = s.neurons[b], s.neurons[a]
	s.progress[a], s.progress[b] = s.progress[b], s.progress[a]
	copy(s.states.Row(a), s.states.Row(b)) // a finished neuron needs only its solution
	copy(s.targets.Row(a), s.targets.Row(b))
	x, y := s.solutions.Row(a), s.solutions.Row(b)
	for i := range x {
		x[i], y[i] = y[i], x[i]
	}
}

const tiny = 1e-12

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
