package figure

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hopsweep/hopsweep/internal/spec"
)

// Options name columns of the rows. What is left empty is picked from what varies.
type Options struct {
	X     string   // a parameter
	Y     string   // a result; or a second parameter, for a heat map
	Color string   // the result that a heat map shows
	Group []string // the parameters that tell a panel's curves apart; the others get panels
	Log   string   // the logarithmic axes, one of Logs; for a heat map, y is its colours
}

// Logs are the values of Options.Log.
var Logs = []string{"y", "x", "xy", "none"}

// A request is Options that have been checked.
type request struct {
	x, y, color column
	group       []column
	log         string
}

// Check finds the faults that need no rows.
func (o Options) Check() error {
	_, err := o.request()
	return err
}

func (o Options) request() (request, error) {
	var faults []error
	find := func(flag, typed string, fits func(column) bool) column {
		c, choices := column(spec.FieldName(typed)), columnsWhere(fits)
		if typed != "" && !c.among(choices...) {
			var names []string
			for _, choice := range choices {
				names = append(names, string(choice))
			}
			faults = append(faults, fmt.Errorf("--%s cannot be %.50q: %s", flag, typed, spec.Suggest(string(c), names)))
		}
		return c
	}
	r := request{
		x:     find("x", o.X, column.isParameter),
		y:     find("y", o.Y, func(c column) bool { return c.isNumeric() || c.isParameter() }),
		color: find("color", o.Color, func(c column) bool { return c.isNumeric() && !c.isParameter() && c != histogram }),
		log:   strings.ToLower(o.Log),
	}
	for _, name := range o.Group {
		if c := find("group", name, column.isParameter); c != "" {
			r.group = append(r.group, c)
		}
	}
	if r.log != "" && !slices.Contains(Logs, r.log) {
		faults = append(faults, fmt.Errorf("--log cannot be %.50q: use %s", o.Log, strings.Join(Logs, ", ")))
	}
	named := r.named()
	for i, c := range named {
		for _, other := range named[:i] {
			if c == other || loads.has(c) && loads.has(other) || noises.has(c) && noises.has(other) {
				faults = append(faults, fmt.Errorf("%s and %s are one parameter: name it once among --x, --y and --group", other, c))
			}
		}
	}
	return r, errors.Join(faults...)
}

func (r request) named() []column {
	return slices.DeleteFunc(append([]column{r.x, r.y}, r.group...), func(c column) bool { return c == "" })
}

// logs reports whether an axis is logarithmic, given whether its values suggest so.
func (r request) logs(name string, suggested bool) bool {
	return strings.Contains(r.log, name) || r.log == "" && suggested
}
