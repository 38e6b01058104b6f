// Package report makes the rows of a sweep's results, and writes them for people and for programs.
package report

import (
	"iter"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Rows can be read more than once.
type Rows = iter.Seq[*pb.Row]

var rowFields = (*pb.Row)(nil).ProtoReflect().Descriptor().Fields()

// NewRow returns the row of a point.
func NewRow(p *sweep.Point, o *schedule.Outcome) *pb.Row {
	t := o.Tally
	row := &pb.Row{
		Seed: new(p.Seed), Trials: &t.Trials, ProbesRun: &t.Probes, Failures: &t.Failures.Sum, BitErrors: &t.BitErrors.Sum,
		BadNetworks: &t.Failures.Some, Cycled: &t.Cycled, Unsettled: &t.Unsettled,
		Done: new(o.Done), ModelVersion: trial.ModelVersion, Problem: o.Problem,
	}
	message := row.ProtoReflect()
	for i := range sweep.Parameters {
		f := rowFields.ByName(protoreflect.Name(sweep.Parameters[i].Name))
		message.Set(f, typed(f, sweep.Parameters[i].Format(p)))
	}
	if p.Patterns != nil {
		row.Patterns, row.PatternsDigest = p.Patterns.Name, p.Patterns.Digest
	}
	if t.Trials > 0 {
		per, ber := stats.PatternErrors(&t), stats.BitErrors(&t, p.N)
		row.Per, row.PerLo, row.PerHi = &per.Value, &per.Low, &per.High
		row.Ber, row.BerLo, row.BerHi = &ber.Value, &ber.Low, &ber.High
		row.MeanSteps, row.MeanOverlap = new(float64(t.Steps)/float64(t.Probes)), new(1-2*ber.Value)
	}
	return row
}

// typed reads a parameter's own text, which is always valid.
func typed(f protoreflect.FieldDescriptor, text string) protoreflect.Value {
	if f.Kind() == protoreflect.StringKind {
		return protoreflect.ValueOfString(text)
	}
	number, _ := strconv.ParseFloat(text, 64)
	if f.Kind() == protoreflect.DoubleKind {
		return protoreflect.ValueOfFloat64(number)
	}
	return protoreflect.ValueOfUint32(uint32(number))
}

// cell returns a field as text, with numbers in full. It is empty if the row lacks it.
func cell(row protoreflect.Message, f protoreflect.FieldDescriptor) string {
	if !row.Has(f) {
		return ""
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
