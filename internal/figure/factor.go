package figure

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A factor is a parameter as it was given, which is not always what rows show: probes may be "all", and theta "auto".
type factor struct {
	column
	settings []string       // by row
	rank     map[string]int // of each setting: numbers by size, and words as they first come
}

// The settings that stand for a number that follows from other parameters.
const allProbes, defaultProbes, autoTheta, halfSteps = "M", "min(M, 64)", "auto", "half"

// A pair is two ways to give one parameter: as a share of n, and as a count.
type pair struct{ share, count column }

var loads, noises = pair{"load", "m"}, pair{"noise", "flips"}

func (p pair) has(c column) bool { return c.among(p.share, p.count) }

// given returns the column of the pair that was named, or else the one that the sweep was given.
func (p pair) given(rows []*pb.Row, named []column) column {
	if i := slices.IndexFunc(named, p.has); i >= 0 {
		return named[i]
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

func newFactor(c column, rows []*pb.Row, literal bool) *factor {
	f := &factor{column: c, settings: make([]string, len(rows)), rank: map[string]int{}}
	for i, row := range rows {
		f.settings[i] = c.text(row)
	}
	if !literal {
		f.explain(rows)
	}
	if c == "average_steps" && !literal { // which does not apply at temperature 0, and must not cut a curve there
		usual := cmp.Or(f.settings...)
		for i := range f.settings {
			f.settings[i] = cmp.Or(f.settings[i], usual)
		}
	}
	var levels []string
	for _, setting := range f.settings {
		if _, seen := f.rank[setting]; !seen {
			f.rank[setting], levels = 0, append(levels, setting)
		}
	}
	slices.SortStableFunc(levels, func(a, b string) int { return cmp.Compare(parse(a), parse(b)) })
	for i, level := range levels {
		f.rank[level] = i
	}
	return f
}

// explain puts a formula in the place of the numbers that it gives, if it accounts for more rows than any of those does.
func (f *factor) explain(rows []*pb.Row) {
	fitting := map[string][]int{}
	for i, row := range rows {
		for _, formula := range formulas(f.column, row) {
			fitting[formula] = append(fitting[formula], i)
		}
	}
	if len(fitting) == 0 {
		return
	}
	uses := map[string]int{}
	for _, setting := range f.settings {
		uses[setting]++
	}
	best := slices.MaxFunc(slices.Sorted(maps.Keys(fitting)), func(a, b string) int { return len(fitting[a]) - len(fitting[b]) })
	if slices.ContainsFunc(fitting[best], func(i int) bool { return uses[f.settings[i]] >= len(fitting[best]) }) {
		return
	}
	for _, i := range fitting[best] {
		f.settings[i] = best
	}
}

// formulas returns those that would give a row its value.
func formulas(c column, row *pb.Row) (fitting []string) {
	fits := func(formula string, holds bool) {
		if holds {
			fitting = append(fitting, formula)
		}
	}
	switch m := int(row.GetM()); c {
	case "probes":
		fits(allProbes, m > 0 && int(row.GetProbes()) == m)
		fits(defaultProbes, m > 0 && int(row.GetProbes()) == trial.DefaultProbes(m))
	case "average_steps":
		fits(halfSteps, c.in(row) && row.GetAverageSteps() == (row.GetMaxSteps()+1)/2)
	case "theta":
		if c.in(row) && row.GetActivity() > 0 && (row.GetRule() == rule.Covariance || row.GetRule() == rule.Willshaw) {
			p := trial.NewPoint(int(row.GetN()), m)
			p.Activity, p.Rule, p.Flips = decimal.NewFromFloat(row.GetActivity()), row.GetRule(), int(row.GetFlips())
			p.Diagonal, p.NoiseModel = trial.Diagonal(row.GetDiagonal()), trial.NoiseModel(row.GetNoiseModel())
			fits(autoTheta, p.Active() > 0 && p.Active() < p.N && math.Abs(p.AutoTheta().InexactFloat64()-row.GetTheta()) < 1e-7)
		}
	}
	return fitting
}

// isTyped reports whether a row shows its setting, so that a filter can pick it.
func (f *factor) isTyped(row *pb.Row, i int) bool { return f.in(row) && f.text(row) == f.settings[i] }

func (f *factor) varies() bool { return len(f.rank) > 1 }

func (f *factor) levels() []string {
	return slices.SortedFunc(maps.Keys(f.rank), func(a, b string) int { return f.rank[a] - f.rank[b] })
}

// isScale reports whether all settings are numbers whose sizes mean something.
func (f *factor) isScale() bool {
	return (f.isNumeric() || f.column == "diagonal") && !f.among("seed", "model_version") &&
		!slices.ContainsFunc(f.levels(), func(level string) bool { return !known(f.value(level)) })
}

func (f *factor) value(setting string) float64 {
	if f.column == "diagonal" && setting == string(trial.Zero) {
		return 0
	}
	return parse(setting)
}

// show returns a setting for people, with the digits that tell it from the others.
func (f *factor) show(setting string) string {
	switch x := parse(setting); {
	case f.column == "patterns_digest":
		return legible(setting[:min(len(setting), 8)])
	case f.column == "margin" && x == 0:
		return "largest"
	case !f.isNumeric() || f.isWhole() || !known(x):
		return legible(setting)
	case len(setting) > 10 && len(f.rank) < 100:
		short := numeral(x, 4)
		if !slices.ContainsFunc(f.levels(), func(other string) bool { return other != setting && numeral(parse(other), 4) == short }) {
			return short
		}
	}
	return strings.ReplaceAll(setting, "-", "−")
}

// term returns a setting with the parameter's name, unless it speaks for itself.
func (f *factor) term(setting string) string {
	if setting == "" || f.among("family", "code", "rule", "patterns") {
		return f.show(setting)
	}
	return equation(f.symbol(), f.show(setting))
}

func (f *factor) symbol() string {
	return cmp.Or(map[column]string{"m": "M", "theta": "θ", "temperature": "T", "patterns_digest": "digest"}[f.column], f.words())
}

// leaders gives the parameters that set another's default, or that decide whether it applies or what it can be.
var leaders = map[column][]column{
	"n": {"family", "code"}, "activity": {"family"}, "noise_model": {"family"}, "patterns_digest": {"patterns"},
	"margin": {"rule"}, "train_noise": {"rule"}, "diagonal": {"rule"}, "cycles": {"rule"},
	"update": {"rule", "winners"}, "tie": {"winners"}, "theta": {"rule", "winners", "theta_schedule"},
}

// follows reports whether a factor only goes along with another, so that a legend need not name it.
func (f *factor) follows(leader *factor) bool {
	if !leader.among(leaders[f.column]...) {
		return false
	}
	if sizes := f.levels(); f.column == "n" && !(parse(sizes[len(sizes)-1])-parse(sizes[0]) <= 1) { // 1023 beside 1024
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

// factors are some of a figure's parameters.
type factors []*factor

func (fs factors) named(c column) *factor {
	if i := slices.IndexFunc(fs, func(f *factor) bool { return f.column == c }); i >= 0 {
		return fs[i]
	}
	return nil
}

func (fs factors) where(keep func(*factor) bool) factors {
	return slices.DeleteFunc(slices.Clone(fs), func(f *factor) bool { return !keep(f) })
}

func (fs factors) without(others ...*factor) factors {
	return fs.where(func(f *factor) bool { return !slices.Contains(others, f) })
}

func (fs factors) compare(row, other int) int {
	for _, f := range fs {
		if f.settings[row] != f.settings[other] {
			return f.rank[f.settings[row]] - f.rank[f.settings[other]]
		}
	}
	return 0
}

// split returns the sets of rows that agree in these factors, in order.
func (fs factors) split(rows []int) (parts [][]int) {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, fs.compare)
	for start, i := 0, 1; i <= len(rows); i++ {
		if i == len(rows) || fs.compare(rows[start], rows[i]) != 0 {
			parts, start = append(parts, rows[start:i:i]), i
		}
	}
	return parts
}

// firsts returns a row from each part.
func (fs factors) firsts(rows []int) (firsts []int) {
	for _, part := range fs.split(rows) {
		firsts = append(firsts, part[0])
	}
	return firsts
}

// describe returns a row's settings, for a legend or a title.
func (fs factors) describe(row int) string {
	var terms []string
	for _, f := range fs {
		if f.settings[row] != "" {
			terms = append(terms, f.term(f.settings[row]))
		}
	}
	if terms == nil && len(fs) > 0 {
		return "no " + fs[0].words()
	}
	return strings.Join(terms, ", ")
}
