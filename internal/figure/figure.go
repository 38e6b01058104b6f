// Package figure draws results for print. What to draw is settled when a [Figure] is made, and Write only lays it out.
package figure

import (
	"fmt"
	"io"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Formats are those that Write takes.
var Formats = []string{"svg", "pdf", "png"}

// A Figure is a grid of panels, with a legend and a caption under it.
type Figure struct {
	panels  []panel
	paired  bool  // panels go in twos, which belong side by side
	colors  *axis // of a heat map
	legend  legend
	caption []string // sentences
}

type panel struct {
	title  string
	x, y   *axis // which panels may share
	layers []layer
}

// A layer draws some of a panel's data.
type layer interface {
	draw(canvas draw.Canvas, at locator)
}

// A locator gives the place of a pair of values.
type locator func(x, y float64) vg.Point

const (
	narrowPage = 125 * vg.Millimeter
	widePage   = 180 * vg.Millimeter // two columns of a journal
	margin     = vg.Length(6)
	gutter     = vg.Length(10)
	dpi        = 300
)

// Write draws the figure in one of the Formats. The same figure always gives the same bytes.
func (f *Figure) Write(w io.Writer, format string) error {
	page := f.layOut()
	switch format {
	case "svg":
		canvas := &svgCanvas{Canvas: vgsvg.New(page.width, page.height)}
		page.draw(draw.New(canvas))
		return canvas.write(w)
	case "pdf":
		canvas := newPDF(page.width, page.height)
		page.draw(draw.NewCanvas(canvas, page.width, page.height))
		return canvas.doc.Output(w)
	case "png":
		canvas := vgimg.NewWith(vgimg.UseWH(page.width, page.height), vgimg.UseDPI(dpi))
		page.draw(draw.New(canvas))
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	}
	return fmt.Errorf("a figure cannot be %q: use svg, pdf or png", format)
}

func (f *Figure) note(format string, args ...any) {
	f.caption = append(f.caption, fmt.Sprintf(format, args...))
}

// none stands for a number that a row lacks.
var none = math.NaN()

func known(x float64) bool { return !math.IsNaN(x) }
