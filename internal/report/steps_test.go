package report

import (
	"testing"

	"github.com/hopsweep/hopsweep/core/trial"
)

func TestEndingNamesTheLastStepOnlyWhereItMatters(t *testing.T) {
	one, nine := trial.Count{Sum: 1}, trial.Count{Sum: 9}
	for want, tally := range map[string]*trial.Tally{
		"The probe is recalled. It comes to rest on its pattern, with 0 bits wrong.":                               {OnPattern: 1},
		"The probe fails. It comes to rest on no stored pattern, with 1 bit wrong.":                                {Failures: one, BitErrors: one},
		"The probe fails. It ends in a 2-cycle, and at max-steps is on its pattern's negative, with 9 bits wrong.": {Failures: one, BitErrors: nine, Cycled: 1, OnNegative: 1},
		"The probe fails. It ends still moving, and at max-steps is on another stored pattern, with 9 bits wrong.": {Failures: one, BitErrors: nine, Unsettled: 1, OnOther: 1},
	} {
		if got := Ending(tally); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
