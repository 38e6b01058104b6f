package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A Parameter is one axis of a grid.
type Parameter struct {
	Name   string              // as in a result's columns
	Field  func(*Grid) *string // where a grid keeps its values
	Format func(*Point) string // a point's value in the grid's syntax, or "" if it has none

	words       []string
	least, most decimal.Decimal // of its numbers; equal if it takes none
	whole       bool
	spell       func(string) (string, error) // checks a phrase, and gives its one spelling
	applies     func(*Point) bool            // nil for all points
	which       string                       // says to which
	set         func(p *Point, v value)
}

// then makes a parameter set some defaults too.
func (p Parameter) then(defaults func(*Point)) Parameter {
	set := p.set
	p.set = func(point *Point, v value) {
		set(point, v)
		defaults(point)
	}
	return p
}

// onlyFor leaves a parameter out of the points that it means nothing to.
func (p Parameter) onlyFor(which string, applies func(*Point) bool) Parameter {
	format := p.Format
	p.which, p.applies = which, applies
	p.Format = func(point *Point) string {
		if !applies(point) {
			return ""
		}
		return format(point)
	}
	return p
}

// phrase is a parameter whose values have a syntax of their own.
func phrase(name string, spell func(string) (string, error), field func(*Grid) *string, at func(*Point) *string) Parameter {
	p := word(name, field, at)
	p.spell = spell
	return p
}

func truth(name string, field func(*Grid) *string, at func(*Point) *bool) Parameter {
	return Parameter{
		Name: name, Field: field, words: trial.Choices[name],
		Format: func(p *Point) string { return strconv.FormatBool(*at(p)) },
		set:    func(p *Point, v value) { *at(p) = v.text == "true" },
	}
}

func wordOrNumber(name string, most int64, field func(*Grid) *string, at func(*Point) *trial.Diagonal) Parameter {
	p := word(name, field, at)
	p.least, p.most = decimal.NewFromInt(-most), decimal.NewFromInt(most)
	return p.then(func(point *Point) {
		if *at(point) == "0" {
			*at(point) = trial.Zero
		}
	})
}

// orAuto lets the threshold be "auto".
func orAuto(parameter Parameter) Parameter {
	set := parameter.set
	parameter.words = []string{"auto"}
	parameter.set = func(p *Point, v value) {
		set(p, v)
		p.autoTheta = v.text == "auto"
	}
	return parameter
}

func word[T ~string](name string, field func(*Grid) *string, at func(*Point) *T) Parameter {
	return Parameter{
		Name: name, Field: field, words: trial.Choices[name],
		Format: func(p *Point) string { return string(*at(p)) },
		set:    func(p *Point, v value) { *at(p) = T(v.text) },
	}
}

func count(name string, least, most int64, field func(*Grid) *string, at func(*Point) *int) Parameter {
	return Parameter{
		Name: name, Field: field, least: decimal.NewFromInt(least), most: decimal.NewFromInt(most), whole: true,
		Format: func(p *Point) string { return strconv.Itoa(*at(p)) },
		set:    func(p *Point, v value) { *at(p) = int(v.number.IntPart()) },
	}
}

const allProbes = -1

// orAll lets the probes be "all", for M.
func orAll(parameter Parameter) Parameter {
	set := parameter.set
	parameter.words = []string{"all"}
	parameter.set = func(p *Point, v value) {
		set(p, v)
		if p.askedProbes = p.Probes; v.text == "all" {
			p.askedProbes = allProbes
		}
	}
	return parameter
}

func number(name string, least, most int64, field func(*Grid) *string, at func(*Point) *decimal.Decimal) Parameter {
	return Parameter{
		Name: name, Field: field, least: decimal.NewFromInt(least), most: decimal.NewFromInt(most),
		Format: func(p *Point) string {
			if at(p).IsZero() { // as most are
				return "0"
			}
			return at(p).String()
		},
		set: func(p *Point, v value) { *at(p) = v.number },
	}
}

// share is another way to give a count: as a multiple of n.
func share(name string, most int64, field func(*Grid) *string, at func(*Point) (*decimal.Decimal, *int)) Parameter {
	return Parameter{
		Name: name, Field: field, least: decimal.NewFromInt(0), most: decimal.NewFromInt(most),
		Format: func(p *Point) string {
			typed, count := at(p)
			if typed.IsZero() {
				return strconv.FormatFloat(float64(*count)/float64(p.N), 'f', -1, 64)
			}
			return typed.String()
		},
		set: func(p *Point, v value) {
			typed, count := at(p)
			*typed, *count = v.number, trial.ShareOf(v.number, p.N)
		},
	}
}

// Words returns the values of the parameter that are not numbers.
func (p *Parameter) Words() []string { return p.words }

// Values returns those of a list, as Format gives them.
func (p *Parameter) Values(list string) (texts []string, err error) {
	var g Grid
	*p.Field(&g) = list
	axes, _, err := g.axes()
	for _, a := range axes {
		for _, v := range a.values {
			texts = append(texts, v.text)
		}
	}
	return texts, err
}

func (p *Parameter) parse(list string) (runs []run, err error) {
	for item := range strings.SplitSeq(list, ",") {
		r := run{word: strings.ToLower(strings.TrimSpace(item)), count: one}
		if p.spell != nil {
			if r.word, err = p.spell(r.word); err != nil {
				return nil, fmt.Errorf("%s: %w", p.Name, err)
			}
		} else if !slices.Contains(p.words, r.word) {
			if p.least.Equal(p.most) {
				return nil, fmt.Errorf("%s cannot be %.50q: use %s", p.Name, item, strings.Join(p.words, ", "))
			}
			if r, err = parseRange(r.word); err != nil && p.words != nil {
				return nil, fmt.Errorf("%s: %w; or use %s", p.Name, err, strings.Join(p.words, ", "))
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", p.Name, err)
			}
			if err := p.check(r); err != nil {
				return nil, err
			}
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// check looks at a range's first two numbers and its last, which settle the rest.
func (p *Parameter) check(r run) error {
	for _, number := range []decimal.Decimal{r.first, r.first.Add(r.step), r.last()} {
		nearest, kind := decimal.Max(p.least, decimal.Min(number, p.most)), "from"
		if p.whole {
			nearest, kind = nearest.Round(0), "a whole number from"
		}
		if !nearest.Equal(number) {
			return fmt.Errorf("%s is %s, and must be %s %s to %s: the nearest is %s", p.Name, number, kind, p.least, p.most, nearest)
		}
	}
	return nil
}
