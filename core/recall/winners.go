package recall

import (
	"math"
	"slices"
)

// compete makes the neurons with the largest fields fire, and no others. Among equals, the higher rank wins.
func (b *Batch) compete(h *hand, p *Probe, winners int) {
	best, least := h.best[:0], int64(math.MinInt64)
	keepBest := func() {
		slices.Sort(best)
		best = append(best[:0], best[len(best)-winners:]...)
		least = best[0]
	}
	for rank, neuron := range b.order {
		lead := int64(p.fields[neuron]) - int64(b.law.Limits[p.State.Bit(int(neuron))])
		if key := lead<<24 | int64(rank); key > least {
			if best = append(best, key); len(best) == 2*winners {
				keepBest()
			}
		}
	}
	keepBest()
	clear(p.State)
	for _, key := range best {
		p.State.Flip(int(b.order[key&(1<<24-1)]))
	}
	h.best = best
}
