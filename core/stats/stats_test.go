package stats_test

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A group is some trials that each had the same number of failures.
type group struct{ trials, failures uint64 }

func tallyOf(probes uint64, groups ...group) *trial.Tally {
	var sum trial.Tally
	for _, g := range groups {
		count := trial.Count{Sum: g.trials * g.failures, Some: g.trials * min(g.failures, 1), Full: g.trials * (g.failures / probes)}
		count.Squares.High, count.Squares.Low = bits.Mul64(count.Sum, g.failures)
		sum.Add(&trial.Tally{Trials: g.trials, Probes: g.trials * probes, Failures: count})
	}
	return &sum
}

// randomTally returns a tally of up to 2^63 probes. Its trials may be far apart, or all nearly equal.
func randomTally(rng *rand.Rand) *trial.Tally {
	upTo := func(most uint64) uint64 { return min(most, uint64(math.Pow(float64(most)+1, rng.Float64()))) }
	probes := upTo(1 << (1 + rng.IntN(40)))
	most := min(1<<(1+rng.IntN(61)), 1<<61/probes)
	usual := []uint64{0, probes, upTo(probes), rng.Uint64N(probes)}[rng.IntN(4)]
	groups := []group{{upTo(most), usual}}
	for range rng.IntN(4) {
		step := upTo(probes)
		groups = append(groups, group{upTo(most), []uint64{usual - min(usual, step), min(probes, usual+step)}[rng.IntN(2)]})
	}
	return tallyOf(probes, groups...)
}

// studentWidth returns the width of Student's interval, from a variance in exact arithmetic.
func studentWidth(t *trial.Tally) float64 {
	exact := func(x uint64) *big.Int { return new(big.Int).SetUint64(x) }
	x, sum := exact(t.Failures.Squares.High), exact(t.Failures.Sum)
	x.Lsh(x, 64).Add(x, exact(t.Failures.Squares.Low)).Mul(x, exact(t.Trials)).Sub(x, sum.Mul(sum, sum))
	scaled, _ := x.Float64()
	freedom := float64(t.Trials - 1)
	quantile := distuv.StudentsT{Sigma: 1, Nu: min(freedom, 1e5)}.Quantile(0.975)
	return 2 * quantile * math.Sqrt(scaled/freedom) / float64(t.Probes)
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func TestOneProbeGivesClopperPearson(t *testing.T) {
	for _, c := range []struct {
		failures, trials uint64
		low, high        float64
	}{
		{0, 1, 0, 0.975},
		{1, 1, 0.025, 1},
		{1, 2, 0.0126, 0.9874},
		{0, 10, 0, 0.3085},
		{1, 10, 0.0025, 0.4450},
		{5, 10, 0.1871, 0.8129},
		{10, 10, 0.6915, 1},
		{3, 20, 0.0321, 0.3789},
		{10, 100, 0.0490, 0.1762},
		{50, 100, 0.3983, 0.6017},
		{500, 1000, 0.4685, 0.5315},
		{999, 1000, 0.9944, 1},
	} {
		got := stats.PatternErrors(tallyOf(1, group{c.failures, 1}, group{c.trials - c.failures, 0}))
		if got.Value != float64(c.failures)/float64(c.trials) || !near(got.Low, c.low, 6e-5) || !near(got.High, c.high, 6e-5) {
			t.Errorf("%d of %d: got %v, want %v to %v", c.failures, c.trials, got, c.low, c.high)
		}
	}
}

func TestProbesThatFailTogetherCountOnce(t *testing.T) {
	got := stats.PatternErrors(tallyOf(64, group{10, 64}, group{90, 0}))
	if !near(got.Low, 0.0490, 6e-5) || !near(got.High, 0.1762, 6e-5) {
		t.Errorf("got %v, want Clopper–Pearson's interval for 10 of 100", got)
	}
}

func TestVeryRareFailuresGivePoissonLimits(t *testing.T) {
	const trials = 1 << 62
	for failures, want := range map[uint64][2]float64{0: {0, 3.6889}, 1: {0.0253, 5.5716}, 10: {4.7954, 18.3904}} {
		got := stats.PatternErrors(tallyOf(1, group{failures, 1}, group{trials - failures, 0}))
		if !near(got.Low*trials, want[0], 1e-4) || !near(got.High*trials, want[1], 1e-4) {
			t.Errorf("%d failures: got %v to %v, want %v", failures, got.Low*trials, got.High*trials, want)
		}
	}
}

func TestNoErrorsBoundTheShareOfBadNetworks(t *testing.T) {
	for _, trials := range []uint64{1, 100, 1 << 38} { // the last has more than 2^64 bits
		tally := tallyOf(trial.MaxProbes, group{trials, 0})
		want := -math.Expm1(math.Log(0.025) / float64(trials))
		for _, got := range []stats.Rate{stats.PatternErrors(tally), stats.BitErrors(tally, 1<<20)} {
			if got.Value != 0 || got.Low != 0 || !near(got.High/want, 1, 1e-6) {
				t.Errorf("%d trials: got %v, want 0 to %v", trials, got, want)
			}
		}
	}
}

func TestOneTrialGivesMarkovsLimits(t *testing.T) {
	got := stats.PatternErrors(tallyOf(1000, group{1, 500}))
	if !near(got.Low, 0.0125, 1e-12) || !near(got.High, 0.9875, 1e-12) {
		t.Errorf("got %v, want what Markov's inequality allows", got)
	}
}

func TestManyTrialsGiveStudentsInterval(t *testing.T) {
	for name, tally := range map[string]*trial.Tally{
		"spread out": tallyOf(64, group{50_000, 3}, group{40_000, 20}, group{10_000, 64}),
		// The squares need 90 bits, and their spread is in the last 24.
		"nearly equal": tallyOf(1<<34, group{1 << 23, 1 << 33}, group{1 << 23, 1<<33 + 2}),
	} {
		got, want := stats.PatternErrors(tally), studentWidth(tally)/2
		if !near((got.High-got.Value)/want, 1, 0.01) || !near((got.Value-got.Low)/want, 1, 0.01) {
			t.Errorf("%s: got %v, want ± %v", name, got, want)
		}
	}
}

func TestAnyTallyHasASoundInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		tally := randomTally(rng)
		r := stats.PatternErrors(tally)
		if sound := 0 <= r.Low && r.Low <= r.Value && r.Value <= r.High && r.High <= 1 && r.High > 0; !sound {
			t.Fatalf("%+v: got %v", tally, r)
		}
		if tally.Failures.Some < 100 {
			continue
		}
		// Narrower than this, a width is lost in the rounding of its limits.
		if student := studentWidth(tally); student > 1e-12*r.Value {
			if ratio := (r.High - r.Low) / student; ratio < 0.9 || ratio > 1.5 {
				t.Fatalf("%+v: %v is %v times as wide as Student's interval", tally, r, ratio)
			}
		}
	}
}

func TestPreciseFollowsTheReportedInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for range 20_000 {
		tally := randomTally(rng)
		r := stats.PatternErrors(tally)
		share := (r.High - r.Low) / 2 / r.Value
		switch {
		case r.Value == 0:
			if stats.Precise(tally, 1e9) {
				t.Fatalf("%+v is precise with no failure", tally)
			}
		case share < 1e-12: // lost in rounding
		case stats.Precise(tally, share*0.999999):
			t.Fatalf("%+v: %v is called more precise than %v", tally, r, share)
		case !stats.Precise(tally, share*1.1):
			t.Fatalf("%+v: %v is not called precise to %v", tally, r, share*1.1)
		}
	}
}

func BenchmarkPatternErrors(b *testing.B) {
	for _, bad := range []uint64{0, 3, 30, 300} {
		tally := tallyOf(64, group{bad, 2}, group{1000 - bad, 0})
		b.Run(fmt.Sprintf("bad_networks=%d", bad), func(b *testing.B) {
			for b.Loop() {
				stats.PatternErrors(tally)
			}
		})
	}
}

func TestTheStrictIntervalOfBadNetworksHoldsClopperPearsons(t *testing.T) {
	for _, trials := range []uint64{5, 10, 20, 100, 1000} {
		for bad := range trials + 1 {
			got := stats.BadNetworks.Strict(&trial.Tally{Trials: trials, Probes: 7 * trials, Failures: trial.Count{Some: bad}}, 1)
			k, n, low, high := float64(bad), float64(trials), 0.0, 1.0
			if bad > 0 {
				low = mathext.InvRegIncBeta(k, n-k+1, 0.005)
			}
			if bad < trials {
				high = mathext.InvRegIncBeta(k+1, n-k, 0.995)
			}
			if slack := 0.02 * (high - low); !(got.Low >= 0 && got.Low < low+slack && got.High > high-slack && got.High-got.Low < 1.15*(high-low)) {
				t.Errorf("%d of %d give %v, want about [%v, %v]", bad, trials, got, low, high)
			}
		}
	}
}
