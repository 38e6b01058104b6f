package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

const mixedSweep = "--family random,gold --n 127 --load 0.1,0.5 --noise 0:0.2:0.1 --update sync,async,shuffled --trials 25 --probes 9"

func TestCountsMatchTheLibraryOnAnyThreadsAndKernel(t *testing.T) {
	t.Parallel()
	want := start(t, "run --format csv --threads 1 "+mixedSweep).output()
	for kernel := range strings.FieldsSeq(start(t, "kernels").output()) {
		sameText(t, start(t, "run --format csv --threads 5 --kernel "+kernel+" "+mixedSweep).output(), want)
	}
	points, _, err := sweep.Grid{Family: "random,gold", N: "127", Load: "0.1,0.5", Noise: "0:0.2:0.1", Update: "sync,async,shuffled", Probes: "9", Seed: 1}.Expand()
	must(t, err)
	rows := parseCSV(t, want)
	for i, p := range points { // each alone, with no other point beside it
		tally, err := trial.Run(t.Context(), p.Point, 25)
		must(t, err)
		row := rows[i]
		sameText(t, strings.Join([]string{row["probes_run"], row["failures"], row["bit_errors"], row["bad_networks"], row["cycled"], row["done"]}, " "),
			fmt.Sprint(tally.Probes, tally.Failures.Sum, tally.BitErrors.Sum, tally.Failures.Some, tally.Cycled, true))
	}
}

// The patterns of this point take 10 MB, and as much again as columns.
const pointToRedraw = "--n 20000 --m 4000 --noise 0.1 --probes 3 --max-steps 2 "

func TestPatternsThatDoNotFitAreDrawnAgain(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"run --format csv --trials 2 --update sync,async,shuffled ", "replay --probe 2 "} {
		sameText(t, start(t, command+pointToRedraw+"--threads 2 --memory 14MB").output(), start(t, command+pointToRedraw).output())
	}
}

func TestAPointStopsAtItsFirstSatisfiedCheckpoint(t *testing.T) {
	t.Parallel()
	for _, row := range parseCSV(t, start(t, "run --n 100 --m 6:12:2 --flips 10 --trials 1e5 --min-failures 50 --threads 4 --format csv").output()) {
		m, _ := strconv.Atoi(row["m"])
		p := trial.NewPoint(100, m)
		p.Flips = 10
		var tally trial.Tally
		for tally.Failures.Sum < 50 {
			var err error
			tally, err = trial.Run(t.Context(), p, sweep.Checkpoint(tally.Trials))
			must(t, err)
		}
		sameText(t, row["trials"]+" "+row["failures"], fmt.Sprint(tally.Trials, tally.Failures.Sum))
	}
}

func TestPerTrialRowsAddUpAndReplay(t *testing.T) {
	t.Parallel()
	const point = " --n 120 --m 14 --noise 0.1 --rule "
	path := filepath.Join(t.TempDir(), "trials.csv")
	rows := parseCSV(t, start(t, "run --format csv --trials 500 --min-failures 30 --threads 3 --per-trial "+path+point+"hebb,storkey").output())
	text, err := os.ReadFile(path)
	must(t, err)
	trials, bitErrors := map[string]int{}, map[string]int{}
	for _, row := range parseCSV(t, string(text)) {
		sameText(t, row["trial"], strconv.Itoa(trials[row["rule"]]))
		wrong, _ := strconv.Atoi(row["bit_errors"])
		trials[row["rule"]]++
		bitErrors[row["rule"]] += wrong
	}
	for _, row := range rows {
		sameText(t, fmt.Sprint(trials[row["rule"]], bitErrors[row["rule"]]), row["trials"]+" "+row["bit_errors"])
	}
	first, _, _ := strings.Cut(rows[0]["first_failures"], ";")
	replay := start(t, "replay --format csv "+strings.NewReplacer("trial", "--trial", "probe", "--probe").Replace(first)+point+"hebb")
	if steps := parseCSV(t, replay.output()); steps[0]["overlap"] != "0.8" || steps[len(steps)-1]["bit_errors"] == "0" || !strings.Contains(replay.stderr.String(), "fails") {
		t.Errorf("got %v", steps)
	}
}

func TestReachingTheCapIsSaid(t *testing.T) {
	t.Parallel()
	p := start(t, "run --n 100 --m 2,30 --min-failures 100")
	if p.output(); !strings.Contains(p.stderr.String(), "before their stopping rule was met: 1.") {
		t.Errorf("it says %q", p.stderr.String())
	}
}

func TestUnfinishedPointsReportTheirFirstTrials(t *testing.T) {
	t.Parallel()
	const point = "run --n 200 --m 30 --noise 0.1 --format csv "
	row := parseCSV(t, start(t, point+"--trials 1e12 --max-time 300ms").output())[0]
	if row["done"] != "false" {
		t.Fatalf("got %v", row)
	}
	if row["trials"] != "0" {
		sameText(t, row["bit_errors"], parseCSV(t, start(t, point+"--trials "+row["trials"]).output())[0]["bit_errors"])
	}
	never := parseCSV(t, start(t, "run --n 30000 --load 0.2 --update shuffled --probes all --max-time 1ms --format csv").output())[0]
	sameText(t, never["trials"]+never["per"]+never["per_hi"]+never["ber"], "0")
}

func TestSpecFilesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	want := start(t, "run --n 50,60 --m 5 --noise 0.1:0.2:0.1 --max-steps 7 --trials 20 --seed 18446744073709551615 --format csv").output()
	for _, text := range []string{
		"n: [50, 60]\nload: 0.9\nnoise: 0.1:0.2:0.1\nmax-steps: 7\ntrials: 20\nseed: 18446744073709551615\n",
		"\ufeff# title\r\n---\r\nN:\r\n  - 50\r\n  - 60\r\n\r\nNoise: '.10, 0.20'\r\nmax_steps: 7.0\r\ntrials: 2e1\r\nseed: 18446744073709551615\r\n",
		"{\n\t\"n\": [50,60],\n\t\"noise\":\"0.1,0.2\",\"max_steps\":7,\"trials\":20,\"seed\":18446744073709551615}",
	} {
		sameText(t, start(t, "run --m 5 --format csv "+tempFile(t, "spec", text)).output(), want)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	t.Parallel()
	input := tempFile(t, "input.csv", "1,1\n")
	for line, want := range map[string]string{
		"run --n 0 --m 1":                                   "the nearest is 1",
		"run --n 9 --m 1 --noise 1.5":                       "the nearest is 1",
		"run --n 9 --m 1 --trials 0":                        "trials is 0",
		"run --n 9 --m 1 --trials 1.5":                      "one whole number",
		"run --n 1e6 --m 99 --trials 1e15":                  "more bits than can be counted",
		"run --n 9 --m 1 --precision NaN":                   "precision must be one number",
		"run --n 9 --m 1 --noise=":                          "noise is empty",
		"run --n 9 --m 1 --trails 5":                        "did you mean --trials?",
		"run --n 9 --m 1 --kernel mmx":                      "use auto, or one of",
		"run --n 9 --m 1 --threads 0":                       "the nearest is 1",
		"run --n 9 --m 1 --memory 4":                        "with its unit",
		"run --n 9 --m 1 --rule willshaw":                   "need the family sparse, not random",
		"run --patterns " + input + " --rule covariance":    "need the family sparse, not file",
		"run --n 7 --m 1 --code golay":                      "or the name of a file with a generator matrix",
		"run --n 9 --m 1 --out x.xlsx":                      "results cannot be written as .xlsx",
		"capacity --n 9 --measure ber":                      "needs a target",
		"run --n 9 --m 1 --format xml":                      "use table, csv, json",
		"run --n 9 --m 1 --out /no/such/x.csv":              "/no/such",
		"run --n 1e6 --load 0.1 --memory 99MB":              "lower m to",
		"run --family gold --n 1000 --m 1":                  "the nearest is 1023",
		"run " + tempFile(t, "a", "n: 9\nnoize: 0"):         `line 2: a spec has no key "noize": did you mean noise?`,
		"run " + tempFile(t, "b", "n: 9\nN: 8"):             "given twice",
		"run " + tempFile(t, "c", "1,-1\n"):                 "goes after --patterns",
		"run " + tempFile(t, "d", "n: 9\n---\nn: 8"):        "one sweep",
		"run --patterns " + tempFile(t, "e", "1,1\n1,1,-1"): "line 2",
		"run --n 9 --m 1 --m 2":                             "given twice",
		"run --n 9 --m 1 --max-time 1d":                     "such as 90s",
		"run --patterns " + input + " --out " + input:       "would replace the input",
		"recall x":               "hopsweep recall PATTERNS PROBES",
		"patterns --n 8,9 --m 1": "one value for each flag",
	} {
		start(t, line).refusal(want)
	}
}

func TestPrintedPatternsAreThoseOfTheTrial(t *testing.T) {
	t.Parallel()
	patterns := tempFile(t, "=gold.csv", start(t, "patterns --family gold --n 31 --m 12 --seed 3").output())
	const probing = " --probes all --update sync --max-steps 1 --theta 0.5 --trials 1 --format csv"
	fromFile := parseCSV(t, start(t, "run --patterns "+patterns+probing).output())[0]
	drawn := parseCSV(t, start(t, "run --family gold --n 31 --m 12 --seed 3"+probing).output())[0]
	if fromFile["bit_errors"] != drawn["bit_errors"] || drawn["bit_errors"] == "0" || fromFile["patterns"] != "'=gold.csv" {
		t.Errorf("the file gives %v, and the family %v", fromFile, drawn)
	}
}

// With one pattern of (1, 1), the weight between the two neurons is positive.
func TestRecallFollowsTheUpdateOrder(t *testing.T) {
	t.Parallel()
	files := "recall " + tempFile(t, "x", "1,1\n") + " " + tempFile(t, "s", "10\n01\n")
	sameText(t, start(t, files).output(), "-1,-1\n1,1\n")
	sameText(t, start(t, files+" --update sync --max-steps 3").output(), "-1,1\n1,-1\n")
	sameText(t, start(t, files+" --update sync --max-steps 4").output(), "1,-1\n-1,1\n")
}

func TestOutTakesItsFormatFromItsName(t *testing.T) {
	t.Parallel()
	const sweep = "run --n 60 --m 5,20 --theta -0.1 "
	dir := t.TempDir()
	sameText(t, start(t, sweep+"--out "+filepath.Join(dir, "r.json")).output(), "")
	text, err := os.ReadFile(filepath.Join(dir, "r.json"))
	must(t, err)
	var rows []map[string]any
	must(t, json.Unmarshal(text, &rows))
	for i, row := range parseCSV(t, start(t, sweep+"--format csv").output()) {
		for name, want := range row {
			sameText(t, strings.Replace(fmt.Sprint(rows[i][name]), "<nil>", "", 1), want)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the directory holds %v", entries)
	}
}

func TestTableSaysConstantsOnce(t *testing.T) {
	t.Parallel()
	table := start(t, "run --n 100 --m 2 --update sync,async").output()
	if strings.Count(table, "n=100") != 1 || !strings.Contains(table, "\nasync   0 [0, 0.0362]") {
		t.Error(table)
	}
}

func TestDryRunRunsNoSweep(t *testing.T) {
	t.Parallel()
	if text := start(t, "run --n 50000 --load 0.1,0.2 --trials 1e9 --dry-run").output(); !strings.Contains(text, "points  2\n") || !strings.Contains(text, "years") {
		t.Error(text)
	}
}
