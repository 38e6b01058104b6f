package figure

import (
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var labelStyle, smallStyle, captionStyle = sans(9), sans(8), sans(7)

func sans(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// legible shortens users' text, and escapes what does not print or the font lacks.
func legible(words string) string {
	const most = 120
	face := font.DefaultCache.Lookup(labelStyle.Font, labelStyle.Font.Size).Face
	var out strings.Builder
	for i, r := range []rune(words) {
		if i == most {
			return out.String() + "…"
		}
		if glyph, _ := face.GlyphIndex(nil, r); glyph != 0 && strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

// numeral writes a number to some significant digits, with a true minus sign.
func numeral(x float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	format := byte('f')
	if size := math.Abs(rounded); size > 0 && size < 1e-12 || size > 1e15 { // whose zeros would crowd out the panel
		format = 'e'
	}
	return strings.ReplaceAll(strconv.FormatFloat(rounded+0, format, -1, 64), "-", "−")
}

// equation joins a name to its value with spaces at which no line breaks.
func equation(name, value string) string {
	return strings.ReplaceAll(name+" = ", " ", "\u00a0") + value
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// wrap breaks lines at spaces, and inside a word only if it is longer than a line.
func wrap(style text.Style, words string, width vg.Length) string {
	var lines []string
	line := ""
	for _, r := range words {
		if r != ' ' && line != "" && style.Width(line+string(r)) > width {
			head, tail := line, ""
			if space := strings.LastIndex(line, " "); space > 0 {
				head, tail = line[:space], line[space+1:]
			}
			lines, line = append(lines, head), tail
		}
		line += string(r)
	}
	return strings.Join(append(lines, line), "\n")
}

const leading = 1.25

func linesHeight(style text.Style, lines string) vg.Length {
	return vg.Length(strings.Count(lines, "\n")+1) * leading * style.Font.Size
}

// writeLines writes down from a top left corner, with more room between lines than gonum leaves.
func writeLines(c draw.Canvas, style text.Style, corner vg.Point, lines string) {
	style.YAlign = draw.YTop
	for line := range strings.SplitSeq(lines, "\n") {
		c.FillText(style, corner, line)
		corner.Y -= leading * style.Font.Size
	}
}

// powers raises what follows a ^, since the font has no superscript minus.
type powers struct{ text.Handler }

const exponentScale = 0.75

func (p powers) Box(label string, f font.Font) (width, height, depth vg.Length) {
	base, exponent, _ := strings.Cut(label, "^")
	width, height, depth = p.Handler.Box(base, f)
	raised, _, _ := p.Handler.Box(exponent, font.From(f, exponentScale*f.Size))
	return width + raised, height, depth
}

func (p powers) Draw(c vg.Canvas, label string, style text.Style, at vg.Point) {
	base, exponent, _ := strings.Cut(label, "^")
	at.X += vg.Length(style.XAlign) * style.Width(label)
	style.XAlign = draw.XLeft
	p.Handler.Draw(c, base, style, at)
	at = at.Add(vg.Point{X: style.Width(base), Y: style.Font.Size * (0.4 + (1-exponentScale)*vg.Length(style.YAlign))})
	style.Font.Size *= exponentScale
	p.Handler.Draw(c, exponent, style, at)
}
