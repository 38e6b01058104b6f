package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/local"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/store"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const sweepHelp = `The flags from --family to --cycles take a list (0,0.05), and numbers take inclusive
ranges too (FIRST:LAST:STEP). The sweep is their product. SPEC is a YAML or JSON
file with the same names as keys; flags override it.`

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SPEC]",
		Short: "Run a sweep on this machine",
		Long:  "Run a sweep on this machine, and print the error rates with their 95% intervals.\n\n" + sweepHelp,
		Example: `  hopsweep run --family random,gold --n 1023 --load 0.1:0.6:0.1 --noise 0.1
  hopsweep run --n 256 --m 16 --flips 26 --trials 1e6 --precision 0.1 --out rare.csv
  hopsweep run --patterns letters.csv --noise 0:0.3:0.05 --probes all`,
		Args: cobra.MaximumNArgs(1),
	}
	model, resources, output := addModelFlags(cmd, spec.Names()...), addMachineFlags(cmd, 75), addOutputFlags(cmd)
	maxTime := cmd.Flags().Duration("max-time", 0, "stop after this long, such as 90s or 2h, and print what is finished")
	dir := cmd.Flags().String("data", "", "keep results in this `directory`, and resume from those that it has")
	perTrial := &report.Output{Format: "csv"}
	cmd.Flags().StringVar(&perTrial.Path, "per-trial", "", "also write a CSV row for each trial to this `file`")
	cmd.MarkFlagsMutuallyExclusive("data", "per-trial") // a store keeps only sums
	dryRun := cmd.Flags().Bool("dry-run", false, "say how many points there are, and about what they cost from the start")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		machine, err := resources.machine()
		if err != nil {
			return err
		}
		if *maxTime < 0 {
			return fmt.Errorf("max-time is %s, and must be above 0, such as 90s", *maxTime)
		}
		sw, err := model.sweep(cmd, args...)
		if err != nil {
			return err
		}
		if err := cmp.Or(output.Check(model.inputs...), perTrial.Check(model.inputs...), machine.Check(sw.Points...)); err != nil {
			return err
		}
		if perTrial.Path != "" {
			if machine.Log = new(local.TrialLog); float64(len(sw.Points))*float64(sw.Stop.Trials) > local.MaxLogged || filepath.Clean(perTrial.Path) == filepath.Clean(output.Path) {
				return fmt.Errorf("--per-trial needs a file of its own, and at most %d trials in all", local.MaxLogged)
			}
		}
		if *dryRun {
			return printEstimate(cmd, machine, sw.Sweep)
		}
		if *dir == "" {
			return run(cmd, machine, schedule.NewDriver(schedule.New(local.Config, schedule.Records{}, sw.Sweep), nil), sw.Sweep, output, perTrial, *maxTime)
		}
		s, err := store.Open(*dir)
		if err != nil {
			return err
		}
		defer s.Close()
		driver, err := local.Resume(s, sw)
		if err != nil {
			return err
		}
		return errors.Join(run(cmd, machine, driver, sw.Sweep, output, perTrial, *maxTime), driver.Flush())
	}
	return cmd
}

func run(cmd *cobra.Command, machine local.Machine, driver *schedule.Driver, sw schedule.Sweep, output, perTrial *report.Output, maxTime time.Duration) error {
	signalled, stop := untilSignal(cmd.Context())
	defer stop()
	ctx, cancel := context.WithTimeout(signalled, cmp.Or(maxTime, math.MaxInt64))
	defer cancel()

	var background sync.WaitGroup
	background.Go(func() { newProgressBar(cmd.ErrOrStderr()).follow(ctx, driver, sw.Name) })
	background.Go(func() {
		driver.Run(ctx, func(err error) {
			if err != nil {
				notify(cmd, "Paused: %v", err)
			}
		})
	})
	outcomes, err := machine.Run(ctx, driver, sw, hostname())
	cancel()
	background.Wait()
	if err != nil {
		return err
	}

	rows := func(yield func(*pb.Row) bool) {
		for i := 0; i < len(outcomes) && yield(report.NewRow(&sw.Points[i], &outcomes[i])); {
			i++
		}
	}
	err = output.Write(cmd.OutOrStdout(), rows)
	if noteCap(cmd, sw.Stop, rows); machine.Log != nil {
		err = errors.Join(err, perTrial.Save(cmd.OutOrStdout(), func(w io.Writer) error { return report.WriteTrials(w, machine.Log.Rows(sw, outcomes)) }))
	}
	left := slices.DeleteFunc(outcomes, func(o schedule.Outcome) bool { return o.Done })
	if err != nil || len(left) == 0 {
		return err
	}
	summary := fmt.Sprintf("%d of %d points are not done", len(left), len(sw.Points))
	if i := slices.IndexFunc(left, func(o schedule.Outcome) bool { return o.Problem != "" }); i >= 0 {
		return fmt.Errorf("%s; one %s", summary, left[i].Problem)
	}
	if signalled.Err() != nil {
		return fmt.Errorf("%w: %s", errInterrupted, summary)
	}
	notify(cmd, "Stopped at --max-time: %s.", summary)
	return nil
}

func printEstimate(cmd *cobra.Command, machine local.Machine, sw schedule.Sweep) error {
	e, upTo := machine.Estimate(cmd.Context(), sw), ""
	if sw.Stop.Adaptive() {
		upTo = "up to "
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "points  %d\ntrials  %s%d each\nmemory  %s for the largest trial, of %s allowed\ntime    %sroughly %s (threads: %d, kernel: %s)\n",
		len(sw.Points), upTo, sw.Stop.Trials, humanize.Bytes(uint64(e.LargestBytes)), humanize.Bytes(uint64(machine.Memory)),
		upTo, report.Duration(e.Seconds), machine.Threads, machine.Kernel.Name())
	return err
}
