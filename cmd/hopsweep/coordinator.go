package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/coordinator"
	"github.com/hopsweep/hopsweep/internal/credentials"
)

func newCoordinator() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "coordinator",
		Short:   "Keep sweeps and their results, and share them between workers",
		Example: "  hopsweep coordinator --data lab",
		Args:    cobra.NoArgs,
	}
	var config coordinator.Config
	cmd.Flags().StringVar(&config.Dir, "data", "", "the `directory` for results and tokens, made if need be")
	cmd.Flags().StringVar(&config.Listen, "listen", ":7700", "the `HOST:PORT` for workers and clients")
	cmd.Flags().StringVar(&config.Gossip, "gossip", "", "the `HOST:PORT` for gossip (default the port after --listen)")
	cmd.Flags().StringVar(&config.Advertise, "advertise", "", "the `HOST` that others reach it by (default its own addresses)")
	cmd.Flags().StringVar(&config.Page.Listen, "http", "", "the `HOST:PORT` of the live page, or off (default 127.0.0.1, two ports after --listen)")
	cmd.Flags().StringVar(&config.Page.CertFile, "http-cert", "", "a PEM `file` with the page's TLS certificate, which any address but loopback needs")
	cmd.Flags().StringVar(&config.Page.KeyFile, "http-key", "", "a PEM `file` with that certificate's key")
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	logger := addLogFlag(cmd, slog.LevelWarn)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := untilSignal(cmd.Context())
		defer stop()
		if _, _, err := net.SplitHostPort(config.Advertise); err == nil {
			return errors.New("--advertise takes a host alone: the ports are those of --listen and --gossip")
		}
		config.Log = logger()
		c, err := coordinator.Open(config)
		if err != nil {
			return err
		}
		quote := shellescape.Quote
		fmt.Fprintf(cmd.OutOrStdout(), welcome, c.Addresses[0], c.GossipAddresses[0],
			quote(credentials.TokenFile(config.Dir, credentials.Worker)), quote(config.Dir),
			quote(credentials.TokenFile(config.Dir, credentials.Reader)), quote(credentials.CAFile(config.Dir)), quote(c.Addresses[0]))
		if c.PageURL != "" {
			fmt.Fprintf(cmd.OutOrStdout(), welcomeToPage, quote(credentials.TokenFile(config.Dir, credentials.Reader)), c.PageURL)
		}
		return c.Run(ctx)
	}
	cmd.AddCommand(newToken())
	return cmd
}

func newToken() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token ROLE",
		Short:   "Print a token, where there is nothing else to read its file with, as in a container",
		Example: "  hopsweep coordinator token worker --data lab",
	}
	for _, role := range credentials.Roles {
		cmd.ValidArgs = append(cmd.ValidArgs, string(role))
	}
	var access accessFlags
	cmd.Flags().StringVar(&access.dir, "data", "", "the coordinator's data `directory`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]) || access.dir == "" {
			return fmt.Errorf("give --data and one role of %s, as in:\n%s", strings.Join(cmd.ValidArgs, ", "), cmd.Example)
		}
		access.role = credentials.Role(args[0])
		token, _, err := access.token()
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), token.Text())
		return err
	}
	return cmd
}

// The token goes to grpcurl in its environment, since other users can read its arguments.
const welcome = `The coordinator is at %s, and gossips at %s.

To add a machine, copy %s to it and run:
  hopsweep worker --token-file worker.token

To start a sweep from this machine:
  hopsweep submit --data %s --name first --n 1000 --load 0.1:0.2:0.02 --wait

To query with grpcurl:
  HOPSWEEP_TOKEN=$(cat %s) grpcurl -cacert %s -authority hopsweep -expand-headers -H 'authorization: Bearer ${HOPSWEEP_TOKEN}' %s hopsweep.v1.SweepService/ListSweeps
`

const welcomeToPage = `
To watch in a browser, give %s to the page at:
  %s
`

func addLogFlag(cmd *cobra.Command, level slog.Level) func() *slog.Logger {
	cmd.Flags().TextVar(&level, "log-level", level, "the least `level` to log: debug, info, warn or error")
	return func() *slog.Logger {
		return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	}
}
