package stats

import "github.com/hopsweep/hopsweep/core/trial"

// A Measure is an error rate, by the name of its column.
type Measure string

// The measures.
const (
	PER         Measure = "per"          // probes that failed
	BER         Measure = "ber"          // bits that ended wrong
	BadNetworks Measure = "bad_networks" // trials in which a probe failed
)

// Measures lists them.
var Measures = []Measure{PER, BER, BadNetworks}

// Strict returns the rate at n neurons with a 99% interval, for decisions that are taken many
// times over. It is the same on every CPU. The tally must hold a trial.
func (m Measure) Strict(t *trial.Tally, n int) Rate {
	const z = 2.576
	return m.sample(t, n).rate(func(d beta, s side) float64 { return d.paulson(float64(s) * z) })
}

func (m Measure) sample(t *trial.Tally, n int) sample {
	switch bad := t.Failures.Some; m {
	case BER:
		return newSample(t, &t.BitErrors, uint64(n))
	case BadNetworks:
		return newSample(&trial.Tally{Trials: t.Trials, Probes: t.Trials}, &trial.Count{Sum: bad, Squares: trial.Uint128{Low: bad}, Some: bad, Full: bad}, 1)
	default:
		return newSample(t, &t.Failures, 1)
	}
}
