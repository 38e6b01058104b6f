package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hopsweep/hopsweep/core/sweep"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A Filter keeps the results whose parameters are in some lists.
type Filter struct {
	allowed map[*sweep.Parameter]map[string]bool
	done    *bool
}

// NewFilter takes a list for each of some parameters, and true or false for "done".
func NewFilter(lists map[string]string) (Filter, error) {
	f, names := Filter{allowed: map[*sweep.Parameter]map[string]bool{}}, []string{"done"}
	for _, p := range sweep.Parameters {
		names = append(names, p.Name)
	}
	room := sweep.MaxPoints
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		switch i := slices.Index(names, key); i {
		case -1:
			return f, fmt.Errorf("there is no key %.50q: %s", key, Suggest(key, names))
		case 0:
			done, err := strconv.ParseBool(lists[key])
			if f.done = &done; err != nil {
				return f, errors.New("done must be true or false")
			}
		default:
			p := &sweep.Parameters[i-1]
			values, err := p.Values(lists[key])
			if err != nil {
				return f, err
			}
			if len(values) == 0 || slices.Contains(values, "all") || slices.Contains(values, "auto") {
				return f, fmt.Errorf("%s needs a list of the values that rows show", key)
			}
			if room -= len(values); room < 0 {
				return f, fmt.Errorf("the lists of a filter may have %d values in all: take larger steps", sweep.MaxPoints)
			}
			f.allowed[p] = map[string]bool{}
			for _, value := range values {
				f.allowed[p][rounded(value)] = true
			}
		}
	}
	return f, nil
}

// rounded returns a value as a row shows it. A point keeps more digits.
func rounded(value string) string {
	const exactDigits = 15 // in any float
	if len(value) > exactDigits {
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return value
}

func (f Filter) keeps(text func(*sweep.Parameter) string) bool {
	for p, values := range f.allowed {
		if !values[rounded(text(p))] {
			return false
		}
	}
	return true
}

// Point reports whether a point's parameters pass.
func (f Filter) Point(point *sweep.Point) bool {
	return f.keeps(func(p *sweep.Parameter) string { return p.Format(point) })
}

// Done reports whether results that are done, or that are not, pass.
func (f Filter) Done(done bool) bool { return f.done == nil || *f.done == done }

// Row reports whether a row passes.
func (f Filter) Row(row *pb.Row) bool {
	return f.Done(row.GetDone()) && f.keeps(func(p *sweep.Parameter) string { return row.Text(p.Name) })
}
