package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An axis grows to hold the values that it is shown.
type axis struct {
	label    string
	log      bool
	whole    bool      // ticks are integers
	flush    bool      // there is no room beyond the values
	names    []string  // of categories, at 0, 1 and so on
	marks    []float64 // ticks, in the place of round numbers
	min, max float64
	filled   bool
}

// tiny is a little above where floats lose their digits, and logarithms go wrong. A theory's rate can be less.
const tiny = 1e-290

// shows reports whether a value has a place on the axis.
func (a *axis) shows(x float64) bool { return known(x) && (!a.log || x >= tiny) }

func (a *axis) hold(values ...float64) {
	for _, x := range values {
		if !a.shows(x) {
			continue
		}
		if !a.filled {
			a.min, a.max, a.filled = x, x, true
		}
		a.min, a.max = min(a.min, x), max(a.max, x)
	}
}

// straight returns a value on the scale along which the axis is even, and curved undoes that.
func (a *axis) straight(x float64) float64 {
	if a.log {
		return math.Log10(x)
	}
	return x
}

func (a *axis) curved(x float64) float64 {
	if a.log {
		return max(math.Pow(10, x), tiny)
	}
	return x
}

// ends returns the range that is drawn, which is never empty, and has room for markers and arrows.
func (a *axis) ends() (low, high float64) {
	if a.names != nil {
		return -0.5, float64(len(a.names)) - 0.5
	}
	if low, high = -1, 0; a.filled {
		low, high = a.straight(a.min), a.straight(a.max)
	} else if !a.log {
		low, high = 0, 1
	}
	if !a.log && max(-low, high) < tiny {
		low, high = 0, 0
	}
	room := 0.06 * (high - low)
	switch {
	case high-low > 1e-9*math.Abs(high):
		if a.flush {
			room = 0
		}
	case a.log:
		room = 0.5
	case high == 0 || a.whole:
		room = max(1, high/10)
	default:
		room = math.Abs(high) / 10
	}
	return a.curved(low - room), a.curved(high + room)
}

// scale returns what gives a value's place, from 0 to 1. One that a logarithm lacks goes far below.
func (a *axis) scale() func(float64) float64 {
	low, high := a.ends()
	return func(x float64) float64 {
		if !a.shows(x) {
			return -10
		}
		return (a.straight(x) - a.straight(low)) / (a.straight(high) - a.straight(low))
	}
}

// apply sets up one of gonum's axes, of about the given length. It gets places and not values,
// since its own logarithmic axis panics at 0 and makes room for its label in the wrong place.
func (a *axis) apply(to *plot.Axis, length vg.Length) {
	to.Min, to.Max, to.Padding, to.Tick.Length = 0, 1, 0, 4
	to.Label.Text, to.Label.TextStyle.Font, to.Label.Padding = wrap(labelStyle, a.label, length+20), labelStyle.Font, 3
	to.Tick.Label.Font = smallStyle.Font
	if a.log {
		to.Tick.Label.Handler = powers{to.Tick.Label.Handler}
	}
	ticks := a.ticks(length)
	to.Tick.Marker = plot.ConstantTicks(ticks)
	if a.names == nil {
		return
	}
	room := length/vg.Length(len(a.names)) - 3
	if slices.ContainsFunc(a.names, func(name string) bool { return smallStyle.Width(name) > room }) {
		to.Tick.Label.Rotation, to.Tick.Label.XAlign, to.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
		for i := range ticks {
			ticks[i].Label = wrap(smallStyle, ticks[i].Label, 110) + " "
		}
	}
}
