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

	"github.com/hopsweep/hopsweep/core/theory"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A column says what was run. If all rows have the same text in it, that is said once, above the table.
type column struct {
	field  protoreflect.FieldDescriptor
	text   string
	varies bool
}

// A result is a column of the table itself.
type result struct {
	heading string
	text    func(*pb.Row) string
}

func resultOf(f protoreflect.FieldDescriptor) result {
	return result{string(f.Name()), func(row *pb.Row) string { return brief(row, f) }}
}

// A layout is the results of a kind of sweep, and the columns that those make needless.
type layout struct {
	results []result
	leaves  []protoreflect.Name
}

var (
	gridLayout = layout{results: []result{
		{"pattern errors [95%]", func(row *pb.Row) string { return rate(row.Per, row.GetPerLo(), row.GetPerHi()) }},
		{"bit errors [95%]", func(row *pb.Row) string { return rate(row.Ber, row.GetBerLo(), row.GetBerHi()) }},
	}}
	// modelResults are shown if any row has them.
	modelResults = []protoreflect.Name{"average_overlap", "bits_per_synapse", "solved", "no_solution", "gave_up", "margin_reached", "theory"}
)

func writeTable(w io.Writer, rows Rows) error {
	l := gridLayout
	if kind := searchOf(rows); kind != "" {
		l = answerLayout(kind)
	}
	columns, results := l.describe(rows)
	if columns == nil {
		return nil
	}
	out := bufio.NewWriter(w)
	writeConstants(out, columns)
	columns = slices.DeleteFunc(columns, func(c column) bool { return !c.varies })
	for _, c := range slices.Backward(columns) {
		results = slices.Insert(results, 0, resultOf(c.field))
	}

	table, cells := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), make([]string, len(results))
	for i, r := range results {
		cells[i] = r.heading
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
	var notes []string
	for row := range rows {
		for i, r := range results {
			cells[i] = r.text(row)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t")+remark(row))
		for _, note := range []string{theoryNote(row), limitNote(row, columns)} {
			if note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	for _, note := range notes {
		fmt.Fprintf(table, "\n%s\n", note)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return out.Flush()
}

// describe returns the columns that say what ran: the parameters, the trials and so on. With no rows there are none.
// The results are the layout's, and those that only some models have.
func (l layout) describe(rows Rows) (columns []column, results []result) {
	shown := map[protoreflect.Name]bool{}
	trials := rowFields.ByName("trials")
	for _, f := range fieldsWhere(func(f protoreflect.FieldDescriptor) bool { return !slices.Contains(l.leaves, f.Name()) }) {
		if f.Index() <= trials.Index() && f.Name() != "patterns_digest" || f.Name() == "done" || f.Name() == "model_version" {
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
		shown["mean_overlap"] = shown["mean_overlap"] || row.GetTheoryOf() == "mean_overlap"
		first = false
	}
	if first {
		return nil, nil
	}
	results = slices.Clone(l.results)
	for _, f := range fieldsWhere(func(f protoreflect.FieldDescriptor) bool { return shown[f.Name()] }) {
		results = append(results, resultOf(f))
	}
	return columns, results
}

func theoryNote(row *pb.Row) string {
	if row.Theory == nil {
		return ""
	}
	return fmt.Sprintf("The theory of %s is %s", row.GetTheoryOf(), theory.Describe(row.GetTheoryName()))
}

// unremarkable are the values that only say that a feature is not used, or that nothing is amiss.
var unremarkable = map[string]string{"winners": "false", "temperature": "0", "anneal": "0", "noise_model": "exact", "done": "true"}

// GoesWithoutSaying reports whether a table's heading or a figure's caption leaves out a value that all rows share.
func GoesWithoutSaying(column, text string) bool { return text == "" || text == unremarkable[column] }

func writeConstants(w io.Writer, columns []column) {
	const width = 80
	line := ""
	for _, c := range columns {
		if c.varies || GoesWithoutSaying(string(c.field.Name()), c.text) {
			continue
		}
		said := fmt.Sprintf("%s=%s", c.field.Name(), shorten(c.field, c.text))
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

func rate(value *float64, low, high float64) string {
	if value == nil {
		return "-"
	}
	return interval(*value, low, high)
}

func interval(value, low, high float64) string {
	// Enough digits to tell the ends from the estimate, and a few failures from all.
	digits := 3
	text := func(x float64) string { return strconv.FormatFloat(x, 'g', digits, 64) }
	for digits < 15 && (low < value && text(low) == text(value) || high > value && text(high) == text(value)) {
		digits++
	}
	return fmt.Sprintf("%s [%s, %s]", text(value), text(low), text(high))
}

// remark ends a row's line with its problem, if it has one.
func remark(row *pb.Row) string {
	if row.GetProblem() == "" {
		return ""
	}
	return "  " + Printable(row.GetProblem())
}
