package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/figure"
	"github.com/hopsweep/hopsweep/internal/report"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func addOutputFlags(cmd *cobra.Command) *report.Output {
	o := &report.Output{}
	cmd.Flags().StringVar(&o.Format, "format", "", "the `name` table, csv or json (default the extension of --out, or table)")
	cmd.Flags().StringVar(&o.Path, "out", "", "write the results to this `file`, whole or not at all")
	complete(cmd, "format", report.FormatNames...)
	addPlotFlag(cmd, "the results", func(file figureFile) { o.Plot = file })
	return o
}

func addPlotFlag(cmd *cobra.Command, what string, set func(figureFile)) {
	cmd.Flags().Func("plot", "also draw "+what+" in this `file`: .svg, .pdf or .png", func(path string) error {
		set(figureFile(path))
		return nil
	})
}

// A description is the output of a command that looks at one trial.
type description struct {
	format  string
	formats []string
	plot    *figureFile // nil if none is wanted
}

func addDescriptionFlags(cmd *cobra.Command, drawn string, formats ...string) *description {
	d := &description{formats: formats}
	cmd.Flags().StringVar(&d.format, "format", formats[0], "a `name`: "+strings.Join(formats, ", "))
	complete(cmd, "format", formats...)
	addPlotFlag(cmd, drawn, func(file figureFile) { d.plot = &file })
	return d
}

func (d *description) check(inputs ...string) error {
	if err := report.CheckFormat(d.format, d.formats...); err != nil || d.plot == nil {
		return err
	}
	return d.plot.Check(inputs...)
}

// A figureFile is a path whose extension is the format.
type figureFile string

func (f figureFile) Check(inputs ...string) error {
	if !slices.Contains(figure.Formats, report.Extension(string(f))) {
		return fmt.Errorf("a figure cannot be named %q: end its name with .svg, .pdf or .png", f)
	}
	return report.CheckFile(string(f), inputs...)
}

func (f figureFile) Draw(rows report.Rows) error {
	var kept []*pb.Row
	for row := range rows {
		if kept = append(kept, row); len(kept) > figure.MaxRows {
			break // these are enough to be refused, and a sweep may have ten times as many
		}
	}
	drawn, err := figure.OfRows(kept, figure.Options{})
	if err != nil {
		return fmt.Errorf("%s is not drawn; give the results, as CSV or JSON, to 'hopsweep plot': %w", f, err)
	}
	return f.save(drawn)
}

func (f figureFile) save(drawn *figure.Figure) error {
	var data bytes.Buffer
	if err := drawn.Write(&data, report.Extension(string(f))); err != nil {
		return err
	}
	return report.WriteFile(string(f), data.Bytes())
}
