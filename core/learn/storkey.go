package learn

import (
	"context"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// Storkey takes the patterns in order, and for each x adds (xᵢxⱼ − xᵢhⱼᵢ − hᵢⱼxⱼ)/n
// to wᵢⱼ, where hᵢⱼ sums wᵢₖxₖ over every k but i and j.
//
// Far above capacity the weights grow without bound. Then the outcome is
// GaveUp, and they are the rule's divided by a power of two.
var Storkey = Rule{
	New: func(n, _ int, _ Options, k *kernel.Kernel, threads *crew.Crew) Learner {
		return &storkey{
			Engine:   dense.NewEngine[float32](k, threads),
			w:        dense.New[float32](n, n),
			work:     dense.New[float32](3*storkeyBlock(n), n),
			diagonal: make([]float32, n),
			excess:   make([]float32, n),
			weights:  make([]float32, n*n),
		}
	},
	Bytes: func(n, _ int) int64 {
		return dense.Bytes[float32](2*n+3*storkeyBlock(n)+2, n) + dense.EngineBytes + spareBytes
	},
	Terms: func(n, m int) float64 {
		return dense.Terms[float32](float64(m)*float64(n)*float64(3*n+500)) + 300*float64(n)*float64(n)
	},
}

// storkeyBlock is the number of patterns added at once. Their growth, (1+2/n) each, must stay near 1.
func storkeyBlock(n int) int { return max(1, min(64, n/4)) }

const storkeyLimit = 1 << 20 // on the length of a row of weights

type storkey struct {
	*dense.Engine[float32]
	w, work          dense.Matrix[float32] // w has a zero diagonal
	diagonal, excess []float32
	unit             float32 // what has become of 1, after shrinking
	weights          []float32
}

func (l *storkey) Learn(ctx context.Context, patterns *pattern.Set) (Result, error) {
	n := patterns.N
	l.w.Clear()
	clear(l.diagonal)
	l.unit = 1
	for first := 0; first < patterns.M && ctx.Err() == nil; first += storkeyBlock(n) {
		count := min(storkeyBlock(n), patterns.M-first)
		unpack(l.work.Band(0, count), patterns, first)
		l.add(ctx, count)
	}
	dense.Of(l.weights, n, n).Copy(l.w)
	for i, weight := range l.diagonal {
		l.weights[i*n+i] = weight
	}
	if l.unit < 1 {
		return Result{Weights: l.weights, Outcome: GaveUp}, ctx.Err()
	}
	return Result{Weights: l.weights}, ctx.Err()
}

// add learns the patterns at the top of work. Off the diagonal one step is
// W ← gW + xuᵀ + uxᵀ, with g = 1+2/n and u = (x/2 − Wx)/n. With each u divided
// by the growth so far, a block of steps is one product and one scaling.
func (l *storkey) add(ctx context.Context, count int) {
	n := l.w.Rows
	xs, us := l.work.Band(0, count), l.work.Band(count, count)
	l.Product(ctx, us, xs, l.w)
	clear(l.excess) // the diagonal of Σ xuᵀ + uxᵀ, which W does not have
	growth := 1.0
	for t := range count {
		x, u := xs.Row(t), us.Row(t)
		for s := range t {
			l.AddScaled(u, l.Dot(us.Row(s), x), xs.Row(s))
			l.AddScaled(u, l.Dot(xs.Row(s), x), us.Row(s))
		}
		before := float32(growth)
		growth *= float64(n+2) / float64(n)
		shrink := float32(1 / growth)
		for i, sign := range x {
			aligned := float32(before * (float32(sign*u[i]) - l.excess[i]))
			change := (l.unit - aligned - aligned) / float32(n) // of wᵢᵢ: 2xᵢuᵢ
			l.diagonal[i] += change
			change = float32(change * shrink)
			l.excess[i] += change
			u[i] = sign * change / 2
		}
	}
	l.work.Band(2*count, count).Copy(xs)
	l.AddSymmetric(ctx, l.w, l.work.Band(0, 2*count).T(), l.work.Band(count, 2*count))

	var longest float32
	for i := 0; i < n && ctx.Err() == nil; i++ {
		row := l.w.Row(i)
		row[i] = 0
		l.AddScaled(row, float32(float64(growth)-1), row)
		longest = max(longest, l.Dot(row, row))
	}
	if longest > storkeyLimit*storkeyLimit {
		for i := range n {
			dense.Scale(l.w.Row(i), 1./storkeyLimit)
		}
		dense.Scale(l.diagonal, 1./storkeyLimit)
		l.unit /= storkeyLimit
	}
}
