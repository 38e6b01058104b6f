package sweep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

func goal(kind string, measure stats.Measure, target float64) Goal {
	return Goal{Criterion: Criterion{kind, measure, target}, Precision: 0.01}
}

func newSearch(t testing.TB, goal Goal, g Grid) *Search {
	t.Helper()
	s, _, err := NewSearch(goal, g)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A source returns the tally of some trials of a point.
type source func(p *trial.Point, first, count uint64) trial.Tally

func solve(s *Search, curve int, run source) Answer {
	b, tallies := s.NewBracket(curve), map[int]trial.Tally{}
	for wants := b.Wants(); len(wants) > 0; wants = b.Wants() {
		for _, w := range wants {
			sum := tallies[w.Mark]
			sum.Add(new(run(&w.Point.Point, sum.Trials, w.Trials-sum.Trials)))
			tallies[w.Mark] = sum
			b.Take(&w, &sum)
		}
	}
	return b.Answer()
}

// made stands in for networks whose probes fail at a known rate. One network in four has them all fail or succeed together.
func made(seed uint64, rate func(*trial.Point) float64) source {
	r := rand.New(rand.NewPCG(seed, 0))
	return func(p *trial.Point, _, count uint64) (sum trial.Tally) {
		chance, probes := rate(p), uint64(p.Probes)
		for range count {
			var failed uint64
			if r.IntN(4) > 0 {
				failed = uint64(distuv.Binomial{N: float64(probes), P: chance, Src: r}.Rand())
			} else if r.Float64() < chance {
				failed = probes
			}
			sum.Add(&trial.Tally{Trials: 1, Probes: probes, Failures: trial.Count{Sum: failed, Squares: trial.Product(failed, failed), Some: min(failed, 1), Full: failed / probes}})
		}
		return sum
	}
}

func logistic(x, middle, width float64) float64 { return 1 / (1 + math.Exp((middle-x)/width)) }

func TestTheIntervalCoversTheCrossing(t *testing.T) {
	for _, c := range []struct {
		name           string
		probes         string
		target, width  float64
		trials, sweeps uint64
	}{
		{"steep", "8", 0.5, 1, 0, 300},
		{"gentle", "8", 0.5, 15, 0, 300},
		{"nearly flat", "8", 0.5, 150, 100, 300},
		{"one probe", "1", 0.5, 15, 0, 300},
		{"few trials", "8", 0.5, 15, 20, 300},
		{"low target", "8", 0.02, 10, 0, 100},
		{"high target", "8", 0.9, 10, 0, 100},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			g := goal(Capacity, stats.PER, c.target)
			g.Trials = c.trials
			s, covered, answered := newSearch(t, g, Grid{N: "2000", Probes: c.probes}), 0.0, 0.0
			for seed := range c.sweeps {
				middle := 300 + 0.37*float64(seed)
				crossing := middle + c.width*math.Log(c.target/(1-c.target))
				a := solve(s, 0, made(seed, func(p *trial.Point) float64 { return logistic(float64(p.M), middle, c.width) }))
				if float64(a.Under) < crossing && (crossing <= float64(a.Over) || a.Over == None) {
					covered++
				}
				if a.Outcome != Crosses {
					continue
				}
				if answered++; a.Count < a.Under || a.Count >= a.Over || !a.Capped && float64(a.Over-a.Under) > 0.01*float64(a.Over+a.Under) {
					t.Fatalf("seed %d gives %d in [%d, %d]", seed, a.Count, a.Under, a.Over)
				}
			}
			covered, answered = covered/float64(c.sweeps), answered/float64(c.sweeps)
			if t.Logf("%.1f%% cover", 100*covered); covered < 0.95 || answered < 0.95 {
				t.Errorf("%.3f cover, and %.3f have an answer", covered, answered)
			}
		})
	}
}

// The signed rule has such a curve, if its cycles fail.
func TestACurveThatLiesOnTheTargetIsSeldomShownUnderIt(t *testing.T) {
	t.Parallel()
	for _, probes := range []string{"1", "8"} {
		g := goal(Capacity, stats.PER, 0.5)
		g.Trials = 200
		s, wrong := newSearch(t, g, Grid{N: "100", Probes: probes}), 0
		for seed := range uint64(400) {
			if a := solve(s, 0, made(seed, func(*trial.Point) float64 { return 0.5 })); a.Under != None {
				wrong++
			}
		}
		if t.Logf("%d of 400 are wrong", wrong); wrong > 20 {
			t.Fail()
		}
	}
}

func networks(t testing.TB) source {
	return func(p *trial.Point, first, count uint64) trial.Tally {
		tallies, err := trial.NewRunner(trial.PlanFor(p), kernel.Best(), nil).Run(t.Context(), trial.Range{Points: []*trial.Point{p}, First: first, Count: count})
		if err != nil {
			t.Fatal(err)
		}
		return tallies[0]
	}
}

// The truth is a long run of every count near the crossing, with another seed.
func TestTheIntervalCoversRealNetworks(t *testing.T) {
	for _, c := range []struct {
		goal Goal
		grid Grid
		from int
	}{
		{goal(Capacity, stats.PER, 0.5), Grid{N: "64", Noise: "0.1"}, 9},
		{goal(Capacity, stats.BER, 0.02), Grid{N: "64"}, 8},
		{goal(Capacity, stats.BadNetworks, 0.5), Grid{N: "100"}, 7},
		{goal(Tolerance, stats.PER, 0.2), Grid{N: "100", M: "8"}, 20},
	} {
		t.Run(fmt.Sprint(c.goal.Criterion), func(t *testing.T) {
			t.Parallel()
			s, truth := newSearch(t, c.goal, c.grid), c.from-1
			for ; ; truth++ {
				p, _ := s.at(&s.Curves[0], truth+1)
				if s.Measure.Strict(new(networks(t)(&p.Point, 0, 4000)), p.N).Value >= s.Target {
					break
				}
			}
			const seeds = 60
			covered := 0
			for c.grid.Seed = 1; c.grid.Seed <= seeds; c.grid.Seed++ {
				if a := solve(newSearch(t, c.goal, c.grid), 0, networks(t)); a.Outcome == Crosses && a.Under <= truth && truth < a.Over {
					covered++
				}
			}
			if t.Logf("%d of %d cover %d", covered, seeds, truth); covered < 0.95*seeds || truth < c.from {
				t.Fail()
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	failsFrom := func(first, end int) func(*trial.Point) float64 {
		return func(p *trial.Point) float64 {
			if count := max(p.M, p.Flips); first <= count && count < end {
				return 1
			}
			return 0
		}
	}
	const never = math.MaxInt
	for _, c := range []struct {
		kind string
		grid Grid
		rate func(*trial.Point) float64
		want string // the outcome, the count, its interval, and where the rate is under again
	}{
		{Capacity, Grid{N: "100"}, failsFrom(15, never), "crosses 14 14 15 -1"},
		{Capacity, Grid{N: "100"}, failsFrom(never, never), "never crosses -1 400 -1 -1"},
		{Capacity, Grid{N: "100"}, failsFrom(0, never), "starts above -1 -1 1 -1"},
		{Capacity, Grid{N: "100"}, failsFrom(0, 30), "starts above -1 -1 1 -1"},
		{Capacity, Grid{N: "100", Diagonal: "keep"}, failsFrom(30, 3000), "crosses twice 29 29 30 3200"},
		{Capacity, Grid{N: "100", Load: "0.2:0.3"}, failsFrom(15, 25), "starts above -1 -1 20 30"},
		{Capacity, Grid{N: "100", M: "5:12:1"}, failsFrom(15, never), "never crosses -1 12 -1 -1"},
		{Capacity, Grid{N: "100", Activity: "0.02"}, failsFrom(never, never), "never crosses -1 5000 -1 -1"},
		{Capacity, Grid{N: "63", Family: "kasami"}, failsFrom(9, never), "runs out -1 8 -1 -1"},
		{Capacity, Grid{N: "63", Family: "kasami"}, failsFrom(8, never), "crosses 7 7 8 -1"},
		{Capacity, Grid{N: "63,1023", Family: "kasami", M: "20:40"}, failsFrom(33, never), "runs out -1 32 -1 -1"},
		{Capacity, Grid{N: "31", Family: "gold"}, failsFrom(10, 33), "crosses twice 9 9 10 33"},
		{Tolerance, Grid{N: "100", M: "1"}, failsFrom(37, never), "crosses 36 36 37 -1"},
		{Tolerance, Grid{N: "100", M: "1"}, failsFrom(0, never), "starts above -1 -1 0 -1"},
		{Tolerance, Grid{N: "100", M: "1", Activity: "0.1"}, failsFrom(13, never), "crosses 12 12 14 -1"},
		{Tolerance, Grid{N: "100", M: "1", Activity: "0.1"}, failsFrom(21, never), "never crosses -1 20 -1 -1"},
	} {
		a := solve(newSearch(t, goal(c.kind, stats.PER, 0.5), c.grid), 0, made(1, c.rate))
		if got := fmt.Sprint(a.Outcome, " ", a.Count, a.Under, a.Over, a.UnderAgain); got != c.want || !a.Done || a.Capped {
			t.Errorf("the %s of %+v is %s, want %s", c.kind, c.grid, got, c.want)
		}
	}
}

// A kept diagonal has such humps, whose top may lie between two doublings.
func TestAHumpIsNotPassedOver(t *testing.T) {
	t.Parallel()
	s := newSearch(t, goal(Capacity, stats.PER, 0.5), Grid{N: "100", Diagonal: "keep", Probes: "16"})
	for top, allowed := range map[float64][]string{0.54: {CrossesTwice, Crosses}, 0.5: {CrossesTwice, Crosses, Undecided}, 0.45: {NeverCrosses}} {
		wrong := 0
		for seed := range uint64(60) {
			middle := 128 * math.Exp2(float64(seed)/60)
			hump := func(p *trial.Point) float64 { return top * math.Exp(-math.Pow(math.Log(float64(p.M)/middle), 2)) }
			if a := solve(s, 0, made(seed, hump)); !slices.Contains(allowed, a.Outcome) || a.Outcome != NeverCrosses && float64(a.Under) > middle {
				wrong++
			}
		}
		if t.Logf("a top of %v: %d of 60 are wrong", top, wrong); wrong > 3 {
			t.Fail()
		}
	}
}

func TestTooFewTrialsDecideNothing(t *testing.T) {
	g := goal(Capacity, stats.PER, 0.5)
	g.Trials = 3
	if a := solve(newSearch(t, g, Grid{N: "100"}), 0, networks(t)); a.Outcome != Undecided || !a.Capped || !a.Done {
		t.Errorf("got %+v", a)
	}
}

func TestASearchEndsOnAnyCurve(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		g := goal([]string{Capacity, Tolerance}[r.IntN(2)], stats.Measures[2*r.IntN(2)], 0.05+0.9*r.Float64())
		g.Trials, g.Precision = 1+r.Uint64N(60), 0.3*r.Float64()+leastPrecision
		grid, pitch := Grid{N: fmt.Sprint(1 + r.IntN(60))}, 3*r.Float64()
		if g.Kind == Tolerance {
			grid.M = "3"
		}
		a := solve(newSearch(t, g, grid), 0, made(seed, func(p *trial.Point) float64 { return (1 + math.Sin(pitch*float64(p.M+p.Flips))) / 2 }))
		if found := a.Outcome == Crosses || a.Outcome == CrossesTwice; !a.Done || found != (a.Count != None) || found && (a.Count < a.Under || a.Count >= a.Over) {
			t.Fatalf("seed %d gives %+v", seed, a)
		}
	}
}

func TestASearchsPointsAreAGrids(t *testing.T) {
	g := Grid{N: "200", Activity: "0.05", Rule: "covariance", Noise: "0.02", Probes: "all"}
	s := newSearch(t, goal(Capacity, stats.PER, 0.5), g)
	g.M = "90"
	want, _, _ := g.Expand()
	if got, err := s.at(&s.Curves[0], 90); err != nil || got.Key() != want[0].Key() {
		t.Errorf("got %+v, want %+v", got, want[0])
	}
}

func TestBadSearches(t *testing.T) {
	good := goal(Capacity, stats.PER, 0.5)
	for want, c := range map[string]struct {
		Goal
		Grid
	}{
		"use capacity or tolerance":   {goal("size", stats.PER, 0.5), Grid{N: "9"}},
		"use one of per":              {goal(Capacity, "fer", 0.5), Grid{N: "9"}},
		"target is 50":                {goal(Capacity, stats.PER, 50), Grid{N: "9"}},
		"precision is 0":              {Goal{Criterion: good.Criterion}, Grid{N: "9"}},
		"leave probes out":            {goal(Capacity, stats.BadNetworks, 0.5), Grid{N: "9", Probes: "4"}},
		"load is what capacity finds": {good, Grid{N: "9", Load: "0.1"}},
		"both m and load":             {good, Grid{N: "9", Load: "0.1:0.2", M: "1:3"}},
		"noise is 2":                  {goal(Tolerance, stats.PER, 0.5), Grid{N: "9", M: "1", Noise: "0:2"}},
		"has only 8 members":          {good, Grid{N: "63", Family: "kasami", M: "20:30"}},
		"m is missing":                {goal(Tolerance, stats.PER, 0.5), Grid{N: "9"}},
		"10001 combinations":          {good, Grid{N: "1:10001"}},
	} {
		if _, _, err := NewSearch(c.Goal, c.Grid); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
