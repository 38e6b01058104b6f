package sweep

import (
	"strconv"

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
	zero        string                       // the word for 0, if it has one
	spell       func(string) (string, error) // checks a phrase, and gives its one spelling
	applies     func(*Point) bool            // nil for all points
	which       string                       // says to which
	set         func(p *Point, v value)
}

// Words returns the values of the parameter that are not numbers.
func (p *Parameter) Words() []string { return p.words }

// then makes a parameter set more of a point, such as some defaults.
func (p Parameter) then(more func(*Point, value)) Parameter {
	set := p.set
	p.set = func(point *Point, v value) {
		set(point, v)
		more(point, v)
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

func word[T ~string](name string, field func(*Grid) *string, at func(*Point) *T) Parameter {
	return Parameter{
		Name: name, Field: field, words: trial.Choices[name],
		Format: func(p *Point) string { return string(*at(p)) },
		set:    func(p *Point, v value) { *at(p) = T(v.text) },
	}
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
	p.zero = string(trial.Zero)
	return p
}

func count(name string, least, most int64, field func(*Grid) *string, at func(*Point) *int) Parameter {
	return Parameter{
		Name: name, Field: field, least: decimal.NewFromInt(least), most: decimal.NewFromInt(most), whole: true,
		Format: func(p *Point) string { return strconv.Itoa(*at(p)) },
		set:    func(p *Point, v value) { *at(p) = int(v.number.IntPart()) },
	}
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

// orAuto lets the threshold be "auto".
func orAuto(parameter Parameter) Parameter {
	parameter.words = []string{"auto"}
	return parameter.then(func(p *Point, v value) { p.autoTheta = v.text == "auto" })
}

const allProbes = -1

// orAll lets the probes be "all", for M.
func orAll(parameter Parameter) Parameter {
	parameter.words = []string{"all"}
	return parameter.then(func(p *Point, v value) {
		if p.askedProbes = p.Probes; v.text == "all" {
			p.askedProbes = allProbes
		}
	})
}
