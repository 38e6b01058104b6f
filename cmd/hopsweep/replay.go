package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/figure"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/spec"
)

// pointFlags returns the model flags that a single trial depends on.
func pointFlags() []string {
	names := spec.Names()
	return names[:slices.Index(names, "trials")]
}

func newReplay() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay [SPEC]",
		Short:   "Show one probe of one trial, step by step",
		Long:    "Show one probe of one trial, step by step. A result's first_failures names some to look at.",
		Example: "  hopsweep replay --n 1000 --load 0.16 --noise 0.1 --trial 0 --probe 3",
		Args:    cobra.MaximumNArgs(1),
	}
	trial := cmd.Flags().Uint64("trial", 0, "which trial, counted from 0")
	probe := cmd.Flags().Int("probe", 0, "which of its probes, counted from 0")
	model, resources := addModelFlags(cmd, pointFlags()...), addMachineFlags(cmd, ownPercent)
	output := addDescriptionFlags(cmd, "the overlap and the energy", "table", "csv", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		machine, err := resources.machine()
		if err != nil {
			return err
		}
		p, err := model.point(cmd, args...)
		switch err := cmp.Or(err, output.check(model.inputs...)); {
		case err != nil:
			return err
		case *probe < 0 || *probe >= p.Probes:
			return fmt.Errorf("probe is %d, and a trial has probes 0 to %d: give the sweep's --probes too", *probe, p.Probes-1)
		case p.Hot() && int64(p.MaxSteps)*int64(p.N/8+200) > machine.Memory/2:
			return fmt.Errorf("the states of %d steps do not fit in memory: lower max-steps", p.MaxSteps)
		}
		network, err := machine.Build(cmd.Context(), p, *trial)
		if err != nil {
			return err
		}
		steps, tally, err := network.Replay(cmd.Context(), *probe)
		if err != nil {
			return err
		}
		defer notify(cmd, "%s", report.Ending(&tally))
		if err := report.WriteSteps(cmd.OutOrStdout(), output.format, steps); err != nil || output.plot == nil {
			return err
		}
		return output.plot.save(figure.OfReplay(p, *trial, *probe, steps, &tally))
	}
	return cmd
}
