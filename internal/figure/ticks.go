package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// ticks returns as many as an axis of some length has room for. Those with no label are drawn shorter.
func (a *axis) ticks(length vg.Length) (ticks []plot.Tick) {
	low, high := a.ends()
	switch most := min(7, max(4, float64(length/30))); {
	case a.names != nil:
		for i, name := range a.names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		}
	case a.marks != nil:
		end := vg.Length(math.Inf(-1)) // of the last label
		for _, x := range a.marks {
			tick := plot.Tick{Value: x}
			at, half := length*vg.Length(a.Normalize(low, high, x)), smallStyle.Width(numeral(x, 9))/2
			if at-half > end+3 {
				tick.Label, end = numeral(x, 9), at+half
			}
			ticks = append(ticks, tick)
		}
	case a.log && high > 5*low:
		ticks = logTicks(low, high, most)
	default:
		ticks = evenTicks(low, high, most, a.whole)
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return math.Abs(a.Normalize(low, high, t.Value)-0.5) > 0.5+1e-9 })
}

// evenTicks steps by 1, 2 or 5 times a power of ten.
func evenTicks(low, high, most float64, whole bool) (ticks []plot.Tick) {
	least := (high - low) / most
	if whole {
		least = max(least, 1)
	}
	power := math.Pow(10, math.Floor(math.Log10(least)))
	steps := []float64{power, 2 * power, 5 * power, 10 * power, 20 * power}
	step := steps[slices.IndexFunc(steps, func(step float64) bool { return step >= least })]
	for i := math.Floor(low / step); i <= math.Ceil(high/step); i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: numeral(i*step, 12)})
	}
	return ticks
}

// logTicks labels powers of ten, and 2 and 5 times them where there are few.
func logTicks(low, high, most float64) (ticks []plot.Tick) {
	decades := math.Log10(high / low)
	stride := int(math.Ceil(decades / (most + 1)))
	for exponent := int(math.Floor(math.Log10(low))); exponent <= int(math.Ceil(math.Log10(high))); exponent++ {
		for digit := 1; digit < 10 && (digit == 1 || stride == 1); digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(exponent)}
			switch {
			case exponent%stride != 0 || digit > 1 && (decades > 2 || digit != 2 && digit != 5):
			case low > 1e-4 && high < 1e5:
				tick.Label = numeral(tick.Value, 1)
			case digit == 1:
				tick.Label = "10^" + numeral(float64(exponent), 3)
			default:
				tick.Label = fmt.Sprintf("%d×10^%s", digit, numeral(float64(exponent), 3))
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}
