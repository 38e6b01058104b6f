package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/spec"
)

func newCapacity() *cobra.Command {
	return newSearch(sweep.Capacity, "load", "m", `  hopsweep capacity --family random,gold --n 127,511 --noise 0.1
  hopsweep capacity --n 256,512,1024,2048 --min-overlap 0.9 --plot scaling.pdf`)
}

func newTolerance() *cobra.Command {
	return newSearch(sweep.Tolerance, "noise", "flips", `  hopsweep tolerance --family gold --n 511 --load 0.1:0.5:0.1
  hopsweep tolerance --n 256 --load 0.3 --rule projection,robust --target 0.01`)
}

func newSearch(kind, share, count, example string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   kind + " [SPEC]",
		Short: fmt.Sprintf("Find the largest %s at which an error rate stays under a target", share),
		Long: fmt.Sprintf("Find the largest %s at which an error rate stays under a target, for each combination\n"+
			"of the other parameters. On a cluster, use 'hopsweep submit --search %s'.\n\n%s", share, kind, sweepHelp),
		Example: example,
	}
	model := addModelFlags(cmd, slices.DeleteFunc(spec.Names(), func(name string) bool { return name == "search" || name == "min_failures" })...)
	model.spec.Search = kind
	cmd.Flag(share).Usage = "the range to look in, as FIRST:LAST (default all that is likely)"
	cmd.Flag(count).Usage = "the range to look in, as counts"
	cmd.Flag("trials").Usage = "the most trials of one point (default 1000, or 100 / target if that is more)"
	cmd.Flag("precision").Usage = "stop once the answer is known to this share of itself (default 0.01)"
	addRun(cmd, model)
	for _, forGrids := range []string{"per-trial", "dry-run"} {
		cmd.Flag(forGrids).Hidden = true
	}
	return cmd
}

func addPointsFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("points", false, "for a search, give the points that it tried in the place of its answers")
}
