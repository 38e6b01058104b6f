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
	titles                    []string
	titleHeight               vg.Length
	captionText               string
}

// axisWidth is about what a vertical axis takes, with its numbers and its label.
const axisWidth = 45

func (f *Figure) layOut() *page {
	p := &page{Figure: f, width: widePage, tiles: draw.Tiles{Cols: 3, PadX: gutter, PadY: gutter}}
	switch count := len(f.panels); {
	case count == 1:
		p.width, p.tiles.Cols = narrowPage, 1
	case count == 2, count == 4, f.paired && count == 6:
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
			p.titles = append(p.titles, wrap(labelStyle, fmt.Sprintf("(%c) %s", 'a'+i, panel.title), panelWidth-axisWidth))
			p.titleHeight = max(p.titleHeight, linesHeight(labelStyle, p.titles[i])+3)
		}
		made := panel.axes(panelWidth)
		p.plots[i/p.tiles.Cols][i%p.tiles.Cols] = made
		tallest = max(tallest, heightFor(made, panelWidth))
	}
	p.tiles.Rows, p.tiles.PadY = len(p.plots), gutter+p.titleHeight
	p.panelsHeight = vg.Length(p.tiles.Rows) * (tallest + p.tiles.PadY)
	p.captionText = wrap(captionStyle, strings.Join(f.caption, " "), inner)
	p.height = 2*margin + p.panelsHeight + f.legend.height(inner) + linesHeight(captionStyle, p.captionText)
	return p
}

func dataHeight(width vg.Length) vg.Length { return max(0.68*width, 105) }

// heightFor returns the height that gives a plot's data a pleasant shape, whatever room its words take.
func heightFor(p *plot.Plot, width vg.Length) vg.Length {
	const ample = 1000
	data := p.DataCanvas(draw.NewCanvas(nil, width, ample)).Size()
	return ample - data.Y + dataHeight(data.X)
}

func (p *page) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	top := c
	top.Min.Y, top.Max.Y = c.Max.Y-p.panelsHeight+gutter, c.Max.Y-p.titleHeight
	canvases := plot.Align(p.plots, p.tiles, draw.Crop(top, 0, -p.colorsWidth, 0, 0))
	for i, panel := range p.panels {
		axes, tile := p.plots[i/p.tiles.Cols][i%p.tiles.Cols], canvases[i/p.tiles.Cols][i%p.tiles.Cols]
		data := axes.DataCanvas(tile)
		panel.draw(data)
		if axes.Draw(tile); p.titles != nil {
			corner := vg.Point{X: min(data.Min.X, tile.Min.X+axisWidth), Y: data.Max.Y + linesHeight(labelStyle, p.titles[i]) + 4}
			writeLines(c, labelStyle, corner, p.titles[i])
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

func (p panel) draw(data draw.Canvas) {
	across, up := p.x.scale(), p.y.scale()
	for _, l := range p.layers {
		l.draw(data, func(x, y float64) vg.Point { return vg.Point{X: data.X(across(x)), Y: data.Y(up(y))} })
	}
}

func (p panel) axes(width vg.Length) *plot.Plot {
	made := plot.New()
	made.BackgroundColor = nil
	p.x.apply(&made.X, width-axisWidth)
	p.y.apply(&made.Y, dataHeight(width-axisWidth))
	return made
}
