// Package sweep says which trials a sweep wants: a [Grid] gives its points, and
// a [Stop] how many trials of each. A [Search] chooses both as tallies arrive.
package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
)

// MaxPoints is the most points that a grid may have.
const MaxPoints = 1_000_000

// A Grid is the product of some values of each parameter. A field is a list
// ("0,0.05"), whose numbers may be inclusive ranges ("0.10:0.16:0.01").
// An empty field has its default, as in [trial.NewPoint].
type Grid struct {
	Family, Code               string
	N                          string
	M, Load                    string // one or the other
	Activity                   string
	Rule, Margin, TrainNoise   string
	Winners, Diagonal          string
	ThetaSchedule, Theta, Tie  string
	Update                     string
	Temperature, Anneal        string
	MaxSteps, AverageSteps     string
	NoiseModel                 string
	Noise, Flips               string // one or the other
	Probes, MinOverlap, Cycles string

	Patterns *pattern.File // if given, the default for Family, N and M, or the generator of the code "file"
	Seed     uint64
}

// A Point is a point of a grid. It remembers shares of n as they were typed; they are 0 where a count was.
type Point struct {
	trial.Point
	Load        decimal.Decimal
	autoTheta   bool
	askedProbes int // a count, allProbes, or 0 for the default
}

// Grid returns the grid that has this point alone.
func (p *Point) Grid() Grid {
	g := Grid{Patterns: p.Patterns, Seed: p.Seed}
	for i := range Parameters {
		*Parameters[i].Field(&g) = Parameters[i].Format(p)
	}
	if g.Load = ""; p.NoiseModel == trial.Bernoulli && !p.Noise.IsZero() {
		g.Flips = ""
	} else {
		g.Noise = ""
	}
	return g
}

type axis struct {
	*Parameter
	values []value
}

type value struct {
	text   string
	number decimal.Decimal
	used   bool
	fault  error // of the first combination that has it and cannot exist
}

// Expand returns the points, with the last parameter varying fastest. It leaves
// out combinations that cannot exist, and says so in the notice. A value that
// is then in no point is an error.
func (g Grid) Expand() (points []Point, notice string, err error) {
	if err := g.complete(); err != nil {
		return nil, "", err
	}
	axes, size, err := g.axes()
	if err != nil {
		return nil, "", err
	}
	e := expansion{axes: axes, chosen: make([]*value, len(axes)), path: make([]Point, len(axes)+1), points: make([]Point, 0, size)}
	start := Point{Point: trial.NewPoint(0, 0)}
	start.Patterns, start.Seed = g.Patterns, g.Seed
	e.visit(0, start)

	if len(e.points) == 0 {
		return nil, "", e.fault
	}
	for _, a := range axes {
		for _, v := range a.values {
			if !v.used {
				return nil, "", cmp.Or(v.fault, fmt.Errorf("%s is given, but it is only for %s", a.Name, a.which))
			}
		}
	}
	if g.Patterns != nil && !slices.ContainsFunc(e.points, func(p Point) bool { return p.Patterns != nil }) {
		return nil, "", fmt.Errorf("patterns are given, but family is %s: add file to it, or leave it out", g.Family)
	}
	if e.dropped > 0 {
		notice = fmt.Sprintf("%d of %d combinations cannot exist and are left out. The first: %v", e.dropped, e.dropped+len(e.points), e.fault)
	}
	return e.points, notice, nil
}

// complete fills in what a code, an activity or a file implies, and checks that the size of a network is given once.
func (g *Grid) complete() error {
	switch {
	case g.Family != "":
	case g.Code != "":
		g.Family = pattern.CodeFamily
	case g.Activity != "":
		g.Family = pattern.SparseFamily
	}
	if g.Patterns != nil {
		g.Family, g.N = cmp.Or(g.Family, pattern.FileFamily), cmp.Or(g.N, strconv.Itoa(g.Patterns.N))
		if g.M+g.Load+g.Code == "" {
			g.M = strconv.Itoa(g.Patterns.M)
		}
	}
	if strings.EqualFold(g.Family, "gps") { // which has one length
		g.N = cmp.Or(g.N, "1023")
	}
	switch {
	case g.Patterns == nil && strings.EqualFold(g.Family, pattern.FileFamily):
		return pattern.Spec{Family: pattern.FileFamily}.Check()
	case g.N == "":
		return errors.New("n is missing: give the number of neurons, such as 1000, or a file of patterns")
	case g.M+g.Load == "":
		return errors.New("m is missing: give the number of patterns as m, such as 100, or as a load of m/n, such as 0.1")
	case g.M != "" && g.Load != "":
		return errors.New("both m and load are given: leave one out")
	case g.Noise != "" && g.Flips != "":
		return errors.New("both noise and flips are given: leave one out")
	}
	return nil
}

// axes returns the parameters that are given, and the size of their product.
func (g *Grid) axes() (axes []axis, size int, err error) {
	var lists [][]run
	product := one
	for i := range Parameters {
		p := &Parameters[i]
		if *p.Field(g) == "" {
			continue
		}
		runs, err := p.parse(*p.Field(g))
		if err != nil {
			return nil, 0, err
		}
		axes, lists, product = append(axes, axis{Parameter: p}), append(lists, runs), product.Mul(length(runs))
	}
	if product.GreaterThan(decimal.NewFromInt(MaxPoints)) {
		return nil, 0, fmt.Errorf("the grid has %s points, and the most is %d: take larger steps, or split the sweep", product, MaxPoints)
	}
	size = 1
	for i := range axes {
		axes[i].values = axes[i].distinct(lists[i])
		size *= len(axes[i].values)
	}
	return axes, size, nil
}

type expansion struct {
	axes    []axis
	chosen  []*value
	none    value   // is chosen where an axis does not apply
	path    []Point // at each depth
	points  []Point
	dropped int
	fault   error // the first
}

func (e *expansion) visit(depth int, p Point) {
	if depth == len(e.axes) {
		e.path[depth] = p
		e.add(&e.path[depth])
		return
	}
	a := &e.axes[depth]
	next := &e.path[depth]
	if *next = p; a.applies != nil && !a.applies(next) {
		e.chosen[depth] = &e.none
		e.visit(depth+1, p)
		return
	}
	for i := range a.values {
		*next, e.chosen[depth] = p, &a.values[i]
		a.set(next, a.values[i])
		e.visit(depth+1, *next)
	}
}

func (e *expansion) add(p *Point) {
	err := p.finish()
	for _, v := range e.chosen {
		v.used, v.fault = v.used || err == nil, cmp.Or(v.fault, err)
	}
	if e.fault = cmp.Or(e.fault, err); err == nil {
		e.points = append(e.points, *p)
	} else {
		e.dropped++
	}
}
