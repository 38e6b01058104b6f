package kernel

import (
	"math"
	"unsafe"

	"github.com/hopsweep/hopsweep/core/random"
)

// FieldLimit bounds what [Kernel.Shake] gives.
const FieldLimit = 1 << 30

// A Heat is a threshold that noise moves: to limit + ⌊fraction + temperature·noise⌋, for a silent neuron and a firing one.
type Heat struct {
	Limits      [2]float64 // whole numbers, below 2⁵²
	Fractions   [2]float64
	Temperature float64
}

// Shake sets out to the fields of some neurons, less their moved thresholds. It takes whole words of their state.
func (k *Kernel) Shake(out, fields []int32, state []uint64, neurons []uint32, thermal random.Thermal, h *Heat) {
	size := 64 * (len(fields) / 64)
	_ = state[size/64-1]
	k.heat(out[:size], fields, state, neurons[:size], uint64(thermal), &random.Quantiles()[0][0], &h.Limits[0])
}

// heatGo is [Kernel.Shake]. Quantiles is the start of a [random.Logistic], and bars that of a [Heat].
func heatGo(out, fields []int32, state []uint64, neurons []uint32, thermal uint64, quantiles *float32, bars *float64) {
	table, h := (*random.Logistic)(unsafe.Pointer(quantiles)), (*Heat)(unsafe.Pointer(bars))
	for i, neuron := range neurons {
		firing := state[i/64] >> (i % 64) & 1
		limit := h.Limits[firing] + math.Floor(h.Fractions[firing]+float64(h.Temperature*random.Thermal(thermal).At(neuron, table)))
		out[i] = int32(max(-FieldLimit, min(int64(fields[i])-int64(limit), FieldLimit)))
	}
}
