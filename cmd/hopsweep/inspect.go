package main

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/core/inspect"
	"github.com/hopsweep/hopsweep/internal/figure"
	"github.com/hopsweep/hopsweep/internal/report"
)

func newInspect() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [SPEC]",
		Short: "Describe the correlations, fields and weights of one network",
		Example: `  hopsweep inspect --family gold --n 127 --m 127 --diagonal keep
  hopsweep inspect --patterns letters.csv --rule projection`,
		Args: cobra.MaximumNArgs(1),
	}
	trial := cmd.Flags().Uint64("trial", 0, "which trial's network, counted from 0")
	model, resources := addModelFlags(cmd, pointFlags()...), addMachineFlags(cmd, ownPercent)
	output := addDescriptionFlags(cmd, "the correlations, fields and eigenvalues", "table", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		machine, err := resources.machine()
		if err != nil {
			return err
		}
		p, err := model.point(cmd, args...)
		if err := cmp.Or(err, output.check(model.inputs...)); err != nil {
			return err
		}
		p.Point = inspect.OneStep(p.Point)
		network, err := machine.Build(cmd.Context(), p, *trial)
		if err != nil {
			return err
		}
		found, err := inspect.Describe(cmd.Context(), &p.Point, network)
		switch {
		case err != nil:
			return err
		case output.format == "json":
			err = json.NewEncoder(cmd.OutOrStdout()).Encode(found)
		default:
			err = report.WriteInspection(cmd.OutOrStdout(), found)
		}
		if err != nil || output.plot == nil {
			return err
		}
		return output.plot.save(figure.OfInspection(p, *trial, found))
	}
	return cmd
}
