package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/store"
)

// keeps checks that results have all that some older ones had. They may have more columns, and a float's last digits vary by CPU.
func keeps(t *testing.T, what, results, older string) {
	t.Helper()
	got, want := parseCSV(t, results), parseCSV(t, older)
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s has %d rows, and had %d", what, len(got), len(want))
	}
	for i := range want {
		for column, text := range want[i] {
			was, _ := strconv.ParseFloat(text, 64)
			is, _ := strconv.ParseFloat(got[i][column], 64)
			if nearly := was != math.Trunc(was) && math.Abs(is/was-1) < 1e-9; got[i][column] != text && !nearly {
				t.Errorf("%s: row %d has %s = %q, and had %q", what, i+1, column, got[i][column], text)
			}
		}
	}
}

func TestWhatEarlierVersionsStoredOpensWhole(t *testing.T) {
	t.Parallel()
	results, err := filepath.Glob("testdata/stored/*/*.csv")
	if must(t, err); len(results) == 0 {
		t.Fatal("nothing is stored")
	}
	labs := map[string]*lab{}
	for _, path := range results {
		dir, name, want := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), ".csv"), readFile(t, path)
		if labs[dir] == nil { // it has no worker, so nothing can be computed again
			labs[dir] = &lab{t: t, dir: t.TempDir()}
			must(t, os.WriteFile(filepath.Join(labs[dir].dir, store.FileName), []byte(readFile(t, filepath.Join(dir, store.FileName))), 0o600))
			labs[dir].start(anyPorts)
		}
		keeps(t, "the store's "+name, labs[dir].client("results --format csv "+name).output(), want)
		keeps(t, "the merge of "+name, start(t, "merge --format csv "+filepath.Join(dir, "shards", name)).output(), want)
		for _, file := range []string{path, filepath.Join(dir, name+".json")} {
			rows, err := report.LoadRows(file)
			var again strings.Builder
			must(t, err)
			must(t, report.Formats["csv"](&again, slices.Values(rows)))
			keeps(t, file, again.String(), want)
			start(t, "plot "+file+" --out "+filepath.Join(t.TempDir(), "figure.svg")).output()
		}
	}
}
