package stats_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

func Example() {
	for _, m := range []int{3, 14} {
		point := trial.NewPoint(100, m)
		tally, err := trial.Run(context.Background(), point, 1000)
		if err != nil {
			log.Fatal(err)
		}
		per, ber := stats.PatternErrors(&tally), stats.BitErrors(&tally, point.N)
		fmt.Printf("M = %d: PER %.3f (%.3f to %.3f), BER %.4f (%.4f to %.4f)\n", m, per.Value, per.Low, per.High, ber.Value, ber.Low, ber.High)
	}
	// Output:
	// M = 3: PER 0.000 (0.000 to 0.004), BER 0.0000 (0.0000 to 0.0037)
	// M = 14: PER 0.209 (0.201 to 0.218), BER 0.0132 (0.0120 to 0.0147)
}
