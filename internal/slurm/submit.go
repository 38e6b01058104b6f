package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Options in a script give way to those on sbatch's command line. B: sends the signal to the
// script's own process, which exec makes the worker, and Slurm sends it 30 to 90 s before the time limit.
const script = `#!/bin/sh
#SBATCH --job-name=hopsweep
#SBATCH --array=1-%d
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --signal=B:TERM@30
exec %s
`

// An Array is some jobs that each run one command, which must drain on SIGTERM.
type Array struct {
	Jobs    int
	Command []string
	Options []string // for sbatch
	Hidden  []string // variables that the jobs must not inherit
}

// Script returns what each job runs.
func (a Array) Script() string {
	return fmt.Sprintf(script, a.Jobs, shellescape.QuoteCommand(a.Command))
}

// Submit runs sbatch, which says the job's id or why it refuses.
func (a Array) Submit(ctx context.Context, stdout, stderr io.Writer) error {
	sbatch := exec.CommandContext(ctx, "sbatch", a.Options...)
	sbatch.Stdin, sbatch.Stdout, sbatch.Stderr = strings.NewReader(a.Script()), stdout, stderr
	// Submitted from inside another job, the array would inherit that one's sizes where it has none of its own.
	hidden := append([]string{cpusOnNode, cpusPerTask, memoryPerNode, memoryPerCPU, tasksPerNode}, a.Hidden...)
	sbatch.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(hidden, name)
	})
	switch err := sbatch.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("sbatch is not on the PATH: run this on a login node of the Slurm cluster")
	case err != nil:
		return fmt.Errorf("sbatch failed: %w", err)
	}
	return nil
}
