package trial

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// The limits of a point, beyond those of package pattern.
const (
	MaxProbes      = 1 << 24
	MaxSteps       = 1_000_000_000
	MaxTheta       = 1_000_000_000
	MaxSchedule    = 100 // thresholds
	MaxLevel       = 10  // the size of a numeric diagonal, a threshold in a schedule or a margin
	MaxTemperature = 100
)

// Choices lists the values of each parameter that are words.
var Choices = map[string][]string{
	"family":      pattern.Families(),
	"rule":        rule.Names(),
	"winners":     {"false", "true"},
	"diagonal":    {string(Zero), string(Keep)},
	"tie":         {string(recall.Minus), string(recall.Plus), string(recall.Hold)},
	"update":      {string(recall.Sync), string(recall.Async), string(recall.Shuffled)},
	"noise_model": {string(Exact), string(Bernoulli), string(Draws), string(Swap)},
	"cycles":      {string(Fail), string(Read)},
}

// Check says why the point cannot exist, if it cannot.
func (p *Point) Check() error {
	err := cmp.Or(
		checkChoice("family", p.Family),
		checkChoice("rule", p.Rule),
		checkChoice("tie", string(p.Tie)),
		checkChoice("update", string(p.Update)),
		checkChoice("noise_model", string(p.NoiseModel)),
		checkChoice("cycles", string(p.Cycles)),
		checkCount("n", p.N, 1, pattern.MaxNeurons),
		checkCount("m", p.M, 1, pattern.MaxPatterns),
		checkCount("max_steps", p.MaxSteps, 1, MaxSteps),
		checkCount("flips", p.Flips, 0, p.N),
		checkCount("probes", p.Probes, 1, MaxProbes),
		checkRange("theta", p.Theta, -MaxTheta, MaxTheta),
		checkRange("min_overlap", p.MinOverlap, -1, 1),
		checkRange("activity", p.Activity, 0, 1),
		checkRange("noise", p.Noise, 0, 1),
		checkRange("margin", p.Margin, 0, MaxLevel),
		checkRange("train_noise", p.TrainNoise, 0, 1),
		checkRange("temperature", p.Temperature, 0, MaxTemperature),
		checkRange("anneal", p.Anneal, 0, MaxTemperature),
		p.checkLevels(),
	)
	if err != nil {
		return err
	}
	patterns := p.patternSpec()
	if err := patterns.Check(); err != nil {
		return err
	}
	return cmp.Or(rule.Named(p.Rule).Check(patterns), p.checkTogether(patterns.Active))
}

func (p *Point) checkLevels() (err error) {
	check := func(name, text string) {
		level, notNumber := decimal.NewFromString(text)
		if err = cmp.Or(err, checkRange(name, level, -MaxLevel, MaxLevel)); notNumber != nil {
			err = fmt.Errorf("%s has %q, which is not a number", name, text)
		}
	}
	if p.Diagonal.Numeric() {
		check("diagonal", string(p.Diagonal))
	}
	if p.ThetaSchedule == "" {
		return err
	}
	thetas := strings.Split(p.ThetaSchedule, "/")
	for _, theta := range thetas {
		check("theta_schedule", theta)
	}
	return cmp.Or(err, checkCount("the length of theta_schedule", len(thetas), 1, MaxSchedule))
}

func (p *Point) checkTogether(active int) error {
	sparse := p.Family == pattern.SparseFamily
	switch {
	case p.Winners && (!sparse || p.Update != recall.Sync || p.Hot() || p.Diagonal.Numeric()):
		return errors.New("winners needs the family sparse, the update sync, no temperature, and a diagonal of zero or keep")
	case p.NoiseModel == Swap && p.Flips%2 == 1:
		return fmt.Errorf("flips is %d, and the noise model swap flips bits in pairs: the nearest is %d", p.Flips, p.Flips-1)
	case p.NoiseModel == Swap && sparse && p.Flips > 2*min(active, p.N-active):
		return fmt.Errorf("flips is %d, and swapping all that can be swapped of %d firing neurons takes %d: noise is a share of n, not of those",
			p.Flips, active, 2*min(active, p.N-active))
	case p.TrainNoise.GreaterThanOrEqual(half):
		return fmt.Errorf("train_noise is %s, and must be below 0.5", p.TrainNoise)
	case p.Hot() && p.Theta.Abs().GreaterThan(decimal.NewFromInt(MaxLevel)):
		return fmt.Errorf("theta is %s, and with a temperature must be from -%d to %d", p.Theta, MaxLevel, MaxLevel)
	case p.Anneal.IsPositive() && p.AverageSteps >= p.MaxSteps:
		return fmt.Errorf("anneal needs steps before the %d that are averaged: raise max_steps, or lower average_steps", p.AverageSteps)
	case p.Hot():
		return checkCount("average_steps", p.AverageSteps, 1, p.MaxSteps)
	}
	return nil
}

func checkChoice(name, value string) error {
	if !slices.Contains(Choices[name], value) {
		return fmt.Errorf("%s is %q: use one of %s", name, value, strings.Join(Choices[name], ", "))
	}
	return nil
}

func checkCount(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d, and must be from %d to %d: the nearest is %d", name, value, least, most, max(least, min(value, most)))
	}
	return nil
}

func checkRange(name string, value decimal.Decimal, least, most int64) error {
	if !value.IsZero() && (value.LessThan(decimal.NewFromInt(least)) || value.GreaterThan(decimal.NewFromInt(most))) {
		return fmt.Errorf("%s is %s, and must be from %d to %d", name, value, least, most)
	}
	return nil
}
