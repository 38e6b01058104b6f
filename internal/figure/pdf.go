package figure

import (
	"bytes"
	"image/color"
	"math"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A pdfCanvas stands in for gonum's, which garbles text that is not ASCII and stamps the time.
// It has only what figures use: straight lines, and text that may be turned.
type pdfCanvas struct {
	vg.Canvas // nil
	doc       *fpdf.Fpdf
	height    vg.Length
}

func newPDF(width, height vg.Length) pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF)) // fpdf writes in them
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return pdfCanvas{doc: doc, height: height}
}

// at returns a point as fpdf measures it, from the top.
func (c pdfCanvas) at(p vg.Point) (x, y float64) { return p.X.Points(), (c.height - p.Y).Points() }

func (c pdfCanvas) SetLineWidth(width vg.Length) { c.doc.SetLineWidth(width.Points()) }
func (c pdfCanvas) Push()                        { c.doc.TransformBegin() }
func (c pdfCanvas) Pop()                         { c.doc.TransformEnd() }
func (c pdfCanvas) Rotate(radians float64) {
	c.doc.TransformRotate(radians*180/math.Pi, 0, c.height.Points())
}
func (c pdfCanvas) Stroke(path vg.Path) { c.trace(path, "D") }
func (c pdfCanvas) Fill(path vg.Path)   { c.trace(path, "F") }

func (c pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	var pattern []float64
	for _, dash := range dashes {
		pattern = append(pattern, dash.Points())
	}
	c.doc.SetDashPattern(pattern, offset.Points())
}

func (c pdfCanvas) SetColor(paint color.Color) {
	plain := color.NRGBAModel.Convert(paint).(color.NRGBA)
	r, g, b := int(plain.R), int(plain.G), int(plain.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(plain.A)/255, "Normal")
}

func (c pdfCanvas) FillString(face font.Face, p vg.Point, words string) {
	c.doc.SetFont("LiberationSans", "", face.Font.Size.Points())
	x, y := c.at(p)
	c.doc.Text(x, y, words)
}

func (c pdfCanvas) trace(path vg.Path, paint string) {
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(c.at(part.Pos))
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.LineTo(c.at(part.Pos))
		}
	}
	c.doc.DrawPath(paint)
}
