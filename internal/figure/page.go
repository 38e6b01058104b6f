package figure

import (
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A page is a figure with its sizes worked out. From the top it has panels, a legend and a caption.
type page struct {
	*Figure
	width, height             vg.Length
	tiles                     draw.Tiles
	plots                     [][]*plot.Plot
	panelsHeight, colorsWidth vg.Length
	captionText               string
}

func (f *Figure) layOut() *page {
	p := &page{Figure: f, width: widePage, tiles: draw.Tiles{Cols: 3, PadX: gutter, PadY: gutter}}
	switch len(f.panels) {
	case 1:
		p.width, p.tiles.Cols = narrowPage, 1
	case 2, 4:
		p.tiles.Cols = 2
	}
	if f.colors != nil {
		p.colorsWidth = colorBarWidth
	}
	inner := p.width - 2*margin
	panelWidth := (inner-p.colorsWidth+gutter)/vg.Length(p.tiles.Cols) - gutter
	var tallest vg.Length
	for i, panel := range f.panels {
		if i%p.tiles.Cols == 0 {
			p.plots = append(p.plots, make([]*plot.Plot, p.tiles.Cols))
		}
		if len(f.panels) > 1 {
			panel.title = fmt.Sprintf("(%c) %s", 'a'+i, panel.title)
		}
		made := panel.plot(panelWidth)
		p.plots[i/p.tiles.Cols][i%p.tiles.Cols] = made
		tallest = max(tallest, heightFor(made, panelWidth))
	}
	p.tiles.Rows = len(p.plots)
	p.panelsHeight = vg.Length(p.tiles.Rows) * (tallest + gutter)
	p.captionText = wrap(captionStyle, strings.Join(f.caption, " "), inner)
	p.height = 2*margin + p.panelsHeight + f.legend.height(inner) + linesHeight(captionStyle, p.captionText)
	return p
}

// heightFor returns the height that gives a plot's data a pleasant shape, whatever room its words take.
func heightFor(p *plot.Plot, width vg.Length) vg.Length {
	const ample = 1000
	data := p.DataCanvas(draw.NewCanvas(nil, width, ample)).Size()
	return ample - data.Y + max(0.68*data.X, 105)
}

func (p *page) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	top := c
	top.Min.Y = c.Max.Y - p.panelsHeight + gutter
	canvases := plot.Align(p.plots, p.tiles, draw.Crop(top, 0, -p.colorsWidth, 0, 0))
	for i, row := range p.plots {
		for j, made := range row {
			if made != nil {
				made.Draw(canvases[i][j])
			}
		}
	}
	if p.colors != nil {
		bar := p.plots[0][0].DataCanvas(canvases[0][0])
		bar.Min.X, bar.Max.X = c.Max.X-p.colorsWidth+gutter, c.Max.X
		drawColorBar(bar, p.colors)
	}
	c.Max.Y -= p.panelsHeight
	p.legend.draw(c)
	writeLines(c, captionStyle, vg.Point{X: c.Min.X, Y: c.Max.Y - p.legend.height(c.Size().X)}, p.captionText)
}

func (p panel) plot(width vg.Length) *plot.Plot {
	made := plot.New()
	made.BackgroundColor = nil
	made.Title.Text, made.Title.Padding = wrap(labelStyle, p.title, width), 4
	made.Title.TextStyle.Font = labelStyle.Font
	const words = 45 // about what the vertical axis takes
	p.x.apply(&made.X, width-words)
	p.y.apply(&made.Y, max(0.68*(width-words), 105))
	made.Add(p.layers...)
	return made
}
