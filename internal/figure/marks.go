package figure

import (
	"iter"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// crowd is how many points of a curve have room for a marker each.
const crowd = 50

type xy struct{ x, y float64 }

type point struct {
	x float64
	estimate
	aside vg.Length // from x, so as not to hide another
}

// A curve draws estimates. One that lacks a value breaks its line, so nothing is drawn that was not measured.
type curve struct {
	style
	x, y   *axis
	points []point
	joined bool
}

func (c *curve) add(x float64, e estimate) {
	if !c.x.shows(x) {
		e = exactly(none)
	}
	c.points = append(c.points, point{x: x, estimate: e})
	c.x.hold(x)
	c.y.hold(e.value, e.mark(), e.high, e.again)
}

// runs returns the longest stretches of items that pass.
func runs[T any](items []T, pass func(T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, i := 0, 0; i <= len(items); i++ {
			if i < len(items) && pass(items[i]) {
				continue
			}
			if i > start && !yield(items[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func (c *curve) draw(canvas draw.Canvas, at locator) {
	for run := range runs(c.points, func(pt point) bool { return c.joined && c.y.shows(pt.value) }) {
		var line []vg.Point
		for _, pt := range run {
			line = append(line, at(pt.x, pt.value))
		}
		if len(line) > 1 {
			canvas.StrokeLines(c.line(), line)
		}
	}
	for i, pt := range c.points {
		if c.y.shows(pt.again) {
			c.cross(canvas, at(pt.x, pt.again))
		}
		if !c.y.shows(pt.mark()) {
			continue
		}
		place, radius := at(pt.x, pt.mark()).Add(vg.Point{X: pt.aside}), vg.Length(markerRadius)
		switch {
		case pt.isNothing():
			c.bound(canvas, place, 0)
			radius *= 0.7
		case pt.isUpperBound():
			c.bound(canvas, place, -1)
			radius *= 0.7
		case pt.isLowerBound():
			c.bound(canvas, place, 1)
			radius *= 0.7
		case !pt.unfinished && i%(1+len(c.points)/crowd) != 0 && c.isOnLine(i):
			continue
		}
		c.marker(canvas, place, radius, pt.unfinished)
	}
}

func (c *curve) isOnLine(i int) bool { return c.joined && i > 0 && c.y.shows(c.points[i-1].value) }

// A band draws a curve's intervals, under all lines. One with no neighbour is a bar.
type band struct{ *curve }

func (b band) draw(canvas draw.Canvas, at locator) {
	bar := func(pt point) {
		if known(pt.low) && b.y.shows(pt.high) && (!pt.isUpperBound() || !b.y.log) {
			b.errorBar(canvas, at(pt.x, pt.high).X, at(pt.x, pt.low).Y, at(pt.x, pt.high).Y)
		}
	}
	banded := func(pt point) bool { return b.joined && b.y.shows(pt.value) && known(pt.low) && b.y.shows(pt.high) }
	for _, pt := range b.points {
		if !banded(pt) {
			bar(pt)
		}
	}
	for run := range runs(b.points, banded) {
		if len(run) == 1 {
			bar(run[0])
			continue
		}
		var outline []vg.Point
		for _, pt := range run {
			outline = append(outline, at(pt.x, pt.high))
		}
		for _, pt := range slices.Backward(run) {
			outline = append(outline, at(pt.x, pt.low))
		}
		canvas.FillPolygon(b.tint(), canvas.ClipPolygonY(outline))
	}
}

// A thinLine draws what was calculated and not measured. It breaks at a point that is none.
type thinLine struct {
	style
	points         []xy
	joined, marked bool
}

func (l *thinLine) draw(canvas draw.Canvas, at locator) {
	for run := range runs(l.points, func(pt xy) bool { return known(pt.y) }) {
		var line []vg.Point
		for i, pt := range run {
			if line = append(line, at(pt.x, pt.y)); l.marked && canvas.Contains(line[i]) && i%(1+len(run)/crowd) == 0 {
				l.plus(canvas, line[i])
			}
		}
		if l.joined && len(line) > 1 {
			canvas.StrokeLines(l.thin(), canvas.ClipLinesXY(line)...)
		}
	}
}
