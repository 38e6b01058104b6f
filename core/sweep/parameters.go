package sweep

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/trial"
)

// Parameters lists the axes, outermost first. Each comes after those that it depends on, or that set its default.
var Parameters = []Parameter{
	word("family", func(g *Grid) *string { return &g.Family }, func(p *Point) *string { return &p.Family }).then(familyDefaults),
	phrase("code", pattern.ParseCode, func(g *Grid) *string { return &g.Code }, func(p *Point) *string { return &p.Code }).
		onlyFor("the family code", func(p *Point) bool { return p.Family == pattern.CodeFamily }),
	count("n", 1, pattern.MaxNeurons, func(g *Grid) *string { return &g.N }, func(p *Point) *int { return &p.N }),
	count("m", 1, pattern.MaxPatterns, func(g *Grid) *string { return &g.M }, func(p *Point) *int { return &p.M }),
	share("load", pattern.MaxPatterns, func(g *Grid) *string { return &g.Load },
		func(p *Point) (*decimal.Decimal, *int) { return &p.Load, &p.M }),
	number("activity", 0, 1, func(g *Grid) *string { return &g.Activity }, func(p *Point) *decimal.Decimal { return &p.Activity }).
		onlyFor("the family sparse", func(p *Point) bool { return p.Family == pattern.SparseFamily }),

	word("rule", func(g *Grid) *string { return &g.Rule }, func(p *Point) *string { return &p.Rule }).then(ruleDefaults),
	number("margin", 0, trial.MaxLevel, func(g *Grid) *string { return &g.Margin }, func(p *Point) *decimal.Decimal { return &p.Margin }).
		onlyFor("the rule margin", func(p *Point) bool { return p.Rule == rule.Margin }),
	number("train_noise", 0, 1, func(g *Grid) *string { return &g.TrainNoise }, func(p *Point) *decimal.Decimal { return &p.TrainNoise }).
		onlyFor("the rule robust", func(p *Point) bool { return p.Rule == rule.Robust }),

	truth("winners", func(g *Grid) *string { return &g.Winners }, func(p *Point) *bool { return &p.Winners }).then(winnersDefaults),
	wordOrNumber("diagonal", trial.MaxLevel, func(g *Grid) *string { return &g.Diagonal }, func(p *Point) *trial.Diagonal { return &p.Diagonal }),
	phrase("theta_schedule", parseSchedule, func(g *Grid) *string { return &g.ThetaSchedule }, func(p *Point) *string { return &p.ThetaSchedule }).
		onlyFor("points without winners", func(p *Point) bool { return !p.Winners }),
	orAuto(number("theta", -trial.MaxTheta, trial.MaxTheta, func(g *Grid) *string { return &g.Theta }, func(p *Point) *decimal.Decimal { return &p.Theta })).
		onlyFor("points without winners or a theta_schedule", hasTheta),
	word("tie", func(g *Grid) *string { return &g.Tie }, func(p *Point) *recall.Tie { return &p.Tie }).
		onlyFor("points without winners", func(p *Point) bool { return !p.Winners }),
	word("update", func(g *Grid) *string { return &g.Update }, func(p *Point) *recall.Update { return &p.Update }),
	number("temperature", 0, trial.MaxTemperature, func(g *Grid) *string { return &g.Temperature }, func(p *Point) *decimal.Decimal { return &p.Temperature }),
	number("anneal", 0, trial.MaxTemperature, func(g *Grid) *string { return &g.Anneal }, func(p *Point) *decimal.Decimal { return &p.Anneal }),
	count("max_steps", 1, trial.MaxSteps, func(g *Grid) *string { return &g.MaxSteps }, func(p *Point) *int { return &p.MaxSteps }),
	count("average_steps", 1, trial.MaxSteps, func(g *Grid) *string { return &g.AverageSteps }, func(p *Point) *int { return &p.AverageSteps }).
		onlyFor("points with a temperature", (*Point).Hot),

	word("noise_model", func(g *Grid) *string { return &g.NoiseModel }, func(p *Point) *trial.NoiseModel { return &p.NoiseModel }),
	share("noise", 1, func(g *Grid) *string { return &g.Noise },
		func(p *Point) (*decimal.Decimal, *int) { return &p.Noise, &p.Flips }).then(wholePairs),
	count("flips", 0, pattern.MaxNeurons, func(g *Grid) *string { return &g.Flips }, func(p *Point) *int { return &p.Flips }),
	orAll(count("probes", 1, trial.MaxProbes, func(g *Grid) *string { return &g.Probes }, func(p *Point) *int { return &p.Probes })),
	number("min_overlap", -1, 1, func(g *Grid) *string { return &g.MinOverlap }, func(p *Point) *decimal.Decimal { return &p.MinOverlap }),
	word("cycles", func(g *Grid) *string { return &g.Cycles }, func(p *Point) *trial.Cycles { return &p.Cycles }),
}

func named(name string) *Parameter {
	return &Parameters[slices.IndexFunc(Parameters, func(p Parameter) bool { return p.Name == name })]
}

func hasTheta(p *Point) bool { return !p.Winners && p.ThetaSchedule == "" }

func familyDefaults(p *Point, _ value) {
	if p.Family == pattern.SparseFamily {
		p.NoiseModel = trial.Swap
	}
}

func ruleDefaults(p *Point, _ value) {
	switch p.Rule {
	case rule.Signed: // its authors' protocol
		p.Update, p.Diagonal, p.Cycles = recall.Sync, trial.Keep, trial.Read
	case rule.Robust:
		p.TrainNoise = decimal.New(5, -2)
	case rule.Covariance, rule.Willshaw:
		p.autoTheta = true
	}
}

func winnersDefaults(p *Point, _ value) {
	if p.Winners {
		p.Update = recall.Sync
	}
}

var half = decimal.New(5, -1)

// wholePairs rounds a share of n to the nearest number of swaps.
func wholePairs(p *Point, _ value) {
	if p.NoiseModel == trial.Swap {
		p.Flips = 2 * min(trial.ShareOf(p.Noise.Mul(half), p.N), p.N/2)
	}
}

// finish sets the defaults that depend on later parameters, and checks the point.
func (p *Point) finish() error {
	switch p.askedProbes {
	case 0:
		p.Probes = trial.DefaultProbes(p.M)
	case allProbes:
		p.Probes = p.M
	}
	if p.AverageSteps == 0 && p.Hot() {
		p.AverageSteps = (p.MaxSteps + 1) / 2
	}
	if !p.UsesFile() {
		p.Patterns = nil
	}
	switch {
	case p.M == 0:
		return fmt.Errorf("load %s gives no pattern at n = %d: a load of %.2g gives one", p.Load, p.N, 1/float64(p.N))
	case p.Family == pattern.SparseFamily && p.Activity.IsZero():
		return errors.New("the family sparse needs an activity above 0, such as 0.05")
	}
	err := p.Check()
	if err == nil && p.autoTheta && hasTheta(p) {
		p.Theta = p.AutoTheta()
	}
	return err
}
