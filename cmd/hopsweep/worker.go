package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/worker"
)

func newWorker() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Lend this machine to a coordinator",
		Long:  "Lend this machine to a coordinator. On Ctrl-C or SIGTERM it hands in its finished trials and leaves.",
		Example: `  hopsweep worker --token-file worker.token
  hopsweep worker --token-file worker.token --threads 4 --memory 8GB --idle-exit 10m`,
		Args: cobra.NoArgs,
	}
	access, resources := addAccessFlags(cmd, credentials.Worker), addMachineFlags(cmd, guestPercent)
	var config worker.Config
	cmd.Flags().StringSliceVar(&config.Join, "join", nil, "the gossip `HOST:PORT,...` of any members, if the token's address is out of date")
	cmd.Flags().StringVar(&config.Gossip, "gossip", ":0", "the `HOST:PORT` to gossip on; with no host, the address that faces the coordinator")
	cmd.Flags().StringVar(&config.Host, "host", "", "this machine's `name`, by which its results are checked (default its hostname)")
	cmd.Flags().IntVar(&config.Nice, "nice", 19, "the CPU priority of trials, from 0 (normal) to 19 (lowest)")
	cmd.Flags().DurationVar(&config.IdleExit, "idle-exit", 0, "leave after this long without work, such as 10m")
	logger := addLogFlag(cmd, slog.LevelInfo)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		machine, err := resources.machine()
		if err = cmp.Or(err, checkAddresses("join", config.Join...)); err != nil {
			return err
		}
		if config.Nice < 0 || config.Nice > 19 || config.IdleExit < 0 {
			return fmt.Errorf("nice must be from 0 to 19, and idle-exit above 0; they are %d and %s", config.Nice, config.IdleExit)
		}
		if config.Token, config.Addresses, err = access.workerToken(); err != nil {
			return err
		}
		self, err := ownProgram()
		if err != nil {
			return err
		}
		config.Kernel, config.Threads, config.Memory = machine.Kernel, machine.Threads, machine.Memory
		config.Command = []string{self, "compute", "--threads", strconv.Itoa(machine.Threads), "--kernel", machine.Kernel.Name(), "--memory", strconv.FormatInt(machine.Memory, 10)}
		config.Host, config.Log = cmp.Or(config.Host, hostname()), logger()
		return worker.Run(ctx, config)
	}
	return cmd
}

func hostname() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// ownProgram avoids the file's name where it can, since an upgrade may put another model version there.
func ownProgram() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

func newCompute() *cobra.Command {
	cmd := &cobra.Command{Use: "compute", Short: "Run a worker's trials, as its child", Hidden: true, Args: cobra.NoArgs}
	resources := addMachineFlags(cmd, guestPercent)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		signal.Ignore(os.Interrupt, syscall.SIGTERM) // systemd and Slurm signal both processes, and the worker leads the drain
		machine, err := resources.machine()
		if err != nil {
			return err
		}
		return worker.Compute(cmd.InOrStdin(), cmd.OutOrStdout(), machine.Kernel, machine.Threads, machine.Memory)
	}
	return cmd
}
