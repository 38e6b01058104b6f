package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

// The kinds of search.
const (
	Capacity  = "capacity"  // along M
	Tolerance = "tolerance" // along the flips
)

// Searched names the parameter that a kind of search finds: as a count, and as a share of n.
func Searched(kind string) []string {
	if kind == Capacity {
		return []string{"m", "load"}
	}
	return []string{"flips", "noise"}
}

// The limits of a search.
const (
	MaxCurves      = 10_000
	leastPrecision = 0.001
	leastTarget    = 1e-12
)

// A Criterion asks for the largest load or noise up to which a rate stays under a target.
type Criterion struct {
	Kind    string
	Measure stats.Measure
	Target  float64
}

// A Goal is a criterion, and how hard to try.
type Goal struct {
	Criterion
	Precision float64 // the half-width of an answer's interval, as a share of the answer
	Trials    uint64  // the most for one point, or 0 for enough to suit the target
}

func (g *Goal) complete() error {
	switch {
	case g.Kind != Capacity && g.Kind != Tolerance:
		return fmt.Errorf("search cannot be %.50q: use capacity or tolerance", g.Kind)
	case !slices.Contains(stats.Measures, g.Measure):
		return fmt.Errorf("measure cannot be %.50q: use one of per, ber, bad_networks", g.Measure)
	case !(g.Target >= leastTarget && g.Target <= 1-leastTarget):
		return fmt.Errorf("target is %v, and must be a rate between %g and 1, such as 0.5 or 0.01", g.Target, leastTarget)
	case !(g.Precision >= leastPrecision && g.Precision < 1):
		return fmt.Errorf("precision is %v, and for a search must be from %g to below 1: 0.01 asks for the answer to within 1%% of itself", g.Precision, leastPrecision)
	}
	if g.Trials == 0 {
		for g.Trials = 1000; float64(g.Trials)*min(g.Target, 1-g.Target) < 100; {
			g.Trials = moreTrials(g.Trials)
		}
	}
	return nil
}

// A Search looks along some curves, each of which a [Bracket] narrows down to an answer.
type Search struct {
	Goal
	Curves []Point // each at its least load or noise

	from, to decimal.Decimal // as they were typed; equal if they were not
	asShare  bool
	series   [][]int // curves that differ only in n, and may have a limit
}

// NewSearch returns the search that has a curve for each combination of a grid's other parameters. If the grid
// has values of the searched one, the least and the largest bound it. The notice is that of [Grid.Expand].
func NewSearch(goal Goal, g Grid) (s *Search, notice string, err error) {
	if err := goal.complete(); err != nil {
		return nil, "", err
	}
	if goal.Measure == stats.BadNetworks {
		if g.Probes = cmp.Or(g.Probes, "all"); !strings.EqualFold(g.Probes, "all") {
			return nil, "", errors.New("the measure bad_networks probes all patterns: leave probes out")
		}
	}
	s = &Search{Goal: goal}
	if err := s.takeRange(&g); err != nil {
		return nil, "", err
	}
	if s.Curves, notice, err = g.Expand(); err != nil {
		return nil, "", err
	}
	if len(s.Curves) > MaxCurves {
		return nil, "", fmt.Errorf("the search has %d combinations, and the most is %d: take larger steps, or split it", len(s.Curves), MaxCurves)
	}
	all := len(s.Curves)
	s.Curves = slices.DeleteFunc(s.Curves, func(curve Point) bool {
		_, fault := s.at(&curve, s.span(&curve).least)
		err = cmp.Or(err, fault)
		return fault != nil
	})
	if len(s.Curves) == 0 {
		return nil, "", fmt.Errorf("the range starts too late: %w", err)
	} else if err != nil {
		notice = strings.TrimSpace(fmt.Sprintf("%s\n%d of %d combinations end before the range starts, and are left out. The first: %v", notice, all-len(s.Curves), all, err))
	}
	s.findSeries()
	return s, notice, nil
}

// takeRange takes the searched parameter out of a grid.
func (s *Search) takeRange(g *Grid) error {
	count, share := named(Searched(s.Kind)[0]), named(Searched(s.Kind)[1])
	given := count
	if s.asShare = *share.Field(g) != ""; s.asShare {
		given = share
	}
	if s.asShare && *count.Field(g) != "" {
		return fmt.Errorf("both %s and %s are given: leave one out", count.Name, share.Name)
	}
	list := *given.Field(g)
	if *count.Field(g), *share.Field(g) = count.least.String(), ""; list == "" {
		return nil
	}
	if strings.Count(list, ":") == 1 { // FIRST:LAST needs no step here
		list = strings.Replace(list, ":", ",", 1)
	}
	runs, err := given.parse(list)
	if err != nil {
		return err
	}
	s.from, s.to = runs[0].first, runs[0].first
	for _, r := range runs {
		s.from, s.to = decimal.Min(s.from, r.first, r.last()), decimal.Max(s.to, r.first, r.last())
	}
	if s.from.Equal(s.to) {
		return fmt.Errorf("%s is what %s finds: leave it out, or give the range to look in as FIRST:LAST", given.Name, s.Kind)
	}
	return nil
}

// Continues reports whether a search asks the same of a curve as another, if perhaps more precisely. Either may be nil.
func (s *Search) Continues(other *Search) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.Criterion == other.Criterion && s.asShare == other.asShare && s.from.Equal(other.from) && s.to.Equal(other.to) &&
		s.Curves[0].askedProbes == other.Curves[0].askedProbes
}

// at returns the point of a curve that has that many patterns or flips.
func (s *Search) at(curve *Point, count int) (Point, error) {
	p := *curve
	if s.Kind == Capacity {
		p.M = count
	} else {
		p.Flips = count
	}
	return p, p.finish()
}

// A span is the counts of patterns or flips that a curve is searched over.
type span struct {
	least, most, step int
	runsOut           bool // the family has no more members
	mayReturn         bool // the rate may fall again after it has crossed
}

func (s *Search) span(curve *Point) span {
	// Nothing holds more than 2n unbiased patterns, or n/f sparse ones, but by the tricks of a kept diagonal.
	const usualLoad, keptLoad = 4, 32
	r := span{least: 1, most: usualLoad * curve.N, step: 1, mayReturn: true}
	switch {
	case s.Kind == Tolerance:
		if r.least, r.most = 0, curve.N; curve.NoiseModel == trial.Swap {
			r.step = 2
		}
	case curve.Diagonal == trial.Keep:
		r.most = keptLoad * curve.N
	default:
		r.mayReturn = false
	}
	if s.Kind == Capacity && curve.Family == pattern.SparseFamily {
		r.most = max(r.most, curve.N*curve.N/curve.Active())
	}
	if !s.from.Equal(s.to) {
		r.least, r.most, r.mayReturn = max(r.least, s.count(s.from, curve.N)), max(r.least, s.count(s.to, curve.N)), true
	}
	if s.Kind == Capacity {
		r.most = min(r.most, pattern.MaxPatterns)
	}
	steps := r.most / r.step
	exist := sort.Search(steps, func(i int) bool { _, err := s.at(curve, (i+1)*r.step); return err != nil })
	r.runsOut = s.Kind == Capacity && exist < steps
	r.least, r.most, r.mayReturn = r.least/r.step*r.step, exist*r.step, r.mayReturn || r.runsOut
	return r
}

func (s *Search) count(typed decimal.Decimal, n int) int {
	if s.asShare {
		return trial.ShareOf(typed, n)
	}
	return int(typed.IntPart())
}
