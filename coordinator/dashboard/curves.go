package dashboard

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"github.com/dustin/go-humanize"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/internal/figure"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// maxDrawn is the most rows that a sweep may have, to be drawn.
const maxDrawn = 2000

// An option is a value of one of the [figure.Options].
type option struct{ Value, Label string }

var automatic = option{"", "auto"}

var measures = []option{
	{"per", "pattern errors"},
	{"ber", "bit errors"},
	{"mean_overlap", "overlap"},
	{"average_overlap", "average overlap"},
	{"overlap_histogram", "histogram"},
	{"mean_steps", "steps"},
	{"bits_per_synapse", "bits per synapse"},
	{"margin_reached", "margin"},
}

// curves are the chosen sweep, if there is one, and its rows, if they are few enough.
type curves struct {
	Choice choice
	Sweep  *pb.Sweep
	Rows   []*pb.Row
}

func (d dashboard) curves(ctx context.Context, c choice) (curves, error) {
	if c.Sweep == "" {
		return curves{}, nil
	}
	chosen, err := d.api.GetSweep(ctx, &pb.GetSweepRequest{Sweep: c.Sweep})
	if err != nil {
		return curves{}, err
	}
	sweep := chosen.GetSweep()
	sweep.Progress, sweep.SecondsLeft = nil, nil // they move without the rows, and would cause a redraw
	var results *pb.GetResultsResponse
	if sweep.GetPoints() <= maxDrawn {
		results, err = d.api.GetResults(ctx, &pb.GetResultsRequest{Sweep: c.Sweep, PageSize: maxDrawn})
	}
	return curves{c, sweep, results.GetRows()}, err
}

// Measures returns those that some row has.
func (c curves) Measures() []option {
	offered := []option{automatic}
	for _, m := range measures {
		field := (*pb.Row)(nil).ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(m.Value))
		if slices.ContainsFunc(c.Rows, func(row *pb.Row) bool { return row.ProtoReflect().Has(field) }) {
			offered = append(offered, m)
		}
	}
	return offered
}

// Scales returns those of the measure's axis.
func (curves) Scales() []option { return []option{automatic, {"none", "linear"}, {"y", "log"}} }

// A drawing is an image, or why there is none.
type drawing struct {
	Image   template.URL
	Problem string
}

// Draw is called by the template, and so only when something has changed.
func (c curves) Draw() drawing {
	if c.Sweep.GetPoints() > maxDrawn {
		return drawing{Problem: fmt.Sprintf("The page draws up to %s points.", humanize.Comma(maxDrawn))}
	}
	var svg bytes.Buffer
	f, err := figure.OfRows(c.Rows, figure.Options{Y: c.Choice.Measure, Log: c.Choice.Log})
	if err == nil {
		err = f.Write(&svg, "svg")
	}
	if err != nil {
		return drawing{Problem: err.Error()}
	}
	return drawing{Image: template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes()))}
}
