package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drawHeatMaps draws the result as a colour, with a cell for each point and nothing smoothed.
func (p *plan) drawHeatMaps(f *Figure) {
	x, placeX := p.parameterAxis(p.x, "x")
	y, placeY := p.parameterAxis(p.y, "")
	f.colors = p.resultAxis()
	x.flush, y.flush, f.colors.flush = true, true, true
	if p.result.isRate() && !f.colors.log {
		f.colors.hold(0)
	}
	// A rate of 0 has a colour unless they are logarithmic, and then takes that of its bound.
	value := func(e estimate) float64 {
		if f.colors.shows(e.value) || !e.isUpperBound() {
			return e.value
		}
		return e.high
	}
	shown := func(row int) bool {
		return x.shows(placeX(row)) && y.shows(placeY(row)) && f.colors.shows(value(p.estimate(row)))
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
			cells.cells = append(cells.cells, cell{across[placeX(row)], up[placeY(row)], value(e), e.isUpperBound(), e.unfinished})
			if f.colors.hold(value(e)); e.isUpperBound() {
				highest = max(highest, e.high)
				f.legend.add(p.boundCellLabel(), cellSample(cell{bound: true}))
			}
			if e.unfinished {
				f.legend.add("unfinished", cellSample(cell{unfinished: true}))
			}
		}
		f.panels = append(f.panels, panel{title: title, x: x, y: y, layers: []plot.Plotter{cells}})
	})
	switch {
	case highest > 0 && (f.colors.log || !p.result.isRate()):
		f.note("A cell with a triangle has the colour of its 95%% upper bound.")
	case highest > 0:
		f.note("Where there were no errors, the 95%% upper bound is at most %s.", numeral(roundUp(highest), 2))
	}
	p.noteLeftOut(f, shown)
}

// roundUp keeps two digits.
func roundUp(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return math.Ceil(x/unit) * unit
}

func (p *plan) boundCellLabel() string {
	if p.result.isRate() {
		return "no errors"
	}
	return "upper bound"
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
	x, y              [2]float64
	value             float64
	bound, unfinished bool
}

func (h heatMap) Plot(canvas draw.Canvas, p *plot.Plot) {
	at := locator(canvas, p)
	low, high := h.colors.ends()
	for _, c := range h.cells {
		c.draw(canvas, vg.Rectangle{Min: at(c.x[0], c.y[0]), Max: at(c.x[1], c.y[1])}, h.colors.Normalize(low, high, c.value))
	}
}

func (c cell) draw(canvas draw.Canvas, box vg.Rectangle, share float64) {
	fillSeamless(canvas, box, shade(share))
	ink := style{color: rgb(0xffffff), shape: polygon(3, -90, 1.2)}
	if share > 0.55 {
		ink.color = rgb(0)
	}
	if size := box.Size(); c.bound {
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
	low, high := a.ends()
	var widest vg.Length
	for _, tick := range a.ticks(c.Size().Y) {
		y, length := c.Y(a.Normalize(low, high, tick.Value)), vg.Length(4)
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
