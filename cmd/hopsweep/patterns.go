package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/internal/local"
	"github.com/hopsweep/hopsweep/internal/patternfile"
)

func newPatterns() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "patterns",
		Short:   "Print the patterns that a trial stores, a line each",
		Example: "  hopsweep patterns --family gold --n 31 --m 33 > gold.csv",
		Args:    cobra.NoArgs,
	}
	model := addModelFlags(cmd, "family", "code", "n", "m", "load", "activity", "patterns", "seed")
	trial := cmd.Flags().Uint64("trial", 0, "which trial, counted from 0")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := model.point(cmd)
		if err != nil {
			return err
		}
		need := pattern.SetBytes(p.N, p.M)
		if free, err := local.FreeMemory(); err == nil && need > free {
			return fmt.Errorf("%d patterns of %d neurons need %s of memory, and %s is free: lower m", p.M, p.N, humanize.Bytes(uint64(need)), humanize.Bytes(uint64(free)))
		}
		return patternfile.Write(cmd.OutOrStdout(), p.Draw(*trial))
	}
	return cmd
}
