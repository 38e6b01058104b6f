package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A style tells a curve from the others in three ways, so that any one of them may be lost.
type style struct {
	color  color.NRGBA
	dashes []vg.Length
	shape  []vg.Point
}

var (
	// palette is Okabe and Ito's for colour blindness, with grey in the place of a yellow that is lost on white.
	palette = []color.NRGBA{rgb(0x0072b2), rgb(0xe69f00), rgb(0x000000), rgb(0x009e73), rgb(0xd55e00), rgb(0x56b4e9), rgb(0xcc79a7), rgb(0x777777)}
	// viridis, by Smith and van der Walt, gets steadily lighter.
	viridis = []color.NRGBA{rgb(0x440154), rgb(0x472d7b), rgb(0x3b528b), rgb(0x2c728e), rgb(0x21918c), rgb(0x28ae80), rgb(0x5ec962), rgb(0xaddc30), rgb(0xfde725)}

	dashes = [][]vg.Length{nil, {5, 2}, {1.2, 1.6}, {6, 1.6, 1.2, 1.6}, {2.8, 2.8}, {10, 2.5}, {5, 1.5, 1.2, 1.5, 1.2, 1.5}}
	shapes = [][]vg.Point{
		polygon(20, 0, 1), polygon(4, 45, 1.25), polygon(3, 90, 1.4), polygon(4, 0, 1.3),
		polygon(10, 90, 1.5, 0.65), polygon(3, 0, 1.4), polygon(8, 45, 1.55, 0.55), polygon(3, 180, 1.4),
	}

	// neutral is for what the legend says of all curves.
	neutral = style{color: rgb(0x333333), shape: shapes[0]}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// polygon has corners that start at an angle, and take the radii in turn.
func polygon(corners int, degrees float64, radii ...float64) (points []vg.Point) {
	for i := range corners {
		sin, cos := math.Sincos(math.Pi * (degrees/180 + 2*float64(i)/float64(corners)))
		points = append(points, vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(vg.Length(radii[i%len(radii)])))
	}
	return points
}

// shade returns the colour of a share from 0 to 1.
func shade(share float64) color.NRGBA {
	at := max(0, min(share, 1)) * float64(len(viridis)-1)
	i := min(int(at), len(viridis)-2)
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (at-float64(i))*(float64(b)-float64(a)))) }
	from, to := viridis[i], viridis[i+1]
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}

// styleOf returns that of one curve among some. Those that differ in a number go from dark to light.
func styleOf(i, count int, ordered bool) style {
	round := i / len(palette) // a colour that comes again has another marker
	s := style{color: palette[i%len(palette)], dashes: dashes[i%len(dashes)], shape: shapes[(i+3*round)%len(shapes)]}
	if ordered && count > 3 {
		s.color = shade(0.85 * float64(i) / float64(count-1))
	}
	return s
}

func (s style) line() draw.LineStyle {
	return draw.LineStyle{Color: s.color, Width: 1.1, Dashes: s.dashes}
}

func (s style) solid() draw.LineStyle { return draw.LineStyle{Color: s.color, Width: 0.7} }

func (s style) thin() draw.LineStyle {
	return draw.LineStyle{Color: s.color, Width: 0.5, Dashes: s.dashes}
}

func (s style) tint() color.Color {
	s.color.A = 50
	return s.color
}

const markerRadius, arrowLength = 2.2, 8

func (s style) marker(c draw.Canvas, at vg.Point, radius vg.Length, hollow bool) {
	var corners []vg.Point
	for _, corner := range s.shape {
		corners = append(corners, at.Add(corner.Scale(radius)))
	}
	if !hollow {
		c.FillPolygon(s.color, corners)
		return
	}
	c.FillPolygon(color.White, corners)
	c.StrokeLines(s.solid(), append(corners, corners[0], corners[1]))
}

// bound draws a bar at a value, and an arrow to the side where the truth is: 1 for above, -1 for below, or 0 for no arrow.
func (s style) bound(c draw.Canvas, at vg.Point, side vg.Length) {
	tip := at.Y + side*arrowLength
	c.StrokeLine2(s.solid(), at.X-3, at.Y, at.X+3, at.Y)
	if side == 0 {
		return
	}
	c.StrokeLine2(s.solid(), at.X, at.Y, at.X, tip-side)
	c.FillPolygon(s.color, []vg.Point{{X: at.X, Y: tip}, {X: at.X - 1.8, Y: tip - 3.5*side}, {X: at.X + 1.8, Y: tip - 3.5*side}})
}

func (s style) errorBar(c draw.Canvas, x, low, high vg.Length) {
	c.StrokeLines(s.solid(), c.ClipLinesY(
		[]vg.Point{{X: x, Y: low}, {X: x, Y: high}},
		[]vg.Point{{X: x - 2, Y: low}, {X: x + 2, Y: low}},
		[]vg.Point{{X: x - 2, Y: high}, {X: x + 2, Y: high}},
	)...)
}

func (s style) cross(c draw.Canvas, at vg.Point) {
	const arm = 2.2
	c.StrokeLine2(s.solid(), at.X-arm, at.Y-arm, at.X+arm, at.Y+arm)
	c.StrokeLine2(s.solid(), at.X-arm, at.Y+arm, at.X+arm, at.Y-arm)
}

func (s style) plus(c draw.Canvas, at vg.Point) {
	const arm = 3.5 // so that it shows from behind a marker
	s.dashes = nil
	c.StrokeLine2(s.thin(), at.X-arm, at.Y, at.X+arm, at.Y)
	c.StrokeLine2(s.thin(), at.X, at.Y-arm, at.X, at.Y+arm)
}
