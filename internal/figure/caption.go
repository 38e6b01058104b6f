package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// unsaid are the settings that a caption leaves out, since they mean that a feature is not used.
var unsaid = map[column]string{"winners": "false", "temperature": "0", "anneal": "0", "noise_model": "exact"}

// noteSettings adds to the caption all that the axes, the legend and the titles do not say.
func (p *plan) noteSettings(f *Figure) {
	if p.search != "" {
		measure, target := "the error rate", "its target"
		if m := p.all.named("measure"); m != nil && !m.varies() {
			measure = "the " + column(m.show(m.settings[0])).label()
		}
		if t := p.all.named("target"); t != nil && !t.varies() {
			target = t.show(t.settings[0])
		}
		f.caption = slices.Insert(f.caption, 0, fmt.Sprintf("The %s is the largest %s at which %s stays under %s.", p.search, answers[p.search].share, measure, target))
	}
	var terms []string
	for _, factor := range p.all.without(p.x, p.y) {
		switch {
		case factor.among("patterns_digest", "measure", "target"):
		case p.leader[factor] != nil:
			terms = append(terms, p.byLeader(factor))
		case !factor.varies() && factor.settings[0] != unsaid[factor.column]:
			terms = append(terms, equation(factor.symbol(), factor.show(factor.settings[0])))
		}
	}
	if trials := p.trials(); trials != "" {
		terms = append(terms, trials)
	}
	if terms != nil {
		f.note("Settings: %s.", strings.Join(terms, "; "))
	}
}

// byLeader says which setting goes with which, as in "n = 1023 (gold), 1024 (hadamard)".
func (p *plan) byLeader(f *factor) string {
	leader := factors{p.leader[f]}
	var cases []string
	for _, rows := range (factors{f}).split(p.drawn) {
		var with []string
		for _, row := range leader.firsts(rows) {
			with = append(with, leader.describe(row))
		}
		if setting := f.settings[rows[0]]; setting != "" {
			cases = append(cases, fmt.Sprintf("%s (%s)", f.show(setting), strings.Join(with, ", ")))
		}
	}
	return equation(f.symbol(), strings.Join(cases, ", "))
}

func (p *plan) trials() string {
	var counts []float64
	for _, i := range p.drawn {
		if count := p.rows[i].GetTrials(); count > 0 {
			counts = append(counts, float64(count))
		}
	}
	if counts == nil {
		return ""
	}
	span := humanize.Commaf(slices.Min(counts))
	if slices.Max(counts) > slices.Min(counts) {
		span += " to " + humanize.Commaf(slices.Max(counts))
	}
	return equation("trials per point", span)
}

// noteLeftOut owns up to the points that have no mark, given what would be drawn of each.
func (p *plan) noteLeftOut(f *Figure, shown func(row int) bool) {
	counts := map[string]int{}
	reasons := []string{"with no trials yet", "with no result", "at or below 0, which a logarithmic axis lacks"}
	disputed := 0
	for _, i := range p.drawn {
		switch row, e := p.rows[i], p.estimate(i); {
		case shown(i):
			if row.GetProblem() != "" {
				disputed++
			}
		case row.Trials != nil && row.GetTrials() == 0:
			counts[reasons[0]]++
		case e.isEmpty() || p.y != nil && !known(e.value) && !e.isUpperBound():
			counts[reasons[1]]++
		default:
			counts[reasons[2]]++
		}
	}
	for _, reason := range reasons {
		if counts[reason] > 0 {
			f.note("Not drawn: %s %s.", counted(counts[reason], "point"), reason)
		}
	}
	if disputed > 0 {
		f.note("Marked as unfinished: %s with a problem.", counted(disputed, "point"))
	}
}
