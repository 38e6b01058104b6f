package trial

import (
	"context"
	"fmt"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/recall"
)

type knownAnswer struct {
	update           recall.Update
	bitErrors, steps uint64
}

// knownAnswers are for trial 0, and a test holds them against the naive model.
var knownAnswers = []knownAnswer{{recall.Sync, 2465, 192}, {recall.Async, 2904, 184}, {recall.Shuffled, 2889, 185}}

// point is past capacity, where one wrong sum changes everything after it.
func (a knownAnswer) point() *Point {
	p := NewPoint(601, 150)
	p.Update, p.Flips, p.Probes, p.MaxSteps = a.update, 60, 16, 12
	return &p
}

// CheckKernel runs a few trials whose counts are known, to find a machine that computes wrongly.
func CheckKernel(ctx context.Context, k *kernel.Kernel) error {
	for _, want := range knownAnswers {
		p := want.point()
		tallies, err := NewRunner(PlanFor(p), k, nil).Run(ctx, Range{[]*Point{p}, 0, 1})
		if err != nil {
			return err
		}
		if got := (knownAnswer{want.update, tallies[0].BitErrors.Sum, tallies[0].Steps}); got != want {
			return fmt.Errorf("the %s kernel counts %v on this machine, and the right answer is %v: try another kernel, or test the hardware", k.Name(), got, want)
		}
	}
	return nil
}
