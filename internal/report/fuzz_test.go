package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func written(t *testing.T, format string, rows ...*pb.Row) string {
	var text strings.Builder
	if err := Formats[format](&text, slices.Values(rows)); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// FuzzReadRows checks that a row which is read has only finite numbers, and is read the same once it is written again.
func FuzzReadRows(f *testing.F) {
	for _, text := range []string{
		"family,n,load,diagonal,per,per_lo,per_hi,failures,probes_run,done\ngold,1e3,0.1,0.5,0.25,0.2,0.3,1,4,true\nrandom,64,.2,zero,,,,,,0\n",
		"A title\r\nN;Theta;Seed;note\r\n100;-0,5;18446744073709551615;x\r\n# the end",
		"n\tsearch\toutcome\tload_lo\n100\tcapacity\tcrosses\t0.125\n",
		`[{"n": 5, "theta": -1e-9, "overlap_histogram": [1, 2], "problem": null}]`,
		`{"rows": [{"n": 5, "trials": "7"}], "next_page_token": "x"} {"rows": [{"winners": true}]}`,
		`[{"n": 5, "load": "Infinity"}]`,
		"n,load\n5,'NaN\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := ReadRows(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, row := range rows[:min(len(rows), 5)] {
			kept := &pb.Row{}
			for f, value := range row.ProtoReflect().Range {
				if f.Kind() == protoreflect.DoubleKind && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)) {
					t.Fatalf("%s is %v", f.Name(), value)
				}
				if slices.Contains(fieldsOf(row.GetSearch()), f) {
					kept.ProtoReflect().Set(f, value)
				}
			}
			readsAs(t, written(t, "json", kept), kept)
		}
	})
}

// FuzzDialect checks that results read the same with any separator, line ending and encoding.
func FuzzDialect(f *testing.F) {
	f.Add("=a;\"b\",\n.csv", "", 0.5, uint64(1<<64-1), uint8(0))
	f.Add("my patterns", "it needs less,n,m", -1.125, uint64(1000), uint8(1))
	f.Add("x", "two\nlines", 1e-300, uint64(1<<53+1), uint8(0b1011))
	f.Fuzz(func(t *testing.T, patterns, problem string, theta float64, seed uint64, dialect uint8) {
		row := &pb.Row{Family: "file", Patterns: patterns, N: 100, Theta: &theta, Seed: &seed, Problem: problem}
		clean := written(t, "csv", row, row)
		want, err := ReadRows(strings.NewReader(clean))
		if !utf8.ValidString(clean) || strings.ContainsAny(clean, "\x00\r") || !(math.Abs(theta) <= trial.MaxTheta) {
			return
		}
		// Text may lose its padding, or be taken for a missing value.
		if err != nil || len(want) != 2 || want[0].GetTheta() != theta || want[0].GetSeed() != seed || !proto.Equal(want[0], want[1]) {
			t.Fatalf("%v came back as %v, %v", row, want, err)
		}
		readsAs(t, written(t, "json", row), row)

		records, _ := csv.NewReader(strings.NewReader(clean)).ReadAll()
		var text string
		for _, record := range records {
			var line bytes.Buffer
			out := csv.NewWriter(&line)
			out.Comma = rune(",;\t|"[dialect%4])
			_ = out.WriteAll([][]string{record})
			text += strings.TrimSuffix(line.String(), "\n") + []string{"\n", "\r\n", "\r"}[dialect/4%3]
		}
		encodings := []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}
		text, _ = encodings[dialect/12%4].NewEncoder().String(text)
		readsAs(t, text, want...)
	})
}
