package recall

import (
	"math"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/random"
)

// against returns a block's fields and the limits to hold them against. Where the limit
// varies, by step or by chance, it is taken out of each field. The state is the block's.
func (b *Batch) against(h *hand, probe, first int, order []uint32, fields []int32, state []uint64) ([]int32, kernel.Limits) {
	law := &b.law
	if law.plain {
		return fields, kernel.Limits{Off: int32(law.limits[0]), On: int32(law.limits[1])}
	}
	var quantiles *random.Logistic
	if law.heat > 0 {
		quantiles = random.Quantiles()
	}
	for i, field := range fields[:min(len(fields), b.n-first)] {
		firing := state[i/64] >> (i % 64) & 1
		limit := law.limits[firing]
		if quantiles != nil {
			neuron := uint32(first + i)
			if order != nil {
				neuron = order[neuron]
			}
			limit += int64(math.Floor(law.fractions[firing] + float64(law.heat*b.probes[probe].thermal.At(neuron, quantiles))))
		}
		h.fields[i] = Cut(int64(field) - limit)
	}
	return h.fields[:len(fields)], kernel.Limits{}
}
