// Hopsweep measures how many patterns a Hopfield network holds, and how much noise it corrects.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/internal/spec"
)

var errInterrupted = errors.New("interrupted")

func main() {
	err := newRoot().Execute()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "hopsweep:", credentials.Redact(err.Error()))
	if errors.Is(err, errInterrupted) {
		os.Exit(130)
	}
	os.Exit(1)
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "hopsweep",
		Short:         "Measure how many patterns a Hopfield network holds, and how much noise it corrects",
		Example:       "  hopsweep run --family random,gold --n 1023 --load 0.1:0.6:0.1 --noise 0.1",
		Version:       fmt.Sprintf("%s, model version %d", version(), trial.ModelVersion),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(spec.FlagName(strings.ToLower(name)))
	})
	root.SetFlagErrorFunc(explainFlag)
	addGroup(root, "On this machine:", newRun(), newCapacity(), newTolerance(), newMerge(), newPlot(), newRecall(), newReplay(), newInspect(), newPatterns(), newKernels())
	addGroup(root, "On a cluster:", newCoordinator(), newWorker(), newSlurm(), newCompute(), newSubmit(), newResults(), newStatus(), newWorkers(), newCancel(), newDelete())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID, cmd.Flags().SortFlags = title, false
		check := cmd.Args
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(check(cmd, args), cmd.ValidateRequiredFlags()); err != nil {
				return fmt.Errorf("%w; the usage is '%s', as in:\n%s", err, cmd.UseLine(), cmd.Example)
			}
			return nil
		}
	}
	root.AddCommand(commands...)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

func explainFlag(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Value.Type() == "duration" {
		return fmt.Errorf("--%s cannot be %q: give a time in s, m or h, such as 90s or 48h", invalid.GetFlag().Name, invalid.GetValue())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w; %s", err, spec.Suggest("--"+unknown.GetSpecifiedName(), names))
}

// untilSignal returns a context that ends at Ctrl-C or SIGTERM. A second Ctrl-C ends the
// process. A second SIGTERM does not, since timeout and batch systems may send two at once.
func untilSignal(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) })
	return ctx, stop
}

// notify tells the user something beside the results.
func notify(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...)
}
