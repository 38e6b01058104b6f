package rule

import (
	"context"
	"fmt"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
)

// A sparseWeight sets a row of weights, given in how many patterns its neuron fires with each other, and each fires at all.
type sparseWeight func(plan *Plan, row []float32, together, firings []int32, own int32)

// covariance is Σ (ξᵢ - f)(ξⱼ - f) / (n f (1 - f)), with an exact numerator.
func covariance(plan *Plan, row []float32, together, firings []int32, own int32) {
	n, k := int64(plan.N), int64(plan.Active)
	common, scale := k*(int64(plan.M)*k-n*int64(own)), 1/(float64(n*k)*float64(n-k))
	together, firings = together[:len(row)], firings[:len(row)]
	for i := range row {
		row[i] = float32(float64(n*(n*int64(together[i])-k*int64(firings[i]))+common) * scale)
	}
}

// willshaw is 1/(f n) between neurons that ever fire together.
func willshaw(plan *Plan, row []float32, together, _ []int32, _ int32) {
	weight := 1 / float32(plan.Active)
	for i := range row {
		row[i] = weight * float32(min(together[i], 1))
	}
}

func sparseRule(weight sparseWeight, exact bool) Rule {
	r := matrixRule(learn.Rule{
		Bytes: func(n, m int) int64 {
			return 4*int64(n+4)*int64(n+4) + pattern.SetBytes(m, 64*pattern.Words(n)) + 4*int64(m) + 32<<10
		},
		Terms: func(n, m int) float64 { return float64(n) * float64(n) * float64(m+1000) },
	})
	r.New = func(plan Plan, k *kernel.Kernel, threads *crew.Crew) Network {
		m := newMatrix(plan, k, threads, &counter{
			plan, k, weight, pattern.NewSet(plan.M, 64*pattern.Words(plan.N)),
			make([]kernel.Flip, 0, plan.M), make([]int32, 64*pattern.Words(plan.N)), make([]int32, plan.N), make([]float32, plan.N*plan.N),
		})
		if m.binary, m.unit = true, plan.Active; exact {
			m.slack = 0
		}
		return m
	}
	r.Binary, r.Check = true, func(s pattern.Spec) error {
		if s.Family != pattern.SparseFamily {
			return fmt.Errorf("the rules covariance and willshaw need the family sparse, not %s: use it, with an activity such as 0.05", s.Family)
		}
		return checkMatrix(s)
	}
	return r
}

// A counter learns from how often neurons fire together.
type counter struct {
	plan              Plan
	kernel            *kernel.Kernel
	weight            sparseWeight
	columns           *pattern.Set
	flips             []kernel.Flip
	together, firings []int32
	weights           []float32
}

func (c *counter) Learn(ctx context.Context, patterns *pattern.Set) (learn.Result, error) {
	n, m := c.plan.N, c.plan.M
	for first := 0; first < n; first += kernel.StripNeurons {
		transposeStrip(c.kernel, c.columns.Rows()[first*pattern.Words(m):], pattern.Words(m), patterns, first)
	}
	for i := range c.firings {
		c.firings[i] = int32(c.columns.Row(i).Count())
	}
	for j := 0; j < n && ctx.Err() == nil; j++ {
		c.flips = c.flips[:0]
		for mu := range c.columns.Row(j).Firing() {
			c.flips = append(c.flips, kernel.NewFlip(uint32(mu), 1))
		}
		clear(c.together)
		c.kernel.AddColumns(c.together, patterns.Rows(), c.flips) // twice the sum of the patterns in which j fires
		for i, sum := range c.together {
			c.together[i] = (sum + 2*c.firings[j]) >> 2
		}
		c.weight(&c.plan, c.weights[j*n:][:n], c.together, c.firings, c.firings[j])
	}
	return learn.Result{Weights: c.weights}, ctx.Err()
}
