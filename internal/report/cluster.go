package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// WriteSweeps writes a table of sweeps.
func WriteSweeps(w io.Writer, sweeps []*pb.Sweep) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "sweep\tstate\tpoints done\ttrials\tprogress\ttime left\tnote")
	for _, s := range sweeps {
		left := "-"
		if s.SecondsLeft != nil {
			left = Duration(s.GetSecondsLeft())
		}
		fmt.Fprintf(table, "%s\t%s\t%d of %d\t%d\t%.0f%%\t%s\t%s\n", Printable(s.GetName()), s.GetState(),
			s.GetPointsDone(), s.GetPoints(), s.GetTrials(), math.Floor(100*s.GetProgress()), left, Printable(s.GetNote()))
	}
	return table.Flush()
}

// WriteWorkers writes a table of workers.
func WriteWorkers(w io.Writer, workers []*pb.Worker) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "worker\tstate\tgossip\tkernel\tthreads\tmemory\ttrials\ta second\tnote")
	for _, worker := range workers {
		details := "-\t-\t-\t-\t-"
		if worker.GetThreads() > 0 {
			details = fmt.Sprintf("%s\t%d\t%s\t%d\t%.1f", Printable(worker.GetKernel()), worker.GetThreads(),
				humanize.Bytes(worker.GetMemory()), worker.GetTrials(), worker.GetTrialsPerSecond())
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", Printable(worker.GetName()), worker.GetState(), cmp.Or(worker.GetGossip(), "-"), details, Printable(worker.GetNote()))
	}
	return table.Flush()
}
