package learn

import (
	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
)

// Margin gives each neuron the weights with the largest κ = min xᵢ⟨wᵢ,x⟩/‖wᵢ‖
// over the patterns, and no self-coupling. If Options.Margin is positive, a neuron
// stops once it has that much. Fields of stored patterns have a root mean square of 1.
var Margin = Rule{
	New: func(n, m int, o Options, k *kernel.Kernel, threads *crew.Crew) Learner {
		return newSolver(n, m, goal{margin: o.Margin, measured: true}, k, threads)
	},
	Bytes: solverBytes,
	Terms: solverTerms,
}

// Robust learns from every noisy copy of the patterns at once, and keeps the patterns stable.
//
// Flipping each bit with chance p turns a field h into one of mean (1−2p)h and
// variance 4p(1−p)‖w‖². So for a squared loss, endless copies amount to a penalty
// on ‖w‖². Robust puts that penalty on the squared shortfall of the fields: the
// easy patterns get deep basins, and the hard ones give up some margin, but never all.
// Its scale is that of Margin, which it equals without noise.
var Robust = Rule{
	New: func(n, m int, o Options, k *kernel.Kernel, threads *crew.Crew) Learner {
		p := min(o.TrainNoise, 0.49) // at 1/2 a copy tells nothing
		signal := 1 - p - p
		return newSolver(n, m, goal{penalty: float64(m) * 4 * p * (1 - p) / (signal * signal)}, k, threads)
	},
	Bytes: solverBytes,
	Terms: solverTerms,
}

// A goal is the problem that each neuron solves. With h a pattern's field times
// the neuron's bit in it, and ρ the penalty, the weights minimise
//
//	ρ‖w‖² + Σ max(0, 1 + ρ/n − h)²   subject to every h ≥ leastField.
//
// As ρ goes to 0, that becomes the least ‖w‖ with every h ≥ 1: the largest margin.
type goal struct {
	penalty  float64
	margin   float64 // the κ that is enough, if positive
	measured bool    // whether the result tells the margins
}

const leastField = 0.25
