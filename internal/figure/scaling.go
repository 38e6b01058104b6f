package figure

import (
	"math"
	"slices"
)

// isScaling reports whether capacities are drawn against 1/√n, along which their fit is straight. Naming n as x asks for n itself.
func (p *plan) isScaling() bool {
	return p.x.column == "n" && p.x.isScale() && p.result == "load" && p.has("limit") && p.request.x == "" && !p.logs("x", false) && !p.logs("y", false)
}

func (p *plan) scalingAxis() (*axis, func(row int) float64) {
	sizes := p.x.levels()
	a := &axis{label: "1/√n, for n from " + sizes[0] + " to " + sizes[len(sizes)-1]}
	a.hold(0)
	return a, func(row int) float64 { return 1 / math.Sqrt(float64(p.rows[row].GetN())) }
}

// fit returns the line limit + c/√n of a curve, and the limit's interval at 0. Rows from different fits get none.
func (p *plan) fit(f *Figure, c *curve, rows []int) []layer {
	fitted := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !column("limit").in(p.rows[row]) })
	if len(fitted) == 0 {
		return nil
	}
	first := p.rows[fitted[0]]
	name := append(slices.Clone(p.panels), p.group...).describe(fitted[0])
	if name != "" {
		name = " (" + name + ")"
	}
	if slices.ContainsFunc(fitted, func(row int) bool { return p.rows[row].GetLimit() != first.GetLimit() }) {
		f.note("No line is drawn through rows from different fits%s.", name)
		return nil
	}
	limit := exactly(column("limit").number(first))
	limit.low, limit.high = column("limit_lo").number(first), column("limit_hi").number(first)

	end := &curve{style: c.style, x: c.x, y: c.y}
	end.add(0, limit)
	c.y.hold(limit.low)
	if known(limit.value) && known(limit.low) && known(limit.high) {
		f.note("The limit%s, drawn at 0, is %s [%s, %s], with statistical error only.", name, numeral(limit.value, 4), numeral(limit.low, 4), numeral(limit.high, 4))
	}
	layers := []layer{band{end}, end}

	if !column("limit_slope").in(first) {
		return layers
	}
	var reach float64
	for _, pt := range c.points {
		reach = max(reach, pt.x)
	}
	f.legend.add("fit of limit + c/√n", lineSample(neutral.thin()))
	return append(layers, &thinLine{style: c.style, joined: true, points: []xy{{0, limit.value}, {reach, limit.value + first.GetLimitSlope()*reach}}})
}
