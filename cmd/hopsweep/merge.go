package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/shardfile"
)

func newMerge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Add the files of 'run --shard I/N' into the results of one run",
		Long:  "Add the files of 'run --shard I/N' into the results of one run. A directory stands for the shards in it.",
		Example: `  hopsweep merge shard-*.json --out results.csv
  hopsweep merge shards/ --plot results.pdf`,
		Args: cobra.MinimumNArgs(1),
	}
	output, points := addOutputFlags(cmd), addPointsFlag(cmd)
	partial := cmd.Flags().Bool("partial", false, "give the rows even if shards are missing or unfinished; those that lack trials have done false")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := output.Check(); err != nil {
			return err
		}
		merged, err := shardfile.Merge(paths...)
		if err != nil {
			return err
		}
		if err := output.Check(merged.Paths...); err != nil {
			return err
		}
		if merged.Lacking != nil && !*partial {
			return fmt.Errorf("%w. Run those again, as with sbatch --array, or give --partial to see what there is", merged.Lacking)
		}
		describeMerge(cmd, merged)
		table := merged.Table(*points)
		rows := report.RowsOf(table.Points, table.Outcomes())
		defer noteCap(cmd, merged.Sweep.Stop, rows)
		return output.Write(cmd.OutOrStdout(), rows)
	}
	return cmd
}

// describeMerge gives the files' age, since a directory may still have those of an earlier sweep.
func describeMerge(cmd *cobra.Command, merged *shardfile.Merged) {
	notify(cmd, "Files merged: %d, the oldest saved %s.", len(merged.Paths), humanize.Time(merged.Oldest))
	if merged.Repeats > 0 {
		notify(cmd, "Files that repeat a shard, which is counted once: %d.", merged.Repeats)
	}
	if merged.Lacking != nil {
		notify(cmd, "The results are partial: %v.", merged.Lacking)
	}
	if merged.Notice != "" {
		notify(cmd, "%s", merged.Notice)
	}
}
