package trial

import (
	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
)

// A gauge measures overlaps in integers: whole less a price for each miss and each false firing, over whole.
// That is 1 - 2·errors/n or, for sparse patterns, hits/k - false firings/(n-k), which gives silence no credit.
type gauge struct {
	whole, miss, falseFiring int64
	least                    int64 // that counts as recall
	active                   int
	farthest                 int // the most wrong neurons of a recall
}

func (p *Point) prices() gauge {
	if k := p.Active(); p.Family == pattern.SparseFamily {
		return gauge{whole: int64(k) * int64(p.N-k), miss: int64(p.N - k), falseFiring: int64(k), active: k}
	}
	return gauge{whole: int64(p.N), miss: 2, falseFiring: 2}
}

func (p *Point) gauge() gauge {
	g := p.prices()
	g.least = p.MinOverlap.Mul(decimal.NewFromInt(g.whole)).Ceil().IntPart()
	g.farthest = int((g.whole - g.least) / min(g.miss, g.falseFiring))
	return g
}

// ExactRecall reports whether a single wrong neuron fails a probe.
func (p *Point) ExactRecall() bool { return p.gauge().farthest == 0 }

func (g *gauge) score(e errorCount) int64 {
	return g.whole - g.miss*int64(e.misses) - g.falseFiring*int64(e.wrong-e.misses)
}

func (g *gauge) recalls(e errorCount) bool { return g.score(e) >= g.least }

func (g *gauge) bin(e errorCount) int64 {
	return min((g.score(e)+g.whole)*OverlapBins/(2*g.whole), OverlapBins-1)
}

// MeanOverlap returns that of some states with their patterns, given their wrong neurons and the misses among those.
func (p *Point) MeanOverlap(wrong, misses uint64, states float64) float64 {
	g := p.prices()
	return 1 - (float64(float64(g.miss)*float64(misses))+float64(float64(g.falseFiring)*float64(wrong-misses)))/(float64(g.whole)*states)
}
