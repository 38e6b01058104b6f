package sweep

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
)

func column(t *testing.T, g Grid, name string) string {
	t.Helper()
	points, _, err := g.Expand()
	if err != nil {
		t.Fatal(err)
	}
	parameter := Parameters[slices.IndexFunc(Parameters, func(p Parameter) bool { return p.Name == name })]
	var texts []string
	for i := range points {
		texts = append(texts, parameter.Format(&points[i]))
	}
	return strings.Join(texts, " ")
}

func TestGridValues(t *testing.T) {
	file := pattern.NewFile("f", pattern.NewSet(30, 7))
	for _, c := range []struct {
		grid       Grid
		name, want string
	}{
		{Grid{N: "100", Load: "0.10:0.16:0.01"}, "m", "10 11 12 13 14 15 16"},
		{Grid{N: "100", Load: "0.1:0.35:0.1"}, "load", "0.1 0.2 0.3"},
		{Grid{N: "100", Load: "0.3:0.1:-0.1, .2,1e-1"}, "load", "0.3 0.2 0.1"},
		{Grid{N: "100", Load: "0.145,0.285,0.1449999999999999999999"}, "m", "15 29 14"}, // floats round the first two down
		{Grid{N: "10", M: "1", Noise: "0.05,0.25,1"}, "flips", "1 3 10"},
		{Grid{N: "8", M: "1:3"}, "load", "0.125 0.25 0.375"},
		{Grid{N: "1e3", M: "5:5:1"}, "n", "1000"},
		{Grid{N: "9", M: "10,100"}, "probes", "10 64"},
		{Grid{N: "9", M: "10,100", Probes: "ALL,3"}, "probes", "10 3 100 3"},
		{Grid{N: "9", M: "1", Theta: "-0.1:0.1:0.1"}, "theta", "-0.1 0 0.1"},
		{Grid{N: "9", M: "1", Update: "Sync, shuffled"}, "update", "sync shuffled"},
		{Grid{Family: "random,gold", N: "30,31", M: "3"}, "n", "30 31 31"},
		{Grid{Patterns: file}, "m", "7"},
		{Grid{Family: "random,sparse", N: "100", M: "3", Activity: "0.1,0.2"}, "noise_model", "exact swap swap"},
		{Grid{Activity: "0.1", N: "100", M: "3", Noise: "0.02,0.03,0.049"}, "flips", "2 4 4"},
		{Grid{Activity: "0.1", N: "100", M: "3", Rule: "hebb,willshaw", Flips: "4"}, "theta", "0 0.65"},
		{Grid{Activity: "0.1", N: "100", M: "3", Winners: "true,false"}, "update", "sync async"},
		{Grid{Family: "gold", N: "31", M: "3", Rule: "signed,hebb"}, "cycles", "read fail"},
		{Grid{Family: "gold", N: "31", M: "3", Rule: "signed", Update: "async"}, "update", "async"},
		{Grid{N: "9", M: "1", Diagonal: "keep,0:0.2:0.10"}, "diagonal", "keep zero 0.1 0.2"},
		{Grid{N: "9", M: "1", Diagonal: "zero,0.0"}, "diagonal", "zero"},
		{Grid{N: "9", M: "1", ThetaSchedule: ".50/0, 1/2/3"}, "theta_schedule", "0.5/0 1/2/3"},
		{Grid{N: "9", M: "1", Temperature: "0,0.5", MaxSteps: "9"}, "average_steps", " 5"},
		{Grid{Code: "Hamming,bch:2", N: "15", M: "3"}, "family", "code code"},
		{Grid{Patterns: file, Family: "file,random", Load: "0.1"}, "m", "3 3"},
	} {
		if got := column(t, c.grid, c.name); got != c.want {
			t.Errorf("%+v has %s = %s, want %s", c.grid, c.name, got, c.want)
		}
	}
}

func TestGridErrors(t *testing.T) {
	file := pattern.NewFile("f", pattern.NewSet(30, 7))
	for want, grid := range map[string]Grid{
		"n is missing":                             {M: "1"},
		"m is missing":                             {N: "1"},
		"both m and load":                          {N: "9", M: "1", Load: "1"},
		"both noise and flips":                     {N: "9", M: "1", Noise: "0", Flips: "0"},
		"n is 0, ":                                 {N: "0,5", M: "1"},
		"the nearest is 13":                        {N: "10:15:2.5", M: "1"},
		"noise is 1.5, ":                           {N: "9", M: "1", Noise: "0:1.5:0.5"},
		`"nan" is not a number`:                    {N: "9", M: "1", Noise: "NaN"},
		`"1e999999999" is not`:                     {N: "9", M: "1", Theta: "1e999999999"},
		`"" is not`:                                {N: "9,", M: "1"},
		"a step of 0":                              {N: "9", Load: "0.1:0.2:0"},
		"steps away":                               {N: "9", Load: "0.2:0.1:0.01"},
		"needs a step":                             {N: "9", Load: "0.1:0.6"},
		"try 0.1:0.6:0.1":                          {N: "9", Load: "0.1:0.1:0.6"},
		"try 0:0.3:0.05":                           {N: "9", M: "1", Noise: "0:0.05:0.3"},
		"has 1000000000 points":                    {N: "1:1000", M: "1:1000", MaxSteps: "1:1000"},
		"gives no pattern":                         {N: "100", Load: "0.001"},
		"flips is 10, ":                            {N: "9", M: "1", Flips: "10"},
		"use sync, async, shuffled":                {N: "9", M: "1", Update: "parallel"},
		"the nearest is 1023":                      {Family: "random,gold", N: "1000", M: "1"},
		"only n + 2 = 33":                          {Family: "gold", N: "31", M: "33,34"},
		"only for the family sparse":               {Family: "random", N: "9", M: "1", Activity: "0.5"},
		"needs an activity":                        {Family: "sparse", N: "9", M: "1"},
		"use the family gold":                      {N: "31", M: "1", Rule: "signed"},
		"with an odd r, not 63: the nearest is 31": {Family: "gold", N: "63", M: "1", Rule: "signed"},
		"need the family sparse":                   {N: "31", M: "1", Rule: "willshaw"},
		"use n up to 65536":                        {N: "70000", M: "1", Rule: "projection"},
		"winners needs":                            {N: "9", M: "1", Winners: "true"},
		"in pairs":                                 {N: "100", M: "1", Activity: "0.1", Flips: "3"},
		"noise is a share of n":                    {N: "100", M: "1", Activity: "0.1", Noise: "0.3"},
		"between slashes":                          {N: "9", M: "1", ThetaSchedule: "0.5,0.2"},
		"there are 101 thresholds":                 {N: "9", M: "1", ThetaSchedule: strings.Repeat("1/", 100) + "0"},
		"needs patterns":                           {Family: "file"},
		"has only 7 patterns":                      {Patterns: file, M: "8"},
		"patterns are given, but family ":          {Patterns: file, Family: "random"},
	} {
		if _, _, err := grid.Expand(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", grid, err, want)
		}
	}
}

func TestNoticeCountsWhatIsLeftOut(t *testing.T) {
	_, notice, err := Grid{Family: "random,gold", N: "30,31", M: "3,4"}.Expand()
	if err != nil || !strings.HasPrefix(notice, "2 of 8 ") || !strings.Contains(notice, "n = 30") {
		t.Errorf("got %q, %v", notice, err)
	}
}

func TestEveryParameterMovesTheKeyAndSurvivesItsOwnGrid(t *testing.T) {
	points, _, err := Grid{
		Family: "random,gold", N: "31,63", Load: "0.2,0.4", Diagonal: "zero,keep", Theta: "0,1e-20", Tie: "minus,hold", Update: "sync,async",
		MaxSteps: "1,1000", Noise: "0,0.1", Probes: "1,all", MinOverlap: "1,0.9", Cycles: "fail,read", Seed: 7,
	}.Expand()
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range []Grid{
		{Activity: "0.1,0.2", Rule: "covariance,willshaw", Winners: "false,true", NoiseModel: "swap,draws,bernoulli", Noise: "0.05,0.1"},
		{Code: "hamming,bch:2", Rule: "margin,robust", Margin: "0,1", TrainNoise: "0.05,0.1", Diagonal: "zero,0.1", ThetaSchedule: "1/0,2/0"},
		{Temperature: "0,0.1", Anneal: "1,2", AverageSteps: "1,2"},
	} {
		g.N, g.M = "31", "5"
		more, _, err := g.Expand()
		if points = append(points, more...); err != nil {
			t.Fatal(err)
		}
	}
	keys := map[trial.Key]bool{}
	for _, p := range points {
		keys[p.Key()] = true
		if again, _, err := p.Grid().Expand(); err != nil || len(again) != 1 || again[0].Key() != p.Key() {
			t.Fatalf("%+v came back as %+v, %v", p, again, err)
		}
	}
	if len(keys) != 1<<12+48+32+8 {
		t.Errorf("%d points have %d keys", len(points), len(keys))
	}
}

func TestGridAndPointHaveTheSameFields(t *testing.T) {
	names := func(of reflect.Type) (names []string) {
		for _, f := range reflect.VisibleFields(of) {
			if !f.Anonymous && f.IsExported() {
				names = append(names, f.Name)
			}
		}
		return slices.Sorted(slices.Values(names))
	}
	grid, point := names(reflect.TypeFor[Grid]()), names(reflect.TypeFor[Point]())
	if !slices.Equal(grid, point) || len(grid) != len(Parameters)+2 {
		t.Errorf("a grid has %v, a point %v, and there are %d parameters besides the patterns and the seed", grid, point, len(Parameters))
	}
}
