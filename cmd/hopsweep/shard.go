package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/local"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/shardfile"
	"github.com/hopsweep/hopsweep/internal/spec"
)

func parsePortion(text string) (p schedule.Portion, err error) {
	index, count, _ := strings.Cut(text, "/")
	var countErr error
	p.Index, err = strconv.ParseUint(strings.TrimSpace(index), 10, 64)
	p.Count, countErr = strconv.ParseUint(strings.TrimSpace(count), 10, 64)
	if err != nil || countErr != nil || p.Index < 1 || p.Index > p.Count || p.Count > shardfile.MaxShards {
		return p, fmt.Errorf("shard cannot be %q: give I/N, such as 1/8, with I from 1 to N and N up to %d", text, shardfile.MaxShards)
	}
	return p, nil
}

func (f *runFlags) checkShard(cmd *cobra.Command) error {
	switch {
	case f.output.Path == "" && !f.dryRun:
		return errors.New("--shard needs --out, with a file for each shard, such as shard-1.json")
	case f.dir != "" || f.perTrial.Path != "":
		return errors.New("--shard keeps its counts in --out, and resumes from there: leave out --data and --per-trial")
	case f.output.Plot != nil || cmd.Flags().Changed("points"):
		return errors.New("a shard has no results of its own: give --plot and --points to 'hopsweep merge'")
	}
	return nil
}

// runShard runs a portion of a sweep, on from what its file has.
func (f *runFlags) runShard(cmd *cobra.Command, machine local.Machine, whole *spec.Sweep) error {
	portion, err := parsePortion(f.shard)
	shard := shardfile.Shard{Whole: whole, Portion: portion}
	if err = cmp.Or(err, f.checkShard(cmd), shard.Check()); err != nil {
		return err
	}
	sw := portion.Of(whole.Sweep)
	if err := machine.Check(sw.Points...); err != nil {
		return err
	}
	if count := uint64(len(whole.Points)); !whole.Divisible() && count < portion.Count {
		notify(cmd, "Only %d of the %d shards have work, since a stopping rule or a search keeps each row in one. A fixed --trials is shared by all.", count, portion.Count)
	} else if len(sw.Points) == 0 {
		notify(cmd, "This shard has no work, since the sweep has fewer trials than shards. Its file is still needed.")
	}
	if f.dryRun {
		return printEstimate(cmd, machine, sw)
	}
	scheduler := schedule.New(local.Config, schedule.Records{})
	if resumed, err := shard.Resume(f.output.Path, scheduler); err != nil {
		return err
	} else if resumed {
		notify(cmd, "Going on from %s.", f.output.Path)
	}
	if f.output.Format != "" && f.output.Format != "json" || report.Extension(f.output.Path) == "csv" {
		notify(cmd, "A shard's file is always JSON. 'hopsweep merge' makes a table or CSV of them all.")
	}
	scheduler.Add(sw)
	driver := schedule.NewDriver(scheduler, nil)

	snapshot := func() (taken *shardfile.Snapshot) {
		driver.Do(func(s *schedule.Scheduler) { taken = shard.Snapshot(s, hostname()) })
		return taken
	}
	stop := keepSaving(cmd, func() error { return snapshot().Save(f.output.Path) })
	return f.drive(cmd, machine, driver, sw.Name, shardfile.Host, func() error {
		stop()
		last := snapshot()
		if err := last.Save(f.output.Path); err != nil {
			return errors.Join(fmt.Errorf("the shard went to standard output, as one line to put in a file, since it cannot be saved: %w", err), last.Write(cmd.OutOrStdout()))
		}
		if !last.Done {
			notify(cmd, "The trials so far are saved in %s, and the same command goes on from there.", f.output.Path)
		}
		return nil
	})
}

// keepSaving bounds what a job loses if it is killed. It saves soon, and then each minute, for at most 2% of the time.
func keepSaving(cmd *cobra.Command, save func() error) (stop func()) {
	ctx, cancel := context.WithCancel(cmd.Context())
	var saving sync.WaitGroup
	saving.Go(func() {
		for rest := 5 * time.Second; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(rest):
			}
			began := time.Now()
			if err := save(); err != nil {
				notify(cmd, "Not saved, and going on: %v", err)
			}
			rest = max(time.Minute, 50*time.Since(began))
		}
	})
	return func() {
		cancel()
		saving.Wait()
	}
}
