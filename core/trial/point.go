// Package trial runs Monte Carlo trials. A trial of a point draws one network,
// sends probes through it, and adds what became of them to a tally.
package trial

import (
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/learn"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// A Diagonal is the weight of a neuron on itself: one of these, or a decimal.
type Diagonal string

// The diagonals that are words.
const (
	Zero Diagonal = "zero"
	Keep Diagonal = "keep" // as the rule sets it
)

// Numeric reports whether the diagonal is a decimal.
func (d Diagonal) Numeric() bool { return d != Zero && d != Keep }

// A NoiseModel is how a probe's flips are chosen.
type NoiseModel string

// The noise models.
const (
	Exact     NoiseModel = "exact"     // that many distinct bits
	Bernoulli NoiseModel = "bernoulli" // each bit by itself
	Draws     NoiseModel = "draws"     // that many, with replacement; a bit drawn twice stays flipped
	Swap      NoiseModel = "swap"      // half of them firing, and half silent
)

// Cycles is what becomes of a probe that ends in a 2-cycle.
type Cycles string

// The ways to count a 2-cycle.
const (
	Fail Cycles = "fail" // it fails
	Read Cycles = "read" // its final state is read like any other
)

// A Point fixes every parameter of a trial. Start from [NewPoint]. docs/model.md says what each means.
type Point struct {
	Family   string
	Code     string        // for the family "code"
	Patterns *pattern.File // for the family "file" or the code "file", else nil
	N, M     int
	Activity decimal.Decimal // for the family "sparse"

	Rule       string
	Margin     decimal.Decimal // for the rule "margin"; 0 asks for the largest
	TrainNoise decimal.Decimal // for the rule "robust"

	Winners       bool
	Diagonal      Diagonal
	Theta         decimal.Decimal
	ThetaSchedule string // the threshold of each step, as in "0.5/0.2/0", in the place of Theta
	Tie           recall.Tie
	Update        recall.Update
	Temperature   decimal.Decimal
	Anneal        decimal.Decimal // the temperature of the first step, or 0 for no annealing
	MaxSteps      int
	AverageSteps  int // the last steps, which have cooled, if there is any temperature

	NoiseModel NoiseModel
	Flips      int
	Noise      decimal.Decimal // if not 0, the chance under Bernoulli, in the place of Flips/N
	Probes     int
	MinOverlap decimal.Decimal // a probe that ends below this fails
	Cycles     Cycles
	Seed       uint64
}

// NewPoint returns the point of m random patterns in n neurons, with every other parameter at its default.
func NewPoint(n, m int) Point {
	return Point{
		Family: pattern.RandomFamily, N: n, M: m, Rule: rule.Hebb, Diagonal: Zero, Tie: recall.Minus, Update: recall.Async,
		MaxSteps: 1000, NoiseModel: Exact, Probes: DefaultProbes(m), MinOverlap: one, Cycles: Fail, Seed: 1,
	}
}

// DefaultProbes returns the probes of a trial that stores m patterns, where none are asked for.
func DefaultProbes(m int) int { return min(m, 64) }

var one, half = decimal.NewFromInt(1), decimal.New(5, -1)

// ShareOf returns share times n, rounded half up. The share must not be negative.
func ShareOf(share decimal.Decimal, n int) int {
	if share.IsZero() {
		return 0
	}
	return int(share.Mul(decimal.NewFromInt(int64(n))).Add(half).IntPart())
}

// Active returns the neurons that fire in a sparse pattern.
func (p *Point) Active() int { return ShareOf(p.Activity, p.N) }

// UsesFile reports whether the point's family reads Patterns.
func (p *Point) UsesFile() bool { return pattern.Spec{Family: p.Family, Code: p.Code}.UsesFile() }

// Hot reports whether any step has a temperature.
func (p *Point) Hot() bool { return p.Temperature.IsPositive() || p.Anneal.IsPositive() }

func (p *Point) patternSpec() pattern.Spec {
	return pattern.Spec{Family: p.Family, N: p.N, M: p.M, File: p.Patterns, Code: p.Code, Active: p.Active()}
}

func float(d decimal.Decimal) float64 {
	if d.IsZero() { // as most are, and the conversion is slow
		return 0
	}
	return d.InexactFloat64()
}

func (p *Point) options() learn.Options {
	return learn.Options{Margin: float(p.Margin), TrainNoise: float(p.TrainNoise)}
}

// chance returns that of a flip under Bernoulli, and else 0.
func (p *Point) chance() float64 {
	switch {
	case p.NoiseModel != Bernoulli:
		return 0
	case p.Noise.IsZero():
		return float64(p.Flips) / float64(p.N)
	}
	return float(p.Noise)
}

func (p *Point) dynamics() recall.Dynamics {
	d := recall.Dynamics{
		Update: p.Update, KeepDiagonal: p.Diagonal == Keep, Thetas: []decimal.Decimal{p.Theta}, Tie: p.Tie, MaxSteps: p.MaxSteps,
		Temperature: float(p.Temperature), Anneal: float(p.Anneal), Cooled: p.MaxSteps - p.AverageSteps + 1,
	}
	if p.Diagonal.Numeric() {
		d.Self = decimal.RequireFromString(string(p.Diagonal))
	}
	if p.Winners {
		d.Winners, d.Thetas[0], d.Tie = p.Active(), decimal.Zero, recall.Minus
		return d
	}
	if p.ThetaSchedule != "" {
		d.Thetas = nil
		for theta := range strings.SplitSeq(p.ThetaSchedule, "/") {
			d.Thetas = append(d.Thetas, decimal.RequireFromString(theta))
		}
	}
	return d
}
