package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// MaxResultBytes is the size of the largest file of results that is read.
const MaxResultBytes = 256 * humanize.MByte

// LoadRows reads the results in a file, which may be a pipe.
func LoadRows(path string) ([]*pb.Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := ReadRows(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Printable(path), err)
	}
	return rows, nil
}

// ReadRows reads results from CSV, from JSON, or from the API's answers as grpcurl prints them. The content says which.
func ReadRows(r io.Reader) (rows []*pb.Row, err error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxResultBytes+1))
	switch start := bytes.TrimSpace(text); {
	case err != nil:
		return nil, err
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("this is not text: give results as CSV (UTF-8) or JSON")
	case len(text) > MaxResultBytes:
		return nil, fmt.Errorf("results may take at most %s: save only the rows to draw", humanize.Bytes(MaxResultBytes))
	case bytes.HasPrefix(start, []byte("[")), bytes.HasPrefix(start, []byte("{")):
		rows, err = readJSON(text)
	case len(start) > 0:
		rows, err = readCSV(bytes.ToValidUTF8(text, []byte("?")))
	}
	if err == nil && len(rows) == 0 {
		return nil, errors.New("there are no rows: save some with 'hopsweep run --out results.csv'")
	}
	return rows, err
}

// readJSON takes arrays of rows, or the pages of GetResults, one after another.
func readJSON(text []byte) (rows []*pb.Row, err error) {
	more := false
	for in := json.NewDecoder(bytes.NewReader(text)); ; {
		rest := bytes.TrimSpace(text[in.InputOffset():])
		if len(rest) == 0 {
			break
		}
		var page struct {
			Rows []json.RawMessage `json:"rows"`
			Next string            `json:"next_page_token"`
		}
		var into any = &page
		if rest[0] == '[' {
			into = &page.Rows
		}
		if err := in.Decode(into); err != nil {
			return nil, fmt.Errorf("this is not whole JSON results (%w): save them again", err)
		}
		for _, object := range page.Rows {
			row := &pb.Row{}
			err := protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(object, row)
			if err := cmp.Or(err, checkRow(row)); err != nil {
				return nil, fmt.Errorf("row %d: %w", len(rows)+1, err)
			}
			rows = append(rows, row)
		}
		more = page.Next != ""
	}
	switch {
	case more:
		return nil, errors.New("this has a next_page_token, so rows are missing: append the other pages, or use 'hopsweep results'")
	case len(rows) == 0:
		return nil, errors.New(`there are no rows: JSON results are an array of them, or {"rows": [...]}`)
	}
	return rows, nil
}

func checkRow(row *pb.Row) error { return cmp.Or(checkWords(row), checkRates(row)) }

// searchWords are the choices in a search's columns.
var searchWords = map[string][]string{
	"search":  {sweep.Capacity, sweep.Tolerance},
	"outcome": {sweep.Crosses, sweep.CrossesTwice, sweep.NeverCrosses, sweep.RunsOut, sweep.StartsAbove, sweep.Undecided},
}

// checkWords finds those that were mistyped, each of which would become a curve of its own.
func checkWords(row *pb.Row) error {
	for _, name := range []string{"family", "rule", "tie", "update", "noise_model", "cycles", "search", "outcome"} {
		word, choices := row.Text(name), trial.Choices[name]
		if choices == nil {
			choices = searchWords[name]
		}
		if word != "" && !slices.Contains(choices, word) {
			return fmt.Errorf("%s cannot be %.50q: use %s", name, word, strings.Join(choices, ", "))
		}
	}
	return nil
}

// checkRates finds those that a spreadsheet has rounded, or has read with the wrong decimal mark.
func checkRates(row *pb.Row) error {
	const advice = "the numbers were rounded or changed, so use the file as hopsweep wrote it"
	for _, rate := range []struct {
		name             string
		value, low, high *float64
		errors           *uint64
		chances          float64
	}{
		{"per", row.Per, row.PerLo, row.PerHi, row.Failures, float64(row.GetProbesRun())},
		{"ber", row.Ber, row.BerLo, row.BerHi, row.BitErrors, float64(row.GetProbesRun()) * float64(row.GetN())},
	} {
		if rate.value == nil {
			continue
		}
		value := *rate.value
		low, high := *cmp.Or(rate.low, &value), *cmp.Or(rate.high, &value)
		if ordered := 0 <= low && low <= value && value <= high && high <= 1; !ordered || rate.high != nil && high == 0 {
			return fmt.Errorf("%s is %g, in an interval from %g to %g, which cannot be: %s", rate.name, value, low, high, advice)
		}
		if rate.errors != nil && rate.chances > 0 {
			if counted := float64(*rate.errors) / rate.chances; math.Abs(value-counted) > 0.01*counted {
				return fmt.Errorf("%s is %g, but the row's counts give %.4g: %s", rate.name, value, counted, advice)
			}
		}
	}
	return nil
}
