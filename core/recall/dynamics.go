package recall

import (
	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/kernel"
)

// Update is the order in which a step updates the neurons.
type Update string

// The update orders.
const (
	Sync     Update = "sync"     // all at once
	Async    Update = "async"    // one at a time, in index order
	Shuffled Update = "shuffled" // one at a time, in a new order each step
)

// Tie is what a neuron does when its field equals the threshold.
type Tie string

// The tie rules.
const (
	Minus Tie = "minus"
	Plus  Tie = "plus"
	Hold  Tie = "hold"
)

// Dynamics is how a state moves. It must not change once it has run.
type Dynamics struct {
	Update       Update
	KeepDiagonal bool
	Self         decimal.Decimal   // a weight of each neuron on itself, besides any that is kept
	Thetas       []decimal.Decimal // the threshold of each step; the last holds from then on
	Tie          Tie
	MaxSteps     int
	Winners      int // if not 0, that many of the largest fields fire, in the place of a threshold

	// The temperature goes in a line from Anneal, if that is not 0, at step 1 to Temperature at step Cooled.
	Temperature, Anneal float64
	Cooled              int

	// These are kept from one batch to the next, for as long as the scale is the same.
	scale  float64
	origin int64 // the floor of the last threshold
	bars   [][2]bar
}

// A bar is what the field of a silent or a firing neuron must pass, in the network's integers.
type bar struct {
	floor    int64 // less the origin
	fraction float64
	whole    bool
}

// resolve works out the bars exactly, from the decimals that were typed.
func (d *Dynamics) resolve(scale float64) {
	if d.scale == scale {
		return
	}
	exact := decimal.NewFromFloat(scale)
	d.scale, d.origin, d.bars = scale, d.Thetas[len(d.Thetas)-1].Mul(exact).Floor().IntPart(), make([][2]bar, len(d.Thetas))
	for step, theta := range d.Thetas {
		for firing, level := range []decimal.Decimal{theta.Add(d.Self), theta.Sub(d.Self)} {
			level = level.Mul(exact)
			d.bars[step][firing] = bar{floor: level.Floor().IntPart() - d.origin, whole: level.IsInteger()}
			if d.hot() {
				d.bars[step][firing].fraction = level.Sub(level.Floor()).InexactFloat64()
			}
		}
	}
}

func (d *Dynamics) hot() bool { return d.Temperature > 0 || d.Anneal > 0 }

// steadyFrom returns the first step from which all steps follow one rule, with no chance in it.
func (d *Dynamics) steadyFrom() int {
	switch {
	case d.Temperature > 0:
		return d.MaxSteps
	case d.Anneal > 0:
		return max(d.Cooled, len(d.Thetas))
	}
	return len(d.Thetas)
}

// A law is the rule of one step: a neuron fires if its field, as a [Reader] gives it, is above its limit plus noise.
type law struct {
	kernel.Heat      // in the network's integers
	plain       bool // the limits alone decide, and fit in 32 bits
}

func (d *Dynamics) law(step int, network Network) (l law) {
	temperature := d.Temperature
	if d.Anneal > 0 && step < d.Cooled {
		temperature += (d.Anneal - d.Temperature) * float64(d.Cooled-step) / float64(d.Cooled-1)
	}
	l.Temperature = temperature * d.scale
	l.plain = l.Temperature == 0 && step >= len(d.bars)
	for firing, b := range d.bars[min(step, len(d.bars))-1] {
		limit := b.floor
		if !d.KeepDiagonal {
			limit += int64(2*firing-1) * int64(network.SelfCoupling())
		}
		switch slack := int64(network.Slack()); {
		case l.Temperature > 0:
			l.Fractions[firing] = b.fraction
		case d.Tie == Minus || d.Tie == Hold && firing == 0:
			limit += slack
		case b.whole || slack > 0:
			limit -= slack + 1
		}
		l.Limits[firing] = float64(limit)
	}
	return l
}
