package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"

	"github.com/hopsweep/hopsweep/core/trial"
)

// WriteSteps writes a probe's path, in one of the Formats.
func WriteSteps(w io.Writer, format string, steps []trial.Step) error {
	names, records, objects := []string{"step", "overlap", "energy", "flips", "bit_errors"}, [][]string{}, []map[string]any{}
	for i, s := range steps {
		record, object := []string{}, map[string]any{}
		for j, value := range []any{i, s.Overlap, s.Energy, s.Flips, s.Wrong} {
			text := fmt.Sprint(value)
			if number, ok := value.(float64); ok && format == "table" {
				text = fmt.Sprintf("%.5f", number)
			}
			record, object[names[j]] = append(record, text), value
		}
		records, objects = append(records, record), append(objects, object)
	}
	records = append([][]string{names}, records...)
	switch format {
	case "json":
		return json.NewEncoder(w).Encode(objects)
	case "csv":
		return csv.NewWriter(w).WriteAll(records)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, record := range records {
		fmt.Fprintln(table, strings.Join(record, "\t"))
	}
	return table.Flush()
}

// Ending says what became of the one probe of a tally.
func Ending(t *trial.Tally) string {
	verdict, how, where := "is recalled", "comes to rest", "on no stored pattern"
	if t.Failures.Sum > 0 {
		verdict = "fails"
	}
	switch {
	case t.Cycled > 0:
		how = "ends in a 2-cycle, and at max-steps is"
	case t.Unsettled > 0:
		how = "ends still moving, and at max-steps is"
	}
	switch {
	case t.OnPattern > 0:
		where = "on its pattern"
	case t.OnNegative > 0:
		where = "on its pattern's negative"
	case t.OnOther > 0:
		where = "on another stored pattern"
	}
	return fmt.Sprintf("The probe %s. It %s %s, with %s wrong.", verdict, how, where, english.Plural(int(t.BitErrors.Sum), "bit", ""))
}
