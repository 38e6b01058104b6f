package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"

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
		rows, err = readJSON(start)
	case len(start) > 0:
		rows, err = readCSV(bytes.ToValidUTF8(text, []byte("?")))
	}
	if err == nil && len(rows) == 0 {
		return nil, errors.New("there are no rows: save some with 'hopsweep run --out results.csv'")
	}
	return rows, err
}

// readJSON takes arrays of rows, or the pages of GetResults, one after another. The text has no space around it.
func readJSON(text []byte) (rows []*pb.Row, err error) {
	more := false
	for in := json.NewDecoder(bytes.NewReader(text)); ; {
		rest := bytes.TrimSpace(text[in.InputOffset():])
		if len(rest) == 0 {
			break
		}
		var page struct {
			Rows  []json.RawMessage `json:"rows"`
			Next  string            `json:"next_page_token"`
			Shard int               `json:"hopsweep_shard"`
		}
		var into any = &page
		if rest[0] == '[' {
			into = &page.Rows
		}
		if err := in.Decode(into); err != nil {
			return nil, fmt.Errorf("this is not whole JSON results (%w): save them again", err)
		}
		if page.Shard != 0 {
			return nil, errors.New("this is a shard, which has no rows yet: give all the shards to 'hopsweep merge', which takes --plot")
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
