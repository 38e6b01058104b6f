package inspect

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

func describe(t *testing.T, g sweep.Grid) *Report {
	t.Helper()
	points, _, err := g.Expand()
	if err != nil {
		t.Fatal(err)
	}
	p := OneStep(points[0].Point)
	network, err := trial.NewRunner(trial.PlanFor(&p), kernel.Best(), nil).Build(t.Context(), &p, 0)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Describe(t.Context(), &p, network)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

// The first n Gold members give n·W = (n+1)I - vvᵀ.
func TestAFullGoldSetIsStableAndCorrectsNothing(t *testing.T) {
	r := describe(t, sweep.Grid{Family: "gold", N: "127", M: "127", Diagonal: "keep"})
	if r.Largest != 1 || r.RMS != 1 || r.LargestShifted != 17 || r.Stable != 1 || r.StableRandom != 1 || r.Corrected != 0 ||
		!near(r.Eigenvalues[0], 1.0/127, 1e-9) || !near(r.Eigenvalues[1], 128.0/127, 1e-9) || !strings.Contains(r.Remarks[0], "corrects nothing") {
		t.Errorf("got %+v", r)
	}
	if r = describe(t, sweep.Grid{Family: "gold", N: "127", M: "127"}); !near(r.Ties, 0.5, 0.01) {
		t.Errorf("with a zero diagonal, %v of the fields are ties", r.Ties)
	}
}

func TestTheSamplesAreWhatIsSummed(t *testing.T) {
	r := describe(t, sweep.Grid{N: "100", M: "12"})
	mean, deviation := stat.PopMeanStdDev(r.Aligned, nil)
	if len(r.Aligned) != 1200 || !near(mean, r.Signal, 1e-9) || !near(deviation, r.Interference, 1e-9) ||
		len(r.Products) != 66 || !near(floats.Norm(r.Products, 2)/math.Sqrt(66), r.RMS, 1e-9) {
		t.Errorf("got %d fields and %d products", len(r.Aligned), len(r.Products))
	}
}

func TestSmallKasamiSetsMeetTheWelchBound(t *testing.T) {
	if r := describe(t, sweep.Grid{Family: "kasami", N: "255", M: "16"}); r.LargestShifted != 17 || !near(r.Welch, 15.46, 0.01) {
		t.Errorf("got %+v", r.Correlations)
	}
}

func TestRandomPatternsInterfereByTheRootOfTheLoad(t *testing.T) {
	r := describe(t, sweep.Grid{N: "400", M: "16"})
	if !near(r.Signal, 1, 0.03) || !near(r.Interference, math.Sqrt(15.0/400), 0.03) || !near(r.RMS, 20, 3) || r.Corrected < 0.9 || r.StableRandom != 0 || len(r.Remarks) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestOrthogonalPatternsHaveAKnownMargin(t *testing.T) {
	// W is a projection, so a row's length is the root of its diagonal, M/n.
	if r := describe(t, sweep.Grid{Family: "hadamard", N: "64", M: "16", Diagonal: "keep"}); !near(*r.LeastMargin, 2, 1e-9) || r.Interference != 0 {
		t.Errorf("got %v, %+v", *r.LeastMargin, r)
	}
}

func TestAWholeCodesWeightsVanish(t *testing.T) {
	if r := describe(t, sweep.Grid{Code: "hamming", N: "15", M: "2048"}); *r.ZeroWeights != 1 || !strings.Contains(r.Remarks[0], "vanish") {
		t.Errorf("got %+v", r)
	}
}
