package trial

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

func run(t *testing.T, p Point, trials uint64) Tally {
	t.Helper()
	tally, err := Run(t.Context(), p, trials)
	if err != nil {
		t.Fatal(err)
	}
	return tally
}

func build(t *testing.T, p *Point) *Network {
	t.Helper()
	network, err := NewRunner(PlanFor(p), kernel.Best(), nil).Build(t.Context(), p, 0)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

// These are from the published results of Salavati, Kumar, Shokrollahi and Gerstner (ISIT 2011), of 500,000 probes each.
func TestTheSignedRuleGivesItsAuthorsCounts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ n, flips, failures, bitErrors float64 }{
		{31, 5, 486_974, 2_914_866}, {127, 5, 465, 2303}, {127, 10, 120_365, 1_077_069}, {127, 15, 460_767, 7_332_352}, {127, 20, 499_396, 11_778_337},
	} {
		p := NewPoint(int(c.n), int(c.n))
		p.Family, p.Rule, p.Diagonal, p.Update, p.Cycles = "gold", rule.Signed, Keep, recall.Sync, Read
		p.NoiseModel, p.Flips = Draws, int(c.flips)
		const trials = 1000
		tally := run(t, p, trials)
		for count, published := range map[Count]float64{tally.Failures: c.failures, tally.BitErrors: c.bitErrors} {
			mean, want := float64(count.Sum)/trials, published/500_000*float64(p.Probes)
			variance := float64(count.Squares.Low)/trials - mean*mean
			if math.Abs(mean-want) > 4*math.Sqrt(variance*(1.0/trials+float64(p.Probes)/500_000)) {
				t.Errorf("%+v: a trial counts %.4f, want %.4f", c, mean, want)
			}
		}
	}
}

func TestGoldRecallsAsItsShiftsDo(t *testing.T) {
	for _, update := range updates {
		gold := NewPoint(127, 60)
		gold.Family, gold.Tie, gold.Update, gold.Flips = "gold", recall.Hold, update, 15
		shifts := gold
		shifts.Family = "mseq"
		if a, b := run(t, gold, 20), run(t, shifts, 20); a.BitErrors != b.BitErrors || a.Steps != b.Steps || a.Failures.Sum == 0 || gold.Key() == shifts.Key() {
			t.Errorf("%s: gold has %+v, and mseq %+v", update, a.BitErrors, b.BitErrors)
		}
	}
}

func TestOverlapAtLowLoadSolvesTheMeanFieldEquation(t *testing.T) {
	t.Parallel()
	for _, update := range updates {
		for _, temperature := range []float64{0.4, 0.7} {
			want := 1.0
			for range 1000 {
				want = math.Tanh(want / temperature)
			}
			p := NewPoint(2000, 1)
			p.Update, p.Temperature, p.MaxSteps, p.AverageSteps = update, decimal.NewFromFloat(temperature), 120, 100
			tally := run(t, p, 10)
			if got := p.MeanOverlap(tally.LateErrors, tally.LateMisses, 1000); math.Abs(got-want) > 0.004 {
				t.Errorf("%s at T = %v has an overlap of %.4f, want %.4f", update, temperature, got, want)
			}
		}
	}
}

func TestAWholeHammingCodeHasNoWeightsAndNoSolution(t *testing.T) {
	t.Parallel()
	p := NewPoint(15, 2048)
	p.Family, p.Code = "code", "hamming"
	for i, row := range build(t, &p).Weights() {
		for j, weight := range row {
			if weight != 0 {
				t.Fatalf("w[%d][%d] is %v", i, j, weight)
			}
		}
	}
	if p.Rule = rule.Margin; run(t, p, 1).Impossible != 1 {
		t.Error("margin does not report that it has no solution")
	}
}

func sparsePoint(n, m int, activity, name string) Point {
	p := NewPoint(n, m)
	p.Family, p.Activity, p.Rule, p.NoiseModel = "sparse", decimal.RequireFromString(activity), name, Swap
	return p
}

func TestCovarianceIsItsDefinition(t *testing.T) {
	p := sparsePoint(150, 700, "0.1", rule.Covariance)
	p.Diagonal = Keep
	network := build(t, &p)
	patterns := network.Patterns(p.M)
	for i, row := range network.Weights() {
		for j, got := range row {
			var want float64
			for mu := range p.M {
				x := patterns.Row(mu)
				want += (float64(x.Bit(i)) - 0.1) * (float64(x.Bit(j)) - 0.1) / (150 * 0.1 * 0.9)
			}
			if math.Abs(got-want) > 1e-6 {
				t.Fatalf("w[%d][%d] is %v, want %v", i, j, got, want)
			}
		}
	}
}

func TestRoundingKeepsLearnedWeights(t *testing.T) {
	for _, name := range []string{"projection", "storkey", rule.Margin} {
		p := NewPoint(70, 30)
		p.Rule, p.Diagonal = name, Keep
		network := build(t, &p)
		for i, row := range network.Weights() {
			for j, got := range row {
				if want := float64(network.Learned.Weights[j*p.N+i]); math.Abs(got-want) > 1.0/(1<<22) {
					t.Fatalf("%s: w[%d][%d] is %v, want %v", name, i, j, got, want)
				}
			}
		}
	}
}

// For M Gold members, (n+1)(n+1-M)·W = (n+1-M)·XᵀX + ccᵀ, where c is their sum. Many of its fields are exactly 0.
func TestRoundingKeepsTies(t *testing.T) {
	for _, size := range [][2]int{{31, 12}, {31, 15}, {127, 40}} {
		for _, tie := range []recall.Tie{recall.Minus, recall.Plus, recall.Hold} {
			n, m := size[0], size[1]
			p := NewPoint(n, m)
			p.Family, p.Tie, p.Update, p.MaxSteps, p.Probes = "gold", tie, recall.Sync, 4, 100
			patterns, sum := p.Draw(0), make([]int64, n)
			exact := newNaive(&p, 0, patterns, int64(n+1-m))
			for mu := range m {
				for i, x := range patterns.Row(mu).Signs(n) {
					sum[i] += int64(x)
				}
			}
			for i, row := range exact.weights {
				for j := range row {
					row[j] += sum[i] * sum[j] * int64(count(i != j))
				}
			}
			p.Rule = "projection"
			checkStates(t, exact, randomSet(rand.New(rand.NewPCG(1, 5)), n, p.Probes))
		}
	}
}

func TestWillshawsThresholdBearsUnevenNoise(t *testing.T) {
	for _, model := range []NoiseModel{Exact, Bernoulli, Draws, Swap} {
		p := sparsePoint(400, 20, "0.05", rule.Willshaw)
		p.NoiseModel, p.Flips, p.Update = model, 8, recall.Sync
		p.Theta = p.AutoTheta()
		if tally := run(t, p, 20); tally.Failures.Sum > 4 {
			t.Errorf("under %s, θ = %s fails %d of %d", model, p.Theta, tally.Failures.Sum, tally.Probes)
		}
	}
}

func TestLowActivityStoresMoreThanItsNeurons(t *testing.T) {
	t.Parallel()
	for _, name := range []string{rule.Covariance, rule.Willshaw} {
		p := sparsePoint(1000, 1200, "0.015", name)
		p.Flips, p.MinOverlap = 4, decimal.RequireFromString("0.9")
		p.Theta = p.AutoTheta()
		if tally := run(t, p, 3); tally.Failures.Sum > tally.Probes/10 {
			t.Errorf("%s at θ = %s fails %d of %d", name, p.Theta, tally.Failures.Sum, tally.Probes)
		}
		p.Theta = decimal.NewFromInt(5)
		if tally := run(t, p, 1); p.MeanOverlap(tally.BitErrors.Sum, tally.Misses, float64(tally.Probes)) != 0 {
			t.Errorf("%s gives silence an overlap", name)
		}
	}
}

func TestReplayFollowsTheProbeThatFailed(t *testing.T) {
	for _, temperature := range []int64{0, 1} {
		p := NewPoint(300, 45)
		p.Flips, p.Probes, p.Temperature, p.MaxSteps, p.AverageSteps = 30, 200, decimal.New(temperature, -1), 50, int(temperature)
		network, sum := build(t, &p), Tally{}
		for probe := range p.Probes {
			steps, tally, err := network.Replay(t.Context(), probe)
			if sum.Add(&tally); err != nil || steps[0].Wrong != 30 || uint64(steps[len(steps)-1].Wrong) != tally.BitErrors.Sum {
				t.Fatalf("got %v, %v", steps, err)
			}
			for i := 1; i < len(steps) && temperature == 0; i++ {
				if steps[i].Energy > steps[i-1].Energy+1e-12 {
					t.Fatalf("the energy rises: %v", steps)
				}
			}
		}
		if want := run(t, p, 1); sum.BitErrors.Sum != want.BitErrors.Sum || sum.FirstFailed != want.FirstFailed {
			t.Errorf("replays give %+v, want %+v", sum, want)
		}
	}
}
