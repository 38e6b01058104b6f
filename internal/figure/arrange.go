package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hopsweep/hopsweep/core/sweep"
)

const (
	maxCurves, maxPanels = 12, 12
	maxCategories        = 24
	fewCurves            = 8 // as many as there are colours and markers
	fewHistograms        = 4
)

// arrange shares out the factors that are on no axis between curves and panels.
func (p *plan) arrange() error {
	varying := p.all.where((*factor).varies)
	rest := varying.without(p.x, p.y)
	for _, f := range slices.Clone(rest) {
		// Along a scale points are joined, so nothing may hide behind it.
		i := slices.IndexFunc(varying, func(leader *factor) bool { return f.follows(leader) && !leader.isScale() })
		if i >= 0 && !f.among(p.request.group...) {
			p.leader[f], rest = varying[i], rest.without(f)
		}
	}
	rows := rest.firsts(p.drawn)
	if group, ok := p.bestGroup(rest, rows); ok {
		p.group, p.panels = group, rest.without(group...)
		return nil
	}
	return fmt.Errorf("these rows make %s, and a figure holds %d panels of %d curves: %s", p.excess(rest, rows), maxPanels, maxCurves, p.remedy(rest, rows))
}

// bestGroup returns the factors to tell apart by style, and whether the figure then fits. Rows has one of each curve.
func (p *plan) bestGroup(rest factors, rows []int) (best factors, ok bool) {
	if len(rows) > maxCurves*maxPanels {
		return nil, false
	}
	choices := []factors{rest.where(func(f *factor) bool { return f.among(p.request.group...) })}
	if p.y == nil && p.request.group == nil {
		for _, f := range rest {
			for _, choice := range choices {
				if larger := append(slices.Clone(choice), f); len(choices) < 1000 && len(larger.split(rows)) <= maxCurves {
					choices = append(choices, larger)
				}
			}
		}
	}
	few, least := fewCurves, math.MaxInt
	if p.result == histogram {
		few = fewHistograms
	}
	for _, group := range choices {
		curves, panels := len(group.split(rows)), len(rest.without(group...).split(rows))
		cost := panels
		if curves > few && (len(group) > 1 || !group[0].isScale() || p.result == histogram) {
			cost += maxPanels
		}
		// Of equals, the first has the earliest factors, so families and rules are compared within a panel.
		if curves <= maxCurves && panels <= maxPanels && cost < least {
			best, least, ok = group, cost, true
		}
	}
	return best, ok
}

func (p *plan) excess(rest factors, rows []int) string {
	switch {
	case p.y != nil:
		return counted(len(rows), "heat map")
	case p.request.group == nil:
		return counted(len(rows), "curve")
	}
	group := rest.where(func(f *factor) bool { return f.among(p.request.group...) })
	return counted(len(rest.without(group...).split(rows)), "panel") + " of " + counted(len(group.split(rows)), "curve")
}

// remedy names filters that make the figure fit: one value of the factor that has most, and so on.
func (p *plan) remedy(rest factors, rows []int) string {
	var filters []string
	for fits := false; !fits; _, fits = p.bestGroup(rest, rows) {
		choices := rest.where(func(f *factor) bool {
			return slices.ContainsFunc(sweep.Parameters, func(filtered sweep.Parameter) bool { return filtered.Name == string(f.column) }) &&
				slices.ContainsFunc(rows, func(i int) bool { return f.isTyped(p.rows[i], i) })
		})
		if len(choices) == 0 {
			return "draw fewer files at once"
		}
		f := slices.MaxFunc(choices, func(a, b *factor) int { return len(a.rank) - len(b.rank) })
		setting := f.settings[rows[slices.IndexFunc(rows, func(i int) bool { return f.isTyped(p.rows[i], i) })]]
		rest, rows = rest.without(f), slices.DeleteFunc(rows, func(i int) bool { return f.settings[i] != setting })
		filters = append(filters, fmt.Sprintf("--filter %s=%s", f.column, legible(setting)))
	}
	return "add " + strings.Join(filters, " ") + ", or a short list of values"
}

// eachPanel calls draw with each panel's title, and the rows of each curve. Those that the panel lacks have none.
func (p *plan) eachPanel(draw func(title string, curves [][]int)) {
	kinds := p.group.firsts(p.drawn)
	for _, rows := range p.panels.split(p.drawn) {
		curves := make([][]int, len(kinds))
		for _, curve := range p.group.split(rows) {
			i, _ := slices.BinarySearchFunc(kinds, curve[0], p.group.compare)
			curves[i] = curve
		}
		draw(p.panels.describe(rows[0]), curves)
	}
}

// styles returns each curve's style and its name, which are the same in all panels.
func (p *plan) styles() (styles []style, names []string) {
	kinds := p.group.firsts(p.drawn)
	for i, row := range kinds {
		styles = append(styles, styleOf(i, len(kinds), len(p.group) == 1 && p.group[0].isScale()))
		names = append(names, p.group.describe(row))
	}
	return styles, names
}
