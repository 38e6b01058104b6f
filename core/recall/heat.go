package recall

import "github.com/hopsweep/hopsweep/core/kernel"

// positions number the neurons of a block in index order, from its first.
var positions = func() (all [MaxBlock]uint32) {
	for i := range all {
		all[i] = uint32(i)
	}
	return all
}()

// against returns a block's fields and the limits to hold them against. Where the limit
// varies, by step or by chance, it is taken out of each field. The state is the block's.
func (b *Batch) against(h *hand, probe, first int, order []uint32, fields []int32, state []uint64) ([]int32, kernel.Limits) {
	if limits := &b.law.Limits; b.law.plain {
		return fields, kernel.Limits{Off: int32(limits[0]), On: int32(limits[1])}
	}
	neurons, thermal := positions[:], b.probes[probe].thermal.From(first)
	if order != nil {
		neurons, thermal = order[first:cap(order)], b.probes[probe].thermal
	}
	b.kernel.Shake(h.fields[:], fields, state, neurons, thermal, &b.law.Heat)
	return h.fields[:len(fields)], kernel.Limits{}
}
