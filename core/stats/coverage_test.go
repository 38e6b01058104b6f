package stats_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

var table = flag.Bool("table", false, "measure coverage at length, and print the table in docs/intervals.md")

// A check says when a case runs, and whether it must reach 93%.
type check int

const (
	quick check = iota // always
	slow               // with -table
	limit              // with -table, to show how far the BER falls short
)

var coverageCases = []struct {
	name, family        string
	n, m, flips, probes int
	check               check
}{
	{"near capacity", "random", 64, 9, 6, 1, slow},
	{"near capacity", "random", 100, 14, 0, 14, quick},
	{"near capacity", "random", 256, 35, 26, 4, slow},
	{"near capacity", "random", 512, 70, 0, 64, slow},
	{"rare bursts", "random", 256, 16, 26, 16, quick},
	{"rare bursts", "random", 256, 13, 26, 13, slow},
	{"rare bursts", "random", 128, 8, 32, 8, slow},
	{"repeated probes", "random", 64, 5, 1, 200, slow},
	{"small errors and avalanches", "random", 256, 24, 0, 24, quick},
	{"small errors and avalanches", "random", 512, 36, 128, 36, slow},
	{"small errors and avalanches", "random", 1024, 115, 0, 64, slow},
	{"rate near 1", "random", 64, 24, 6, 24, quick},
	{"Gold", "gold", 31, 16, 1, 16, quick},
	{"Gold", "gold", 127, 64, 3, 64, slow},
	{"hidden avalanches", "random", 800, 52, 220, 52, limit},
}

// coverageStops holds the ways to stop a sweep, by column of the table.
var coverageStops = [][]sweep.Stop{
	{{Trials: 1}, {Trials: 2}, {Trials: 3}, {Trials: 5}},
	{{Trials: 10}},
	{{Trials: 30}},
	{{Trials: 100}},
	{{Trials: 300}},
	{{Trials: 1000}},
	{{Trials: 1000, MinFailures: 1}, {Trials: 1000, MinFailures: 10}, {Trials: 1000, MinFailures: 100}},
	{{Trials: 1000, Precision: 0.5}, {Trials: 1000, Precision: 0.2}, {Trials: 1000, Precision: 0.05}},
}

// TestCoverage draws sweeps from a pool of real trials, so the pool's own rates are exactly the truth.
func TestCoverage(t *testing.T) {
	size, sweeps := 4000, 1000
	if *table {
		size, sweeps = 20_000, 5000
	}
	for _, c := range coverageCases {
		if c.check != quick && !*table {
			continue
		}
		p := trial.NewPoint(c.n, c.m)
		p.Family, p.Flips, p.Probes = c.family, c.flips, c.probes
		pool := newPool(t, &p, size)
		row := fmt.Sprintf("| %s | %d, %d, %d, %d | %.2g |", c.name, c.n, c.m, c.flips, c.probes, pool.per)
		for _, stops := range coverageStops {
			leastPER, leastBER := 100.0, 100.0
			for _, stop := range stops {
				per, ber := pool.coverage(stop, sweeps)
				if per < 93 || ber < 93 && c.check != limit {
					t.Errorf("%v, stopped by %+v: the intervals cover the PER in %.1f%% of sweeps and the BER in %.1f%%", c, stop, per, ber)
				}
				leastPER, leastBER = min(leastPER, per), min(leastBER, ber)
			}
			row += fmt.Sprintf(" %.1f / %.1f |", leastPER, leastBER)
		}
		if *table {
			fmt.Println(row)
		}
	}
}

// A pool is the tallies of single trials, and the rates of them all.
type pool struct {
	n        int
	trials   []trial.Tally
	per, ber float64
}

func newPool(t *testing.T, p *trial.Point, size int) *pool {
	t.Helper()
	runner := trial.NewRunner(trial.PlanFor(p), kernel.Best(), nil)
	trials := make([]trial.Tally, size)
	var sum trial.Tally
	for i := range trials {
		tallies, err := runner.Run(t.Context(), trial.Range{Points: []*trial.Point{p}, First: uint64(i), Count: 1})
		if err != nil {
			t.Fatal(err)
		}
		trials[i] = tallies[0]
		sum.Add(&trials[i])
	}
	if sum.Failures.Sum == 0 || sum.Failures.Sum == sum.Probes {
		t.Fatalf("%+v: any interval would cover a pool of equal trials", p)
	}
	probes := float64(sum.Probes)
	return &pool{p.N, trials, float64(sum.Failures.Sum) / probes, float64(sum.BitErrors.Sum) / (probes * float64(p.N))}
}

// coverage returns the percentage of sweeps whose interval holds each rate.
func (p *pool) coverage(stop sweep.Stop, sweeps int) (per, ber float64) {
	rng := rand.New(rand.NewPCG(1, 4))
	for range sweeps {
		var sum trial.Tally
		for !stop.Met(&sum) {
			for range stop.Next(sum.Trials) - sum.Trials {
				sum.Add(&p.trials[rng.IntN(len(p.trials))])
			}
		}
		if r := stats.PatternErrors(&sum); r.Low <= p.per && p.per <= r.High {
			per++
		}
		if r := stats.BitErrors(&sum, p.n); r.Low <= p.ber && p.ber <= r.High {
			ber++
		}
	}
	return 100 * per / float64(sweeps), 100 * ber / float64(sweeps)
}
