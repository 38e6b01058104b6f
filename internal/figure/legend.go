package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A legend has a place of its own under the panels, so it covers nothing.
type legend []entry

type entry struct {
	label  string
	sample func(c draw.Canvas, middle vg.Point)
}

const sampleWidth, entryGap = 24, 12

func (l *legend) add(label string, sample func(draw.Canvas, vg.Point)) {
	if label != "" && !slices.ContainsFunc(*l, func(e entry) bool { return e.label == label }) {
		*l = append(*l, entry{label, sample})
	}
}

func lineSample(line draw.LineStyle) func(draw.Canvas, vg.Point) {
	return func(c draw.Canvas, at vg.Point) {
		c.StrokeLine2(line, at.X-sampleWidth/2, at.Y, at.X+sampleWidth/2, at.Y)
	}
}

func theorySample(s style) func(draw.Canvas, vg.Point) {
	return func(c draw.Canvas, at vg.Point) {
		lineSample(s.thin())(c, at)
		s.plus(c, at)
	}
}

// flow sets the entries in rows like words, and calls place with each one's offset right and down.
func (l legend) flow(width vg.Length, place func(e entry, offset vg.Point)) (height vg.Length) {
	var at vg.Point
	for _, e := range l {
		e.label = wrap(smallStyle, e.label, width-sampleWidth-4)
		size := sampleWidth + 4 + smallStyle.Width(e.label)
		if at.X+size > width {
			at = vg.Point{Y: height}
		}
		place(e, at)
		at.X, height = at.X+size+entryGap, max(height, at.Y+linesHeight(smallStyle, e.label)+2)
	}
	return height
}

func (l legend) height(width vg.Length) vg.Length {
	if len(l) == 0 {
		return 0
	}
	return l.flow(width, func(entry, vg.Point) {}) + 4
}

func (l legend) draw(c draw.Canvas) {
	l.flow(c.Size().X, func(e entry, offset vg.Point) {
		corner := vg.Point{X: c.Min.X + offset.X, Y: c.Max.Y - offset.Y}
		e.sample(c, corner.Add(vg.Point{X: sampleWidth / 2, Y: -0.65 * smallStyle.Font.Size}))
		writeLines(c, smallStyle, corner.Add(vg.Point{X: sampleWidth + 4}), e.label)
	})
}
