package figure

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/hopsweep/hopsweep/core/sweep"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// An inking is what a panel's layers drew, read back as values on its axes.
type inking struct {
	lines, thinLines [][]xy
	solid, hollow    []xy // the middles of round markers
	arrows           []xy // where each starts
	upward           int
}

func inkOf(p panel) (ink inking) {
	const size = 1000
	var tape recorder.Canvas
	p.draw(draw.NewCanvas(&tape, size, size))
	value := func(a *axis, at vg.Length) float64 {
		low, high := a.ends()
		return math.Round(1e6*a.curved(a.straight(low)+float64(at/size)*(a.straight(high)-a.straight(low)))) / 1e6
	}
	read := func(at vg.Point) xy { return xy{value(p.x, at.X), value(p.y, at.Y)} }
	var width vg.Length
	var white bool
	for _, action := range tape.Actions {
		switch a := action.(type) {
		case *recorder.SetLineWidth:
			width = a.Width
		case *recorder.SetColor:
			r, _, _, _ := a.Color.RGBA()
			white = r == 0xffff
		case *recorder.Stroke:
			var line []xy
			for _, part := range a.Path {
				line = append(line, read(part.Pos))
			}
			switch length := a.Path[1].Pos.Sub(a.Path[0].Pos); {
			case width == neutral.line().Width:
				ink.lines = append(ink.lines, line)
			case width == neutral.thin().Width && length.X > 10:
				ink.thinLines = append(ink.thinLines, line)
			case math.Abs(math.Abs(float64(length.Y))-(arrowLength-1)) < 1e-6 && width == neutral.solid().Width:
				if ink.arrows = append(ink.arrows, line[0]); length.Y > 0 {
					ink.upward++
				}
			}
		case *recorder.Fill:
			if corners := len(neutral.shape); len(a.Path) == corners+1 {
				middle := read(a.Path[0].Pos.Add(a.Path[corners/2].Pos).Scale(0.5))
				if white {
					ink.hollow = append(ink.hollow, middle)
				} else {
					ink.solid = append(ink.solid, middle)
				}
			}
		}
	}
	return ink
}

func same(t *testing.T, what string, got []xy, want ...xy) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b xy) bool { return math.Abs(a.x-b.x)+math.Abs(a.y-b.y) < 2e-6 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// edgeRows has, by load: no failures, some, no trials, an unfinished point, and all failures.
func edgeRows(t *testing.T) []*pb.Row {
	t.Helper()
	p, _, err := gridOf("n=100 load=0.1:0.5:0.1 noise=0.1").Expand()
	must(t, err)
	return []*pb.Row{rowOf(&p[0], 100, 0, true), rowOf(&p[1], 100, 10, true), rowOf(&p[2], 0, 0, false), rowOf(&p[3], 10, 5, false), rowOf(&p[4], 100, 100, true)}
}

func TestMarksLandOnTheirValues(t *testing.T) {
	rows := edgeRows(t)
	bound := xy{0.1, rows[0].GetPerHi()}
	for log, lines := range map[string]int{"none": 2, "y": 1, "xy": 1} {
		f := drawn(t, rows, Options{Log: log})
		ink := inkOf(f.panels[0])
		same(t, "markers", ink.solid, bound, xy{0.2, 0.1}, xy{0.5, 1})
		same(t, "unfinished", ink.hollow, xy{0.4, 0.5})
		same(t, "arrows", ink.arrows, bound)
		if len(ink.lines) != lines || ink.upward != 0 {
			t.Fatalf("log %s: got %+v", log, ink)
		}
		same(t, "the line after the gap", ink.lines[lines-1], xy{0.4, 0.5}, xy{0.5, 1})
		says(t, f.legendText(), "no errors: 95% upper bound", "unfinished")
		says(t, f.captionText(), "Not drawn: 1 point with no trials yet.")
	}
}

func TestALogarithmicAxisOwnsUpToZero(t *testing.T) {
	f := drawn(t, sweepRows(t, "n=100 m=10 noise=0,0.01,0.1"), Options{Log: "x"})
	same(t, "markers", inkOf(f.panels[0]).solid, xy{0.01, 0.2}, xy{0.1, 0.2})
	says(t, f.captionText(), "1 point at or below 0")
}

func TestCountsAreDrawnAsShares(t *testing.T) {
	same(t, "markers", inkOf(drawn(t, edgeRows(t), Options{Y: "on_pattern"}).panels[0]).solid, xy{0.1, 1}, xy{0.2, 0.9}, xy{0.5, 0})
}

func TestSearchesWithNoAnswerAreBounds(t *testing.T) {
	twice := crossing(100)
	twice.Outcome, twice.UnderAgain = sweep.CrossesTwice, 250
	rows := searchRows(t, sweep.Capacity, "n=100:500:100", crossing(20), bounded(sweep.RunsOut, 50, sweep.None),
		bounded(sweep.StartsAbove, sweep.None, 3), bounded(sweep.Undecided, sweep.None, sweep.None), twice)
	f := drawn(t, rows, Options{})
	ink := inkOf(f.panels[0])
	same(t, "arrows", ink.arrows, xy{200, 0.25}, xy{300, 0.01})
	if ink.upward != 1 || len(ink.lines) != 0 {
		t.Errorf("got %+v", ink)
	}
	says(t, f.legendText(), "lower bound", "upper bound", "under the target again")
	says(t, f.captionText(), "pattern error rate stays under 0.5, for exact recall", "runs out of members (1 point)", "Not drawn: 1 point with no result")
	same(t, "arrows in patterns", inkOf(drawn(t, rows, Options{Y: "m"}).panels[0]).arrows, xy{200, 50}, xy{300, 3})
}

func TestATheoryGoesOnlyThroughRowsThatCarryIt(t *testing.T) {
	rows := sweepRows(t, "n=100 load=0.1:0.5:0.1 noise=0.1")
	for _, i := range []int{0, 1, 3} {
		rows[i].Theory, rows[i].TheoryOf, rows[i].TheoryName = new(0.003), "ber", "a guess"
	}
	f := drawn(t, rows, Options{Y: "ber"})
	same(t, "the theory", slices.Concat(inkOf(f.panels[0]).thinLines...), xy{0.1, 0.003}, xy{0.2, 0.003})
	says(t, f.legendText(), "theory: a guess")
	if f = drawn(t, rows, Options{}); len(layersOf[*thinLine](f)) > 0 || len(f.legend) > 0 {
		t.Error("a theory of ber is drawn with per")
	}
}

// fittedRows lie on 0.1 + 2/√n.
func fittedRows(t *testing.T) []*pb.Row {
	t.Helper()
	answers := []sweep.Answer{crossing(30), crossing(80), crossing(240), crossing(800)}
	for i := range answers {
		answers[i].Limit = &sweep.Limit{Slope: 2}
		answers[i].Limit.Value, answers[i].Limit.Low, answers[i].Limit.High = 0.1, 0.09, 0.11
	}
	return searchRows(t, sweep.Capacity, "n=100,400,1600,6400 min_overlap=0.9 noise=0.1", answers...)
}

func TestALimitIsDrawnWithItsFit(t *testing.T) {
	rows := fittedRows(t)
	f := drawn(t, rows, Options{})
	ink := inkOf(f.panels[0])
	same(t, "markers", ink.solid, xy{0.0125, 0.125}, xy{0.025, 0.15}, xy{0.05, 0.2}, xy{0.1, 0.3}, xy{0, 0.1})
	if fit := ink.thinLines[0]; fit[0] != (xy{0, 0.1}) || fit[1].x != 0.1 || math.Abs(fit[1].y-0.3) > 1e-12 {
		t.Errorf("the fit is %v", fit)
	}
	says(t, f.captionText(), "0.1 [0.09, 0.11], with statistical error only")

	rows[3].Limit = new(0.2)
	if len(layersOf[*thinLine](drawn(t, rows, Options{}))) > 0 {
		t.Error("a line is drawn through rows of two fits")
	}
	if x := drawn(t, rows, Options{X: "n"}).panels[0].x; !x.log || x.max != 6400 {
		t.Errorf("with n named, the axis is %+v", x)
	}
}

func TestHeatMapCellsSurroundTheirPoints(t *testing.T) {
	rows := append(edgeRows(t), sweepRows(t, "n=100 load=0.1,0.2 noise=0.3")...)
	for _, log := range []string{"none", "y"} {
		f := drawn(t, rows, Options{X: "load", Y: "noise", Log: log})
		cells := layersOf[heatMap](f)[0].cells
		if len(cells) != 6 || cells[0].side != -1 || f.colors.scale()(cells[0].value) > 0 || cells[1].value != 0.2 {
			t.Fatalf("got %+v", cells)
		}
		same(t, "corners", []xy{{cells[1].x[0], cells[1].y[0]}, {cells[1].x[1], cells[1].y[1]}}, xy{0.05, 0.2}, xy{0.15, 0.4})
		says(t, f.captionText(), "upper bound is at most 0.037")
	}
}

func TestHistogramsAreSharesOfProbes(t *testing.T) {
	all := layersOf[bars](drawn(t, edgeRows(t), Options{Y: "overlap_histogram"}))
	if b := all[1]; len(all) != 4 || b.start != -1 || b.width != 0.1 || math.Abs(b.shares[10]-0.1)+math.Abs(b.shares[19]-0.9) > 1e-9 {
		t.Errorf("got %+v", all)
	}
}

func TestAnEvenLatticeGivesAnEvenHistogram(t *testing.T) {
	var sample []float64
	for i := range 99 {
		sample = append(sample, float64(2*i-50))
	}
	if shares := distribution("", "", "", sample).layers[0].(bars).shares; slices.Min(shares) != slices.Max(shares) {
		t.Errorf("got %v", shares)
	}
}

func TestNoTwoCurvesLookAlikeInGreyOrWithoutLines(t *testing.T) {
	for i := range maxCurves {
		for j := range i {
			a, b := styleOf(i, maxCurves, false), styleOf(j, maxCurves, false)
			if slices.Equal(a.shape, b.shape) && (a.color == b.color || slices.Equal(a.dashes, b.dashes)) {
				t.Errorf("curves %d and %d look alike", j, i)
			}
		}
	}
}

func TestTicksAreRoundAndEnough(t *testing.T) {
	for _, test := range []struct {
		axis axis
		want []string
	}{
		{axis{min: 0, max: 1}, []string{"0", "0.2", "0.4", "0.6", "0.8", "1"}},
		{axis{min: -0.3, max: 0.1}, []string{"−0.3", "−0.2", "−0.1", "0", "0.1"}},
		{axis{min: 0, max: 2, whole: true}, []string{"0", "1", "2"}},
		{axis{min: 0.02, max: 0.5, log: true}, []string{"0.02", "0.05", "0.1", "0.2", "0.5"}},
		{axis{min: 1e-12, max: 1, log: true}, []string{"10^−12", "10^−10", "10^−8", "10^−6", "10^−4", "10^−2", "10^0"}},
		{axis{min: 255, max: 1024, log: true, marks: []float64{255, 256, 1023, 1024}}, []string{"255", "1023"}},
	} {
		var got []string
		test.axis.filled = true
		for _, tick := range test.axis.ticks(200) {
			if !tick.IsMinor() {
				got = append(got, tick.Label)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v has %q", test.axis, got)
		}
	}
}
