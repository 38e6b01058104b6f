// Package report makes the rows of a sweep's results, writes them for people and for programs, and reads them back.
package report

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/theory"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Rows can be read more than once.
type Rows = iter.Seq[*pb.Row]

var rowFields = (*pb.Row)(nil).ProtoReflect().Descriptor().Fields()

// RowsOf returns the rows of some points.
func RowsOf(points []sweep.Point, outcomes []schedule.Outcome) Rows {
	return func(yield func(*pb.Row) bool) {
		for i := range outcomes {
			if !yield(NewRow(&points[i], &outcomes[i])) {
				return
			}
		}
	}
}

// NewRow returns the row of a point, or of a search's curve.
func NewRow(p *sweep.Point, o *schedule.Outcome) *pb.Row {
	if o.Answer != nil {
		p = &o.Answer.Point
	}
	row := &pb.Row{Seed: new(p.Seed), Done: new(o.Done), ModelVersion: trial.ModelVersion, Problem: o.Problem}
	message := row.ProtoReflect()
	for i := range sweep.Parameters {
		f := rowFields.ByName(protoreflect.Name(sweep.Parameters[i].Name))
		if text := sweep.Parameters[i].Format(p); text != "" {
			message.Set(f, typed(f, text))
		}
	}
	if p.Patterns != nil {
		row.Patterns, row.PatternsDigest = p.Patterns.Name, p.Patterns.Digest
	}
	if o.Answer != nil {
		addAnswer(row, o.Answer)
	} else {
		addTally(row, &p.Point, o.Tally)
	}
	return row
}

func addTally(row *pb.Row, p *trial.Point, t trial.Tally) {
	row.Trials, row.ProbesRun, row.Failures, row.BitErrors = &t.Trials, &t.Probes, &t.Failures.Sum, &t.BitErrors.Sum
	row.BadNetworks, row.Cycled, row.Unsettled = &t.Failures.Some, &t.Cycled, &t.Unsettled
	addTheory(row, theory.At(p))
	if t.Trials == 0 {
		return
	}
	per, ber := stats.PatternErrors(&t), stats.BitErrors(&t, p.N)
	row.Per, row.PerLo, row.PerHi = &per.Value, &per.Low, &per.High
	row.Ber, row.BerLo, row.BerHi = &ber.Value, &ber.Low, &ber.High
	row.MeanSteps, row.MeanOverlap = new(float64(t.Steps)/float64(t.Probes)), new(p.MeanOverlap(t.BitErrors.Sum, t.Misses, float64(t.Probes)))
	addEndings(row, p, &t)
	addLearning(row, p, &t)
}

func addTheory(row *pb.Row, p theory.Prediction) {
	if p.Theory != "" {
		row.Theory, row.TheoryOf, row.TheoryName = new(p.Value), p.Column, p.Theory
	}
}

func addEndings(row *pb.Row, p *trial.Point, t *trial.Tally) {
	row.OnPattern, row.OnNegative, row.OnOther, row.OnNone = &t.OnPattern, &t.OnNegative, &t.OnOther, new(t.Probes-t.OnPattern-t.OnNegative-t.OnOther)
	row.Ambiguous, row.OverlapHistogram = &t.Ambiguous, t.Overlaps[:]
	var failures []string
	for _, f := range t.Failed() {
		failures = append(failures, fmt.Sprintf("trial %d probe %d", f.Trial, f.Probe))
	}
	row.FirstFailures = strings.Join(failures, "; ")
	if p.Hot() {
		row.AverageOverlap = new(p.MeanOverlap(t.LateErrors, t.LateMisses, float64(t.Probes)*float64(p.AverageSteps)))
	}
	if p.Family == pattern.SparseFamily {
		row.Misses, row.FalseFirings, row.BitsPerSynapse = &t.Misses, new(t.BitErrors.Sum-t.Misses), new(stats.BitsPerSynapse(t, p))
	}
}

func addLearning(row *pb.Row, p *trial.Point, t *trial.Tally) {
	if t.Solved+t.Impossible+t.GaveUp > 0 {
		row.Solved, row.NoSolution, row.GaveUp = &t.Solved, &t.Impossible, &t.GaveUp
	}
	if p.Rule != rule.Margin {
		return
	}
	row.MarginReached, row.LeastMargin = new(float64(t.Margins)*trial.MarginUnit/float64(t.Trials)), new(float64(t.LeastMargin)*trial.MarginUnit)
	// The proof is for the weights alone.
	if p.Theta.IsZero() && p.ThetaSchedule == "" && !p.Hot() && !p.Winners && !p.Diagonal.Numeric() {
		row.ProvableFlips = new(uint64(t.LeastCorrects))
	}
}

// typed reads a parameter's own text, which is always valid.
func typed(f protoreflect.FieldDescriptor, text string) protoreflect.Value {
	if f.Kind() == protoreflect.StringKind {
		return protoreflect.ValueOfString(text)
	}
	if f.Kind() == protoreflect.BoolKind {
		return protoreflect.ValueOfBool(text == "true")
	}
	number, _ := strconv.ParseFloat(text, 64)
	if f.Kind() == protoreflect.DoubleKind {
		return protoreflect.ValueOfFloat64(number)
	}
	return protoreflect.ValueOfUint32(uint32(number))
}
