package report

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/internal/number"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// maxTitleLines is how far down a header is looked for.
const maxTitleLines = 50

var (
	// absent is what pandas, R, MATLAB and spreadsheets write for no value.
	absent = []string{"", "na", "n/a", "#n/a", "<na>", "nan", "null", "<missing>"}
	// grouped matches 1,000 and 1.000, which are a thousand to some and one to others.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)

	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	plainNumber = strings.NewReplacer(",", ".", "−", "-")
)

// A sheet is a CSV file whose header has been found.
type sheet struct {
	*csv.Reader
	fields []protoreflect.FieldDescriptor // by cell; nil for a column that is not hopsweep's
	needed int                            // the fewest cells in a row
}

func readCSV(text []byte) (rows []*pb.Row, err error) {
	if bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n")) { // which encoding/csv does not take for a line's end
		text = []byte(lineEnds.Replace(string(text)))
	}
	s, err := findHeader(text)
	for err == nil {
		var cells []string
		if cells, err = s.Read(); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			break
		}
		var row *pb.Row
		switch {
		case strings.TrimSpace(strings.Join(cells, "")) == "", strings.HasPrefix(cells[0], "#") && len(cells) < len(s.fields):
		case isHeader(cells): // of files that were joined
			err = s.setHeader(cells)
		default:
			row, err = s.row(cells)
			rows = append(rows, row)
		}
		if line, _ := s.FieldPos(0); err != nil {
			err = fmt.Errorf("line %d: %w", line, err)
		}
	}
	return nil, err
}

// findHeader takes the separator that gives the most names, since a title or a cell may have a few between other marks.
func findHeader(text []byte) (*sheet, error) {
	var best sheet
	var header []string
	for _, separator := range ",;\t|" {
		in := csv.NewReader(bytes.NewReader(text))
		in.Comma, in.FieldsPerRecord, in.TrimLeadingSpace = separator, -1, separator != '\t'
		for range maxTitleLines {
			if cells, err := in.Read(); err == nil && isHeader(cells) {
				if countNames(cells) > countNames(header) {
					best.Reader, header = in, cells
				}
				break
			}
		}
	}
	if header != nil {
		return &best, best.setHeader(header)
	}
	if bytes.Contains(text, []byte("[95%]")) {
		return nil, errors.New("this is a table for people, with its numbers rounded: save the results with --format csv or json")
	}
	return nil, errors.New("no line names columns such as n, load and per: give results as hopsweep writes them with --format csv or json")
}

func fieldNamed(name string) protoreflect.FieldDescriptor {
	return rowFields.ByName(protoreflect.Name(spec.FieldName(name)))
}

func countNames(cells []string) (names int) {
	for _, cell := range cells {
		if fieldNamed(cell) != nil {
			names++
		}
	}
	return names
}

// isHeader looks for two names and no number, since a row holds names too, in measure and theory_of.
func isHeader(cells []string) bool {
	isNumber := func(cell string) bool { return cell != "" && cell[0] >= '0' && cell[0] <= '9' }
	return !slices.ContainsFunc(cells, isNumber) && countNames(cells) >= 2
}

func (s *sheet) setHeader(cells []string) error {
	s.fields, s.needed = nil, 0
	for i, name := range cells {
		f := fieldNamed(name)
		switch {
		case name == "trial":
			return errors.New("these are single trials, from --per-trial: give the results that --out writes")
		case f != nil && slices.Contains(s.fields, f):
			return fmt.Errorf("there are two columns named %s: delete one", f.Name())
		case f != nil && f.IsList():
			f = nil
		case f != nil && f.Name() != "problem": // some programs drop a row's last cell if it is empty, as that mostly is
			s.needed = i + 1
		}
		s.fields = append(s.fields, f)
	}
	return nil
}

func (s *sheet) row(cells []string) (*pb.Row, error) {
	width := min(len(cells), len(s.fields))
	if width < s.needed || strings.TrimSpace(strings.Join(cells[width:], "")) != "" {
		return nil, fmt.Errorf("the row has %d cells, and the header %d: make them agree, or delete the row (in R, write with row.names=FALSE)", len(cells), len(s.fields))
	}
	row := &pb.Row{}
	for i, f := range s.fields[:width] {
		text := strings.TrimSpace(cells[i])
		if f == nil || slices.Contains(absent, strings.ToLower(text)) {
			continue
		}
		value, err := s.value(f, text)
		if err != nil {
			return nil, fmt.Errorf("%s is %.50q: %w", f.Name(), text, err)
		}
		row.ProtoReflect().Set(f, value)
	}
	return row, checkRow(row)
}

func (s *sheet) value(f protoreflect.FieldDescriptor, text string) (value protoreflect.Value, err error) {
	x, isNumber := number.Parse(plainNumber.Replace(strings.TrimPrefix(text, "'")))
	switch kind := f.Kind(); {
	case f.Name() == "diagonal" && isNumber:
		return protoreflect.ValueOfString(strconv.FormatFloat(x, 'f', -1, 64)), nil
	case kind == protoreflect.StringKind:
		if inert(text[1:]) == text {
			text = text[1:]
		}
		return protoreflect.ValueOfString(text), nil
	case kind == protoreflect.BoolKind:
		truth, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return value, errors.New("write true or false")
		}
		return protoreflect.ValueOfBool(truth), nil
	case !isNumber:
		return value, errors.New("write a plain number, with no unit and no mark between thousands")
	case grouped.MatchString(text) && (kind != protoreflect.DoubleKind || s.Comma == ',' && strings.Contains(text, ",")):
		return value, errors.New("that may be thousands or a fraction, so write it with no mark between thousands")
	case kind == protoreflect.DoubleKind:
		return protoreflect.ValueOfFloat64(x), nil
	}
	count, err := strconv.ParseUint(text, 10, 64) // a seed may have more digits than a float
	if err != nil {
		count = uint64(math.Mod(x, 1<<64)) // each CPU converts a larger one in its own way
	}
	switch {
	case float64(count) != x || f.Kind() == protoreflect.Uint32Kind && count > math.MaxUint32:
		return value, errors.New("write a whole number that is not negative or too large")
	case f.Kind() == protoreflect.Uint32Kind:
		return protoreflect.ValueOfUint32(uint32(count)), nil
	}
	return protoreflect.ValueOfUint64(count), nil
}
