package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drawHeatMaps draws the result as a colour, with a cell for each point and nothing smoothed.
func (p *plan) drawHeatMaps(f *Figure) {
	x, placeX := p.parameterAxis(p.x, "x")
	y, placeY := p.parameterAxis(p.y, "")
	f.colors = p.resultAxis()
	x.flush, y.flush, f.colors.flush = true, true, true
	shown := func(row int) bool {
		e := p.estimate(row)
		return x.shows(placeX(row)) && y.shows(placeY(row)) && (e.noFailures || f.colors.shows(e.mark()))
	}
	highest := 0.0 // of the bounds
	p.eachPanel(func(title string, curves [][]int) {
		cells := heatMap{colors: f.colors}
		across, up := cellEdges(x, curves[0], placeX), cellEdges(y, curves[0], placeY)
		for _, row := range curves[0] {
			if !shown(row) {
				continue
			}
			e := p.estimate(row)
			c := cell{x: across[placeX(row)], y: up[placeY(row)], value: e.mark(), unfinished: e.unfinished}
			switch {
			case e.noFailures: // in the colour of its bound, it would look worse than a cell with errors
				c.value, c.side, highest = 0, -1, max(highest, e.high)
				f.legend.add("no errors", cellSample(cell{side: -1}))
			case e.isUpperBound():
				c.side = -1
				f.legend.add("upper bound", cellSample(cell{side: -1}))
			case e.isLowerBound():
				c.side = 1
				f.legend.add("lower bound", cellSample(cell{side: 1}))
			}
			cells.cells = append(cells.cells, c)
			f.colors.hold(c.value)
			if e.unfinished {
				f.legend.add("unfinished", cellSample(cell{unfinished: true}))
			}
		}
		f.panels = append(f.panels, panel{title: title, x: x, y: y, layers: []layer{cells}})
	})
	p.anchorRates(f.colors)
	if highest > 0 {
		f.note("Where there were no errors, the 95%% upper bound is at most %s.", numeral(roundUp(max(highest, tiny)), 2))
	}
	p.noteLeftOut(f, shown)
}

// roundUp keeps two digits.
func roundUp(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return math.Ceil(x/unit) * unit
}

// cellEdges returns where the cell of each value starts and ends, which is halfway to its neighbours, and makes room for them.
func cellEdges(a *axis, rows []int, place func(int) float64) map[float64][2]float64 {
	var values []float64
	for _, row := range rows {
		if a.shows(place(row)) {
			values = append(values, place(row))
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	edges := map[float64][2]float64{}
	for i, value := range values {
		at := a.straight(value)
		before, after := at-a.straight(values[max(i-1, 0)]), a.straight(values[min(i+1, len(values)-1)])-at
		if a.names != nil {
			before, after = 1, 1
		}
		alone := cmp.Or(math.Abs(at)/10, 0.1)
		edges[value] = [2]float64{a.curved(at - cmp.Or(before, after, alone)/2), a.curved(at + cmp.Or(after, before, alone)/2)}
		a.hold(edges[value][0], edges[value][1])
	}
	return edges
}

type heatMap struct {
	cells  []cell
	colors *axis
}

type cell struct {
	x, y       [2]float64
	value      float64
	side       float64 // on which the truth is, if the value is a bound: 1 or -1
	unfinished bool
}

func (h heatMap) draw(canvas draw.Canvas, at locator) {
	share := h.colors.scale()
	for _, c := range h.cells {
		c.draw(canvas, vg.Rectangle{Min: at(c.x[0], c.y[0]), Max: at(c.x[1], c.y[1])}, share(c.value))
	}
}

func (c cell) draw(canvas draw.Canvas, box vg.Rectangle, share float64) {
	fillSeamless(canvas, box, shade(share))
	ink := style{color: rgb(0xffffff), shape: polygon(3, 90*c.side, 1.2)}
	if share > 0.55 {
		ink.color = rgb(0)
	}
	if size := box.Size(); c.side != 0 {
		ink.marker(canvas, box.Min.Add(size.Scale(0.5)), min(markerRadius, size.X/4, size.Y/4), false)
	}
	if c.unfinished {
		canvas.StrokeLine2(ink.thin(), box.Min.X, box.Min.Y, box.Max.X, box.Max.Y)
	}
}

// fillSeamless overlaps a box's neighbours a little, or viewers would show hairlines between them.
func fillSeamless(canvas draw.Canvas, box vg.Rectangle, paint color.Color) {
	box.Max = box.Max.Add(vg.Point{X: 0.4, Y: 0.4})
	canvas.SetColor(paint)
	canvas.Fill(box.Path())
}

func cellSample(c cell) func(draw.Canvas, vg.Point) {
	return func(canvas draw.Canvas, at vg.Point) {
		half := vg.Point{X: 6, Y: 4.5}
		c.draw(canvas, vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}, 0)
	}
}

const colorBarWidth = 64

// drawColorBar draws the scale of colours at the left of a canvas, with its numbers and label to the right.
func drawColorBar(c draw.Canvas, a *axis) {
	const strips, width = 128, 9
	right := c.Min.X + width
	for i := range strips {
		box := vg.Rectangle{Min: vg.Point{X: c.Min.X, Y: c.Y(float64(i) / strips)}, Max: vg.Point{X: right, Y: c.Y(float64(i+1) / strips)}}
		fillSeamless(c, box, shade((float64(i)+0.5)/strips))
	}
	numbers, label := smallStyle, labelStyle
	numbers.Handler, numbers.YAlign = powers{numbers.Handler}, draw.YCenter
	var widest vg.Length
	for _, tick := range a.ticks(c.Size().Y) {
		y, length := c.Y(tick.Value), vg.Length(4)
		if tick.IsMinor() {
			length = 2
		}
		c.StrokeLine2(style{color: rgb(0)}.thin(), right, y, right+length, y)
		c.FillText(numbers, vg.Point{X: right + 6, Y: y + 1.5}, tick.Label)
		widest = max(widest, numbers.Width(tick.Label))
	}
	label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XCenter, draw.YTop
	c.FillText(label, vg.Point{X: right + 7 + widest, Y: c.Center().Y}, a.label)
}
