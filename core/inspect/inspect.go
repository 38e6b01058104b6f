// Package inspect describes the patterns and the weights of one network.
package inspect

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/trial"
)

// The sizes past which a part of a report is left out, or looks at only some patterns.
const (
	MaxWeighed  = 4096 // neurons, for weights and margins
	MaxSpectrum = 2048 // neurons, for eigenvalues
	budget      = 1e11 // terms, for each part that samples

	randomStates = 200

	// MaxSample is how many single correlations and fields a report keeps.
	MaxSample = 1 << 20
)

// A Report is of one network. docs/cli.md defines its parts.
type Report struct {
	N int `json:"n"`
	M int `json:"m"`
	Correlations

	Examined     int     `json:"patterns_examined"`
	Signal       float64 `json:"signal"`
	Interference float64 `json:"interference"`
	Ties         float64 `json:"ties"`
	Stable       float64 `json:"stable_patterns"`
	Corrected    float64 `json:"one_flip_corrected"`
	StableRandom float64 `json:"stable_random_states"`
	// Aligned has the first of the fields whose mean is Signal.
	Aligned []float64 `json:"-"`

	ZeroWeights *float64  `json:"zero_weights"`
	LeastMargin *float64  `json:"least_margin"`
	Eigenvalues []float64 `json:"eigenvalues"`
	Remarks     []string  `json:"remarks"`
}

// OneStep returns the point whose network Describe takes: p with one sync step, at its last threshold and no temperature.
func OneStep(p trial.Point) trial.Point {
	p.Update, p.MaxSteps, p.Probes = recall.Sync, 1, 64
	p.Temperature, p.Anneal, p.AverageSteps = decimal.Zero, decimal.Zero, 0
	if p.ThetaSchedule != "" {
		p.Theta, p.ThetaSchedule = decimal.RequireFromString(p.ThetaSchedule[strings.LastIndex(p.ThetaSchedule, "/")+1:]), ""
	}
	return p
}

// Describe reports on a network that was built for a point from OneStep.
func Describe(ctx context.Context, p *trial.Point, network *trial.Network) (*Report, error) {
	examined := max(1, min(p.M, int(budget/(float64(p.N)*float64(p.M+p.N+1000)))))
	patterns := network.Patterns(max(examined, maxCompared(p.N)))
	r := &Report{N: p.N, M: p.M, Correlations: Correlate(patterns), Examined: examined, Remarks: []string{}}
	var norms []float64
	if p.N <= MaxWeighed {
		norms = r.weigh(network.Weights())
	}
	r.measureFields(p, network, patterns, norms)

	stored, flipped := pattern.NewSet(p.N, r.Examined), pattern.NewSet(p.N, r.Examined)
	for i := range r.Examined {
		copy(stored.Row(i), patterns.Row(i))
		copy(flipped.Row(i), patterns.Row(i))
		flipped.Row(i).Flip(int(uint64(i) * 2654435761 % uint64(p.N)))
	}
	unrelated := trial.NewPoint(p.N, randomStates)
	unrelated.Seed = ^p.Seed
	for _, test := range []struct {
		share    *float64
		from, to *pattern.Set
	}{{&r.Stable, stored, patterns}, {&r.Corrected, flipped, patterns}, {&r.StableRandom, unrelated.Draw(0), unrelated.Draw(0)}} {
		if err := network.Recall(ctx, test.from); err != nil {
			return nil, err
		}
		arrived := 0
		for i := range test.from.M {
			if slices.Equal(test.from.Row(i), test.to.Row(i)) {
				arrived++
			}
		}
		*test.share = float64(arrived) / float64(test.from.M)
	}
	r.remark(p)
	return r, nil
}

// weigh fills in what follows from the weights, and returns the length of each neuron's.
func (r *Report) weigh(weights [][]float64) (norms []float64) {
	zeros, symmetric := 0, mat.NewSymDense(r.N, nil)
	for i, row := range weights {
		norms = append(norms, floats.Norm(row, 2))
		for j, weight := range row {
			if symmetric.SetSym(i, j, (weight+weights[j][i])/2); weight == 0 && i != j {
				zeros++
			}
		}
	}
	if r.N > 1 {
		r.ZeroWeights = new(float64(zeros) / float64(r.N*(r.N-1)))
	}
	var eigen mat.EigenSym
	if r.N <= MaxSpectrum && eigen.Factorize(symmetric, false) {
		r.Eigenvalues = eigen.Values(nil)
	}
	return norms
}

func (r *Report) measureFields(p *trial.Point, network *trial.Network, patterns *pattern.Set, norms []float64) {
	const tie = 1e-12 // far below the spacing of fields
	theta, least := p.Theta.InexactFloat64(), math.Inf(1)
	var sum, squares, ties float64
	for mu := range r.Examined {
		x := patterns.Row(mu)
		for i, field := range network.Fields(x) {
			lead := (field - theta) * (2*float64(x.Bit(i)) - 1)
			if math.Abs(lead) < tie {
				lead, ties = 0, ties+1
			}
			if norms != nil {
				least = min(least, lead/norms[i])
			}
			if p.Rule == rule.Signed && patterns.Negative.Bit(mu) == 1 {
				lead = -lead
			}
			if sum, squares = sum+lead, squares+lead*lead; len(r.Aligned) < MaxSample {
				r.Aligned = append(r.Aligned, lead)
			}
		}
	}
	count := float64(r.Examined) * float64(r.N)
	r.Signal, r.Ties = sum/count, ties/count
	if r.Interference = math.Sqrt(max(0, squares/count-r.Signal*r.Signal)); norms != nil && slices.Min(norms) > 0 && !p.Winners {
		r.LeastMargin = &least
	}
}

func (r *Report) remark(p *trial.Point) {
	if r.ZeroWeights != nil && *r.ZeroWeights == 1 {
		r.Remarks = append(r.Remarks, "The weights vanish: every weight between two neurons is 0, so the network holds nothing.")
	}
	if r.Stable >= 0.5 && r.StableRandom >= 0.5 && r.Corrected < 0.5 {
		r.Remarks = append(r.Remarks, "The patterns are stable only because the network corrects nothing: so are random states.")
	}
	if r.Ties >= 0.1 {
		r.Remarks = append(r.Remarks, "Many fields equal the threshold, so results depend on the tie rule.")
	}
	if p.Winners {
		r.Remarks = append(r.Remarks, "Winners have no threshold, so signal, interference and ties are measured from 0.")
	}
	if p.Rule == rule.Signed {
		r.Remarks = append(r.Remarks, "Patterns whose sign is -1 alternate with their negative: they are not stable, and their signal is counted with that sign.")
	}
}
