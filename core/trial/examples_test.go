package trial

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/rule"
)

// An example is a small point, with a digest of its key and counts that changes only with the model version.
type example struct {
	family, rule string
	n, m         int
	digest       string
}

var examples = []example{
	{"random", "hebb", 70, 9, "b714df0e28776edc"},
	{"sparse", "hebb", 70, 9, "6ce06f56f7e5145b"},
	{"file", "hebb", 70, 9, "8c536e80328d21ac"},
	{"code", "hebb", 63, 9, "1322a8a5367152b9"},
	{"gold", "hebb", 63, 20, "038de1f92256f124"},
	{"gold-phases", "hebb", 63, 9, "6370918c8bb3493f"},
	{"gold-shifts", "hebb", 63, 9, "9fdd49754cab2c15"},
	{"mseq", "hebb", 63, 20, "f0349fd452797b72"},
	{"gps", "hebb", 1023, 20, "a7dbfede9dc4c75f"},
	{"kasami", "hebb", 63, 6, "54eb3af36cdf465d"},
	{"kasami-large", "hebb", 63, 9, "d45dd8261330433e"},
	{"hadamard", "hebb", 64, 20, "2693e0619ca4e815"},

	{"gold", "signed", 31, 20, "a25f73b7e6d729f4"},
	{"random", "projection", 70, 20, "29d4325690aa04f7"},
	{"random", "storkey", 70, 20, "5ef754bb8125559e"},
	{"random", "margin", 70, 20, "948c53d3b1cb3688"},
	{"random", "robust", 70, 20, "f00c687fbc6990da"},
	{"sparse", "covariance", 70, 20, "c0fffe7329778193"},
	{"sparse", "willshaw", 70, 9, "ff1468578a7eef22"},
}

// point has so much noise that some bits end wrong, and counts then depend on every pattern and weight.
func (e example) point() *Point {
	p := NewPoint(e.n, e.m)
	p.Family, p.Rule, p.Flips, p.Probes, p.MaxSteps = e.family, e.rule, e.n*9/20, 8, 4
	switch e.family {
	case pattern.SparseFamily:
		p.Activity, p.Flips = decimal.New(2, -1), e.n/8
	case pattern.CodeFamily:
		p.Code = "bch:2"
	case pattern.FileFamily:
		p.Patterns = pattern.NewFile("example", randomSet(rand.New(rand.NewPCG(1, 9)), e.n, 2*e.m))
	}
	if e.rule == rule.Robust {
		p.TrainNoise = decimal.New(5, -2)
	}
	p.Theta = p.AutoTheta()
	return &p
}

func TestEveryFamilyAndRuleHasAnExample(t *testing.T) {
	for _, name := range pattern.Families() {
		if !slices.ContainsFunc(examples, func(e example) bool { return e.family == name }) {
			t.Errorf("add the family %s to examples", name)
		}
	}
	for _, name := range rule.Names() {
		if !slices.ContainsFunc(examples, func(e example) bool { return e.rule == name }) {
			t.Errorf("add the rule %s to examples", name)
		}
	}
}

func TestExamplesArePinnedAndMatchTheNaiveModel(t *testing.T) {
	t.Parallel()
	for _, e := range examples {
		t.Run(e.family+","+e.rule, func(t *testing.T) {
			p := e.point()
			want := run(t, *p, 2)
			if want.BitErrors.Sum == 0 {
				t.Error("no bit ends wrong, so the counts show little: store more patterns")
			}
			hash := sha256.Sum256(fmt.Append(nil, p.Key(), want.Failures, want.BitErrors, want.Steps, want.Ambiguous))
			if got := fmt.Sprintf("%.8x", hash); got != e.digest {
				t.Errorf("the digest is %s: pin that if the example is new, and else undo the change or raise ModelVersion", got)
			}

			naive, second := naiveTally(p, 0), naiveTally(p, 1)
			naive.Add(&second)
			if got := withoutLearning(want); got != naive {
				t.Errorf("got  %+v\nwant %+v", got, naive)
			}

			plans := []Plan{storedPlan(p)}
			if others := otherPlans(p); others != nil {
				plans = append(plans, others[0], others[len(others)-1])
			}
			for _, k := range kernel.Available() {
				for _, plan := range plans {
					if got, err := NewRunner(plan, k, crew.New(3)).Run(t.Context(), Range{[]*Point{p}, 0, 2}); err != nil || got[0] != want {
						t.Errorf("%+v on %s\ngot  %+v, %v\nwant %+v", plan.network, k.Name(), got, err, want)
					}
				}
			}
		})
	}
}

// withoutLearning drops the counts that the naive model, which solves nothing, lacks.
func withoutLearning(t Tally) Tally {
	t.Solved, t.Impossible, t.GaveUp, t.Margins, t.LeastMargin, t.LeastCorrects = 0, 0, 0, 0, 0, 0
	return t
}
