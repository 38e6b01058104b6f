package figure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A factor is a parameter as it was given, which is not always what rows show: probes may be "all", and theta "auto".
type factor struct {
	column
	settings []string       // by row
	rank     map[string]int // of each setting: numbers by size, and words as they first come
}

// newFactor finds the formulas behind the rows' values, unless literal: along an axis they must stay numbers.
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

// zeroMeans is for the parameters whose 0 is not the end of their scale.
var zeroMeans = map[column]string{"margin": "largest", "anneal": "none"}

func (f *factor) value(setting string) float64 {
	if f.column == "diagonal" && setting == string(trial.Zero) {
		return 0
	}
	if setting == "0" && zeroMeans[f.column] != "" {
		return none
	}
	return parse(setting)
}

// show returns a setting for people, with the digits that tell it from the others.
func (f *factor) show(setting string) string {
	switch x := parse(setting); {
	case f.column == "patterns_digest":
		return legible(setting[:min(len(setting), 8)])
	case x == 0 && zeroMeans[f.column] != "":
		return zeroMeans[f.column]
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
