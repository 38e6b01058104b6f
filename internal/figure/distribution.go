package figure

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const bins = 40

// tidy takes off the rounding errors by which equal values differ.
func tidy(x float64) float64 { return math.Round(x*1e9) / 1e9 }

// distribution draws a stem for each value if there are few, as with codes, and otherwise a histogram.
func distribution(title, xLabel, yLabel string, sample []float64) panel {
	counts := map[float64]float64{}
	for _, value := range sample {
		counts[tidy(value)]++
	}
	values := slices.Sorted(maps.Keys(counts))
	first, last := values[0], values[len(values)-1]
	gap := math.Inf(1)
	for i := range values[1:] {
		gap = min(gap, values[i+1]-values[i])
	}
	x, y, look := &axis{label: xLabel}, &axis{label: yLabel}, styleOf(0, 1, false)
	x.hold(0)
	if len(values) <= bins/2 && gap > (last-first)/1000 {
		tips := &curve{style: look, x: x, y: y}
		for _, value := range values {
			tips.add(value, exactly(counts[value]/float64(len(sample))))
		}
		y.hold(0)
		return panel{title, x, y, []layer{stems{tips}, tips}}
	}
	// Values may lie on a lattice. Bins that held unequal numbers of its points would show a comb.
	width := gap * math.Ceil((last-first+gap)/gap/bins)
	start := first - gap/2
	binned := make([]float64, int((last-start)/width)+1)
	for _, value := range values {
		binned[int((value-start)/width)] += counts[value]
	}
	return panel{title, x, y, []layer{newBars(look, x, y, start, width, binned)}}
}

// stems join a curve's points to 0.
type stems struct{ *curve }

func (s stems) draw(canvas draw.Canvas, at locator) {
	for _, pt := range s.points {
		canvas.StrokeLines(s.line(), []vg.Point{at(pt.x, 0), at(pt.x, pt.value)})
	}
}
