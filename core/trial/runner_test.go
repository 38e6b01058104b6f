package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

var updates = []recall.Update{recall.Sync, recall.Async, recall.Shuffled}

func randomSet(r *rand.Rand, n, m int) *pattern.Set {
	p := NewPoint(n, m)
	return p.Draw(r.Uint64())
}

// repeated returns m patterns that go round those of a set.
func repeated(set *pattern.Set, m int) *pattern.File {
	all := pattern.NewSet(set.N, m)
	for p := range m {
		copy(all.Row(p), set.Row(p%set.M))
	}
	return pattern.NewFile("repeated", all)
}

func randomNetwork(r *rand.Rand) Point {
	n := 1 + r.IntN(pick(r, 4, 20, 70, 140, 300, 600))
	p := NewPoint(n, 1+r.IntN(pick(r, 2, n/8+1, n/4+1, min(3*n, 200), 1+3_000_000/(n*n+2000))))
	p.Seed = r.Uint64()
	switch r.IntN(11) {
	case 6, 7:
		p = structuredNetwork(r, 1+r.IntN(8))
	case 2:
		p.Family, p.Rule, p.N = "gold", rule.Signed, pick(r, 7, 31, 127, 511)
		p.M = min(pick(r, 1+r.IntN(p.N), p.N), 200)
	case 3:
		p.Rule, p.M = pick(r, "projection", "storkey"), min(p.M, 1+n/2)
	case 4, 5:
		p.Family, p.N, p.Rule = "sparse", n+9, pick(r, "hebb", rule.Covariance, rule.Willshaw)
		p.Activity = decimal.RequireFromString(pick(r, "0.06", "0.2", "0.7"))
	case 0:
		p.Family, p.N = "gold", pick(r, 7, 31, 63, 127)
		p.M = pick(r, 1+r.IntN(p.N), p.N, p.N+1, p.N+2)
	case 1:
		p.Family, p.Patterns = "file", repeated(randomSet(r, n, 1+r.IntN(4)), p.M+r.IntN(3))
	}
	return p
}

func randomDynamics(r *rand.Rand, p Point) *Point {
	p.Diagonal, p.Tie = pick(r, Zero, Keep), pick(r, recall.Minus, recall.Plus, recall.Hold)
	p.Update, p.MaxSteps, p.Cycles = pick(r, updates...), 1+r.IntN(9), pick(r, Fail, Read)
	p.Theta = decimal.RequireFromString(pick(r, "0", "0", "0", "0.1", "-0.25", "0.5", "1", "-1", "0.003", "-2e8"))
	p.MinOverlap = decimal.RequireFromString(pick(r, "1", "0.9", "0.5", "0", "-0.6"))
	p.Flips, p.Probes = r.IntN(1+pick(r, 0, p.N/8, p.N/3, p.N)), 1+r.IntN(pick(r, 3, 20, 1+4000/(p.N+15)))
	p.NoiseModel = pick(r, Exact, Exact, Bernoulli, Draws, Swap)
	if k := cmp.Or(p.Active(), p.N/2); p.NoiseModel == Swap {
		p.Flips = 2 * min(p.Flips/2, k, p.N-k)
	}
	switch r.IntN(8) {
	case 0:
		p.Diagonal = pick[Diagonal](r, "0.15", "-0.5", "1")
	case 1:
		p.ThetaSchedule, p.Diagonal = pick(r, "0.5/0", "-0.1/0.3/0.3/0.25"), pick(r, p.Diagonal, "0.25")
	case 2:
		p.Temperature, p.Anneal = decimal.New(r.Int64N(3), -1), decimal.New(r.Int64N(3), 0)
		if p.Diagonal = pick(r, p.Diagonal, "0.013"); p.Hot() {
			p.AverageSteps, p.MaxSteps, p.Theta = 1+r.IntN(p.MaxSteps), p.MaxSteps+1, decimal.Max(p.Theta, one.Neg())
		}
	case 3, 4:
		if p.Family == "sparse" {
			p.Winners, p.Update = true, recall.Sync
		}
	}
	if err := p.Check(); err != nil {
		panic(err)
	}
	return &p
}

func cases() uint64 {
	if testing.Short() {
		return 60
	}
	return 160
}

func TestTalliesMatchTheNaiveModel(t *testing.T) {
	t.Parallel()
	var seen Tally
	for seed := range cases() {
		r := rand.New(rand.NewPCG(seed, 1))
		network := randomNetwork(r)
		trials := Range{[]*Point{randomDynamics(r, network), randomDynamics(r, network)}, r.Uint64N(1000), 2}
		want := make([]Tally, len(trials.Points))
		for i, p := range trials.Points {
			for trial := range trials.Count {
				tally := naiveTally(p, trials.First+trial)
				want[i].Add(&tally)
			}
			seen.Add(&want[i])
		}
		for _, k := range kernel.Available() {
			for _, plan := range somePlans(r, trials.Points...) {
				got, err := NewRunner(plan, k, nil).Run(t.Context(), trials)
				if err != nil || !slices.Equal(got, want) {
					t.Fatalf("seed %d on %s, as %+v: %+v and %+v\ngot  %+v, %v\nwant %+v", seed, k.Name(), plan.network, *trials.Points[0], *trials.Points[1], got, err, want)
				}
			}
		}
	}
	if seen.Cycled == 0 || seen.OnNegative == 0 || seen.OnOther == 0 || seen.Ambiguous == 0 || seen.LateErrors == 0 || seen.Unsettled == 0 || seen.Failures.Sum == 0 || seen.Failures.Sum == seen.Probes {
		t.Errorf("the cases missed a kind of ending: %+v", seen)
	}
}

// checkStates compares every bit of the final states of some probes.
func checkStates(t *testing.T, net *naive, probes *pattern.Set) {
	t.Helper()
	want := make([][]int, probes.M)
	for i := range want {
		path, _, _ := net.recall(probes.Row(i).Signs(net.N), i)
		want[i] = path[net.MaxSteps]
	}
	for _, k := range kernel.Available() {
		states := repeated(probes, probes.M).Set
		network, err := NewRunner(PlanFor(net.Point), k, crew.New(3)).Build(t.Context(), net.Point, 0)
		if err := cmp.Or(err, network.Recall(t.Context(), states)); err != nil {
			t.Fatal(err)
		}
		for i := range want {
			if got := states.Row(i).Signs(net.N); !slices.Equal(got, want[i]) {
				t.Fatalf("probe %d on %s: %+v\ngot  %v\nwant %v", i, k.Name(), *net.Point, got, want[i])
			}
		}
	}
}

func TestStatesMatchTheNaiveModel(t *testing.T) {
	t.Parallel()
	for seed := range cases() {
		r := rand.New(rand.NewPCG(seed, 2))
		p := randomDynamics(r, randomNetwork(r))
		checkStates(t, newNaive(p, 0, p.Draw(0), 1), randomSet(r, p.N, p.Probes))
	}
}

func TestSumsPastSixteenAndThirtyTwoBits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ n, distinct, times int }{{70, 1, 40_000}, {601, 3, 11_000}, {600, 1, 3_700_000}} {
		if testing.Short() && c.times > 40_000 {
			continue
		}
		r := rand.New(rand.NewPCG(uint64(c.n), 3))
		distinct, p := randomSet(r, c.n, c.distinct), NewPoint(c.n, c.distinct*c.times)
		p.Family, p.Patterns, p.MaxSteps = "file", repeated(distinct, p.M), 1+40_000/max(c.times, 40_000)
		p.Probes, p.Tie = 2, recall.Hold
		probes := repeated(distinct, 2).Set
		probes.Row(1)[c.n/100] ^= 0b101
		for i, update := range updates {
			if c.times > 40_000 && update == recall.Shuffled {
				continue // it shares this path with async, and takes seconds
			}
			// The first threshold meets the fields of a lone pattern exactly.
			p.Update, p.Diagonal = update, []Diagonal{Keep, Zero, Keep}[i]
			p.Theta = decimal.NewFromInt(int64([]int{c.times, 0, -c.times / 2}[i]))
			checkStates(t, newNaive(&p, 0, distinct, int64(c.times)), probes)
		}
	}
}

// A lone pattern gives its firing neurons fields of n·M. At that threshold, they go on firing only if ties hold.
func TestKeptFieldsPastTheLimit(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it is large")
	}
	lone, p := randomSet(rand.New(rand.NewPCG(1, 8)), 24_000, 1), NewPoint(24_000, 45_000)
	p.Family, p.Patterns, p.Probes, p.MaxSteps = "file", repeated(lone, p.M), 1, 2
	p.Diagonal, p.Theta = Keep, decimal.NewFromInt(int64(p.M))
	for _, p.Update = range []recall.Update{recall.Sync, recall.Async} {
		holds, drops := p, p
		holds.Tie = recall.Hold
		got, err := NewRunner(PlanFor(&holds, &drops), kernel.Best(), nil).Run(t.Context(), Range{[]*Point{&holds, &drops}, 0, 1})
		if err != nil || got[0].BitErrors.Sum != 0 || got[1].BitErrors.Sum != uint64(lone.Row(0).Count()) {
			t.Errorf("%s gives %+v, %v", p.Update, got, err)
		}
	}
}

// The network is large enough to be shared, to have many panels, and to need three planes.
func TestThreadsShareATrialWithoutChangingIt(t *testing.T) {
	t.Parallel()
	for i := range 2 * len(updates) {
		p, update := NewPoint(2500, 700), updates[i/2]
		if i%2 == 1 {
			p.Rule, p.N, p.M = "storkey", 1100, 200
			p.Temperature, p.AverageSteps = decimal.New(1, -1), 2
		}
		p.Update, p.MaxSteps, p.Flips, p.Probes = update, 6, 200, 150
		if testing.Short() {
			p.Probes = 40
		}
		want, err := Run(t.Context(), p, 1)
		if err != nil {
			t.Fatal(err)
		}
		got, err := NewRunner(PlanFor(&p), kernel.Best(), crew.New(5)).Run(t.Context(), Range{[]*Point{&p}, 0, 1})
		if err != nil || got[0] != want {
			t.Errorf("%s on five threads gives %+v, %v; on one, %+v", update, got, err, want)
		}
	}
}

// This network is too large for its tiles to be kept.
func TestThreadsShareALargeTrial(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it is large")
	}
	for _, update := range updates {
		p := NewPoint(20_000, 10_500)
		p.Update, p.MaxSteps, p.Flips, p.Probes = update, 2, 100, 3
		want, err := Run(t.Context(), p, 1)
		got, sharedErr := NewRunner(PlanFor(&p), kernel.Best(), crew.New(3)).Run(t.Context(), Range{[]*Point{&p}, 0, 1})
		if err != nil || sharedErr != nil || got[0] != want {
			t.Errorf("%s on three threads gives %+v, %v; on one, %+v, %v", update, got, sharedErr, want, err)
		}
	}
}

func TestPlanBytesBoundsWhatARunnerAllocates(t *testing.T) {
	for i, size := range [][3]int{{511, 300, 64}, {700, 90, 130}, {900, 2000, 64}, {64, 5, 5}, {1000, 140, 64}, {4099, 600, 300}, {60_000, 3, 40}, {100, 30_000, 20}, {16_384, 13_000, 2}} {
		for _, update := range updates {
			p := NewPoint(size[0], size[1])
			p.Update, p.MaxSteps, p.Flips, p.Probes = update, 2, p.N/3, size[2]
			switch i {
			case 0:
				p.Family, p.Rule = "gold", rule.Signed
			case 1:
				p.Rule = "projection"
			case 2:
				p.Family, p.Rule, p.Activity, p.Winners = "sparse", rule.Willshaw, half, update == recall.Sync
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if _, err := NewRunner(PlanFor(&p), kernel.Best(), crew.New(3)).Run(t.Context(), Range{[]*Point{&p}, 0, 1}); err != nil {
				t.Fatal(err)
			}
			runtime.ReadMemStats(&after)
			if used, planned := int64(after.TotalAlloc-before.TotalAlloc), PlanFor(&p).Bytes(3); used > planned || planned > 2*used+1<<20 {
				t.Errorf("%v %s allocates %d bytes, and plans %d", size, update, used, planned)
			}
		}
	}
}

func TestRunnerRefusesOtherPoints(t *testing.T) {
	p := NewPoint(50, 5)
	larger, reseeded, sync := NewPoint(50, 6), p, p
	reseeded.Seed, sync.Update = 2, recall.Sync
	for _, other := range []*Point{&larger, &reseeded, &sync} {
		if _, err := NewRunner(PlanFor(&p, &p), kernel.Best(), nil).Run(t.Context(), Range{[]*Point{&p, other}, 0, 1}); err == nil {
			t.Errorf("%+v ran", *other)
		}
	}
}

func TestCancelledRunHasNoTally(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if tally, err := Run(ctx, NewPoint(100, 10), 1e9); !errors.Is(err, context.Canceled) || tally != (Tally{}) {
		t.Errorf("got %+v, %v", tally, err)
	}
}

func BenchmarkTrial(b *testing.B) {
	for _, w := range []struct {
		name                       string
		n, m, flips, probes, steps int
	}{
		{"stability", 4096, 565, 0, 565, 1},
		{"near-capacity", 4096, 573, 410, 128, 100},
		{"large", 16384, 2294, 1638, 64, 20},
		{"small", 512, 70, 51, 70, 100},
		{"one-probe", 4096, 410, 410, 1, 100},
		{"tiny", 64, 8, 6, 8, 100},
	} {
		for _, update := range updates {
			for _, k := range kernel.Available() {
				b.Run(fmt.Sprintf("%s/%s/%s", w.name, update, k.Name()), func(b *testing.B) {
					p := NewPoint(w.n, w.m)
					p.Flips, p.Probes, p.MaxSteps, p.Update = w.flips, w.probes, w.steps, update
					tallies, err := NewRunner(PlanFor(&p), k, nil).Run(b.Context(), Range{[]*Point{&p}, 0, uint64(b.N)})
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(tallies[0].Steps)*float64(w.n*w.m)/float64(b.Elapsed().Nanoseconds()), "Gterms/s")
				})
			}
		}
	}
}

func BenchmarkRule(b *testing.B) {
	for _, name := range rule.Names() {
		for _, probes := range []int{64, 1024} {
			b.Run(fmt.Sprintf("%s/%d", name, probes), func(b *testing.B) {
				p := NewPoint(1023, 255)
				p.Rule, p.Update, p.Flips, p.Probes, p.MaxSteps, p.TrainNoise = name, recall.Sync, 50, probes, 20, decimal.New(5, -2)
				if name == rule.Signed {
					p.Family = "gold"
				} else if rule.Named(name).Binary {
					p.Family, p.Activity, p.Flips = "sparse", decimal.New(5, -2), 10
					p.Theta = p.AutoTheta()
				}
				if _, err := Run(b.Context(), p, uint64(b.N)); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
