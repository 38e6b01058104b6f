package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/client"
	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func newSubmit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit [SPEC]",
		Short: "Start a sweep on a cluster",
		Long:  "Start a sweep on a cluster. Submit it again to resume it, or to add trials or points: only what is new is computed.\n\n" + sweepHelp,
		Example: `  hopsweep submit --data lab --name gold --family random,gold --n 8191 --load 0.1:0.6:0.05 --noise 0.1
  hopsweep submit big.yaml --token-file admin.token --name big --wait --out big.csv`,
		Args: cobra.MaximumNArgs(1),
	}
	name := cmd.Flags().String("name", "", "the sweep's name")
	cobra.CheckErr(cmd.MarkFlagRequired("name"))
	wait := cmd.Flags().Bool("wait", false, "show progress, and then print the results; Ctrl-C leaves the sweep running")
	model, access, output := addModelFlags(cmd, spec.Names()...), addAccessFlags(cmd, credentials.Admin), addOutputFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*wait && *output != (report.Output{}) {
			return errors.New("--out, --format and --plot need --wait; without it, use 'hopsweep results' later")
		}
		sw, err := model.sweep(cmd, args...)
		if err = cmp.Or(err, output.Check(append(model.inputs, access.file)...)); err != nil {
			return err
		}
		var created *pb.CreateSweepResponse
		err = access.call(func(c client.Client) (err error) {
			created, err = c.Submit(cmd.Context(), &pb.CreateSweepRequest{Sweep: *name, Spec: sw.Spec}, sw.File)
			return err
		})
		switch {
		case err != nil:
			return err
		case *wait:
			return await(cmd, access, *name, sw.Stop, output)
		}
		return report.WriteSweeps(cmd.OutOrStdout(), []*pb.Sweep{created.GetSweep()})
	}
	return cmd
}

// await follows a sweep to its end, through any restarts of the coordinator, and writes its results.
func await(cmd *cobra.Command, access *accessFlags, name string, rule sweep.Stop, output *report.Output) error {
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	bar, said := newProgressBar(cmd.ErrOrStderr()), ""
	say := func(note string) {
		if note != said && note != "" {
			bar.clear()
			notify(cmd, "%s: %s", name, report.Printable(note))
		}
		said = note
	}
	var last *pb.Sweep
	var rows []*pb.Row
	err := client.Persist(ctx, func() error {
		return access.call(func(c client.Client) (err error) { // which reads the token again, for a new address
			last, rows, err = c.Await(ctx, name, func(s *pb.Sweep) {
				say(s.GetNote())
				bar.show(s.GetProgress(), int(s.GetPointsDone()), int(s.GetPoints()), s.GetSecondsLeft())
			})
			return err
		})
	}, func() { say("the coordinator is away; waiting for it") })
	bar.clear()
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("%w: the sweep goes on, and this reads it: hopsweep results %s", errInterrupted, shellescape.QuoteCommand(append([]string{name}, access.words()...)))
	case status.Code(err) == codes.NotFound:
		return errors.New("the sweep has been deleted")
	case err != nil:
		return err
	}
	defer noteCap(cmd, rule, slices.Values(rows))
	if err := output.Write(cmd.OutOrStdout(), slices.Values(rows)); err != nil || last.GetState() == pb.StateDone {
		return err
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("the sweep ended as %s. %s", last.GetState(), report.Printable(last.GetNote()))))
}
