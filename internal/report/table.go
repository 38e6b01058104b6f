package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A column is said once above the table, if all rows have the same text in it.
type column struct {
	field  protoreflect.FieldDescriptor
	text   string
	varies bool
}

var (
	modelResults = []protoreflect.Name{"average_overlap", "bits_per_synapse", "solved", "no_solution", "gave_up", "margin_reached"}
	// goesWithoutSaying is left out above the table.
	goesWithoutSaying = []string{"winners=false", "temperature=0", "anneal=0", "noise_model=exact", "done=true"}
)

func writeTable(w io.Writer, rows Rows) error {
	columns, extras := describe(rows)
	if columns == nil {
		return nil
	}
	out := bufio.NewWriter(w)
	writeConstants(out, columns)
	columns = slices.DeleteFunc(columns, func(c column) bool { return !c.varies })

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, c := range columns {
		fmt.Fprint(table, c.field.Name(), "\t")
	}
	fmt.Fprintln(table, strings.Join(header([]string{"pattern errors [95%]", "bit errors [95%]"}, extras), "\t"))
	for row := range rows {
		for _, c := range columns {
			fmt.Fprint(table, brief(row, c.field), "\t")
		}
		fmt.Fprintf(table, "%s\t%s", rate(row.Per, row.GetPerLo(), row.GetPerHi()), rate(row.Ber, row.GetBerLo(), row.GetBerHi()))
		for _, f := range extras {
			fmt.Fprint(table, "\t", brief(row, f))
		}
		fmt.Fprintln(table, remark(row))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return out.Flush()
}

// describe returns the columns that say what ran: the parameters, the trials and so on. With no rows there are none.
// The extras are the results that only some models have.
func describe(rows Rows) (columns []column, extras []protoreflect.FieldDescriptor) {
	shown := map[protoreflect.Name]bool{}
	trials := rowFields.ByName("trials")
	for i := range rowFields.Len() {
		if f := rowFields.Get(i); f.Index() <= trials.Index() && f.Name() != "patterns_digest" || f.Name() == "done" || f.Name() == "model_version" {
			columns = append(columns, column{field: f})
		}
	}
	first := true
	for row := range rows {
		for i := range columns {
			c := &columns[i]
			if text := cell(row.ProtoReflect(), c.field); first {
				c.text = text
			} else if text != c.text {
				c.varies = true
			}
		}
		for _, name := range modelResults {
			shown[name] = shown[name] || row.ProtoReflect().Has(rowFields.ByName(name))
		}
		first = false
	}
	if first {
		return nil, nil
	}
	return columns, fieldsWhere(func(f protoreflect.FieldDescriptor) bool { return shown[f.Name()] })
}

func writeConstants(w io.Writer, columns []column) {
	const width = 80
	line := ""
	for _, c := range columns {
		said := fmt.Sprintf("%s=%s", c.field.Name(), shorten(c.field, c.text))
		if c.varies || c.text == "" || slices.Contains(goesWithoutSaying, said) {
			continue
		}
		if len(line)+len(said) > width {
			fmt.Fprintln(w, strings.TrimSpace(line))
			line = ""
		}
		line += said + "  "
	}
	fmt.Fprintf(w, "%s\n\n", strings.TrimSpace(line))
}

func brief(row *pb.Row, f protoreflect.FieldDescriptor) string {
	return cmp.Or(shorten(f, cell(row.ProtoReflect(), f)), "-")
}

// shorten rounds a share that was worked out from a count, and keeps users' text on its line.
func shorten(f protoreflect.FieldDescriptor, text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil && f.Kind() == protoreflect.DoubleKind && len(text) > 10 {
		return strconv.FormatFloat(number, 'g', 5, 64)
	}
	return Printable(text)
}

// Printable escapes the control characters of users' text, which a terminal would obey.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

func rate(value *float64, low, high float64) string {
	if value == nil {
		return "-"
	}
	// Enough digits to tell the ends from the estimate, and a few failures from all.
	digits := 3
	text := func(x float64) string { return strconv.FormatFloat(x, 'g', digits, 64) }
	for digits < 15 && (low < *value && text(low) == text(*value) || high > *value && text(high) == text(*value)) {
		digits++
	}
	return fmt.Sprintf("%s [%s, %s]", text(*value), text(low), text(high))
}

func remark(row *pb.Row) string {
	if row.GetProblem() == "" {
		return ""
	}
	return "  " + Printable(row.GetProblem())
}
