package report

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/hopsweep/hopsweep/core/inspect"
)

// WriteInspection writes a network's report for people.
func WriteInspection(w io.Writer, r *inspect.Report) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(format string, args ...any) { fmt.Fprintf(table, format+"\n", args...) }
	among := func(count int) string {
		if count == r.M {
			return fmt.Sprintf("all %d patterns", r.M)
		}
		return fmt.Sprintf("the first %d of %d patterns", count, r.M)
	}
	share := func(x float64) string { return fmt.Sprintf("%.4g%%", 100*x) }

	line("Correlations at one phase, of %s (n = %d)", among(r.Compared), r.N)
	line("  largest\t%d\n  root mean square\t%.4g\n  Welch bound\t%.4g", r.Largest, r.RMS, r.WelchInPhase)
	if r.Shifted > 0 {
		line("Correlations over all shifts, of %s", among(r.Shifted))
		line("  largest\t%d\n  Welch bound\t%.4g\n  Sidelnikov bound\t%.4g, for n or more sequences", r.LargestShifted, r.Welch, r.Sidelnikov)
	}
	line("Fields, in %s", among(r.Examined))
	line("  signal\t%.4g\n  interference\t%.4g\n  ties\t%s", r.Signal, r.Interference, share(r.Ties))
	if r.LeastMargin != nil {
		line("  smallest margin\t%.4g", *r.LeastMargin)
	}
	line("One sync step")
	line("  stable patterns\t%s\n  one flip corrected\t%s\n  stable random states\t%s", share(r.Stable), share(r.Corrected), share(r.StableRandom))
	if r.ZeroWeights != nil {
		line("Weights\n  zero off the diagonal\t%s", share(*r.ZeroWeights))
	}
	if e := r.Eigenvalues; e != nil {
		quartile := func(k int) float64 { return float64(int64(math.Round(1e6*e[k*(len(e)-1)/4]))) / 1e6 }
		line("  eigenvalues\tfrom %.4g to %.4g; quartiles %.4g, %.4g, %.4g", quartile(0), quartile(4), quartile(1), quartile(2), quartile(3))
	}
	for _, remark := range r.Remarks {
		line("\n%s", remark)
	}
	return table.Flush()
}
