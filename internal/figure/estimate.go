package figure

import (
	"github.com/hopsweep/hopsweep/core/sweep"
)

// An estimate is what one row says of the result. Any of its numbers may be none.
type estimate struct {
	value, low, high float64
	again            float64 // where a search's rate is under its target once more
	theory           float64
	noFailures       bool
	unfinished       bool
}

func exactly(value float64) estimate {
	return estimate{value: value, low: none, high: none, again: none, theory: none}
}

func (e estimate) isEmpty() bool { return !known(e.value) && !known(e.low) && !known(e.high) }

func (e estimate) isUpperBound() bool {
	return known(e.high) && (e.noFailures || !known(e.value) && !known(e.low))
}

// isNothing reports whether a search's answer is below 0, where no arrow should point.
func (e estimate) isNothing() bool { return e.isUpperBound() && e.high == 0 }

func (e estimate) isLowerBound() bool { return known(e.low) && !known(e.value) && !known(e.high) }

// mark returns where the estimate's marker goes: at a bound, if that is all that is known.
func (e estimate) mark() float64 {
	switch {
	case e.isUpperBound():
		return e.high
	case e.isLowerBound():
		return e.low
	}
	return e.value
}

func (p *plan) estimate(i int) estimate {
	row, c := p.rows[i], p.result
	e := exactly(c.number(row))
	switch unit := c.perUnit(); {
	case unit != "":
		if e.value /= unit.number(row); unit.number(row) == 0 {
			e.value = none
		}
	case p.isAnswer(c):
		share, scale := p.answerShare(), 1.0
		if c != share {
			scale = column("n").number(row)
		}
		e.low, e.high, e.again = scale*(share+"_lo").number(row), scale*(share+"_hi").number(row), scale*column("under_again").number(row)
		if outcome := row.GetOutcome(); outcome != "" && outcome != sweep.Crosses && outcome != sweep.CrossesTwice {
			e.value = none
		}
	default:
		e.low, e.high = (c + "_lo").number(row), (c + "_hi").number(row)
	}
	if row.GetTheoryOf() == string(c) && c.perUnit() == "" {
		e.theory = column("theory").number(row)
	}
	e.noFailures = c.isRate() && e.value == 0
	e.unfinished = row.Done != nil && !row.GetDone() || row.GetProblem() != ""
	return e
}
