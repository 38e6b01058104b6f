package figure

import (
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gridOf reads words such as "n=100 load=0.1,0.2".
func gridOf(words string) (g sweep.Grid) {
	for word := range strings.FieldsSeq(words) {
		name, list, _ := strings.Cut(word, "=")
		for _, p := range sweep.Parameters {
			if p.Name == name {
				*p.Field(&g) = list
			}
		}
	}
	return g
}

// rowOf returns the row of a point at which all probes failed in some trials, each by one bit.
func rowOf(p *sweep.Point, trials, bad uint64, done bool) *pb.Row {
	probes := uint64(p.Probes)
	count := trial.Count{Sum: bad * probes, Squares: trial.Uint128{Low: bad * probes * probes}, Some: bad}
	tally := trial.Tally{Trials: trials, Probes: trials * probes, Failures: count, BitErrors: count, OnPattern: (trials - bad) * probes}
	tally.Failures.Full, tally.Overlaps[10], tally.Overlaps[19] = bad, count.Sum, tally.OnPattern
	return report.NewRow(p, &schedule.Outcome{Tally: tally, Done: done})
}

// sweepRows returns the rows of some grids, in which the rate grows with m.
func sweepRows(t testing.TB, grids ...string) (rows []*pb.Row) {
	t.Helper()
	for _, words := range grids {
		points, _, err := gridOf(words).Expand()
		must(t, err)
		for i := range points {
			rows = append(rows, rowOf(&points[i], 100, uint64(10+points[i].M%80), true))
		}
	}
	return rows
}

// searchRows returns a search's rows, with the answers in turn.
func searchRows(t testing.TB, kind, words string, answers ...sweep.Answer) (rows []*pb.Row) {
	t.Helper()
	goal := sweep.Goal{Criterion: sweep.Criterion{Kind: kind, Measure: "per", Target: 0.5}, Precision: 0.01}
	s, _, err := sweep.NewSearch(goal, gridOf(words))
	must(t, err)
	for i := range s.Curves {
		a := answers[i%len(answers)]
		a.Criterion, a.Point, a.Trials = goal.Criterion, s.Curves[i], 500
		if a.Count != sweep.None {
			g := gridOf(words)
			for _, p := range sweep.Parameters {
				if p.Name == "n" {
					*p.Field(&g) = p.Format(&a.Point)
				}
				if p.Name == sweep.Searched(kind)[0] {
					*p.Field(&g) = numeral(float64(a.Count), 9)
				}
			}
			points, _, err := g.Expand()
			must(t, err)
			a.Point = points[0]
		}
		rows = append(rows, report.NewRow(&s.Curves[i], &schedule.Outcome{Answer: &a, Done: true}))
	}
	return rows
}

func crossing(count int) sweep.Answer {
	return sweep.Answer{Outcome: sweep.Crosses, Count: count, Under: count - 1, Over: count + 2, UnderAgain: sweep.None}
}

func bounded(outcome string, under, over int) sweep.Answer {
	return sweep.Answer{Outcome: outcome, Count: sweep.None, Under: under, Over: over, UnderAgain: sweep.None}
}

func drawn(t testing.TB, rows []*pb.Row, o Options) *Figure {
	t.Helper()
	f, err := OfRows(rows, o)
	must(t, err)
	return f
}

// layersOf returns those of one kind, in all panels.
func layersOf[T layer](f *Figure) (found []T) {
	for _, p := range f.panels {
		for _, l := range p.layers {
			if one, ok := l.(T); ok {
				found = append(found, one)
			}
		}
	}
	return found
}

func (f *Figure) legendText() string {
	var labels []string
	for _, e := range f.legend {
		labels = append(labels, e.label)
	}
	return plain(strings.Join(labels, " | "))
}

func (f *Figure) captionText() string { return plain(strings.Join(f.caption, " ")) }

func plain(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

func says(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q lacks %q", text, want)
		}
	}
}
