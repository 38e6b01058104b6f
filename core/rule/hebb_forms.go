package rule

import (
	"iter"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
)

// A hebbForm is one way to compute the Hebb and signed rules. All give the same integers.
type hebbForm struct {
	new   func(plan Plan, signed bool, k *kernel.Kernel, threads *crew.Crew) Network
	bytes func(plan Plan, signed bool, hands int) int64
	terms func(Plan) (store, step int64)
}

var hebbForms = [...]hebbForm{Stored: storedForm, Transformed: transformedForm, Redrawn: redrawnForm}

func hebbRule(signed bool, check func(pattern.Spec) error) Rule {
	return Rule{
		Forms: formsOfHebb,
		New: func(plan Plan, k *kernel.Kernel, threads *crew.Crew) Network {
			return hebbForms[plan.Form].new(plan, signed, k, threads)
		},
		Bytes: func(plan Plan, hands int) int64 { return hebbForms[plan.Form].bytes(plan, signed, hands) },
		Terms: func(plan Plan) (float64, float64) {
			store, step := hebbForms[plan.Form].terms(plan)
			return float64(store), float64(step)
		},
		Check: check,
	}
}

// formsOfHebb saves memory first on the patterns, and then by taking fewer probes at once.
func formsOfHebb(plan Plan) iter.Seq[Plan] {
	return func(yield func(Plan) bool) {
		plan, transforms := plan, plan.WalshSize() > 0
		if storedIsFaster := !transforms || !transformIsFaster(plan); storedIsFaster && !yield(plan) {
			return
		}
		switch {
		case transforms:
			plan.Form = Transformed
			for plan.Batch = transformedBatch(plan); plan.Batch > 0 && yield(plan); {
				plan.Batch /= 2
			}
		case plan.CanRedraw():
			for plan.Form = Redrawn; plan.Batch > 0; plan.Batch /= 2 {
				for plan.Window = range windowSizes(plan) {
					if !yield(plan) {
						return
					}
				}
			}
		}
	}
}

// hebbScale is what the forms have in common: whole weights, on a scale of n.
type hebbScale struct {
	bank   pattern.Bank
	signed bool
	n      int
	self   int32
}

func (h *hebbScale) Patterns() pattern.Bank { return h.bank }
func (h *hebbScale) SelfCoupling() int32    { return h.self }
func (h *hebbScale) Slack() int32           { return 0 }
func (h *hebbScale) Scale() float64         { return float64(h.n) }

// draw turns to the m patterns of a trial.
func (h *hebbScale) draw(stream random.Stream, m int) {
	h.bank.Draw(stream)
	if h.self = int32(m); h.signed {
		h.self -= 2 * int32(h.bank.Negative().Count())
	}
}
