package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Formats are the ways to write rows, by name.
var Formats = map[string]func(io.Writer, Rows) error{"table": writeTable, "csv": writeCSV, "json": writeJSON}

// The buffered writers here keep their first error for Flush.

func writeCSV(w io.Writer, rows Rows) error {
	out, cells := csv.NewWriter(w), make([]string, rowFields.Len())
	for i := range cells {
		cells[i] = string(rowFields.Get(i).Name())
	}
	_ = out.Write(cells)
	for row := range rows {
		for i := range cells {
			f := rowFields.Get(i)
			if cells[i] = cell(row.ProtoReflect(), f); f.Kind() == protoreflect.StringKind {
				cells[i] = inert(cells[i])
			}
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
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
	line := []byte("[")
	for row := range rows {
		line = append(line, before...)
		for i, opening := 0, `{"`; i < rowFields.Len(); i, opening = i+1, `,"` {
			f := rowFields.Get(i)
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
