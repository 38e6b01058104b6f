package figure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// roles writes a plan as "result by x (and y) / curves / panels".
func roles(t *testing.T, rows []*pb.Row, o Options) string {
	t.Helper()
	p, err := newPlan(rows, o)
	must(t, err)
	names := func(fs ...*factor) (texts []string) {
		for _, f := range factors(fs).without(nil) {
			texts = append(texts, string(f.column))
		}
		return texts
	}
	return fmt.Sprint(p.result, " by ", names(p.x, p.y), names(p.group...), names(p.panels...))
}

func TestWhatVariesPicksTheAxes(t *testing.T) {
	for grids, want := range map[string]string{
		"n=100 load=0.1": "per by [load] [] []",
		"n=1023 load=0.1:0.6:0.1 family=random,gold":      "per by [load] [family] []",
		"n=1023 m=10:200:10":                              "per by [m] [] []",
		"n=64 load=0.05:0.2:0.001":                        "per by [load] [] []",
		"n=100,200,400 load=0.1 noise=0.1":                "per by [n] [] []",
		"n=100,200,400 m=10 flips=5":                      "per by [n] [] []",
		"n=63,127 load=0.1,0.2 noise=0:0.3:0.1":           "per by [noise] [n load] []",
		"n=100 load=0.1:0.6:0.1 noise=0:0.25:0.05":        "per by [load noise] [] []",
		"n=100,200 load=0.1:0.6:0.1 noise=0:0.25:0.05":    "per by [load noise] [] [n]",
		"n=100 m=9 rule=hebb,storkey,projection tie=plus": "per by [rule] [] []",

		"n=1023,1024 family=gold,hadamard load=0.1:0.3:0.1":                     "per by [load] [family] []",
		"n=1023,1024 family=gold,hadamard m=50":                                 "per by [family] [] []",
		"n=31,32 family=random,gold,hadamard m=5":                               "per by [family] [n] []",
		"n=31,32,127,128 family=gold,hadamard load=0.1":                         "per by [n] [family] []",
		"n=127 family=gold rule=hebb,signed m=10:90:20":                         "per by [m] [rule] []",
		"n=127 family=gold rule=hebb,signed update=sync,async m=10:90:20":       "per by [m] [rule update] []",
		"n=200 family=random,sparse activity=0.1 load=0.1:0.5:0.1 noise=0.03":   "per by [load] [family] []",
		"n=200 activity=0.1 rule=covariance,willshaw load=0.1:1:0.1 noise=0.02": "per by [load] [rule] []",
		"n=200 activity=0.1 rule=covariance theta=auto,0.3 load=0.1:1:0.1":      "per by [load] [theta] []",
		"n=200 activity=0.1 rule=covariance winners=false,true load=0.1:1:0.1":  "per by [load] [winners] []",
		"n=200 load=0.1:1:0.1 probes=1,all":                                     "per by [load] [probes] []",
		"n=201 m=10,20,30,40 probes=10,20,30":                                   "per by [m] [probes] []",
		"n=200 m=5 temperature=0:1:0.2 min_overlap=0.5":                         "per by [temperature] [] []",
		"n=200 m=5 temperature=0.5 max_steps=10,20,40":                          "average_overlap by [max_steps] [] []",
		"n=201 m=5:50:5 update=sync max_steps=1":                                "ber by [m] [] []",

		"n=100 load=0.1,0.2; n=100 load=0.3,0.4 rule=storkey":          "per by [load] [rule] []",
		"n=100 load=0.7:1:0.1; n=100 load=0.7:1:0.1 probes=all":        "per by [load] [probes] []",
		"n=127 m=5,9; n=127 m=5,9 family=gold noise=0.1":               "per by [m] [family noise] []",
		"n=63,127,511 family=random,gold m=5:50:5 rule=hebb,storkey":   "per by [m] [family n] [rule]",
		"n=101 m=5:60:5 theta=0:0.9:0.1":                               "per by [m] [theta] []",
		"n=100 load=0.1:0.6:0.1 noise=0.1; n=100 m=5 noise=0:0.5:0.05": "per by [noise] [load] []",
	} {
		if got := roles(t, sweepRows(t, strings.Split(grids, ";")...), Options{}); got != want {
			t.Errorf("%s: got %s, want %s", grids, got, want)
		}
	}
}

func TestOptionsOverrideThePicks(t *testing.T) {
	rows := sweepRows(t, "n=100,200 load=0.1:0.6:0.1 noise=0:0.25:0.05")
	for want, o := range map[string]Options{
		"per by [noise] [load] [n]":         {X: "noise"},
		"ber by [load noise] [] [n]":        {Y: "BER"},
		"per by [m] [noise] [n]":            {X: "m", Group: []string{"noise"}},
		"per by [load] [n] [noise]":         {Group: []string{"n"}},
		"mean_steps by [n load] [] [noise]": {X: "n", Y: "load", Color: "mean-steps"},
	} {
		if got := roles(t, rows, o); got != want {
			t.Errorf("%+v: got %s, want %s", o, got, want)
		}
	}
}

func TestWhatTheLegendLeavesOutIsInTheCaption(t *testing.T) {
	f := drawn(t, sweepRows(t, "n=127,128 family=gold,hadamard rule=hebb,signed load=0.1:0.9:0.2"), Options{})
	if want := "gold, hebb | gold, signed | hadamard, hebb"; f.legendText() != want {
		t.Errorf("the legend is %s", f.legendText())
	}
	says(t, f.captionText(), "n = 127 (gold), 128 (hadamard)", "update = async (hebb), sync (signed)", "probes = min(M,64)", "trials per point = 100")
}

func TestTheLargestMarginIsNotJoinedToTheSmallest(t *testing.T) {
	f := drawn(t, sweepRows(t, "n=50 m=5 rule=margin margin=0,0.5,1"), Options{})
	if names := f.panels[0].x.names; !slices.Equal(names, []string{"largest", "0.5", "1"}) || layersOf[*curve](f)[0].joined {
		t.Errorf("the axis has %q", names)
	}
}

func TestASearchWithNoAnswerStaysOnItsCurve(t *testing.T) {
	answers := []sweep.Answer{crossing(30), bounded(sweep.NeverCrosses, 90, sweep.None), crossing(100), crossing(200)}
	for _, words := range []string{"n=100,200,300,400", "n=100,200,300,400 probes=all", "n=100,200,300,400 activity=0.1 rule=covariance"} {
		if got := roles(t, searchRows(t, sweep.Capacity, words, answers...), Options{}); got != "load by [n] [] []" {
			t.Errorf("%s: got %s", words, got)
		}
	}
}

func TestTheFiltersThatAreNamedMakeItFit(t *testing.T) {
	for _, words := range []string{"n=100:2000:100 load=0.1:0.6:0.1 noise=0:0.25:0.05", "n=20:33 m=2:14 theta=0:0.6:0.05 max_steps=2:14"} {
		rows := sweepRows(t, words)
		_, err := OfRows(rows, Options{})
		if err == nil {
			t.Fatalf("%s is drawn", words)
		}
		lists := map[string]string{}
		for _, match := range regexp.MustCompile(`--filter (\w+)=([\d.]+)`).FindAllStringSubmatch(err.Error(), -1) {
			lists[match[1]] = match[2]
		}
		filter, err := spec.NewFilter(lists)
		must(t, err)
		drawn(t, slices.DeleteFunc(rows, func(row *pb.Row) bool { return !filter.Row(row) }), Options{})
	}
}

func TestOfAPointInTwoFilesTheOneWithMoreTrialsIsKept(t *testing.T) {
	coarse, fine := sweepRows(t, "n=100 m=10,20"), sweepRows(t, "n=100 m=20,25")
	fine[0].Trials, fine[0].Per = new(uint64(1000)), new(0.31)
	if rows := Combine(coarse, fine); !slices.Equal(rows, []*pb.Row{coarse[0], fine[0], fine[1]}) {
		t.Errorf("got %v", rows)
	}
	if c := layersOf[*curve](drawn(t, Combine(coarse, coarse), Options{})); len(c) != 1 || len(c[0].points) != 2 {
		t.Errorf("a file given twice has the curves %v", c)
	}
}

func TestRefusals(t *testing.T) {
	grid := sweepRows(t, "n=100 m=10,20 rule=hebb,storkey")
	capacities := searchRows(t, sweep.Capacity, "n=100,200", crossing(20))
	stripped := sweepRows(t, "n=100 m=10,20 rule=hebb,storkey")
	for i, row := range stripped {
		row.Rule, row.OverlapHistogram, row.Per = "", nil, new(0.1*float64(i))
	}
	for _, test := range []struct {
		rows []*pb.Row
		o    Options
		want string
	}{
		{nil, Options{}, "no rows"},
		{slices.Repeat(grid, MaxRows), Options{}, "--filter"},
		{grid, Options{X: "laod"}, "did you mean load?"},
		{grid, Options{X: "per"}, `--x cannot be "per"`},
		{grid, Options{Y: "problem"}, `--y cannot be "problem"`},
		{grid, Options{Log: "z"}, "use y, x, xy, none"},
		{grid, Options{X: "rule", Log: "x"}, "no logarithm"},
		{grid, Options{X: "m", Group: []string{"load"}}, "one parameter"},
		{grid, Options{X: "activity"}, "no row has activity"},
		{grid, Options{Y: "bits_per_synapse"}, "no row has bits_per_synapse"},
		{grid, Options{Y: "ber", Color: "per"}, "--color is for a heat map"},
		{grid, Options{Y: "overlap_histogram", X: "m"}, "leave out --x"},
		{stripped, Options{}, "put back any column"},
		{stripped, Options{Y: "overlap_histogram"}, "as JSON"},
		{capacities, Options{X: "load"}, "what the search found"},
		{capacities, Options{Y: "per"}, "no row has per"},
		{slices.Concat(grid, capacities), Options{}, "draw them apart"},
	} {
		_, err := OfRows(test.rows, test.o)
		says(t, fmt.Sprint(err), test.want)
	}
}

func TestARowInTwoFilesHasOneHistogram(t *testing.T) {
	rows, o := Combine(sweepRows(t, "n=100 m=10,20"), sweepRows(t, "n=100 m=10,20")), Options{Y: histogram}
	if histograms := layersOf[bars](drawn(t, rows, o)); len(histograms) != 2 {
		t.Errorf("two points have %d histograms", len(histograms))
	}
	rows[0].OverlapHistogram[0]++
	_, err := OfRows(rows, o)
	says(t, fmt.Sprint(err), "a different overlap_histogram")
}
