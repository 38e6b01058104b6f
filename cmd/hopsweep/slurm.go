package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/internal/slurm"
)

func newSlurm() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "slurm --workers N [flags] [-- SBATCH OPTIONS]",
		Short: "Submit workers to Slurm, as a job array",
		Long: `Submit workers to Slurm, as a job array. Each takes its threads and memory from its allocation,
hands in its trials before its time limit, and leaves when it has had no work for a while.
The nodes must see this program and the token's file at the same paths.`,
		Example: "  hopsweep slurm --workers 20 --data lab -- --cpus-per-task=16 --mem=32G --time=4:00:00",
		Args:    checkSbatchOptions,
	}
	workers := cmd.Flags().Int("workers", 0, "how many jobs, each with one worker")
	cobra.CheckErr(cmd.MarkFlagRequired("workers"))
	access := addAccessFlags(cmd, credentials.Worker)
	idle := cmd.Flags().Duration("idle-exit", 5*time.Minute, "leave after this long without work, or 0 to stay until the time limit")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the job's script, and submit nothing")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown {
			return fmt.Errorf("%w; a worker's size and time are options for sbatch, which come after --, as in:\n%s", err, cmd.Example)
		}
		return explainFlag(cmd, err)
	})

	cmd.RunE = func(cmd *cobra.Command, options []string) (err error) {
		if *workers < 1 || *idle < 0 {
			return fmt.Errorf("workers must be 1 or more, and idle-exit 0 or more; they are %d and %s", *workers, *idle)
		}
		array := slurm.Array{Jobs: *workers, Options: options}
		if array.Command, err = jobCommand(access, *idle); err != nil {
			return err
		}
		if public := array.Script() + strings.Join(options, " "); credentials.Redact(public) != public {
			return errors.New("other users can read a job's options, so leave the token out of them: give --token-file")
		}
		if access.file+access.dir != "" { // the variable may have another token, such as the admin's
			array.Hidden = []string{tokenVariable}
		}
		if *dryRun {
			notify(cmd, "This would go to: %s", shellescape.QuoteCommand(append([]string{"sbatch"}, options...)))
			_, err = fmt.Fprint(cmd.OutOrStdout(), array.Script())
			return err
		}
		return array.Submit(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return cmd
}

// checkSbatchOptions refuses a word that is no option's value, since sbatch would run it in the place of the workers.
func checkSbatchOptions(cmd *cobra.Command, words []string) error {
	for i, word := range words {
		isValue := i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "=")
		if cmd.ArgsLenAtDash() != 0 || !strings.HasPrefix(word, "-") && !isValue {
			return fmt.Errorf("%q is no option for sbatch, which come after --", word)
		}
	}
	return nil
}

// jobCommand returns the command line of a worker that starts later, in any directory.
func jobCommand(access *accessFlags, idle time.Duration) ([]string, error) {
	if _, _, err := access.workerToken(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(access.file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("a job cannot read %s later: save the token in a file", access.file)
	}
	for _, path := range []*string{&access.file, &access.dir} {
		if *path == "" {
			continue
		}
		var err error
		if *path, err = filepath.Abs(*path); err != nil {
			return nil, err
		}
	}
	self, err := os.Executable()
	return append([]string{self, "worker", "--nice", "0", "--idle-exit", idle.String()}, access.words()...), err
}
