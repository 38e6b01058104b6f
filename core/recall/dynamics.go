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

// Diagonal says whether a neuron feeds itself.
type Diagonal string

// The diagonals.
const (
	Zero Diagonal = "zero"
	Keep Diagonal = "keep"
)

// Tie is what a neuron does when its field equals the threshold.
type Tie string

// The tie rules.
const (
	Minus Tie = "minus"
	Plus  Tie = "plus"
	Hold  Tie = "hold"
)

// Dynamics is how a state moves.
type Dynamics struct {
	Update    Update
	Diagonal  Diagonal
	Tie       Tie
	Threshold Threshold
	MaxSteps  int
}

// A Threshold is n·θ, as far as whole fields can tell. Its zero value is θ = 0.
type Threshold struct {
	Floor      int64
	Fractional bool // then no field ties with it
}

// NewThreshold returns the threshold θ for n neurons, exactly. The product must fit in 62 bits.
func NewThreshold(n int, theta decimal.Decimal) Threshold {
	scaled := theta.Mul(decimal.NewFromInt(int64(n)))
	return Threshold{scaled.Floor().IntPart(), !scaled.IsInteger()}
}

// limits is the rule "fire if the field is above the threshold", for fields as a [Reader] gives them.
func (d Dynamics) limits(selfCoupling int32) (l kernel.Limits) {
	if d.Diagonal == Zero {
		l.On, l.Off = selfCoupling, -selfCoupling
	}
	if !d.Threshold.Fractional && d.Tie != Minus {
		l.On--
		if d.Tie == Plus {
			l.Off--
		}
	}
	return l
}
