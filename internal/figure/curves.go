package figure

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hopsweep/hopsweep/core/theory"
)

// drawCurves draws the result against x.
func (p *plan) drawCurves(f *Figure) {
	x, place := p.parameterAxis(p.x, "x")
	y := p.resultAxis()
	if p.isScaling() {
		x, place = p.scalingAxis()
	}
	joined := x.names == nil && !p.isScaling()
	styles, names := p.styles()
	for i, s := range styles {
		f.legend.add(names[i], func(c draw.Canvas, at vg.Point) {
			if joined {
				lineSample(s.line())(c, at)
			}
			s.marker(c, at, markerRadius, false)
		})
	}

	var all []*curve
	var theories []string
	p.eachPanel(func(title string, curves [][]int) {
		var under, over []layer
		first := len(all)
		for i, rows := range curves {
			slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(place(a), place(b)) })
			c := &curve{style: styles[i], x: x, y: y, joined: joined}
			for _, row := range rows {
				at := place(row)
				if x.names != nil { // side by side
					at += min(0.15, 0.7/float64(len(curves))) * (float64(i) - float64(len(curves)-1)/2)
				}
				c.add(at, p.estimate(row))
			}
			all, under, over = append(all, c), append(under, band{c}), append(over, c)
			over = append(over, p.theoryLines(f, c, rows, &theories)...)
			if p.isScaling() {
				over = append(over, p.fit(f, c, rows)...)
			}
		}
		spreadBounds(all[first:])
		f.panels = append(f.panels, panel{title: title, x: x, y: y, layers: append(under, over...)})
	})
	p.fitRange(y, all)
	p.explainMarks(f, all)
	p.noteLeftOut(f, func(row int) bool {
		e := p.estimate(row)
		return x.shows(place(row)) && (y.shows(e.mark()) || y.shows(e.high))
	})
}

// spreadBounds sets side by side the bounds that would hide each other, as all those from equally many trials do.
func spreadBounds(curves []*curve) {
	piles := map[xy][]*point{}
	for _, c := range curves {
		for i := range c.points {
			if pt := &c.points[i]; pt.isUpperBound() || pt.isLowerBound() {
				piles[xy{pt.x, pt.mark()}] = append(piles[xy{pt.x, pt.mark()}], pt)
			}
		}
	}
	for _, pile := range piles {
		for i, pt := range pile {
			pt.aside = min(3.5, 12/vg.Length(len(pile))) * (vg.Length(i) - vg.Length(len(pile)-1)/2)
		}
	}
}

// fitRange makes room for intervals and theories. On a logarithmic axis those may run off the bottom, or they would squash the rest.
func (p *plan) fitRange(y *axis, curves []*curve) {
	floor := y.min / 10
	p.anchorRates(y)
	for _, c := range curves {
		for _, pt := range c.points {
			for _, value := range []float64{pt.low, pt.theory} {
				if y.log && value > 0 {
					value = max(value, floor)
				}
				y.hold(value)
			}
		}
	}
}

// explainMarks adds to the legend and the caption the kinds of mark that are used.
func (p *plan) explainMarks(f *Figure, curves []*curve) {
	used := func(holds func(estimate) bool) bool {
		return slices.ContainsFunc(curves, func(c *curve) bool {
			return slices.ContainsFunc(c.points, func(pt point) bool { return holds(pt.estimate) })
		})
	}
	if used(estimate.isNothing) {
		f.legend.add("none: over the target even at 0", func(c draw.Canvas, at vg.Point) { neutral.bound(c, at, 0) })
	}
	if used(func(e estimate) bool { return e.isUpperBound() && !e.isNothing() }) {
		f.legend.add(p.upperBoundLabel(), func(c draw.Canvas, at vg.Point) { neutral.bound(c, at.Add(vg.Point{Y: arrowLength / 2}), -1) })
	}
	if used(estimate.isLowerBound) {
		f.legend.add("lower bound", func(c draw.Canvas, at vg.Point) { neutral.bound(c, at.Sub(vg.Point{Y: arrowLength / 2}), 1) })
	}
	if used(func(e estimate) bool { return known(e.again) }) {
		f.legend.add("under the target again", neutral.cross)
	}
	if used(func(e estimate) bool { return e.unfinished && !e.isEmpty() }) {
		f.legend.add("unfinished", func(c draw.Canvas, at vg.Point) { neutral.marker(c, at, markerRadius, true) })
	}
	if used(func(e estimate) bool { return known(e.low) && known(e.high) }) {
		f.caption = slices.Insert(f.caption, 0, "Bands and bars are 95% intervals.")
	} else if used(func(e estimate) bool { return known(e.value) }) {
		f.note("These values have no intervals.")
	}
}

func (p *plan) upperBoundLabel() string {
	if p.result.isRate() {
		return "no errors: 95% upper bound"
	}
	return "upper bound"
}

// theoryLines returns a thin line for each theory of a curve, through the rows that carry it. Names lists the figure's theories.
func (p *plan) theoryLines(f *Figure, c *curve, rows []int, names *[]string) (lines []layer) {
	byName := map[string]*thinLine{}
	for i, row := range rows {
		name := p.rows[row].GetTheoryName()
		if !c.y.shows(c.points[i].theory) {
			continue
		}
		if byName[name] == nil {
			if !slices.Contains(*names, name) {
				if *names = append(*names, name); theory.Describe(name) != "" {
					f.note("The theory is %s", strings.Join(strings.Fields(theory.Describe(name)), " "))
				}
			}
			look := neutral
			look.dashes = dashes[slices.Index(*names, name)%len(dashes)]
			f.legend.add("theory: "+legible(name), theorySample(look))
			if len(p.group) > 0 {
				look.color = c.color
			}
			byName[name] = &thinLine{style: look, marked: true, joined: c.x.names == nil, points: slices.Repeat([]xy{{none, none}}, len(rows))}
			lines = append(lines, byName[name])
		}
		byName[name].points[i] = xy{c.points[i].x, c.points[i].theory}
	}
	return lines
}
