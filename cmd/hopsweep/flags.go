package main

import (
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/rule"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/local"
	"github.com/hopsweep/hopsweep/internal/patternfile"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/slurm"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func complete(cmd *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
		for _, word := range words {
			choices = append(choices, typed[:strings.LastIndex(typed, ",")+1]+word)
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}))
}

// modelFlags say what to compute.
type modelFlags struct {
	spec   *pb.Spec
	file   *pattern.File
	inputs []string // the files that were read
}

func addModelFlags(cmd *cobra.Command, names ...string) *modelFlags {
	m := &modelFlags{spec: &pb.Spec{}}
	spec.AddFlags(cmd.Flags(), m.spec, names...)
	for _, p := range sweep.Parameters {
		if slices.Contains(names, p.Name) {
			complete(cmd, spec.FlagName(p.Name), p.Words()...)
		}
	}
	return m
}

// sweep reads the spec file, if one is given, and the patterns.
func (m *modelFlags) sweep(cmd *cobra.Command, specFile ...string) (*spec.Sweep, error) {
	if err := spec.LiftCodeFile(m.spec, "."); err != nil {
		return nil, err
	}
	for _, path := range specFile {
		file, err := spec.Load(path)
		if err != nil {
			return nil, err
		}
		spec.Override(file, m.spec)
		m.spec, m.inputs = file, append(m.inputs, path)
	}
	if path := m.spec.GetPatterns(); path != "" {
		set, err := patternfile.Load(path)
		if err != nil {
			return nil, err
		}
		m.inputs = append(m.inputs, path)
		m.file = pattern.NewFile(strings.ToValidUTF8(filepath.Base(path), "?"), set)
		m.spec.Patterns, m.spec.PatternsDigest = m.file.Name, m.file.Digest
		notify(cmd, "%s has %d rows of %d neurons.", report.Printable(path), set.M, set.N)
	}
	sw, notice, err := spec.Resolve("", m.spec, m.file)
	if notice != "" {
		notify(cmd, "%s", notice)
	}
	if m.spec.GetUpdate() == "" || m.spec.GetDiagonal() == "" || m.spec.GetCycles() == "" {
		if slices.ContainsFunc(sw.Points, func(p sweep.Point) bool { return p.Rule == rule.Signed }) {
			notify(cmd, "The rule signed defaults to its authors' protocol: update sync, diagonal keep, cycles read.")
		}
	}
	if slices.ContainsFunc(sw.Points, func(p sweep.Point) bool { return p.Rule == rule.Signed && p.MaxSteps%2 == 1 }) {
		notify(cmd, "After an odd number of steps, the rule signed leaves about half of the patterns as their negative.")
	}
	return sw, err
}

// point is sweep, for a command that takes no lists.
func (m *modelFlags) point(cmd *cobra.Command, specFile ...string) (*sweep.Point, error) {
	sw, err := m.sweep(cmd, specFile...)
	if err != nil {
		return nil, err
	}
	if len(sw.Points) > 1 {
		return nil, fmt.Errorf("%s takes one value for each flag, and these make %d points", cmd.Name(), len(sw.Points))
	}
	return &sw.Points[0], nil
}

// noteCap tells of points that ended at the cap, with their stopping rule unmet.
func noteCap(cmd *cobra.Command, stop sweep.Stop, rows report.Rows) {
	if !stop.Adaptive() {
		return
	}
	capped := 0
	for row := range rows {
		loose := stop.Precision > 0 && row.GetPerHi()-row.GetPerLo() > 2*stop.Precision*row.GetPer()
		if row.GetTrials() == stop.Trials && (loose || row.GetFailures() < stop.MinFailures) {
			capped++
		}
	}
	if capped > 0 {
		notify(cmd, "Points that reached --trials %d before their stopping rule was met: %d. Raise --trials to go on.", stop.Trials, capped)
	}
}

// The shares of free memory that trials get by default: where it is the user's own, and where a worker is a guest.
const ownPercent, guestPercent = 75, 50

// machineFlags say what to compute it with.
type machineFlags struct {
	threads        int
	memory, kernel string
	percent        int64 // of free memory, by default
}

func addMachineFlags(cmd *cobra.Command, percent int64) *machineFlags {
	m := &machineFlags{percent: percent}
	cmd.Flags().IntVar(&m.threads, "threads", min(runtime.GOMAXPROCS(0), slurm.CPUs()), "threads to compute on")
	cmd.Flags().StringVar(&m.memory, "memory", "", fmt.Sprintf("the `size` that trials in flight may use together, such as 4GB (default %d%% of what is free)", percent))
	cmd.Flags().StringVar(&m.kernel, "kernel", "auto", "auto, or a `name` that 'hopsweep kernels' lists")
	complete(cmd, "kernel", append(kernelNames(), "auto")...)
	return m
}

func (m *machineFlags) machine() (machine local.Machine, err error) {
	if machine.Threads = m.threads; m.threads < 1 || m.threads > crew.MaxThreads {
		return machine, fmt.Errorf("threads is %d, and must be from 1 to %d: the nearest is %d", m.threads, crew.MaxThreads, max(1, min(m.threads, crew.MaxThreads)))
	}
	if machine.Kernel, err = kernel.Named(m.kernel); err != nil {
		return machine, err
	}
	if m.memory == "" {
		free, err := local.FreeMemory()
		if machine.Memory = free / 100 * m.percent; slurm.Memory() != slurm.Unlimited {
			machine.Memory = min(free, slurm.Memory()) / 100 * ownPercent
		}
		return machine, err
	}
	bytes, err := humanize.ParseBytes(m.memory)
	if err != nil || bytes < humanize.MByte || bytes > math.MaxInt64/2 {
		return machine, fmt.Errorf("memory cannot be %q: give 1MB or more, with its unit, such as 4GB", m.memory)
	}
	machine.Memory = int64(bytes)
	return machine, nil
}
