package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func readsAs(t *testing.T, text string, want ...*pb.Row) {
	t.Helper()
	if got, err := ReadRows(strings.NewReader(text)); err != nil || !slices.EqualFunc(got, want, func(a, b *pb.Row) bool { return proto.Equal(a, b) }) {
		t.Errorf("%.300q gives %v, %v", text, got, err)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for _, rows := range [][]*pb.Row{
		{
			{Family: "file", Patterns: "=a;\"b\",\n.csv", N: 100, Diagonal: "-0.5", ThetaSchedule: "-0.5/0", Seed: new(uint64(1<<64 - 1)), Per: new(1e-7 / 3), Done: new(true)},
			{Family: "file", Patterns: "None", N: 7, Trials: new(uint64(0)), Winners: new(false), Theta: new(0.0), Done: new(false)},
		},
		{{N: 100, Search: "capacity", Measure: "per", TheoryOf: "load", Outcome: "runs out", LoadLo: new(1.125)}},
	} {
		for _, format := range []string{"csv", "json"} {
			var text bytes.Buffer
			if err := Formats[format](&text, slices.Values(rows)); err != nil {
				t.Fatal(err)
			}
			readsAs(t, text.String(), rows...)
			readsAs(t, text.String()+text.String(), slices.Concat(rows, rows)...)
		}
		first := protojson.Format(&pb.GetResultsResponse{Rows: rows, NextPageToken: "more"})
		readsAs(t, first+protojson.Format(&pb.GetResultsResponse{Rows: rows}), slices.Concat(rows, rows)...)
	}
}

func TestATripThroughAnotherProgramChangesNothing(t *testing.T) {
	const original = "family,n,diagonal,per,done\ngold,1000,0.5,0.25,true\nrandom,64,zero,,false\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(original)
	for _, text := range []string{
		wide,
		"\ufeff" + strings.ReplaceAll(original, "\n", "\r\n"),
		strings.ReplaceAll(original, "\n", "\r"),
		strings.ReplaceAll(original, ",", "\t"),
		strings.ReplaceAll(original, ",", ", "),
		"My \"sweep, of n\n\n,,,,\n" + original + ",,,,\n\n# the end\n",
		"sep=;\nfamily;n;diagonal;per;done\ngold;1000;0,50;2,5E-01;TRUE\nrandom;64;zero;;FALSE\n",
		",family,n,diagonal,per,done\n0,gold,1000.0,0.5,0.25,True\n1,random,64.0,zero,NaN,False\n",
		"\"\",\"family\",\"n\",\"diagonal\",\"per\",\"done\"\n\"1\",\"gold\",1e+03,\"0.5\",0.25,TRUE\n\"2\",\"random\",64,\"zero\",NA,FALSE\n",
		"Done,Per,my note,Diagonal,N,Family,problem\n1,0.25,odd,0.5,1000,gold\n0,,,zero,64,random\n",
	} {
		readsAs(t, text,
			&pb.Row{Family: "gold", N: 1000, Diagonal: "0.5", Per: new(0.25), Done: new(true)},
			&pb.Row{Family: "random", N: 64, Diagonal: "zero", Done: new(false)})
	}
}

func TestWhatCouldBeMisreadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "no rows",
		"n,per\n":                              "no rows",
		"PK\x03\x04\x00":                       "not text",
		`{"hopsweep_shard":1,"shard":1}`:       "hopsweep merge",
		"1,-1,1\n":                             "no line names columns",
		"m  pattern errors [95%]\n":            "--format csv",
		"trial,n,per\n0,5,1\n":                 "--per-trial",
		"n,per,per\n5,0,1\n":                   "two columns named per",
		"n,per\n5,0,25\n":                      "line 2: the row has 3 cells",
		"n,m,per\n5,1,0.5\n5,2":                "line 3: the row has 2 cells",
		"n;per\n1.000;0,5\n":                   "thousands",
		"n,mean_steps\n5,\"1,234\"\n":          "thousands",
		"n,per\n5,25%\n":                       `per is "25%"`,
		"n,per\n5.5,0.1\n":                     "whole number",
		"n,per\n-5,0.1\n":                      "whole number",
		"n,seed\n5,18446744073709551616\n":     "too large",
		"n,load\n5,'NaN\n":                     "write a plain number",
		"n,load\n5,0_2\n":                      `load is "0_2"`,
		`[{"n":5,"load":"NaN"}]`:               "load is NaN, which cannot be",
		`[{"load": "Infinity"}]`:               "load is +Inf, which cannot be",
		"n,theta\n5,-1e308\n":                  "theta is -1e+308, which cannot be",
		"n,family\n5,Gold\n":                   `family cannot be "Gold"`,
		"n,outcome\n5,crosses.\n":              "outcome cannot be",
		"n,done\n5,WAHR\n":                     "true or false",
		"n;per\n5;487\n":                       "cannot be",
		"per,per_hi\n0,0.00\n":                 "rounded",
		"per,failures,probes_run\n0.00,1,6400": "counts give 0.0001563",
		`[{"n": 5}, {"n"`:                      "not whole JSON",
		`[{"n": 5}]] [{"n": 6}]`:               "not whole JSON",
		`[{"n": 5}, {"n": "five"}]`:            "row 2",
		`{"n": 5}`:                             "an array",
		`{"rows":[{}],"next_page_token":"x"}`:  "rows are missing",
	} {
		if _, err := ReadRows(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

// Work that grew as the square of the padding would not end.
func TestMuchPadding(t *testing.T) {
	const many = 1 << 17
	for _, text := range []string{
		strings.Repeat("[]", many) + `[{"n": 5}]` + strings.Repeat(" ", 32*many),
		"n,m" + strings.Repeat(",", 16*many) + strings.Repeat("\n5,1", many/4),
	} {
		if rows, err := ReadRows(strings.NewReader(text)); err != nil || rows[0].GetN() != 5 {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
}
