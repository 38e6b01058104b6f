package figure

import (
	"cmp"
	"math"
	"slices"
)

// resultAxis is logarithmic, unless told, for rates that are mostly small and far apart.
func (p *plan) resultAxis() *axis {
	a := &axis{label: p.result.label(), whole: p.result.isWhole() && p.result.perUnit() == ""}
	if p.isAnswer(p.result) {
		a.label = answerLabels[p.result]
	}
	var rates []float64
	for _, i := range p.drawn {
		if rate := p.result.number(p.rows[i]); p.result.isRate() && rate > 0 {
			rates = append(rates, rate)
		}
	}
	slices.Sort(rates)
	a.log = p.logs("y", len(rates) > 2 && rates[len(rates)/2] < 0.05 && rates[len(rates)-1] > 100*rates[0])
	return a
}

// anchorRates starts a linear axis of rates at 0, and ends it at 1 if nothing else does.
func (p *plan) anchorRates(a *axis) {
	if p.result.isRate() || p.result.perUnit() != "" {
		if a.hold(0); a.max == 0 && !a.log {
			a.hold(1)
		}
	}
}

// parameterAxis returns an axis for a factor, and a row's place on it. Name is the
// axis as --log calls it, or "" if only its values may make it logarithmic.
func (p *plan) parameterAxis(f *factor, name string) (*axis, func(row int) float64) {
	a := &axis{label: f.label(), whole: f.isWhole()}
	if !f.isScale() {
		for _, level := range f.levels() {
			a.names = append(a.names, cmp.Or(f.show(level), "none"))
		}
		return a, func(row int) float64 { return float64(f.rank[f.settings[row]]) }
	}
	var values []float64
	for _, level := range f.levels() {
		values = append(values, f.value(level))
	}
	slices.Sort(values)
	if a.log = isGeometric(values, f.column); name != "" {
		a.log = p.logs(name, a.log)
	}
	if len(values) == 1 && len(f.levels()[0]) < 10 || a.log && a.whole && len(values) <= 12 {
		a.marks = slices.DeleteFunc(values, func(x float64) bool { return !a.shows(x) })
	}
	return a, func(row int) float64 { return f.value(f.settings[row]) }
}

// isGeometric reports whether sorted values are far apart, and nearer even in their logarithms than in themselves.
// Sizes mostly are, so for them it is enough that they are uneven.
func isGeometric(values []float64, c column) bool {
	first, last := values[0], values[len(values)-1]
	middle := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	even, span := (first+last)/2, 8.0
	most := (math.Sqrt(first*last) + even) / 2
	if c == "n" {
		most, span = 0.95*even, 4
	}
	return first > 0 && last >= span*first && middle < most
}
