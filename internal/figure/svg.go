package figure

import (
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An svgCanvas keeps the layout on a machine that lacks the font, by naming others and holding each text to its width.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, words string) {
	c.widths = append(c.widths, face.Width(words))
	c.Canvas.FillString(face, at, words)
}

func (c *svgCanvas) write(w io.Writer) error {
	var svg strings.Builder
	if _, err := c.WriteTo(&svg); err != nil {
		return err
	}
	// Users' text cannot hold this, since its quotes are escaped.
	const family = `style="font-family:Liberation Sans`
	parts := strings.Split(svg.String(), family)
	for i, width := range c.widths {
		parts[i] += fmt.Sprintf(`textLength="%.1f" lengthAdjust="spacingAndGlyphs" `, width)
	}
	_, err := io.WriteString(w, strings.Join(parts, family+",Arial,Helvetica,sans-serif"))
	return err
}
