package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/patternfile"
)

func newRecall() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "recall PATTERNS PROBES",
		Short:   "Store the patterns of one file, and print where the probes of another end",
		Example: "  hopsweep recall letters.csv smudged.csv --update sync --max-steps 5",
		Args:    cobra.ExactArgs(2),
	}
	model := addModelFlags(cmd, "rule", "diagonal", "theta", "tie", "update", "max_steps", "seed")
	resources := addMachineFlags(cmd, 75)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		machine, err := resources.machine()
		if err != nil {
			return err
		}
		model.spec.Patterns = args[0]
		p, err := model.point(cmd)
		if err != nil {
			return err
		}
		states, err := patternfile.Load(args[1])
		if err != nil {
			return err
		}
		if states.N != p.N {
			return fmt.Errorf("the probes in %s have %d neurons, and the patterns in %s have %d", args[1], states.N, args[0], p.N)
		}
		p.Probes = states.M
		threads := crew.New(machine.Threads)
		if err := cmp.Or(machine.Check(*p), threads.Acquire(cmd.Context())); err != nil {
			return err
		}
		if err := trial.NewRunner(trial.PlanFor(&p.Point), machine.Kernel, threads).Recall(cmd.Context(), &p.Point, states); err != nil {
			return err
		}
		return patternfile.Write(cmd.OutOrStdout(), states)
	}
	return cmd
}
