package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/report"
)

// noteSettings adds to the caption all that the axes, the legend and the titles do not say.
func (p *plan) noteSettings(f *Figure) {
	if p.search != "" {
		f.caption = slices.Insert(f.caption, 0, p.criterion())
		p.noteOutcomes(f)
	}
	terms := p.settings()
	if trials := p.trials(); trials != "" {
		terms = append(terms, trials)
	}
	if terms != nil {
		f.note("Settings: %s.", strings.Join(terms, "; "))
	}
}

func (p *plan) settings() (terms []string) {
	for _, f := range p.all.without(p.x, p.y) {
		switch {
		case f.among("patterns_digest", "measure", "target"):
		case p.leader[f] != nil:
			terms = append(terms, p.byLeader(f))
		case !f.varies() && !report.GoesWithoutSaying(string(f.column), f.settings[0]):
			terms = append(terms, equation(f.symbol(), p.fixed(f.column)))
		}
	}
	return terms
}

// fixed returns a parameter's one setting, or "" if it has none or several.
func (p *plan) fixed(c column) string {
	if f := p.all.named(c); f != nil && !f.varies() {
		return f.show(f.settings[0])
	}
	return ""
}

func (p *plan) criterion() string {
	measure := cmp.Or(labels[column(p.fixed("measure"))], "error rate")
	text := fmt.Sprintf("The %s is the largest %s up to which the %s stays under %s", p.search, p.answerShare(), measure, cmp.Or(p.fixed("target"), "its target"))
	switch overlap := p.fixed("min_overlap"); {
	case overlap == "" || p.fixed("measure") == "ber":
		return text + "."
	case overlap == "1":
		return text + ", for exact recall."
	default:
		return text + ", for recall to an overlap of " + overlap + "."
	}
}

// noteOutcomes says why some searches have only a bound.
func (p *plan) noteOutcomes(f *Figure) {
	var reasons []string
	for _, reason := range [][2]string{
		{sweep.RunsOut, "the family runs out of members"},
		{sweep.NeverCrosses, "the rate never crosses"},
		{sweep.StartsAbove, "the rate starts above the target"},
		{sweep.Undecided, "there are too few trials"},
	} {
		if rows := slices.DeleteFunc(slices.Clone(p.drawn), func(i int) bool { return p.rows[i].GetOutcome() != reason[0] }); len(rows) > 0 {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", reason[1], counted(len(rows), "point")))
		}
	}
	if reasons != nil {
		f.note("There is no answer where %s.", strings.Join(reasons, ", or where "))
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
		span += "\u00a0to\u00a0" + humanize.Commaf(slices.Max(counts))
	}
	if p.search != "" {
		return equation("trials per search", span)
	}
	return equation("trials per point", span)
}

// noteLeftOut says how many points have no mark, and why, and how many of the others have a problem.
func (p *plan) noteLeftOut(f *Figure, shown func(row int) bool) {
	const noTrials, noResult, offTheAxis = "with no trials yet", "with no result", "at or below 0, which a logarithmic axis lacks"
	tooSmall := "between 0 and " + numeral(tiny, 1)
	counts, disputed := map[string]int{}, 0
	for _, i := range p.drawn {
		switch row, e := p.rows[i], p.estimate(i); {
		case shown(i):
			if row.GetProblem() != "" {
				disputed++
			}
		case row.Trials != nil && row.GetTrials() == 0:
			counts[noTrials]++
		case e.isEmpty():
			counts[noResult]++
		case e.mark() > 0 && e.mark() < tiny:
			counts[tooSmall]++
		default:
			counts[offTheAxis]++
		}
	}
	for _, reason := range []string{noTrials, noResult, tooSmall, offTheAxis} {
		if counts[reason] > 0 {
			f.note("Not drawn: %s %s.", counted(counts[reason], "point"), reason)
		}
	}
	if disputed > 0 {
		f.note("Marked as unfinished: %s with a problem.", counted(disputed, "point"))
	}
}
