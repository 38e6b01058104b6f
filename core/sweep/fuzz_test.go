package sweep

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/trial"
)

// quick is the most values or points that a target goes through.
const quick = 200

// naiveList steps through a list in fractions. It reports false for one that is too long.
func naiveList(t *testing.T, list string) (values []*big.Rat, short bool) {
	taken := 0
	for item := range strings.SplitSeq(list, ",") {
		parts := rationals(t, item, ":")
		last, step := parts[min(1, len(parts)-1)], append(parts, big.NewRat(1, 1), big.NewRat(1, 1))[2]
		for x := parts[0]; x.Cmp(last) != step.Sign(); x = new(big.Rat).Add(x, step) {
			if taken++; taken > quick {
				return nil, false
			}
			if !slices.ContainsFunc(values, func(y *big.Rat) bool { return x.Cmp(y) == 0 }) {
				values = append(values, x)
			}
		}
	}
	return values, true
}

func rationals(t *testing.T, text, separator string) (numbers []*big.Rat) {
	for part := range strings.SplitSeq(text, separator) {
		number, ok := new(big.Rat).SetString(strings.TrimSpace(part))
		if !ok || strings.ContainsAny(part, "/_xXbBoO") {
			t.Fatalf("%q was taken for a number", part)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func sameNumbers(a, b []*big.Rat) bool {
	return slices.EqualFunc(a, b, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
}

// FuzzList holds lists, ranges and schedules against math/big, and their values to their parameter's limits.
func FuzzList(f *testing.F) {
	for _, list := range []string{
		"0.10:0.16:0.01", "0.3:0.1:-0.1, .2,1e-1", "1:5", "5:5:1", "+5.,-.5E+01", "1:10:4", "0:1:1e-60", "1e999999999", "0.1:0.1:0.6", ".50/0, 1/2/3",
	} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		for _, name := range []string{"flips", "min_overlap", "temperature"} {
			p := named(name)
			if _, err := p.parse(list); err != nil {
				continue
			}
			want, short := naiveList(t, list)
			if !short {
				continue
			}
			got, err := p.Values(list)
			if err != nil || !sameNumbers(rationals(t, strings.Join(got, ","), ","), want) {
				t.Fatalf("%s = %q gives %v, %v; want %v", name, list, got, err, want)
			}
			for _, x := range want {
				if x.Cmp(p.least.Rat()) < 0 || x.Cmp(p.most.Rat()) > 0 || p.whole && !x.IsInt() {
					t.Fatalf("%s = %q has %v", name, list, x)
				}
			}
		}
		if schedule, err := parseSchedule(list); err == nil {
			thetas := rationals(t, schedule, "/")
			if again, err := parseSchedule(schedule); err != nil || again != schedule || !sameNumbers(thetas, rationals(t, list, "/")) || len(thetas) > trial.MaxSchedule {
				t.Fatalf("the schedule %q gives %q, and then %q, %v", list, schedule, again, err)
			}
		}
	})
}

var gridSeeds = []string{
	"family=random,gold,hadamard n=31,32 load=0.1:0.5:0.2 noise=0,0.1 probes=1,all",
	"family=mseq,gps,kasami,kasami-large,gold-shifts,gold-phases n=63,1023 m=3 flips=0:4:2 tie=plus,hold",
	"code=Hamming,bch:2,reed-muller:1,random:4 n=15,16 m=3 rule=margin,robust margin=0,1 train_noise=0.1",
	"activity=0.1,0.5 n=100 m=3 rule=covariance,willshaw winners=true,false noise=0.02 noise_model=swap,draws,bernoulli",
	"n=9 m=2 temperature=0,0.5 anneal=0,1 max_steps=9 average_steps=2 theta=auto,-0.1 update=sync,shuffled",
	"n=9 m=1 diagonal=keep,0,0.2 theta_schedule=.5/0,1/2/3 min_overlap=0.9 cycles=read",
	"family=gold n=31 rule=signed,storkey,projection noise=0.1",
	"patterns family=file,code code=file load=0.1:0.2",
	"n=16777216 m=4194304 flips=0:10",
}

// quickGrid reads words such as n=10,20, and skips a grid that is large.
func quickGrid(t *testing.T, words string) (g Grid) {
	size := one
	for word := range strings.FieldsSeq(words) {
		name, list, _ := strings.Cut(word, "=")
		if name == "patterns" {
			set := pattern.NewSet(30, 7)
			for p := range set.M {
				set.Row(p).Flip(p)
			}
			g.Patterns = pattern.NewFile("f", set)
		} else if slices.ContainsFunc(Parameters, func(p Parameter) bool { return p.Name == name }) {
			*named(name).Field(&g) = list
			if runs, err := named(name).parse(list); err == nil {
				size = size.Mul(length(runs))
			}
		}
	}
	if size.InexactFloat64() > quick && size.InexactFloat64() <= MaxPoints {
		t.Skip()
	}
	return g
}

// survives checks that a worker, which is sent a point's own grid, gets the same point.
func survives(t *testing.T, p *Point) {
	if err := p.Check(); err != nil {
		t.Fatalf("%+v cannot exist: %v", p, err)
	}
	if again, _, err := p.Grid().Expand(); err != nil || len(again) != 1 || again[0].Key() != p.Key() {
		t.Fatalf("%+v came back as %+v, %v", p, again, err)
	}
}

// FuzzGrid checks that each point can exist and be sent, and that a value that is given shows in some point.
func FuzzGrid(f *testing.F) {
	for _, words := range gridSeeds {
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		g := quickGrid(t, words)
		points, _, err := g.Expand()
		if err != nil {
			return
		}
		for i := range points {
			survives(t, &points[i])
		}
		for _, p := range Parameters {
			values, _ := p.Values(*p.Field(&g))
			for _, value := range values {
				if value != "all" && value != "auto" && !slices.ContainsFunc(points, func(point Point) bool { return p.Format(&point) == value }) {
					t.Fatalf("no point has %s = %s", p.Name, value)
				}
			}
		}
	})
}

// FuzzSearch checks that each curve has a range to look in, whose ends can exist and be sent.
func FuzzSearch(f *testing.F) {
	for _, words := range gridSeeds {
		f.Add(words, true)
		f.Add(words, false)
	}
	f.Add("family=random,gold n=31,127 m=3:200 diagonal=zero,keep", true)
	f.Add("activity=0.1 n=100 m=5 noise=0.01:0.5 rule=willshaw", false)
	f.Fuzz(func(t *testing.T, words string, capacity bool) {
		goal := Goal{Criterion: Criterion{Tolerance, stats.PER, 0.5}, Precision: 0.01}
		if capacity {
			goal.Kind = Capacity
		}
		s, _, err := NewSearch(goal, quickGrid(t, words))
		if err != nil {
			return
		}
		for _, curve := range s.Curves {
			r := s.span(&curve)
			if r.least > r.most {
				t.Fatalf("%+v is searched over %+v", curve, r)
			}
			for _, count := range []int{r.least, r.most} {
				p, err := s.at(&curve, count)
				if err != nil {
					t.Fatalf("%+v is searched over %+v: %v", curve, r, err)
				}
				survives(t, &p)
			}
		}
	})
}
