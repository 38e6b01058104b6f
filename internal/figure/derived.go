package figure

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// This file knows which columns only follow from others, and so must not split curves.
// It mirrors the defaults in sweep.Parameters, which rows do not record.

// A pair is two ways to give one parameter: as a share of n, and as a count.
type pair struct{ share, count column }

var loads, noises = pair{"load", "m"}, pair{"noise", "flips"}

func (p pair) has(c column) bool { return c.among(p.share, p.count) }

// given returns the column of the pair that was named, or else the one that the sweep was given.
func (p pair) given(rows []*pb.Row, named []column) column {
	if i := slices.IndexFunc(named, p.has); i >= 0 {
		return named[i]
	}
	if !slices.ContainsFunc(rows, p.share.in) {
		return p.count
	}
	shares, counts, round := map[string]bool{}, map[string]bool{}, true
	for _, row := range rows {
		share := p.share.number(row)
		if math.Abs(share*float64(row.GetN())-p.count.number(row)) > 1e-6*p.count.number(row) || known(share) && !p.count.in(row) {
			return p.share // the count was rounded from it
		}
		shares[p.share.text(row)], counts[p.count.text(row)] = true, true
		round = round && known(share) && len(p.share.text(row)) <= len("0.125")
	}
	if len(shares) < len(counts) || len(shares) == len(counts) && round {
		return p.share
	}
	return p.count
}

// The settings that stand for a number that follows from other parameters.
const allProbes, defaultProbes, autoTheta, halfSteps = "M", "min(M,64)", "auto", "half"

// explain puts a formula in the place of the numbers that it gives, if it accounts for more rows than any of those does.
func (f *factor) explain(rows []*pb.Row) {
	fitting := map[string][]int{}
	for i, row := range rows {
		for _, formula := range formulas(f.column, row) {
			fitting[formula] = append(fitting[formula], i)
		}
	}
	mostFirst := func(a, b string) int { return cmp.Or(len(fitting[b])-len(fitting[a]), cmp.Compare(a, b)) }
	for _, formula := range slices.SortedFunc(maps.Keys(fitting), mostFirst) {
		left := slices.DeleteFunc(fitting[formula], func(i int) bool { return f.settings[i] != f.text(rows[i]) })
		uses := map[string]int{}
		for _, setting := range f.settings {
			uses[setting]++
		}
		if slices.ContainsFunc(left, func(i int) bool { return f.in(rows[i]) && uses[f.settings[i]] >= len(left) }) {
			continue
		}
		for _, i := range left {
			f.settings[i] = formula
		}
	}
}

// formulas returns those that would give a row its value. A search with no answer lacks the values that follow from one.
func formulas(c column, row *pb.Row) (fitting []string) {
	fits := func(formula string, holds bool) {
		if holds {
			fitting = append(fitting, formula)
		}
	}
	switch m := int(row.GetM()); c {
	case "probes":
		fits(allProbes, int(row.GetProbes()) == m)
		fits(defaultProbes, int(row.GetProbes()) == trial.DefaultProbes(m))
	case "average_steps":
		fits(halfSteps, c.in(row) && row.GetAverageSteps() == (row.GetMaxSteps()+1)/2)
	case "theta":
		sparse := row.GetRule() == rule.Covariance || row.GetRule() == rule.Willshaw
		fits(autoTheta, sparse && !row.GetWinners() && row.GetThetaSchedule() == "" && (!c.in(row) || hasAutoTheta(row)))
	}
	return fitting
}

func hasAutoTheta(row *pb.Row) bool {
	if activity := row.GetActivity(); !(activity > 0 && activity < 1) {
		return false
	}
	p := trial.NewPoint(int(row.GetN()), int(row.GetM()))
	p.Activity, p.Rule, p.Flips = decimal.NewFromFloat(row.GetActivity()), row.GetRule(), int(row.GetFlips())
	p.Diagonal, p.NoiseModel = trial.Diagonal(row.GetDiagonal()), trial.NoiseModel(row.GetNoiseModel())
	return p.Active() > 0 && p.Active() < p.N && math.Abs(p.AutoTheta().InexactFloat64()-row.GetTheta()) < 1e-7
}

// leaders gives the parameters that set another's default, or that decide whether it applies or what it can be.
var leaders = map[column][]column{
	"n": {"family", "code"}, "activity": {"family"}, "noise_model": {"family"}, "patterns_digest": {"patterns"},
	"margin": {"rule"}, "train_noise": {"rule"}, "diagonal": {"rule"}, "cycles": {"rule"},
	"update": {"rule", "winners"}, "tie": {"winners"}, "theta": {"rule", "winners", "theta_schedule"},
}

// isOneSize reports whether a factor is n, and varies only as far as families force it to, as from 1023 to 1024.
func (f *factor) isOneSize() bool {
	sizes := f.levels()
	return f.column == "n" && parse(sizes[len(sizes)-1])-parse(sizes[0]) <= 1
}

// follows reports whether a factor only goes along with another, so that a legend need not name it.
func (f *factor) follows(leader *factor) bool {
	if !leader.among(leaders[f.column]...) || f.column == "n" && !f.isOneSize() {
		return false
	}
	with := map[string]string{}
	for i, setting := range f.settings {
		if before, seen := with[leader.settings[i]]; seen && before != setting {
			return false
		}
		with[leader.settings[i]] = setting
	}
	return true
}
