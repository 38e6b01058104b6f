package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/figure"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func newPlot() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot RESULTS... --out FILE",
		Short: "Draw results as curves, heat maps or histograms",
		Long:  "Draw results from CSV or JSON files, or from standard input as -. What no flag says is picked from what varies.",
		Example: `  hopsweep plot results.csv --out results.pdf
  hopsweep plot gold.csv random.csv --y ber --log --filter noise=0.1 --out ber.svg
  hopsweep plot results.json --y overlap_histogram --out overlaps.png`,
		Args: cobra.MinimumNArgs(1),
	}
	var o figure.Options
	out := cmd.Flags().String("out", "", "the figure's `file`: .svg, .pdf or .png")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cmd.Flags().StringVar(&o.X, "x", "", "the `parameter` along the bottom")
	cmd.Flags().StringVar(&o.Y, "y", "", "the result `column` to draw, or a second parameter for a heat map (default per, or a search's answer)")
	cmd.Flags().StringVar(&o.Color, "color", "", "the result `column` that a heat map shows")
	cmd.Flags().StringSliceVar(&o.Group, "group", nil, "the `parameters` that tell a panel's curves apart; the others get panels")
	cmd.Flags().StringVar(&o.Log, "log", "", "the logarithmic `axes`: y, x, xy or none")
	cmd.Flags().Lookup("log").NoOptDefVal = "y"
	complete(cmd, "log", figure.Logs...)
	lists := addFilterFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		// A flag that may stand alone leaves the word after it as an argument.
		if i := slices.IndexFunc(paths, func(word string) bool { return slices.Contains(figure.Logs, word) }); i >= 0 && o.Log == "y" && len(paths) > 1 {
			o.Log, paths = paths[i], slices.Concat(paths[:i], paths[i+1:])
		}
		filter, err := spec.NewFilter(lists)
		if err := cmp.Or(err, o.Check(), figureFile(*out).Check(paths...)); err != nil {
			return err
		}
		var files [][]*pb.Row
		for _, path := range paths {
			var rows []*pb.Row
			if path == "-" {
				rows, err = report.ReadRows(cmd.InOrStdin())
			} else {
				rows, err = report.LoadRows(path)
			}
			if err != nil {
				return err
			}
			files = append(files, slices.DeleteFunc(rows, func(row *pb.Row) bool { return !filter.Row(row) }))
		}
		rows := figure.Combine(files...)
		if len(rows) == 0 {
			return errors.New("no row passes the filter: give values as the results show them")
		}
		drawn, err := figure.OfRows(rows, o)
		if err != nil {
			return err
		}
		return figureFile(*out).save(drawn)
	}
	return cmd
}
