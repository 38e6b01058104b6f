package figure

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/hopsweep/hopsweep/core/inspect"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// OfReplay returns the figure of one probe's path.
func OfReplay(p *sweep.Point, number uint64, probe int, steps []trial.Step, tally *trial.Tally) *Figure {
	var overlaps, energies []float64
	for _, step := range steps {
		overlaps, energies = append(overlaps, step.Overlap), append(energies, step.Energy)
	}
	f := &Figure{panels: []panel{
		sequence("overlap", "step", "overlap with the pattern", 0, overlaps),
		sequence("energy", "step", "energy per neuron", 0, energies),
	}}
	f.note("Trial %d, probe %d. %s", number, probe, report.Ending(tally))
	f.notePoint(p, func(column) bool { return true })
	return f
}

// sequence draws values against their numbers, which start at first.
func sequence(title, xLabel, yLabel string, first int, values []float64) panel {
	c := &curve{style: styleOf(0, 1, false), x: &axis{label: xLabel, whole: true}, y: &axis{label: yLabel}, joined: true}
	if len(values) > crowd {
		c.shape = nil
	}
	for i, value := range values {
		c.add(float64(first+i), exactly(tidy(value)))
	}
	return panel{title, c.x, c.y, []layer{c}}
}

// OfInspection returns the figure of one network's distributions.
func OfInspection(p *sweep.Point, number uint64, r *inspect.Report) *Figure {
	f := &Figure{}
	f.note("The network of trial %d.", number)
	sample := func(title, label, unit string, values []float64, of int) {
		if len(values) == 0 {
			return
		}
		if f.panels = append(f.panels, distribution(title, label, "share of "+unit, values)); len(values) < of {
			f.note("The %s are the first %s of %s.", title, humanize.Comma(int64(len(values))), humanize.Comma(int64(of)))
		}
	}
	sample("correlations", "inner product of two patterns", "pairs", r.Products, r.M*(r.M-1)/2)
	sample("aligned fields", "x(h − θ) in a stored pattern", "neurons", r.Aligned, r.M*r.N)
	if r.Eigenvalues != nil {
		f.panels = append(f.panels, sequence("eigenvalues", "rank, from the smallest", "eigenvalue of the weights", 1, r.Eigenvalues))
	}
	switch {
	case r.Eigenvalues == nil:
		f.note("Eigenvalues are found only for n up to %d.", inspect.MaxSpectrum)
	case p.Rule == rule.Margin || p.Rule == rule.Robust:
		f.note("The eigenvalues are those of the weights' symmetric part.")
	}
	f.caption = append(f.caption, r.Remarks...)
	f.notePoint(p, func(c column) bool {
		return c.field().Index() <= column("theta").field().Index() || c.among("patterns", "seed", "model_version")
	})
	return f
}

// notePoint adds the parameters that matter to the caption.
func (f *Figure) notePoint(point *sweep.Point, matters func(column) bool) {
	p := &plan{rows: []*pb.Row{report.NewRow(point, &schedule.Outcome{})}}
	p.findFactors()
	p.all = p.all.where(func(f *factor) bool { return matters(f.column) })
	f.note("Settings: %s.", strings.Join(p.settings(), "; "))
}
