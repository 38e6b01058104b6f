package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/local"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/store"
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
	}
	addRun(cmd, addModelFlags(cmd, spec.Names()...))
	return cmd
}

// runFlags say how to run a sweep on this machine.
type runFlags struct {
	output, perTrial *report.Output
	points           *bool
	maxTime          time.Duration
	dir              string
	shard            string
	dryRun           bool
}

// addRun makes a command run the sweep of its model flags.
func addRun(cmd *cobra.Command, model *modelFlags) {
	resources := addMachineFlags(cmd, ownPercent)
	f := runFlags{output: addOutputFlags(cmd), points: addPointsFlag(cmd), perTrial: &report.Output{Format: "csv"}}
	cmd.Flags().DurationVar(&f.maxTime, "max-time", 0, "stop after this long, such as 90s or 2h, and print what is finished")
	cmd.Flags().StringVar(&f.dir, "data", "", "keep results in this `directory`, and resume from those that it has")
	cmd.Flags().StringVar(&f.perTrial.Path, "per-trial", "", "also write a CSV row for each trial to this `file`")
	cmd.MarkFlagsMutuallyExclusive("data", "per-trial") // a store keeps only sums
	cmd.Flags().StringVar(&f.shard, "shard", "", "do only part `I/N` of the sweep, into --out, for 'hopsweep merge'")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say how many points there are, and about what they cost from the start")

	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		machine, err := resources.machine()
		if err != nil {
			return err
		}
		sw, err := model.sweep(cmd, args...)
		if err != nil {
			return err
		}
		if err := cmp.Or(f.check(sw.Sweep), f.output.Check(model.inputs...), f.perTrial.Check(model.inputs...)); err != nil {
			return err
		}
		if cmd.Flags().Changed("shard") {
			return f.runShard(cmd, machine, sw)
		}
		if err := machine.Check(sw.Points...); err != nil {
			return err
		}
		if f.perTrial.Path != "" {
			machine.Log = new(local.TrialLog)
		}
		if f.dryRun {
			return printEstimate(cmd, machine, sw.Sweep)
		}
		if f.dir == "" {
			return f.run(cmd, machine, schedule.NewDriver(schedule.New(local.Config, schedule.Records{}, sw.Sweep), nil), sw.Sweep)
		}
		s, err := store.Open(f.dir)
		if err != nil {
			return err
		}
		defer s.Close()
		driver, err := local.Resume(s, sw)
		if err != nil {
			return err
		}
		return errors.Join(f.run(cmd, machine, driver, sw.Sweep), driver.Flush())
	}
}

func (f *runFlags) check(sw schedule.Sweep) error {
	logged := f.perTrial.Path != ""
	switch {
	case f.maxTime < 0:
		return fmt.Errorf("max-time is %s, and must be above 0, such as 90s", f.maxTime)
	case sw.Search != nil && (logged || f.dryRun):
		return errors.New("a search chooses its points as it goes, so it has no --per-trial or --dry-run: --points lists them, and --max-time bounds it")
	case logged && (float64(len(sw.Points))*float64(sw.Stop.Trials) > local.MaxLogged || filepath.Clean(f.perTrial.Path) == filepath.Clean(f.output.Path)):
		return fmt.Errorf("--per-trial needs a file of its own, and at most %d trials in all", local.MaxLogged)
	}
	return nil
}

func (f *runFlags) run(cmd *cobra.Command, machine local.Machine, driver *schedule.Driver, sw schedule.Sweep) error {
	return f.drive(cmd, machine, driver, sw.Name, hostname(), func() error {
		var table schedule.Table
		var outcomes []schedule.Outcome
		driver.Do(func(s *schedule.Scheduler) {
			table = s.Table(sw.Name, *f.points)
			outcomes = table.Outcomes()
		})
		rows := report.RowsOf(table.Points, outcomes)
		err := f.output.Write(cmd.OutOrStdout(), rows)
		if noteCap(cmd, sw.Stop, rows); machine.Log == nil {
			return err
		}
		return errors.Join(err, f.perTrial.Save(cmd.OutOrStdout(), func(w io.Writer) error { return report.WriteTrials(w, machine.Log.Rows(sw, outcomes)) }))
	})
}

// drive runs a sweep until its end, a signal or --max-time. It then writes what there is, and says what is lacking.
func (f *runFlags) drive(cmd *cobra.Command, machine local.Machine, driver *schedule.Driver, name, host string, write func() error) error {
	signalled, stop := untilSignal(cmd.Context())
	defer stop()
	ctx, cancel := context.WithTimeout(signalled, cmp.Or(f.maxTime, math.MaxInt64))
	defer cancel()

	var background sync.WaitGroup
	background.Go(func() { newProgressBar(cmd.ErrOrStderr()).follow(ctx, driver, name) })
	background.Go(func() {
		driver.Run(ctx, func(err error) {
			if err != nil {
				notify(cmd, "Paused: %v", err)
			}
		})
	})
	err := machine.Run(ctx, driver, name, host)
	cancel()
	background.Wait()

	var progress schedule.Progress
	driver.Do(func(s *schedule.Scheduler) { progress = s.Progress(name) })
	summary := fmt.Sprintf("%d of %d points are not done", progress.Points-progress.Done, progress.Points)
	switch err = errors.Join(err, write()); {
	case err != nil || progress.Done == progress.Points:
		return err
	case progress.Problem != "":
		return fmt.Errorf("%s; one %s", summary, progress.Problem)
	case signalled.Err() != nil:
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
		len(sw.Points), upTo, e.Trials, humanize.Bytes(uint64(e.LargestBytes)), humanize.Bytes(uint64(machine.Memory)),
		upTo, report.Duration(e.Seconds), machine.Threads, machine.Kernel.Name())
	return err
}
