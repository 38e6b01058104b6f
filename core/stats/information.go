package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/hopsweep/hopsweep/core/trial"
)

// BitsPerSynapse returns M·n·I/n², for a sparse point, where I is the mutual information in bits
// between a neuron in a pattern and in the final state. What the probe itself gave is not taken off.
func BitsPerSynapse(t *trial.Tally, p *trial.Point) float64 {
	entropy := func(chance float64) float64 { return stat.Entropy([]float64{chance, 1 - chance}) / math.Ln2 }
	n, k, probes := float64(p.N), float64(p.Active()), float64(t.Probes)
	f, miss, falseFiring := k/n, float64(t.Misses)/(probes*k), float64(t.BitErrors.Sum-t.Misses)/(probes*(n-k))
	information := entropy(f*(1-miss)+(1-f)*falseFiring) - f*entropy(miss) - (1-f)*entropy(falseFiring)
	return max(0, information) * float64(p.M) / n
}
