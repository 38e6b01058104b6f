package figure

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drawHistograms draws where each point's probes ended.
func (p *plan) drawHistograms(f *Figure) {
	x, y := &axis{label: "final overlap"}, &axis{label: "share of probes", log: p.logs("y", false)}
	x.hold(-1, 1)
	styles, names := p.styles()
	for i, s := range styles {
		f.legend.add(names[i], lineSample(s.line()))
	}
	unfinished := 0
	p.eachPanel(func(title string, curves [][]int) {
		drawn := panel{title: title, x: x, y: y}
		for i, rows := range curves {
			if len(rows) == 0 || !column(histogram).in(p.rows[rows[0]]) {
				continue
			}
			var counts []float64
			for _, count := range p.rows[rows[0]].GetOverlapHistogram() {
				counts = append(counts, float64(count))
			}
			b := newBars(styles[i], x, y, -1, 2/float64(len(counts)), counts)
			b.open = len(styles) > 1
			if drawn.layers = append(drawn.layers, b); p.estimate(rows[0]).unfinished {
				unfinished++
			}
		}
		f.panels = append(f.panels, drawn)
	})
	if y.log {
		y.hold(y.min / 2)
	}
	if unfinished > 0 {
		f.note("Unfinished: %s.", counted(unfinished, "histogram"))
	}
	p.noteLeftOut(f, func(row int) bool { return column(histogram).in(p.rows[row]) })
}

// bars draw the shares of a histogram.
type bars struct {
	style
	start, width float64
	shares       []float64
	open         bool // has no fill, since others share the panel
}

func newBars(s style, x, y *axis, start, width float64, counts []float64) bars {
	floats.Scale(1/max(1, floats.Sum(counts)), counts)
	x.hold(start, start+width*float64(len(counts)))
	y.hold(0)
	y.hold(counts...)
	return bars{style: s, start: start, width: width, shares: counts}
}

func (b bars) draw(canvas draw.Canvas, at locator) {
	outline := []vg.Point{at(b.start, 0)}
	for i, share := range b.shares {
		outline = append(outline, at(b.start+float64(i)*b.width, share), at(b.start+float64(i+1)*b.width, share))
	}
	outline = append(outline, at(b.start+float64(len(b.shares))*b.width, 0))
	if !b.open {
		canvas.FillPolygon(b.tint(), canvas.ClipPolygonY(outline))
	}
	canvas.StrokeLines(b.line(), canvas.ClipLinesY(outline)...)
}
