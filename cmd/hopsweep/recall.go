package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/patternfile"
)

func newRecall() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "recall PATTERNS PROBES",
		Short:   "Store the patterns of one file, and print where the probes of another end",
		Example: "  hopsweep recall letters.csv smudged.csv --update sync --max-steps 5",
		Args:    cobra.ExactArgs(2),
	}
	model := addModelFlags(cmd, "rule", "margin", "train_noise", "diagonal", "theta_schedule", "theta", "tie", "update", "temperature", "anneal", "max_steps", "average_steps", "seed")
	resources := addMachineFlags(cmd, ownPercent)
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
		network, err := machine.Build(cmd.Context(), p, 0)
		if err != nil {
			return err
		}
		if err := network.Recall(cmd.Context(), states); err != nil {
			return err
		}
		return patternfile.Write(cmd.OutOrStdout(), states)
	}
	return cmd
}
