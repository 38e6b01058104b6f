package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hopsweep/hopsweep/core/sweep"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A plan says what part each parameter plays in a figure.
type plan struct {
	request
	rows   []*pb.Row
	drawn  []int // the rows, without repeats
	search string
	result column
	all    factors

	x, y          *factor // y is for a heat map, and a histogram has neither
	group, panels factors
	leader        map[*factor]*factor // of those that only the caption names
}

// wide is how many loads and noises make a heat map.
const wide = 6

func newPlan(rows []*pb.Row, o Options) (*plan, error) {
	r, err := o.request()
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, errors.New("there are no rows to draw")
	case len(rows) > MaxRows:
		return nil, fmt.Errorf("there are over %d rows, which is all that a figure holds: pick some with --filter", MaxRows)
	}
	p := &plan{request: r, rows: rows, search: rows[0].GetSearch(), leader: map[*factor]*factor{}}
	for i, row := range rows {
		if row.GetSearch() != p.search {
			return nil, fmt.Errorf("rows of a %s and of a %s cannot share axes: draw them apart", legible(cmp.Or(p.search, "grid")), legible(cmp.Or(row.GetSearch(), "grid")))
		}
		p.drawn = append(p.drawn, i)
	}
	p.findFactors()
	for _, step := range []func() error{p.checkNames, p.pickResult, p.pickAxes, p.dropRepeats, p.arrange} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) isAnswer(c column) bool { return c.isFoundBy(p.search) }

// answerShare returns the column of a search's answer as a share of n.
func (p *plan) answerShare() column { return column(sweep.Searched(p.search)[1]) }

func (p *plan) has(c column) bool { return slices.ContainsFunc(p.rows, c.in) }

func (p *plan) findFactors() {
	named := p.named()
	given := []column{loads.given(p.rows, named), noises.given(p.rows, named)}
	for _, c := range columnsWhere(column.isParameter) {
		if p.has(c) && !p.isAnswer(c) && (c.among(given...) || !loads.has(c) && !noises.has(c)) {
			p.all = append(p.all, newFactor(c, p.rows, c.among(p.request.x, p.request.y)))
		}
	}
}

func (p *plan) checkNames() error {
	if p.search != "" && p.search != sweep.Capacity && p.search != sweep.Tolerance {
		return fmt.Errorf("search cannot be %.50q: it is capacity or tolerance", p.search)
	}
	for _, c := range p.named() {
		switch {
		case p.isAnswer(c) && c != p.request.y:
			return fmt.Errorf("%s is what the search found: it can only be --y", c)
		case c.isParameter() && !p.isAnswer(c) && !p.has(c):
			return fmt.Errorf("no row has %s: name another column", c)
		}
	}
	return nil
}

func (p *plan) pickResult() error {
	p.result = p.color
	if p.y = p.all.named(p.request.y); p.y == nil && p.request.y != "" {
		if p.result = p.request.y; p.color != "" {
			return errors.New("--color is for a heat map, whose --y is a parameter: leave one out")
		}
	}
	if p.result == "" {
		p.result = p.usualResult()
	}
	// A column may be empty for want of trials, or of answers.
	expected := slices.ContainsFunc(p.rows, func(row *pb.Row) bool { return row.Trials == nil || row.GetTrials() > 0 })
	switch unit := p.result.perUnit(); {
	case p.isAnswer(p.result) && p.has("outcome"), !expected && p.search == "":
	case p.result == histogram && !p.has(histogram):
		return errors.New("no row has overlap_histogram, which CSV and searches leave out: save a sweep's results as JSON")
	case !p.has(p.result):
		return fmt.Errorf("no row has %s: name another column with --y", p.result)
	case unit != "" && !p.has(unit):
		return fmt.Errorf("%s is drawn as a share of %s, which no row has: keep that column", p.result, unit)
	}
	return nil
}

// usualResult is the pattern error rate, unless a sweep is plainly about something else.
func (p *plan) usualResult() column {
	every := func(holds func(*pb.Row) bool) bool {
		return !slices.ContainsFunc(p.rows, func(row *pb.Row) bool { return !holds(row) })
	}
	switch {
	case p.search != "":
		return p.answerShare()
	case every(func(row *pb.Row) bool { return row.GetTheoryOf() == "ber" }):
		return "ber"
	case every(func(row *pb.Row) bool { return row.GetTheoryOf() == "margin_reached" && row.GetFlips() == 0 }) && p.has("margin_reached"):
		return "margin_reached"
	case every(func(row *pb.Row) bool { return row.GetTemperature() > 0 && row.GetMinOverlap() == 1 }) && p.has("average_overlap"):
		return "average_overlap" // since heat leaves no recall exact
	}
	return "per"
}

func (p *plan) pickAxes() error {
	if p.result == histogram {
		if p.request.x != "" {
			return errors.New("a histogram has the overlap along x: leave out --x, or give it as --group")
		}
		return nil
	}
	free := p.all.where(func(f *factor) bool { return !f.among(p.named()...) })
	p.x = p.all.named(p.request.x)
	if p.x == nil && p.y == nil && p.request.group == nil && p.search == "" {
		widely := free.where(func(f *factor) bool {
			return (loads.has(f.column) || noises.has(f.column)) && len(f.rank) >= wide && f.isScale() && p.curvesAlong(f)*wide <= len(p.rows)
		})
		if len(widely) == 2 {
			p.x, p.y = widely[0], widely[1]
		}
	}
	if p.x == nil {
		p.x = p.bestAxis(free)
	}
	if p.y == nil && p.color != "" {
		p.y = p.bestAxis(free.without(p.x))
	}
	switch {
	case p.x == nil || p.y == nil && p.color != "":
		return errors.New("no parameter is left for an axis: keep columns such as n and load, and out of --group")
	case p.y != nil && p.request.group != nil:
		return errors.New("a heat map has no curves to group: leave out --group")
	}
	for _, f := range []*factor{p.x, p.y} {
		if f != nil && !f.isScale() && len(f.rank) > maxCategories {
			return fmt.Errorf("%s has %d values, and an axis holds %d that are not all numbers: pick some with --filter, or another axis", f.column, len(f.rank), maxCategories)
		}
	}
	if strings.Contains(p.log, "x") && !p.x.isScale() {
		return fmt.Errorf("%s is not a number in every row, so it has no logarithm: use --log y", p.x.column)
	}
	return nil
}

// curvesAlong returns how many curves there would be with a factor along x.
func (p *plan) curvesAlong(x *factor) int {
	return len(p.all.where((*factor).varies).without(x).split(p.drawn))
}

// bestAxis prefers numbers to words, and then the fewest curves.
func (p *plan) bestAxis(free factors) *factor {
	varying := free.where((*factor).varies)
	choices := varying.where(func(f *factor) bool {
		return f.isScale() && !f.isOneSize() && !slices.ContainsFunc(varying, f.follows) && p.curvesAlong(f) < len(p.rows)
	})
	if fitted := choices.named("n"); fitted != nil && p.has("limit") {
		return fitted
	}
	if len(choices) == 0 {
		choices = varying.where(func(f *factor) bool { return !slices.ContainsFunc(varying, f.follows) })
		if words := choices.where(func(f *factor) bool { return !f.isScale() }); len(words) > 0 {
			return slices.MaxFunc(words, func(a, b *factor) int { return len(a.rank) - len(b.rank) })
		}
	}
	if len(choices) > 0 {
		return slices.MinFunc(choices, func(a, b *factor) int {
			return cmp.Or(p.curvesAlong(a)-p.curvesAlong(b), favour(b)-favour(a))
		})
	}
	if len(free) == 0 {
		return nil
	}
	return slices.MaxFunc(free, func(a, b *factor) int { return favour(a) - favour(b) })
}

// favour is larger for the parameters that people expect along x.
func favour(f *factor) int {
	return slices.Index([]column{"n", "flips", "noise", "m", "load"}, f.column)
}

// dropRepeats keeps one of the rows that have the same place. If they disagree, something that told them apart is lost.
func (p *plan) dropRepeats() error {
	places := p.all.where((*factor).varies).split(p.drawn)
	p.drawn = nil
	for _, same := range places {
		first := p.rows[same[0]]
		for _, i := range same[1:] {
			if p.result.agrees(first, p.rows[i]) {
				continue
			}
			for _, c := range columnsWhere(column.isParameter) {
				if !p.isAnswer(c) && c.text(first) != c.text(p.rows[i]) {
					return fmt.Errorf("two rows differ in %s and would be drawn as one: name it with --x or --group", c)
				}
			}
			return fmt.Errorf("two rows have the same parameters and a different %s: put back any column that was deleted, or delete one of the rows", p.result)
		}
		p.drawn = append(p.drawn, same[0])
	}
	return nil
}
