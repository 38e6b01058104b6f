package figure

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/sweep"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A column is the name of a field of a row.
type column string

var rowFields = (*pb.Row)(nil).ProtoReflect().Descriptor().Fields()

const histogram = "overlap_histogram"

func columnsWhere(keep func(column) bool) (columns []column) {
	for i := range rowFields.Len() {
		if c := column(rowFields.Get(i).Name()); keep(c) {
			columns = append(columns, c)
		}
	}
	return columns
}

func (c column) field() protoreflect.FieldDescriptor { return rowFields.ByName(protoreflect.Name(c)) }

func (c column) among(others ...column) bool { return slices.Contains(others, c) }

// isParameter reports whether a column says what was run, and not what came of it.
func (c column) isParameter() bool {
	return c.field().Index() <= column("seed").field().Index() || c.among("measure", "target", "model_version")
}

// isFoundBy reports whether a column is the answer of a kind of search, which is "" for a grid.
func (c column) isFoundBy(search string) bool {
	return search != "" && slices.Contains(sweep.Searched(search), string(c))
}

func (c column) isNumeric() bool {
	return c.field().Kind() != protoreflect.StringKind && c.field().Kind() != protoreflect.BoolKind
}

func (c column) isWhole() bool { return c.isNumeric() && c.field().Kind() != protoreflect.DoubleKind }

func (c column) isRate() bool { return c.among("per", "ber") }

func (c column) in(row *pb.Row) bool { return c.field() != nil && row.ProtoReflect().Has(c.field()) }

// text returns a row's value in full, or "" if it has none.
func (c column) text(row *pb.Row) string { return row.Text(string(c)) }

func (c column) number(row *pb.Row) float64 { return parse(c.text(row)) }

// agrees reports whether two rows have the same value. A histogram has no text to compare.
func (c column) agrees(a, b *pb.Row) bool {
	if c == histogram {
		return slices.Equal(a.GetOverlapHistogram(), b.GetOverlapHistogram())
	}
	return c.text(a) == c.text(b)
}

// parse returns the number that a text is, or none. Nothing that hopsweep measures comes near the bound.
func parse(text string) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(x) < 1e100 {
		return x
	}
	return none
}

// perUnit gives what a count is divided by, since counts from different numbers of trials cannot be compared.
func (c column) perUnit() column {
	switch {
	case c.among("bad_networks", "solved", "no_solution", "gave_up"):
		return "trials"
	case c.among("failures", "bit_errors", "cycled", "unsettled", "on_pattern", "on_negative", "on_other", "on_none", "ambiguous", "misses", "false_firings"):
		return "probes_run"
	}
	return ""
}

func (c column) words() string { return strings.ReplaceAll(string(c), "_", " ") }

func (c column) label() string { return cmp.Or(labels[c], c.words()) }

var labels = map[column]string{
	"family": "pattern family", "n": "neurons, n", "m": "patterns stored, M", "load": "load, M/n", "activity": "activity, f",
	"rule": "learning rule", "margin": "margin asked for", "train_noise": "training noise", "diagonal": "self-coupling",
	"theta": "threshold, θ", "theta_schedule": "thresholds by step", "tie": "tie rule", "update": "update order",
	"temperature": "temperature, T", "anneal": "starting temperature", "max_steps": "steps of recall", "average_steps": "steps averaged",
	"noise": "noise, share of bits flipped", "flips": "bits flipped", "probes": "probes per trial", "min_overlap": "least overlap that counts as recall",
	"patterns": "pattern file", "target": "target error rate",

	"per": "pattern error rate", "ber": "bit error rate", "probes_run": "probes run",
	"failures": "share of probes that failed", "bit_errors": "wrong bits per probe", "bad_networks": "share of networks with a failure",
	"cycled": "share of probes in a 2-cycle", "unsettled": "share of probes still moving", "ambiguous": "share of probes that were ambiguous",
	"mean_steps": "mean steps per probe", "mean_overlap": "mean final overlap", "average_overlap": "time-averaged overlap",
	"on_pattern": "share ending on their pattern", "on_negative": "share ending on its negative",
	"on_other": "share ending on another pattern", "on_none": "share ending on no pattern",
	"misses": "misses per probe", "false_firings": "false firings per probe",
	"solved": "share of networks solved", "no_solution": "share of networks with no solution", "gave_up": "share of networks given up",
	"least_margin": "smallest margin", "provable_flips": "flips provably corrected", "limit": "capacity at infinite n, M/n",
}

// answerLabels are for the columns that a search finds.
var answerLabels = map[column]string{
	"load": "capacity, M/n", "m": "capacity, patterns", "noise": "noise tolerance, share of bits", "flips": "noise tolerance, bits",
}
