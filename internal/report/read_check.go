package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const changedAdvice = "the numbers were rounded or changed, so use the file as hopsweep wrote it"

// checkRow finds what hopsweep cannot have written.
func checkRow(row *pb.Row) error { return cmp.Or(checkWords(row), checkSizes(row), checkRates(row)) }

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

var realFields = fieldsWhere(func(f protoreflect.FieldDescriptor) bool { return f.Kind() == protoreflect.DoubleKind })

// checkSizes finds numbers that no axis can hold, NaN among them.
func checkSizes(row *pb.Row) error {
	const largest = 1e20 // beyond any count or parameter
	for _, f := range realFields {
		if x := row.ProtoReflect().Get(f).Float(); !(math.Abs(x) <= largest) {
			return fmt.Errorf("%s is %g, which cannot be: %s", f.Name(), x, changedAdvice)
		}
	}
	return nil
}

// checkRates finds those that a spreadsheet has rounded, or has read with the wrong decimal mark.
func checkRates(row *pb.Row) error {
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
			return fmt.Errorf("%s is %g, in an interval from %g to %g, which cannot be: %s", rate.name, value, low, high, changedAdvice)
		}
		if rate.errors != nil && rate.chances > 0 {
			if counted := float64(*rate.errors) / rate.chances; math.Abs(value-counted) > 0.01*counted {
				return fmt.Errorf("%s is %g, but the row's counts give %.4g: %s", rate.name, value, counted, changedAdvice)
			}
		}
	}
	return nil
}
