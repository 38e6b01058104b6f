package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/internal/figure"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// figureFrom runs a command that ends with the flag of a figure's file, and returns the SVG.
func figureFrom(t *testing.T, line string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "figure.SVG")
	start(t, line+" "+path).output()
	svg, err := os.ReadFile(path)
	must(t, err)
	return string(svg)
}

func TestSavedResultsPlotAsTheRunDid(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"run --family random,gold --n 31 --load 0.1:0.5:0.1 --trials 20",
		"capacity --n 16,32,64,128 --min-overlap 0.9 --precision 0.2",
	} {
		want := figureFrom(t, line+" --plot")
		for _, format := range []string{"csv", "json"} {
			sameText(t, figureFrom(t, "plot "+tempFile(t, "results", start(t, line+" --format "+format).output())+" --out"), want)
		}
	}
}

func TestACapacityIsDrawnWithItsFit(t *testing.T) {
	t.Parallel()
	if !strings.Contains(figureFrom(t, "capacity --n 32,64,128,256 --min-overlap 0.9 --precision 0.2 --plot"), "fit of limit") {
		t.Error("the figure lacks the fit")
	}
}

func TestPlotFlags(t *testing.T) {
	t.Parallel()
	results := func(flags string) string {
		return tempFile(t, "results.csv", start(t, "run --format csv --n 31 --m 2:12:2 --trials 20 "+flags).output())
	}
	both, gold, random := results("--family random,gold"), results("--family gold"), results("")
	plot := func(words string) string { return figureFrom(t, "plot "+words+" --out") }
	sameText(t, plot(random+" "+gold), plot(both))
	sameText(t, plot(both+" --filter family=gold"), plot(gold))
	sameText(t, plot("--log "+both), plot(both+" --log=y"))
	sameText(t, plot(both+" --log xy"), plot(both+" --log=xy"))
	if plot(both+" --log") == plot(both+" --log none") {
		t.Error("--log changes nothing")
	}
}

func TestOneTrialPlots(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{"inspect --n 50 --m 5": "(c) eigenvalues", "replay --n 50 --m 5 --noise 0.1": "energy per neuron"} {
		if !strings.Contains(figureFrom(t, line+" --plot"), want) {
			t.Errorf("the figure of %s lacks %s", line, want)
		}
	}
}

func TestPlotRefusals(t *testing.T) {
	t.Parallel()
	const slow = " --n 20000 --load 0.2 --trials 1e9"
	results := tempFile(t, "results.svg", "n,m,per\n10,2,0.5\n")
	dir := filepath.Dir(results)
	for line, want := range map[string]string{
		"plot " + results:                                                    `"out" not set`,
		"plot absent --out " + dir + "/a.jpg":                                ".svg, .pdf or .png",
		"plot absent --out " + dir + "/no/a.png":                             "cannot write",
		"plot " + results + " --out " + results:                              "would replace the input",
		"plot " + results + " --filter n=11 --out " + dir + "/a.png":         "no row passes",
		"plot " + results + " --y overlap_histogram --out " + dir + "/a.png": "as JSON",
		"run --plot " + dir + "/a.eps" + slow:                                ".svg, .pdf or .png",
		"run --out " + dir + "/a.png" + slow:                                 "use --plot",
		"inspect --n 9 --m 1 --plot " + dir:                                  ".svg, .pdf or .png",
		"inspect --n 9 --m 1 --format csv":                                   "use table, json",
	} {
		start(t, line).refusal(want)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("refusals left %v", files)
	}
}

func TestResultsOutliveAFigureThatCannotBeDrawn(t *testing.T) {
	t.Parallel()
	run := start(t, "run --format csv --trials 1 --n 20:32 --m 1:13 --max-steps 2:14 --plot "+filepath.Join(t.TempDir(), "a.png"))
	if run.refusal("--filter"); len(parseCSV(t, run.stdout.String())) != 13*13*13 {
		t.Error("results are lost")
	}
}

func TestAFigureStopsCollectingRowsAtItsLimit(t *testing.T) {
	t.Parallel()
	made, row := 0, &pb.Row{}
	err := figureFile(filepath.Join(t.TempDir(), "a.svg")).Draw(func(yield func(*pb.Row) bool) {
		for made = 1; made < 2*figure.MaxRows && yield(row); {
			made++
		}
	})
	if made != figure.MaxRows+1 || err == nil || !strings.Contains(err.Error(), "over 100000 rows") {
		t.Errorf("after %d rows: %v", made, err)
	}
}
