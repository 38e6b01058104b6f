package learn

import (
	"context"
	"math"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// Projection is the orthogonal projection on the span of the patterns, so Wx = x for each.
//
// W is QᵀQ for an orthonormal basis Q. Gram–Schmidt in float64 tells a dependent
// pattern from a nearly dependent one, which inverting the overlaps cannot.
var Projection = Rule{
	New: func(n, m int, _ Options, k *kernel.Kernel, threads *crew.Crew) Learner {
		return &projection{
			Engine:  dense.NewEngine[float64](k, threads),
			basis:   dense.New[float64](min(n, m), n),
			work:    dense.New[float64](projectionBlock, n),
			shares:  dense.New[float64](min(n, m), projectionBlock),
			single:  dense.NewEngine[float32](k, threads),
			rounded: dense.New[float32](min(n, m), n),
			weights: make([]float32, n*n),
		}
	},
	Bytes: func(n, m int) int64 {
		return dense.Bytes[float64](min(n, m)+projectionBlock, n) + dense.Bytes[float64](min(n, m), projectionBlock) +
			dense.Bytes[float32](min(n, m), n) + 4*int64(n)*int64(n) + 2*dense.EngineBytes + spareBytes
	},
	Terms: func(n, m int) float64 {
		size, rank := float64(n), float64(min(n, m))
		return dense.Terms[float64](size*rank*(float64(m)+size/4)) + 1000*size*size
	},
}

const (
	projectionBlock = 48 // patterns taken at once

	// Shares of a pattern's squared length that lie outside the basis.
	dependent = 1e-16    // less is rounding error
	cancelled = 1. / 256 // less has lost digits, and takes a second pass
)

type projection struct {
	*dense.Engine[float64]
	single              *dense.Engine[float32]
	basis, work, shares dense.Matrix[float64]
	rounded             dense.Matrix[float32] // the basis
	rank                int
	weights             []float32
}

func (l *projection) Learn(ctx context.Context, patterns *pattern.Set) (Result, error) {
	n := patterns.N
	l.rank = 0
	for first := 0; first < patterns.M && l.rank < n && ctx.Err() == nil; first += projectionBlock {
		block := l.work.Band(0, min(projectionBlock, patterns.M-first))
		unpack(block, patterns, first)
		l.extend(ctx, block)
	}
	if l.rank < n {
		l.square(ctx)
	} else { // exactly the identity
		clear(l.weights)
		for i := range n {
			l.weights[i*n+i] = 1
		}
	}
	return Result{Weights: l.weights}, ctx.Err()
}

// extend adds to the basis what is new in a block of patterns.
func (l *projection) extend(ctx context.Context, block dense.Matrix[float64]) {
	old, shares := l.basis.Band(0, l.rank), l.shares.Part(0, 0, l.rank, block.Rows)
	l.Product(ctx, shares, old, block.T())
	for r := range shares.Rows {
		dense.Scale(shares.Row(r), -1) // fewer entries than SubtractProduct would negate
	}
	l.AddProduct(ctx, block, shares.T(), old)

	n := float64(block.Cols)
	for p := 0; p < block.Rows && l.rank < l.basis.Rows && ctx.Err() == nil; p++ {
		x := block.Row(p)
		left := l.remove(x, old.Rows)
		if dependent*n < left && left < cancelled*n {
			left = l.remove(x, 0)
		}
		if left > dependent*n {
			dense.Scale(x, 1/math.Sqrt(left))
			copy(l.basis.Row(l.rank), x)
			l.rank++
		}
	}
}

// remove takes the basis from row first on out of x, and returns the squared length that is left.
func (l *projection) remove(x []float64, first int) float64 {
	for r := first; r < l.rank; r++ {
		q := l.basis.Row(r)
		l.AddScaled(x, -l.Dot(x, q), q)
	}
	return l.Dot(x, x)
}

// square sets the weights to QᵀQ. Nothing cancels there, so float32 will do.
func (l *projection) square(ctx context.Context) {
	n, q := l.basis.Cols, l.rounded.Band(0, l.rank)
	for r := range q.Rows {
		convert(q.Row(r), l.basis.Row(r))
	}
	clear(l.weights)
	l.single.AddSymmetric(ctx, dense.Of(l.weights, n, n), q.T(), q)
}
