package learn

import (
	"context"
	"math"
	"slices"

	"github.com/hopsweep/hopsweep/core/dense"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// A prover shows that a neuron cannot have a margin. The search only suggests
// multipliers; they are rounded to integers, so that every sum here is exact.
//
// Let z be a pattern without the neuron, times the neuron's bit, and r = Σ λz
// for some λ ≥ 0. Then any weights have Σ λ⟨w,z⟩ = ⟨w,r⟩ ≤ ‖w‖‖r‖.
type prover struct {
	*dense.Engine[float64]
	lambda, r   []float64
	block, room dense.Matrix[float64]
}

const (
	proofBlock = 64
	fineSteps  = 1 << 15 // the largest λ, so that Σ λ² < 2⁵³
	caution    = 1 + 1e-6
)

// newProver works in room, which has n rows and columns or more if m ≥ n.
func newProver(n, m int, e *dense.Engine[float64], room dense.Matrix[float64]) *prover {
	return &prover{e, make([]float64, m), make([]float64, n), dense.New[float64](proofBlock, n), room}
}

func proverBytes(n, m int) int64 { return 8*int64(m) + dense.Bytes[float64](proofBlock+1, n) }

// refutes reports whether the neuron provably cannot reach the margin, or a positive one if that is 0.
func (p *prover) refutes(ctx context.Context, patterns *pattern.Set, neuron int, multipliers []float32, margin float64) bool {
	// Structured patterns tend to cancel exactly, in small whole numbers.
	for _, steps := range [...]float64{1, 2, 3, 4, 6, fineSteps} {
		total := p.round(multipliers, steps)
		r := p.mix(ctx, patterns, neuron)
		if total > 0 && (r == 0 || r*caution < margin*total) { // κ ≤ ‖r‖/Σλ
			return true
		}
		if steps == fineSteps && patterns.M >= patterns.N {
			return p.surrounded(ctx, patterns, neuron, r)
		}
	}
	return false
}

// round sets λ to the sizes of the multipliers, with the largest at that many steps, and returns Σλ.
func (p *prover) round(multipliers []float32, steps float64) (total float64) {
	largest := float32(tiny)
	for _, multiplier := range multipliers {
		largest = max(largest, abs(multiplier))
	}
	for i, multiplier := range multipliers {
		p.lambda[i] = math.RoundToEven(float64(abs(multiplier)/largest) * steps)
		total += p.lambda[i]
	}
	return total
}

// aligned sets row to λz for one pattern.
func (p *prover) aligned(row []float64, patterns *pattern.Set, index, neuron int) {
	bits, values := patterns.Row(index), [2]float64{p.lambda[index], -p.lambda[index]}
	own := bits.Bit(neuron)
	for i := range row {
		row[i] = values[bits.Bit(i)^own]
	}
	row[neuron] = 0
}

// mix returns ‖r‖.
func (p *prover) mix(ctx context.Context, patterns *pattern.Set, neuron int) float64 {
	clear(p.r)
	for index := 0; index < patterns.M && ctx.Err() == nil; index++ {
		if p.lambda[index] != 0 {
			p.aligned(p.block.Row(0), patterns, index, neuron)
			p.AddScaled(p.r, 1, p.block.Row(0))
		}
	}
	return math.Sqrt(p.Dot(p.r, p.r))
}

// surrounded reports whether A = Σ λ²zzᵀ has every eigenvalue above ‖r‖². If no ⟨w,z⟩
// were negative, then wᵀAw ≤ (Σ λ⟨w,z⟩)² ≤ ‖w‖²‖r‖², so that leaves only w = 0.
func (p *prover) surrounded(ctx context.Context, patterns *pattern.Set, neuron int, r float64) bool {
	n := patterns.N
	a := p.room.Part(0, 0, n, n)
	a.Clear()
	for first := 0; first < patterns.M && ctx.Err() == nil; first += proofBlock {
		block := p.block.Band(0, min(proofBlock, patterns.M-first))
		for row := range block.Rows {
			p.aligned(block.Row(row), patterns, first+row, neuron)
		}
		p.AddSymmetric(ctx, a, block.T(), block)
	}
	// A Cholesky factor is exact for a matrix within about (n+4)·2⁻⁵³ times the trace. This allows 8 times that.
	trace := float64(n) * p.Dot(p.lambda, p.lambda)
	shift := float64(r*r*caution) + float64(float64(n+4)*0x1p-50*trace)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		row := a.Row(i)
		// A neuron that copies an earlier one, or its negative, can hand its weight over.
		// It drops out, like the neuron itself, whose row is zero.
		if slices.ContainsFunc(row[:i], func(entry float64) bool { return math.Abs(entry) == row[i] }) || row[i] == 0 {
			for j := range n {
				row[j], a.Row(j)[i] = 0, 0
			}
			row[i] = 1
		} else {
			row[i] -= shift
		}
	}
	return p.Cholesky(ctx, a)
}
