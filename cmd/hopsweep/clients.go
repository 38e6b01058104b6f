package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/hopsweep/hopsweep/internal/client"
	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/internal/report"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// calling makes a command of some calls to the coordinator.
func calling(cmd *cobra.Command, role credentials.Role, calls func(c client.Client, args []string) error) *cobra.Command {
	access := addAccessFlags(cmd, role)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return access.call(func(c client.Client) error { return calls(c, args) })
	}
	return cmd
}

func newResults() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "results NAME",
		Short: "Print the results of a sweep on a cluster, finished or not",
		Example: `  hopsweep results gold --data lab --out gold.csv
  hopsweep results gold --token-file reader.token --filter family=gold --filter load=0.1:0.3:0.1`,
		Args: cobra.ExactArgs(1),
	}
	output := addOutputFlags(cmd)
	filter, points := addFilterFlag(cmd), addPointsFlag(cmd)
	return calling(cmd, credentials.Reader, func(c client.Client, args []string) error {
		if err := output.Check(); err != nil {
			return err
		}
		rows, err := c.Rows(cmd.Context(), &pb.GetResultsRequest{Sweep: args[0], Filter: filter, Points: *points})
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			notify(cmd, "No row passes the filter.")
		}
		return output.Write(cmd.OutOrStdout(), slices.Values(rows))
	})
}

// addListFormat returns what prints a list, as its table or as the API's JSON.
func addListFormat(cmd *cobra.Command) func(message proto.Message, table func() error) error {
	format := cmd.Flags().String("format", "table", "the `name` table or json")
	complete(cmd, "format", "table", "json")
	return func(message proto.Message, table func() error) error {
		switch *format {
		case "table":
			return table()
		case "json":
			_, err := fmt.Fprintln(cmd.OutOrStdout(), protojson.Format(message))
			return err
		}
		return fmt.Errorf("format cannot be %q: use table, json", *format)
	}
}

func newStatus() *cobra.Command {
	cmd := &cobra.Command{Use: "status [NAME]", Short: "Show how far a cluster's sweeps have come", Example: "  hopsweep status --data lab", Args: cobra.MaximumNArgs(1)}
	show := addListFormat(cmd)
	return calling(cmd, credentials.Reader, func(c client.Client, args []string) (err error) {
		var sweeps []*pb.Sweep
		if len(args) == 0 {
			sweeps, err = c.Sweeps(cmd.Context())
		} else {
			var one *pb.GetSweepResponse
			one, err = c.GetSweep(cmd.Context(), &pb.GetSweepRequest{Sweep: args[0]})
			sweeps = append(sweeps, one.GetSweep())
		}
		if err != nil {
			return err
		}
		return show(&pb.ListSweepsResponse{Sweeps: sweeps}, func() error { return report.WriteSweeps(cmd.OutOrStdout(), sweeps) })
	})
}

func newWorkers() *cobra.Command {
	cmd := &cobra.Command{Use: "workers", Short: "List a cluster's workers", Example: "  hopsweep workers --data lab", Args: cobra.NoArgs}
	show := addListFormat(cmd)
	return calling(cmd, credentials.Reader, func(c client.Client, _ []string) error {
		response, err := c.ListWorkers(cmd.Context(), &pb.ListWorkersRequest{})
		if err != nil {
			return err
		}
		return show(response, func() error { return report.WriteWorkers(cmd.OutOrStdout(), response.GetWorkers()) })
	})
}

func newCancel() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel NAME", Short: "Stop a sweep and keep its results; submit resumes it", Example: "  hopsweep cancel gold --data lab", Args: cobra.ExactArgs(1)}
	return calling(cmd, credentials.Admin, func(c client.Client, args []string) error {
		response, err := c.CancelSweep(cmd.Context(), &pb.CancelSweepRequest{Sweep: args[0]})
		if err != nil {
			return err
		}
		return report.WriteSweeps(cmd.OutOrStdout(), []*pb.Sweep{response.GetSweep()})
	})
}

func newDelete() *cobra.Command {
	cmd := &cobra.Command{Use: "delete NAME", Short: "Remove a sweep, and the results that no other sweep has", Example: "  hopsweep delete gold --data lab", Args: cobra.ExactArgs(1)}
	return calling(cmd, credentials.Admin, func(c client.Client, args []string) error {
		_, err := c.DeleteSweep(cmd.Context(), &pb.DeleteSweepRequest{Sweep: args[0]})
		return err
	})
}
