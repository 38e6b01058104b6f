package contract

// The routine of core/learn, which takes eight entries at a time.
const (
	AdvanceName      = "advanceEights"
	AdvanceSignature = "func(states, targets, fields, signs *float32, count int, constants *[4]float32, extremes *[2][8]float32)"
)

// An Advance emits the formulas of core/learn/advance.go on vectors of type V. Every operation rounds.
type Advance[V any] struct {
	Add, Sub, Mul, Max           func(x, y V) V
	Floor, Top, Pull, Relaxation V
}

func (a Advance[V]) near(t V) V {
	return a.Max(a.Max(t, a.Floor), a.Add(a.Mul(a.Sub(a.Top, t), a.Pull), t))
}

// Step passes the aligned field and the size of its error to observe, and returns what replaces each row's entry.
func (a Advance[V]) Step(t, field, sign V, observe func(aligned, residual V)) (state, target, multiplier V) {
	h, z := a.Mul(sign, field), a.near(t)
	multiplier = a.Mul(a.Sub(z, t), sign)
	miss := a.Sub(h, z)
	observe(h, a.Max(a.Sub(z, h), miss))
	state = a.Add(a.Mul(miss, a.Relaxation), t)
	z = a.near(state)
	return state, a.Mul(a.Sub(a.Add(z, z), state), sign), multiplier
}
