package learn

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

type matrix = dense.Matrix[float32]

// A ridge fits weights to target fields v: it minimises σ‖w‖² + ‖Xw − v‖², with wᵢ = 0
// for neuron i. One inverse serves all neurons, since leaving one out is a change of rank one.
//
// Its methods take a row for each neuron in a list. In the dual form, for up to 2n
// patterns, a solution is the a with w = Xᵀa. Otherwise it is w.
type ridge struct {
	*dense.Engine[float32]
	double  *dense.Engine[float64]
	kernel  *kernel.Kernel
	threads *crew.Crew

	dual          bool
	sigma         float32
	x, columns    matrix                // X and Xᵀ
	gram, inverse matrix                // XXᵀ if dual, or XᵀX; and (gram + σI)⁻¹
	work, own     matrix                // a solution's length for each neuron; if dual, own is columns times inverse
	wide          dense.Matrix[float64] // room to invert
	overlaps      []int32
}

// ridgeSize returns the length of a solution.
func ridgeSize(n, m int) int {
	if m <= 2*n {
		return m
	}
	return n
}

func newRidge(n, m int, k *kernel.Kernel, threads *crew.Crew) *ridge {
	size := ridgeSize(n, m)
	return &ridge{
		Engine: dense.NewEngine[float32](k, threads), double: dense.NewEngine[float64](k, threads),
		kernel: k, threads: threads, dual: size == m,
		x: dense.New[float32](m, n), columns: dense.New[float32](n, m),
		gram: dense.New[float32](size, size), inverse: dense.New[float32](size, size),
		work: dense.New[float32](n, size), own: dense.New[float32](n, size), wide: dense.New[float64](size, 2*size),
		overlaps: make([]int32, kernel.Pad(size, 4)),
	}
}

func ridgeBytes(n, m int) int64 {
	size := ridgeSize(n, m)
	return 2*dense.EngineBytes + dense.Bytes[float32](m, n) + dense.Bytes[float32](n, m) +
		dense.Bytes[float32](2*size+2*n+1, size) + dense.Bytes[float64](size, 2*size)
}

// each shares some rows between the threads, until ctx ends.
func (r *ridge) each(ctx context.Context, rows int, do func(row int)) {
	r.threads.Split(rows, 300*int64(max(r.x.Rows, r.x.Cols)), func(_, first, end int) {
		for row := first; row < end && ctx.Err() == nil; row++ {
			do(row)
		}
	})
}

func (r *ridge) load(ctx context.Context, patterns *pattern.Set) {
	const band = 64
	for first := 0; first < patterns.M && ctx.Err() == nil; first += band {
		x := r.x.Band(first, min(band, patterns.M-first))
		unpack(x, patterns, first)
		r.columns.Part(0, first, x.Cols, x.Rows).Copy(x.T())
	}
	if !r.dual {
		r.gram.Clear()
		r.AddSymmetric(ctx, r.gram, r.columns, r.x) // exact, since M < 2²⁴
		return
	}
	for p := 0; p < patterns.M && ctx.Err() == nil; p++ {
		r.kernel.Overlaps(r.overlaps, patterns.Rows(), patterns.Row(p), patterns.N)
		convert(r.gram.Row(p), r.overlaps)
	}
}

// invert readies the loaded patterns for fits with that σ, at least 1.
func (r *ridge) invert(ctx context.Context, sigma float32) {
	r.sigma = sigma
	r.each(ctx, r.gram.Rows, func(i int) {
		convert(r.wide.Row(i)[:r.gram.Cols], r.gram.Row(i))
		r.wide.Row(i)[i] += float64(sigma)
	})
	r.double.Invert(ctx, r.wide) // σ dwarfs the rounding errors, so only ctx stops it
	r.each(ctx, r.gram.Rows, func(i int) { convert(r.inverse.Row(i), r.wide.Row(i)) })
	if r.dual {
		r.Product(ctx, r.own, r.columns, r.inverse)
	}
}

// fit finds the solutions for some targets, and their fields.
func (r *ridge) fit(ctx context.Context, neurons []int, solutions, fields, targets matrix) {
	if r.dual {
		r.Product(ctx, solutions, targets, r.inverse)
		r.each(ctx, len(neurons), func(row int) {
			a, v, own := solutions.Row(row), targets.Row(row), r.own.Row(neurons[row])
			r.AddScaled(a, r.Dot(own, v)/max(1-r.Dot(own, r.columns.Row(neurons[row])), 1e-7), own) // Sherman–Morrison
			copy(fields.Row(row), v)
			r.AddScaled(fields.Row(row), -r.sigma, a)
		})
		return
	}
	sums := r.work.Band(0, len(neurons))
	r.Product(ctx, sums, targets, r.x)
	r.Product(ctx, solutions, sums, r.inverse)
	r.each(ctx, len(neurons), func(row int) {
		w, i := solutions.Row(row), neurons[row]
		r.AddScaled(w, -w[i]/r.inverse.At(i, i), r.inverse.Row(i))
		w[i] = 0
	})
	r.Product(ctx, fields, solutions, r.columns)
}

// squaredLength returns ‖w‖² for a solution and its fields.
func (r *ridge) squaredLength(solution, fields []float32) float32 {
	if r.dual {
		return max(0, r.Dot(solution, fields))
	}
	return r.Dot(solution, solution)
}

// mixtures sets each of lengths to ‖w‖² for w = Xᵀa, without the neuron's own entry.
func (r *ridge) mixtures(ctx context.Context, neurons []int, lengths []float32, a matrix) {
	spare := r.work.Band(0, len(neurons))
	if r.dual {
		r.Product(ctx, spare, a, r.gram)
		r.each(ctx, len(neurons), func(row int) {
			own := r.columns.Row(neurons[row])
			r.AddScaled(spare.Row(row), -r.Dot(own, a.Row(row)), own)
			lengths[row] = r.squaredLength(a.Row(row), spare.Row(row))
		})
		return
	}
	r.Product(ctx, spare, a, r.x)
	r.each(ctx, len(neurons), func(row int) {
		w := spare.Row(row)
		w[neurons[row]] = 0
		lengths[row] = r.Dot(w, w)
	})
}

// expand sets row i of weights from the solution of neuron i.
func (r *ridge) expand(ctx context.Context, neurons []int, weights, solutions matrix) {
	for row, i := range neurons {
		copy(r.work.Row(i), solutions.Row(row))
	}
	if r.dual {
		r.Product(ctx, weights, r.work, r.x)
	} else {
		weights.Copy(r.work)
	}
	for i := range neurons {
		weights.Row(i)[i] = 0
	}
}

func convert[To dense.Float, From dense.Float | int32](to []To, from []From) {
	for i, v := range from[:len(to)] {
		to[i] = To(v)
	}
}
