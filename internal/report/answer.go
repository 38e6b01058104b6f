package report

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/theory"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func addAnswer(row *pb.Row, a *sweep.Answer) {
	share := func(count int) *float64 {
		if count == sweep.None {
			return nil
		}
		return new(float64(count) / float64(a.Point.N))
	}
	row.Search, row.Measure, row.Target, row.Outcome = a.Kind, string(a.Measure), &a.Target, a.Outcome
	row.Trials, row.UnderAgain, row.Capped = &a.Trials, share(a.UnderAgain), &a.Capped
	if a.Kind == sweep.Capacity {
		row.LoadLo, row.LoadHi = share(a.Under), share(a.Over)
	} else {
		row.NoiseLo, row.NoiseHi = share(a.Under), share(a.Over)
	}
	if a.Count != sweep.None {
		row.Crossing = new(a.Crossing / float64(a.Point.N))
	}
	if l := a.Limit; l != nil {
		row.Limit, row.LimitLo, row.LimitHi = &l.Value, &l.Low, &l.High
		row.LimitSlope, row.LimitCubeRoot, row.LimitInverse = &l.Slope, &l.CubeRoot, &l.Inverse
	}
	addTheory(row, theory.For(a.Criterion, &a.Point.Point))
	for _, name := range a.Unknown() {
		row.ProtoReflect().Clear(rowFields.ByName(protoreflect.Name(name)))
	}
}

// answerLayout is the table of a search.
func answerLayout(kind string) layout {
	names := sweep.Searched(kind)
	count, share := rowFields.ByName(protoreflect.Name(names[0])), rowFields.ByName(protoreflect.Name(names[1]))
	heading := fmt.Sprintf("%s, as %s [95%%]", kind, share.Name())
	low, high := rowFields.ByName(share.Name()+"_lo"), rowFields.ByName(share.Name()+"_hi")
	answer := func(row *pb.Row) string {
		switch message := row.ProtoReflect(); {
		case message.Has(share):
			return interval(message.Get(share).Float(), message.Get(low).Float(), message.Get(high).Float())
		case message.Has(low):
			return "at least " + brief(row, low)
		case message.Has(high) && message.Get(high).Float() == 0:
			return "none"
		case message.Has(high):
			return "below " + brief(row, high)
		}
		return "-"
	}
	return layout{
		results: []result{{heading, answer}, resultOf(count), {"criterion", criterion}, {"outcome", outcome}},
		leaves:  []protoreflect.Name{share.Name(), count.Name(), "trials"},
	}
}

func criterion(row *pb.Row) string {
	text := fmt.Sprintf("%s < %g", row.GetMeasure(), row.GetTarget())
	switch {
	case row.GetMeasure() == string(stats.BER):
		return text
	case row.GetMinOverlap() == 1:
		return text + ", exact recall"
	}
	return fmt.Sprintf("%s, overlap %g", text, row.GetMinOverlap())
}

func outcome(row *pb.Row) string {
	text := row.GetOutcome()
	if text == sweep.RunsOut {
		text += " of members"
	}
	if row.UnderAgain != nil {
		text += "; under again by " + brief(row, rowFields.ByName("under_again"))
	}
	if row.GetCapped() {
		text += "; more trials would narrow it"
	}
	return text
}

// limitNote says what a row's series tends to, if it has a limit. The series is named by its columns that vary.
func limitNote(row *pb.Row, varying []column) string {
	if row.Limit == nil {
		return ""
	}
	var series strings.Builder
	for _, c := range varying {
		follows := c.field.Name() == "n" || c.field.Name() == "flips" || c.field.Name() == "probes"
		if text := brief(row, c.field); !follows && text != "-" {
			fmt.Fprintf(&series, ", %s=%s", c.field.Name(), text)
		}
	}
	return fmt.Sprintf("At infinite n%s, a fit in 1/sqrt(n) gives a load of %s.\n"+
		"  That interval is statistical only: a fit in n^(-1/3) gives %.3g, and one in 1/n gives %.3g.",
		&series, interval(row.GetLimit(), row.GetLimitLo(), row.GetLimitHi()), row.GetLimitCubeRoot(), row.GetLimitInverse())
}
