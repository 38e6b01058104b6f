package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// storedPlan returns the plan that keeps the patterns, even where another is faster.
func storedPlan(points ...*Point) Plan {
	plan := PlanFor(points...)
	plan.network = plan.asked
	return plan
}

// otherPlans returns those that do not keep the patterns, from the fastest to the smallest.
func otherPlans(points ...*Point) (plans []Plan) {
	plan := PlanFor(points...)
	for plan.network = range rule.Named(plan.rule).Forms(plan.asked) {
		if plan.network.Form != rule.Stored {
			plans = append(plans, plan)
		}
	}
	return plans
}

// somePlans returns the stored plan, and one of any others.
func somePlans(r *rand.Rand, points ...*Point) []Plan {
	if others := otherPlans(points...); len(others) > 0 {
		return []Plan{storedPlan(points...), pick(r, others[0], pick(r, others...))}
	}
	return []Plan{storedPlan(points...)}
}

// structuredNetwork returns one of about 2^degree neurons.
func structuredNetwork(r *rand.Rand, degree int) Point {
	p := NewPoint(1<<degree-1, 1)
	p.Family, p.Seed = pick(r, "gold", "gold", "mseq", "hadamard"), r.Uint64()
	switch {
	case p.Family == "hadamard" || degree == 1:
		p.Family, p.N = "hadamard", p.N+1
	case degree == 2 || degree%4 == 0:
		p.Family = "mseq"
	}
	p.M = pick(r, 1+r.IntN(p.N/8+1), 1+r.IntN(p.N), 1+r.IntN(p.N), p.N)
	if p.Family == "gold" && degree%2 == 1 && r.IntN(3) == 0 {
		p.Rule = rule.Signed
	} else if p.Family == "gold" {
		p.M = pick(r, p.M, p.M, p.N+1, p.N+2)
	}
	return p
}

func checkAgainstStored(t *testing.T, plan Plan, k *kernel.Kernel, trials Range) {
	t.Helper()
	want, err := NewRunner(storedPlan(trials.Points...), kernel.Best(), nil).Run(t.Context(), trials)
	got, otherErr := NewRunner(plan, k, crew.New(3)).Run(t.Context(), trials)
	if err := cmp.Or(err, otherErr); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%+v on %s, for %+v\ngot  %+v, %v\nwant %+v", plan.network, k.Name(), *trials.Points[0], got, err, want)
	}
}

// These are too large for the naive model, and have many blocks, refreshes, tiles and windows.
func TestEveryFormGivesTheStoredTallies(t *testing.T) {
	t.Parallel()
	for seed := range cases() / 2 {
		r := rand.New(rand.NewPCG(seed, 6))
		network := structuredNetwork(r, 8+r.IntN(5))
		if seed%2 == 0 {
			network = NewPoint(500+r.IntN(pick(r, 1500, 6000)), 1+r.IntN(pick(r, 100, 1200)))
		}
		trials := Range{[]*Point{randomDynamics(r, network), randomDynamics(r, network)}, seed, 2}
		for _, p := range trials.Points {
			p.Probes = pick(r, p.Probes, p.Probes, 1+r.IntN(150))
		}
		plans, k := otherPlans(trials.Points...), kernel.Best()
		if trials.Points[0].Probes+trials.Points[1].Probes < 10 {
			k = pick(r, kernel.Available()...)
		}
		checkAgainstStored(t, plans[r.IntN(pick(r, 1, (len(plans)+1)/2))], k, trials)
	}
}

// Past n·M = 2³⁰ a probe keeps its fields in 64 bits, and under shuffled it keeps none.
func TestFormsAgreeWhereFieldsMightOverflow(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it is large")
	}
	for _, update := range []recall.Update{recall.Sync, recall.Async} {
		p := NewPoint(65_535, 16_500)
		p.Family, p.Update, p.MaxSteps, p.Flips, p.Probes, p.Theta = "mseq", update, 3, 16_000, 2, decimal.New(1, -1)
		checkAgainstStored(t, otherPlans(&p)[0], kernel.Best(), Range{[]*Point{&p}, 0, 1})
		p.Family, p.Flips = "random", 100
		checkAgainstStored(t, otherPlans(&p)[0], kernel.Best(), Range{[]*Point{&p}, 0, 1})
	}
}

// A state that has the signs of a neuron's weights gives it the largest field that it can have.
func TestTransformedFieldsPastThirtyTwoBits(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it is large")
	}
	p := NewPoint(1<<22, 1<<21)
	p.Family, p.Diagonal, p.Update, p.MaxSteps, p.Probes = "hadamard", Keep, recall.Sync, 1, 1
	network, state := build(t, &p), pattern.NewBits(p.N)
	silent := network.Fields(state)
	state.Flip(0)
	var sum float64 // exact, since n is a power of two
	for i, field := range network.Fields(state) {
		weight := (field - silent[i]) / 2
		if sum += max(weight, -weight); weight > 0 && i > 0 {
			state.Flip(i)
		}
	}
	if sum*float64(p.N) < 1<<31 {
		t.Fatalf("the field is only %v", sum)
	}
	for tie, want := range map[recall.Tie]uint64{recall.Minus: 0, recall.Plus: 1} {
		p.Theta, p.Tie = decimal.NewFromFloatWithExponent(sum, -22), tie
		states := pattern.NewSet(p.N, 1)
		copy(states.Row(0), state)
		if err := build(t, &p).Recall(t.Context(), states); err != nil || states.Row(0).Bit(0) != want {
			t.Errorf("a field of %v does not tie with that threshold: %v", sum, err)
		}
	}
}

func TestEveryFormShowsTheSameNetwork(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 7))
		p := randomDynamics(r, pick(r, NewPoint(1300, 600), structuredNetwork(r, 9)))
		var shown []string
		for _, plan := range somePlans(r, p) {
			network, err := NewRunner(plan, kernel.Best(), nil).Build(t.Context(), p, 3)
			if err != nil {
				t.Fatal(err)
			}
			steps, tally, err := network.Replay(t.Context(), p.Probes-1)
			patterns := network.Patterns(p.M)
			if want := p.Draw(3); err != nil || !slices.Equal(patterns.Rows(), want.Rows()) || !slices.Equal(patterns.Negative, want.Negative) {
				t.Fatalf("%+v has other patterns: %v", plan.network, err)
			}
			shown = append(shown, fmt.Sprint(steps, tally, network.Fields(patterns.Row(0))))
		}
		if shown[0] != shown[1] {
			t.Errorf("seed %d: the paths or the fields of %+v differ", seed, *p)
		}
	}
}

func TestAPlanKeepsItsPatternsWhenTheyFit(t *testing.T) {
	p := NewPoint(1<<20, ShareOf(decimal.New(138, -3), 1<<20))
	for _, p.Update = range updates {
		plan := PlanFor(&p)
		stored := plan.Bytes(4)
		if plan.Within(stored, 4) != plan || plan.network.Form != rule.Stored {
			t.Errorf("%s does not keep patterns that fit", p.Update)
		}
		for _, memory := range []int64{stored - 1, 1500e6} {
			if lean := plan.Within(memory, 4); lean.Bytes(4) > memory || lean.network.Form != rule.Redrawn || lean.network.Batch != p.Probes {
				t.Errorf("in %d bytes, %+v takes %d", memory, lean.network, lean.Bytes(4))
			}
		}
		if least := plan.Within(0, 4).Bytes(4); least > stored/100 || plan.Within(least, 4).Bytes(4) != least {
			t.Errorf("%s needs at least %d bytes", p.Update, least)
		}
	}
}

func TestALargeGoldNetworkIsPlannedInAGigabyte(t *testing.T) {
	p := NewPoint(1<<21-1, 838_860)
	p.Family = "gold"
	for _, p.Update = range updates {
		if bytes := PlanFor(&p).Bytes(8); bytes > 1e9 {
			t.Errorf("%s takes %d bytes", p.Update, bytes)
		}
	}
}

// Redrawn patterns leave garbage, and collect it. So this follows the heap, with no other collections.
func TestPlanBytesBoundsTheHeapOfEveryForm(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, c := range []struct {
		family       string
		n, m, probes int
	}{{"random", 9000, 3000, 20}, {"random", 600, 20_000, 64}, {"random", 30_000, 5, 3}, {"gold", 127, 129, 200}, {"gold", 8191, 8193, 64}, {"hadamard", 1 << 17, 50_000, 3}} {
		for _, update := range updates {
			p := NewPoint(c.n, c.m)
			p.Family, p.Update, p.MaxSteps, p.Flips, p.Probes = c.family, update, 2, c.n/20, c.probes
			plan := otherPlans(&p)[0]
			runtime.GC()
			heap := heapWatcher{Context: t.Context()}
			before := heap.sample()
			runner := NewRunner(plan, kernel.Best(), crew.New(3))
			if _, err := runner.Run(&heap, Range{[]*Point{&p}, 0, 1}); err != nil {
				t.Fatal(err)
			}
			if used, planned := heap.sample()-before, plan.Bytes(3); used > planned || planned > 2*used+8<<20 {
				t.Errorf("%v %s has a heap of %d bytes, and plans %d", c, update, used, planned)
			}
			runtime.KeepAlive(runner)
		}
	}
}

// A heapWatcher looks at the heap whenever a trial asks whether to go on.
type heapWatcher struct {
	context.Context
	mutex sync.Mutex
	peak  int64
}

func (h *heapWatcher) Err() error {
	h.sample()
	return nil
}

func (h *heapWatcher) sample() (peak int64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	h.peak = max(h.peak, int64(stats.HeapAlloc))
	return h.peak
}

// A fuse ends when it has been asked some number of times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestATrialCanBeCancelledAnywhereAndRunAgain(t *testing.T) {
	t.Parallel()
	for _, family := range []string{"random", "gold"} {
		for _, update := range updates {
			p := NewPoint(1023, 150)
			p.Family, p.Update, p.MaxSteps, p.Flips, p.Probes, p.MinOverlap = family, update, 3, 300, 2, half
			plans, trials, want := otherPlans(&p), Range{[]*Point{&p}, 0, 1}, run(t, p, 1)
			runner := NewRunner(plans[min(1, len(plans)-2)], kernel.Best(), nil)
			for asked := 0; ; asked++ {
				ctx := fuse{t.Context(), asked}
				cut, err := runner.Run(&ctx, trials)
				if ctx.left >= 0 {
					break
				}
				again, _ := runner.Run(t.Context(), trials)
				if !errors.Is(err, context.Canceled) || cut[0].Trials > 0 || again[0] != want {
					t.Fatalf("%s %s, cancelled at question %d, gives %+v, %v, and then %+v", family, update, asked, cut, err, again)
				}
			}
		}
	}
}

// BenchmarkForms times a structured family both ways, which shows where a transform starts to pay.
func BenchmarkForms(b *testing.B) {
	for _, size := range [][2]int{{2047, 819}, {32_767, 13_107}} {
		for _, update := range updates {
			p := NewPoint(size[0], size[1])
			p.Family, p.Update, p.Flips, p.MaxSteps = "gold", update, p.N/10, 20
			for i, plan := range []Plan{storedPlan(&p), otherPlans(&p)[0]} {
				b.Run(fmt.Sprintf("%d/%s/%s", p.N, update, []string{"stored", "transformed"}[i]), func(b *testing.B) {
					if _, err := NewRunner(plan, kernel.Best(), nil).Run(b.Context(), Range{[]*Point{&p}, 0, uint64(b.N)}); err != nil {
						b.Fatal(err)
					}
				})
			}
		}
	}
}
