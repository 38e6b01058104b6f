package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/inspect"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func written(t *testing.T, f *Figure, format string) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, f.Write(&out, format))
	return out.Bytes()
}

// svgText checks that a figure is sound XML with only shapes and text, and returns the text.
func svgText(t *testing.T, f *Figure) (text string) {
	t.Helper()
	svg := written(t, f, "svg")
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("a number is not finite in the figure of %s", f.captionText())
	}
	for in := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := in.Token()
		if errors.Is(err, io.EOF) {
			return plain(text)
		}
		must(t, err)
		if start, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "g", "path", "text"}, start.Name.Local) {
			t.Errorf("there is an element %s", start.Name.Local)
		}
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
}

func TestEveryKindDrawsInEveryFormat(t *testing.T) {
	edges := edgeRows(t)
	points, _, err := gridOf("n=1 m=1").Expand()
	must(t, err)
	of := func(rows []*pb.Row, o Options) func() *Figure { return func() *Figure { return drawn(t, rows, o) } }
	for name, makeFigure := range map[string]func() *Figure{
		"edges":        of(edges, Options{Log: "xy"}),
		"no failures":  of(edges[:1], Options{Log: "y"}),
		"no trials":    of(edges[2:3], Options{Log: "y"}),
		"unfinished":   of(edges[3:4], Options{}),
		"all failures": of(edges[4:], Options{}),
		"heat map":     of(edges, Options{Y: "noise"}),
		"histograms":   of(edges, Options{Y: "overlap_histogram", Log: "y"}),
		"scaling":      of(fittedRows(t), Options{}),
		"no tolerance": of(searchRows(t, sweep.Tolerance, "n=100 m=50", bounded(sweep.StartsAbove, sweep.None, 0)), Options{}),
		"replay":       func() *Figure { return OfReplay(&points[0], 0, 0, []trial.Step{{Overlap: 1}}, &trial.Tally{}) },
		"inspection":   func() *Figure { return OfInspection(&points[0], 0, &inspect.Report{N: 1, M: 1, Aligned: []float64{0}}) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := makeFigure()
			says(t, svgText(t, f), f.panels[0].x.label, "model version = 1")
			says(t, string(written(t, f, "pdf")), "%PDF-", "/FontFile2", "%%EOF")
			if size, err := png.DecodeConfig(bytes.NewReader(written(t, f, "png"))); err != nil || size.Width < 1400 {
				t.Errorf("the PNG is %+v, %v", size, err)
			}
			for _, format := range []string{"svg", "pdf"} {
				if !bytes.Equal(written(t, f, format), written(t, makeFigure(), format)) {
					t.Errorf("the %s differs from one time to the next", format)
				}
			}
		})
	}
}

func TestUsersTextStaysText(t *testing.T) {
	rows := sweepRows(t, "n=100 m=5,6", "n=100 m=5,6")
	rows[0].Patterns, rows[1].Patterns = "<script>&é", "a\x00\n日 style=\"font-family:Liberation Sans"
	rows[2].Patterns, rows[3].Patterns = strings.Repeat("x", 1e5), `\(10^2)`
	f := drawn(t, rows, Options{X: "m"})
	says(t, svgText(t, f), "<script>&é", `a\x00\n\u65e5 style="font-family:Liberation Sans`, "x…", `\(10^2)`)
	says(t, string(written(t, f, "pdf")), "%%EOF")
}

func TestAnySweepDrawsWithEachPointOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	figures := 0
	for range 150 {
		words := strings.Join([]string{
			pick("n=127", "n=127,128", "n=31,127,511"), pick("m=2", "m=3,70,100", "load=0.1:0.7:0.1", "load=0.1,0.101"),
			pick("", "", "family=random,gold,hadamard", "activity=0.1,0.2 rule=covariance,willshaw", "family=gold rule=hebb,signed", "rule=hebb,margin margin=0,1"),
			pick("", "noise=0:0.3:0.05", "flips=0,4", "noise=0.1,0.101 noise_model=bernoulli"),
			pick("", "", "", "probes=1,all", "temperature=0,0.5", "diagonal=keep,0.5", "update=sync max_steps=1,2", "theta=-0.1,0"),
		}, " ")
		points, _, err := gridOf(words).Expand()
		if err != nil {
			continue
		}
		var rows []*pb.Row
		for i := range points {
			trials := []uint64{0, 1, 10, 1e6}[random.IntN(4)]
			rows = append(rows, rowOf(&points[i], trials, min(trials, []uint64{0, 1, 7, 1e6}[random.IntN(4)]), random.IntN(2) == 0))
		}
		o := Options{Y: pick("", "", "ber", "mean_overlap", "bad_networks", "overlap_histogram"), X: pick("", "", "", "n"), Log: pick("", "y", "xy")}
		f, err := OfRows(rows, o)
		if err != nil {
			if !strings.Contains(err.Error(), "--") {
				t.Errorf("%s, %+v: the error names no flag: %v", words, o, err)
			}
			continue
		}
		figures++
		svgText(t, f)
		marks := 0
		for _, c := range layersOf[*curve](f) {
			marks += len(c.points)
			for i := 1; i < len(c.points); i++ {
				if c.points[i].x <= c.points[i-1].x {
					t.Errorf("%s, %+v: a curve has two points at %v", words, o, c.points[i].x)
				}
			}
		}
		if marks != len(rows) && f.colors == nil && o.Y != histogram {
			t.Errorf("%s, %+v: %d rows give %d points", words, o, len(rows), marks)
		}
	}
	if figures < 75 {
		t.Errorf("only %d sweeps were drawn", figures)
	}
}
