package core_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
)

// The error rate of one point.
func Example() {
	p := trial.NewPoint(500, 50)
	p.Flips = 50
	tally, err := trial.Run(context.Background(), p, 100)
	if err != nil {
		log.Fatal(err)
	}
	rate := stats.PatternErrors(&tally)
	fmt.Printf("%.2f, from %.2f to %.2f\n", rate.Value, rate.Low, rate.High)
	// Output: 0.28, from 0.26 to 0.31
}

// Gold patterns hold at a load where random ones fail.
func Example_grid() {
	points, _, err := sweep.Grid{Family: "random,gold", N: "511", Load: "0.3", Noise: "0.1", Seed: 1}.Expand()
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range points {
		tally, err := trial.Run(context.Background(), p.Point, 10)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d of %d probes fail\n", p.Family, tally.Failures.Sum, tally.Probes)
	}
	// Output:
	// random: 640 of 640 probes fail
	// gold: 0 of 640 probes fail
}

// A network of your own patterns corrects a probe.
func Example_recall() {
	stored, probes := pattern.NewSet(8, 0), pattern.NewSet(8, 0)
	stored.Add()[0] = 0b00001111 // bit i is neuron i, and 1 is +1
	stored.Add()[0] = 0b00110011
	probes.Add()[0] = 0b00001110

	p := trial.NewPoint(stored.N, stored.M)
	p.Family, p.Patterns = pattern.FileFamily, pattern.NewFile("two patterns", stored)
	network, err := trial.NewRunner(trial.PlanFor(&p), kernel.Best(), nil).Build(context.Background(), &p, 0)
	if err != nil {
		log.Fatal(err)
	}
	if err := network.Recall(context.Background(), probes); err != nil {
		log.Fatal(err)
	}
	fmt.Println(probes.Row(0).Signs(probes.N))
	// Output: [1 1 1 1 -1 -1 -1 -1]
}
