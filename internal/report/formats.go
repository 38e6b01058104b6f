package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Formats are the ways to write rows, by name.
var Formats = map[string]func(io.Writer, Rows) error{"table": writeTable, "csv": writeCSV, "json": writeJSON}

// FormatNames are its keys, with the default first.
var FormatNames = []string{"table", "csv", "json"}

// The buffered writers here keep their first error for Flush.

func writeCSV(w io.Writer, rows Rows) error {
	fields := slices.DeleteFunc(fieldsOf(searchOf(rows)), protoreflect.FieldDescriptor.IsList)
	out := csv.NewWriter(w)
	_ = out.Write(header(nil, fields))
	var cells []string
	for row := range rows {
		cells = record(cells[:0], row, fields)
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

// WriteTrials writes CSV of single trials, each by its number, without the columns that mean nothing for one.
func WriteTrials(w io.Writer, trials iter.Seq2[uint64, *pb.Row]) error {
	left := strings.Fields("trials per_lo per_hi ber_lo ber_hi bad_networks first_failures theory theory_of theory_name done problem")
	fields := slices.DeleteFunc(fieldsOf(""), func(f protoreflect.FieldDescriptor) bool {
		return f.IsList() || slices.Contains(left, string(f.Name()))
	})
	out := csv.NewWriter(w)
	_ = out.Write(header([]string{"trial"}, fields))
	for trial, row := range trials {
		_ = out.Write(record([]string{strconv.FormatUint(trial, 10)}, row, fields))
	}
	out.Flush()
	return out.Error()
}

// searchOf returns the kind of search that some rows are the answers of, or "".
func searchOf(rows Rows) string {
	for row := range rows {
		return row.GetSearch()
	}
	return ""
}

// fieldsOf returns the columns of a grid, or of a search.
func fieldsOf(search string) []protoreflect.FieldDescriptor {
	first, last := rowFields.ByName("search"), rowFields.ByName("limit_inverse")
	if search != "" {
		first, last = rowFields.ByName("probes_run"), rowFields.ByName("overlap_histogram")
	}
	return fieldsWhere(func(f protoreflect.FieldDescriptor) bool {
		return f.Index() < first.Index() || f.Index() > last.Index()
	})
}

func fieldsWhere(keep func(protoreflect.FieldDescriptor) bool) (fields []protoreflect.FieldDescriptor) {
	for i := range rowFields.Len() {
		if keep(rowFields.Get(i)) {
			fields = append(fields, rowFields.Get(i))
		}
	}
	return fields
}

func header(cells []string, fields []protoreflect.FieldDescriptor) []string {
	for _, f := range fields {
		cells = append(cells, string(f.Name()))
	}
	return cells
}

func record(cells []string, row *pb.Row, fields []protoreflect.FieldDescriptor) []string {
	for _, f := range fields {
		text := cell(row.ProtoReflect(), f)
		if f.Kind() == protoreflect.StringKind && f.Name() != "diagonal" { // which is a word of ours, or a number
			text = inert(text)
		}
		cells = append(cells, text)
	}
	return cells
}

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	if text != "" && strings.ContainsAny(text[:1], "=+-@\t\r") {
		return "'" + text
	}
	return text
}

// writeJSON writes an array with a row on each line. Unlike protojson it gives counts as numbers, and every key in every row.
func writeJSON(w io.Writer, rows Rows) error {
	out, before := bufio.NewWriter(w), "\n"
	line, fields := []byte("["), fieldsOf(searchOf(rows))
	for row := range rows {
		line = append(line, before...)
		for i, opening := 0, `{"`; i < len(fields); i, opening = i+1, `,"` {
			f := fields[i]
			line = append(append(append(line, opening...), f.Name()...), `":`...)
			switch text := cell(row.ProtoReflect(), f); {
			case text == "":
				line = append(line, "null"...)
			case f.Kind() == protoreflect.StringKind:
				quoted, _ := json.Marshal(text)
				line = append(line, quoted...)
			default:
				line = append(line, text...)
			}
		}
		_, _ = out.Write(append(line, '}'))
		line, before = line[:0], ",\n"
	}
	_, _ = out.Write(append(line, "\n]\n"...))
	return out.Flush()
}

// cell returns a field as text, with numbers in full. It is empty if the row lacks it.
func cell(row protoreflect.Message, f protoreflect.FieldDescriptor) string {
	if !row.Has(f) {
		return ""
	}
	if f.IsList() {
		counts := make([]string, row.Get(f).List().Len())
		for i := range counts {
			counts[i] = strconv.FormatUint(row.Get(f).List().Get(i).Uint(), 10)
		}
		return "[" + strings.Join(counts, ",") + "]"
	}
	switch value := row.Get(f); f.Kind() {
	case protoreflect.DoubleKind:
		return strconv.FormatFloat(value.Float(), 'g', -1, 64)
	case protoreflect.Uint32Kind, protoreflect.Uint64Kind:
		return strconv.FormatUint(value.Uint(), 10)
	default:
		return value.String()
	}
}
