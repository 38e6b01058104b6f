package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// ticks returns as many as an axis of some length has room for. Their values are places on its scale, and those with no label are minor.
func (a *axis) ticks(length vg.Length) (ticks []plot.Tick) {
	low, high := a.ends()
	place := a.scale()
	switch {
	case a.names != nil:
		for i, name := range a.names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		}
	case a.marks != nil:
		end := vg.Length(math.Inf(-1)) // of the last label
		for _, x := range a.marks {
			tick := plot.Tick{Value: x}
			at, half := length*vg.Length(place(x)), smallStyle.Width(numeral(x, 9))/2
			if at-half > end+3 {
				tick.Label, end = numeral(x, 9), at+half
			}
			ticks = append(ticks, tick)
		}
	case a.log && high > 5*low:
		ticks = logTicks(low, high, min(7, float64(length/22)))
	default:
		ticks = evenTicks(low, high, length, a.whole)
	}
	for i := range ticks {
		ticks[i].Value = tidy(place(ticks[i].Value))
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < 0 || t.Value > 1 })
}

// evenTicks steps by 1, 2 or 5 times a power of ten: the least that leaves room for the labels.
func evenTicks(low, high float64, length vg.Length, whole bool) (ticks []plot.Tick) {
	const most = 7.5
	for exponent := int(math.Floor(math.Log10((high - low) / most))); ; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			step := digit * math.Pow10(exponent)
			steps := (high - low) / step
			if steps > most || whole && step < 1 {
				continue
			}
			var widest vg.Length
			ticks = nil
			for i := math.Floor(low / step); i <= math.Ceil(high/step); i++ {
				ticks = append(ticks, plot.Tick{Value: i * step, Label: numeral(i*step, 12)})
				widest = max(widest, smallStyle.Width(numeral(i*step, 12)))
			}
			if steps < 5 || vg.Length(steps)*(widest+6) < length {
				return ticks
			}
		}
	}
}

// logTicks labels powers of ten, and 2 and 5 times them where there are few.
func logTicks(low, high, most float64) (ticks []plot.Tick) {
	decades := math.Log10(high) - math.Log10(low) // their ratio may overflow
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
