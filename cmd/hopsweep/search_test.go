package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func pick(row map[string]string, names string) (cells []string) {
	for name := range strings.FieldsSeq(names) {
		cell, ok := row[name]
		if !ok {
			cell = "(no column)"
		}
		cells = append(cells, cell)
	}
	return cells
}

func TestSearchesSayWhatTheyFound(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		// One pattern draws in every state that is less than half wrong.
		"tolerance --n 125 --m 1 --tie hold":     "crosses,62,0.496,0.496,0.504,,per,0.5,(no column)",
		"tolerance --n 100 --m 90 --target 0.25": "starts above,,,,0,,per,0.25,(no column)",
		"tolerance --n 100 --m 1 --flips 0:20":   "never crosses,,,0.2,,,per,0.5,(no column)",
	} {
		row := parseCSV(t, start(t, line+" --format csv").output())[0]
		sameText(t, strings.Join(pick(row, "outcome flips noise noise_lo noise_hi under_again measure target per"), ","), want)
	}
	for line, want := range map[string]string{
		"capacity --family kasami --n 255 --noise 0.1":  "runs out of members",
		"capacity --n 100 --diagonal keep":              "crosses twice; under again",
		"capacity --n 100 --measure bad-networks":       "bad_networks < 0.5, exact recall",
		"capacity --n 100 --trials 3":                   "undecided; more trials",
		"capacity --n 32,64,128,256 --min-overlap 0.75": "statistical only",
	} {
		if got := start(t, line).output(); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", line, want, got)
		}
	}
}

func TestAnAnswerRestsOnPointsThatRunRepeats(t *testing.T) {
	t.Parallel()
	const flags = " --n 200 --noise 0.1 --format csv"
	answer, points := parseCSV(t, start(t, "capacity"+flags).output())[0], parseCSV(t, start(t, "capacity --points"+flags).output())
	if theory, _ := strconv.ParseFloat(answer["theory"], 64); theory != 1/(2*math.Log(200)) {
		t.Errorf("the theory is %v", theory)
	}
	for end, holds := range map[string]func(per float64) bool{"load_lo": func(per float64) bool { return per < 0.5 }, "load_hi": func(per float64) bool { return per > 0.5 }} {
		point := points[slices.IndexFunc(points, func(row map[string]string) bool { return row["load"] == answer[end] })]
		again := parseCSV(t, start(t, fmt.Sprintf("run --m %s --trials %s%s", point["m"], point["trials"], flags)).output())[0]
		sameText(t, fmt.Sprint(point), fmt.Sprint(again))
		if per, _ := strconv.ParseFloat(again["per"], 64); !holds(per) {
			t.Errorf("the rate at %s is %v", end, per)
		}
	}
}

func TestASearchRunsOnAClusterAndResumes(t *testing.T) {
	t.Parallel()
	const search = "--search capacity --n 32,64,128,256 --min-overlap 0.75 --noise 0,0.1"
	l := newLab(t)
	l.worker("--host a --threads 2")
	other := l.worker("--host b --kernel go")
	l.sameAsLocal("grid", "--n 64 --m 1:16 --min-overlap 0.75 --trials 30") // whose spans cross the search's caps
	l.sameAsLocal("c", search+" --trials 20")
	other.kill()
	l.sameAsLocal("c", search)
	l.sameAsLocal("t", "--search tolerance --n 127 --family gold --load 0.2,0.4 --rule hebb,projection --measure ber --target 0.05")
	sameText(t, l.client("results c --points --filter n=64 --format csv").output(), start(t, "capacity --points --format csv --n 64 --min-overlap 0.75 --noise 0,0.1").output())
	l.client("results c --filter load=0.1").refusal("what it finds")
	l.client("submit --name c --target 0.1 " + search).refusal("asks another question")

	l.coordinator.kill()
	// With no time to compute, these can come only from the store.
	sameText(t, l.client("run --format csv --max-time 1ns "+search).output(), start(t, "run --format csv "+search).output())
}

func TestASearchThatCannotGoOn(t *testing.T) {
	t.Parallel()
	search := start(t, "capacity --n 100,2000 --family random --max-steps 1 --update sync --min-overlap=-1 --memory 3MB --format csv")
	search.refusal("FIRST:LAST): a trial of n = 2000")
	if rows := parseCSV(t, search.stdout.String()); rows[0]["done"] != "true" || rows[1]["done"] != "false" {
		t.Errorf("got %v", rows)
	}
	start(t, "run --n 9 --m 1 --target 0.1").refusal("are for a search")
	start(t, "run --search tolerance --n 9 --m 1 --min-failures 3").refusal("not for a search")
	start(t, "capacity --n 9 --dry-run").refusal("chooses its points as it goes")
}
