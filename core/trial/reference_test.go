package trial

import (
	"encoding/hex"
	"math"
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/shopspring/decimal"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/recall"
)

// From a stored pattern, n·h·x is n-1 plus (n-1)(M-1) fair signs, plus M if the diagonal is kept.
func oneStepErrorRate(p *Point) float64 {
	signs, signal := (p.N-1)*(p.M-1), p.N-1
	if p.Diagonal == Keep {
		signal += p.M
	}
	plus, tie := distuv.Binomial{N: float64(signs), P: 0.5}, float64(signs-signal)/2
	rate := plus.CDF(math.Ceil(tie) - 1)
	if p.Tie != recall.Hold {
		rate += plus.Prob(tie) / 2
	}
	return rate
}

func TestOneStepMatchesTheBinomial(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		n, m, trials int
		diagonal     Diagonal
		tie          recall.Tie
	}{
		{9, 4, 30_000, Zero, recall.Minus}, // ties are common here
		{9, 4, 30_000, Zero, recall.Plus},
		{9, 4, 30_000, Zero, recall.Hold},
		{20, 31, 5000, Keep, recall.Minus},
		{1000, 138, 300, Zero, recall.Minus},
		{513, 600, 100, Keep, recall.Hold},
	} {
		p := NewPoint(c.n, c.m)
		p.Update, p.MaxSteps, p.Diagonal, p.Tie = recall.Sync, 1, c.diagonal, c.tie
		tally, err := Run(t.Context(), p, uint64(c.trials))
		if err != nil {
			t.Fatal(err)
		}
		trials, bits := float64(c.trials), float64(p.Probes*p.N)
		mean := float64(tally.BitErrors.Sum) / trials
		standardError := math.Sqrt((float64(tally.BitErrors.Squares.Low)/trials-mean*mean)/trials) / bits
		if got, want := mean/bits, oneStepErrorRate(&p); math.Abs(got-want) > 4*standardError || standardError > want/50 {
			t.Errorf("%+v: the bit error rate is %.5g ± %.2g, want %.5g", c, got, standardError, want)
		}
	}
}

// If this fails, counts or keys have changed: undo that, or raise ModelVersion and pin the new ones.
func TestCountsArePinnedToTheModelVersion(t *testing.T) {
	type pin struct {
		key                        string
		failures, bitErrors, steps uint64
	}
	plain, gold, shuffled, file := NewPoint(300, 45), NewPoint(127, 60), NewPoint(1000, 150), NewPoint(40, 6)
	gold.Family, gold.Flips, gold.Update, gold.Seed = "gold", 13, recall.Sync, 2
	shuffled.Update, shuffled.Flips, shuffled.Probes, shuffled.Seed = recall.Shuffled, 100, 10, 1<<63
	shuffled.Theta, shuffled.MinOverlap = decimal.RequireFromString("0.050"), decimal.RequireFromString("0.9")
	file.Family, file.Patterns, file.Flips = "file", repeated(plain.Draw(0), 9), 120
	file.N, file.Diagonal, file.Tie, file.MaxSteps, file.Cycles = 300, Keep, recall.Hold, 1, Read
	pins := map[int][]pin{1: {
		{"4778038b0952f272", 614, 8938, 2978},
		{"bf459ac1c6c6fe6c", 575, 5359, 8631},
		{"32e0ce8e52d12c71", 70, 20700, 2578},
		{"c6916edfdaa4df9d", 55, 872, 120},
	}}[ModelVersion]

	for i, p := range []*Point{&plain, &gold, &shuffled, &file} {
		for _, k := range kernel.Available() {
			tallies, err := NewRunner(PlanFor(p), k, nil).Run(t.Context(), Range{[]*Point{p}, 5, 20})
			if err != nil {
				t.Fatal(err)
			}
			key, tally := p.Key(), tallies[0]
			if got := (pin{hex.EncodeToString(key[:8]), tally.Failures.Sum, tally.BitErrors.Sum, tally.Steps}); got != pins[i] {
				t.Errorf("point %d on %s gives %+v, want %+v", i, k.Name(), got, pins[i])
			}
		}
	}
}

func TestPossibleTellsRealTalliesFromDamagedOnes(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		p := randomDynamics(r, NewPoint(1+r.IntN(60), 1+r.IntN(12)))
		tally, err := Run(t.Context(), *p, 1+r.Uint64N(4))
		if err != nil || !tally.Possible(p) {
			t.Fatalf("%+v gave %+v, %v, which is refused", *p, tally, err)
		}
		for i, damage := range []func(*Tally){
			func(t *Tally) { t.Trials++ },
			func(t *Tally) { t.Failures.Sum = t.Probes + 1 },
			func(t *Tally) { t.BitErrors.Some = t.Trials + 1 },
			func(t *Tally) { t.BitErrors.Squares.High++ },
			func(t *Tally) { t.Failures = Count{Sum: 1, Some: 1} },
			func(t *Tally) { t.Unsettled = t.Probes - t.Cycled + 1 },
			func(t *Tally) { t.Steps = t.Probes - 1 },
		} {
			damaged := tally
			if damage(&damaged); damaged.Possible(p) {
				t.Fatalf("damage %d to %+v passes", i, tally)
			}
		}
	}
}

func TestKnownAnswersAreTheNaiveModels(t *testing.T) {
	for _, known := range knownAnswers {
		if tally := naiveTally(known.point(), 0); tally.BitErrors.Sum != known.bitErrors || tally.Steps != known.steps {
			t.Errorf("%v should be %d, %d", known, tally.BitErrors.Sum, tally.Steps)
		}
	}
	for _, k := range kernel.Available() {
		if err := CheckKernel(t.Context(), k); err != nil {
			t.Error(err)
		}
	}
	knownAnswers[2].steps++
	defer func() { knownAnswers[2].steps-- }()
	if CheckKernel(t.Context(), kernel.Best()) == nil {
		t.Error("a wrong count passes")
	}
}

func TestEncodingKeepsEveryCountAndRefusesDamage(t *testing.T) {
	value, _ := quick.Value(reflect.TypeFor[Tally](), oldrand.New(oldrand.NewSource(1)))
	want := value.Interface().(Tally)
	data := want.Append(nil)
	var got Tally
	if err := got.UnmarshalBinary(data); err != nil || got != want {
		t.Fatalf("got %v, %v", got, err)
	}
	for _, damaged := range [][]byte{nil, data[:len(data)-1], append(want.Append(nil), 0), append([]byte{2}, data[1:]...)} {
		if got.UnmarshalBinary(damaged) == nil {
			t.Errorf("%v passes", damaged)
		}
	}
}
