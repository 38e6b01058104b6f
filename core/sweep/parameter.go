package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/trial"
)

// A Parameter is one axis of a grid.
type Parameter struct {
	Name   string              // as in a result's columns
	Field  func(*Grid) *string // where a grid keeps its values
	Format func(*Point) string // a point's value, in the grid's syntax

	words       []string
	least, most decimal.Decimal // of its numbers; equal if it takes none
	whole       bool
	set         func(p *Point, v value)
}

// Parameters lists the axes, outermost first. One that depends on n or m comes after them.
var Parameters = []Parameter{
	word("family", func(g *Grid) *string { return &g.Family }, func(p *Point) *string { return &p.Family }),
	count("n", 1, pattern.MaxNeurons, func(g *Grid) *string { return &g.N }, func(p *Point) *int { return &p.N }),
	count("m", 1, pattern.MaxPatterns, func(g *Grid) *string { return &g.M }, func(p *Point) *int { return &p.M }),
	share("load", pattern.MaxPatterns, func(g *Grid) *string { return &g.Load },
		func(p *Point) (*decimal.Decimal, *int) { return &p.Load, &p.M }),
	word("rule", func(g *Grid) *string { return &g.Rule }, func(p *Point) *string { return &p.Rule }),
	word("diagonal", func(g *Grid) *string { return &g.Diagonal }, func(p *Point) *recall.Diagonal { return &p.Diagonal }),
	signed("theta", trial.MaxTheta, func(g *Grid) *string { return &g.Theta }, func(p *Point) *decimal.Decimal { return &p.Theta }),
	word("tie", func(g *Grid) *string { return &g.Tie }, func(p *Point) *recall.Tie { return &p.Tie }),
	word("update", func(g *Grid) *string { return &g.Update }, func(p *Point) *recall.Update { return &p.Update }),
	count("max_steps", 1, trial.MaxSteps, func(g *Grid) *string { return &g.MaxSteps }, func(p *Point) *int { return &p.MaxSteps }),
	share("noise", 1, func(g *Grid) *string { return &g.Noise },
		func(p *Point) (*decimal.Decimal, *int) { return &p.Noise, &p.Flips }),
	count("flips", 0, pattern.MaxNeurons, func(g *Grid) *string { return &g.Flips }, func(p *Point) *int { return &p.Flips }),
	orAll(count("probes", 1, trial.MaxProbes, func(g *Grid) *string { return &g.Probes }, func(p *Point) *int { return &p.Probes })),
	signed("min_overlap", 1, func(g *Grid) *string { return &g.MinOverlap }, func(p *Point) *decimal.Decimal { return &p.MinOverlap }),
	word("cycles", func(g *Grid) *string { return &g.Cycles }, func(p *Point) *trial.Cycles { return &p.Cycles }),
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

// orAll lets a count be "all", for M.
func orAll(parameter Parameter) Parameter {
	set := parameter.set
	parameter.words = []string{"all"}
	parameter.set = func(p *Point, v value) {
		if v.text == "all" {
			v.number = decimal.NewFromInt(int64(p.M))
		}
		set(p, v)
	}
	return parameter
}

func signed(name string, most int64, field func(*Grid) *string, at func(*Point) *decimal.Decimal) Parameter {
	return Parameter{
		Name: name, Field: field, least: decimal.NewFromInt(-most), most: decimal.NewFromInt(most),
		Format: func(p *Point) string { return at(p).String() },
		set:    func(p *Point, v value) { *at(p) = v.number },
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
			*typed, *count = v.number, shareOf(v.number, p.N)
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
		if !slices.Contains(p.words, r.word) {
			if p.least.Equal(p.most) {
				return nil, fmt.Errorf("%s cannot be %.50q: use %s", p.Name, item, strings.Join(p.words, ", "))
			}
			if r, err = parseRange(r.word); err != nil {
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
	for _, number := range []decimal.Decimal{r.first, r.first.Add(r.step), r.first.Add(r.step.Mul(r.count.Sub(one)))} {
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
