package trial

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
	"sort"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// naive is the model as it is written down: a matrix of weights, and one neuron at a time.
type naive struct {
	*Point
	stream  random.Stream
	weights [][]int64 // times the scale
	scale   int64
	slack   int64 // of a tie, where weights are rounded
	silent  int   // what a silent neuron counts as in a field
}

// newNaive stores each pattern that many times.
func newNaive(p *Point, trial uint64, patterns *pattern.Set, times int64) *naive {
	net := &naive{p, random.New(p.streamName()).Trial(trial), make([][]int64, p.N), int64(p.N), 0, -1}
	for i := range net.weights {
		net.weights[i] = make([]int64, p.N)
	}
	if rule.Named(p.Rule).Binary {
		net.scale, net.silent = int64(p.Active()), 0
	}
	for mu := range patterns.M {
		x, sign := patterns.Row(mu).Signs(p.N), times
		if p.Rule == rule.Signed && patterns.Negative.Bit(mu) == 1 {
			sign = -times
		}
		for i, row := range net.weights {
			for j := range row {
				if p.Rule != rule.Willshaw {
					row[j] += sign * int64(x[i]*x[j])
				} else if x[i] > 0 && x[j] > 0 {
					row[j] = 1
				}
			}
		}
	}
	if !slices.Contains([]string{"hebb", rule.Signed, rule.Willshaw}, p.Rule) {
		net.readWeights(trial)
	}
	for i := range net.weights {
		if p.Diagonal != Keep {
			net.weights[i][i] = 0
		}
	}
	return net
}

// readWeights takes weights that are rounded from the network itself. Other tests hold them against their definitions.
func (net *naive) readWeights(trial uint64) {
	kept := *net.Point
	kept.Diagonal = Keep
	r := NewRunner(PlanFor(&kept), kernel.Best(), nil)
	network, err := r.Build(context.Background(), &kept, trial)
	if err != nil {
		panic(err)
	}
	net.scale, net.slack = int64(r.network.Scale()), int64(r.network.Slack())
	for i, row := range network.Weights() {
		for j, weight := range row {
			net.weights[i][j] = int64(math.Round(weight * r.network.Scale()))
		}
	}
}

func (net *naive) field(s []int, i int) *big.Rat {
	var sum int64
	for j, weight := range net.weights[i] {
		sum += weight * int64(max(s[j], net.silent))
	}
	h := big.NewRat(sum, net.scale)
	if self, err := decimal.NewFromString(string(net.Diagonal)); err == nil {
		h.Add(h, self.Mul(decimal.NewFromInt(int64(s[i]))).Rat())
	}
	return h
}

func (net *naive) temperature(step int) float64 {
	last, first, cooled := net.Temperature.InexactFloat64(), net.Anneal.InexactFloat64(), net.MaxSteps-net.AverageSteps+1
	if first == 0 || step >= cooled {
		return last
	}
	return first + (last-first)*float64(step-1)/float64(cooled-1)
}

func (net *naive) thetas() []string {
	return strings.Split(cmp.Or(net.ThetaSchedule, net.Theta.String()), "/")
}

func (net *naive) step(s []int, probe, step int) []int {
	order := make([]uint32, net.N)
	for i := range order {
		order[i] = uint32(i)
	}
	if net.Update == recall.Shuffled {
		net.stream.Source(random.UpdateOrder, step).Permute(order, net.N)
	}
	next, theta := slices.Clone(s), decimal.RequireFromString(net.thetas()[min(step, len(net.thetas()))-1]).Rat()
	if net.Winners {
		net.stream.Source(random.Winners, 0).Permute(order, net.N)
		fields := map[uint32]*big.Rat{}
		for _, i := range order {
			fields[i] = net.field(s, int(i))
		}
		sort.SliceStable(order, func(a, b int) bool { return fields[order[a]].Cmp(fields[order[b]]) < 0 })
		for place, i := range order {
			next[i] = map[bool]int{false: -1, true: 1}[place >= net.N-net.Active()]
		}
		return next
	}
	if net.Update != recall.Sync {
		s = next
	}
	for _, i := range order {
		level := theta
		if heat := net.temperature(step); heat > 0 {
			level = new(big.Rat).SetFloat64(heat * net.stream.Thermal(probe, step).At(i, random.Quantiles()))
			level.Add(level, theta)
		}
		lead := net.field(s, int(i))
		side := lead.Sub(lead, level).Sign()
		if units, _ := lead.Mul(lead, big.NewRat(net.scale, 1)).Float64(); net.slack > 0 && level == theta && math.Abs(math.Ceil(units)) <= float64(net.slack) {
			side = 0
		}
		if side != 0 {
			next[i] = side
		} else {
			next[i] = map[recall.Tie]int{recall.Minus: -1, recall.Plus: 1, recall.Hold: s[i]}[net.Tie]
		}
	}
	return next
}

// recall takes every one of the steps, with no short cut.
func (net *naive) recall(s []int, probe int) (path [][]int, steps int, end recall.End) {
	path = [][]int{s}
	steady := min(len(net.thetas()), net.MaxSteps)
	for steady < net.MaxSteps && net.temperature(steady) > 0 {
		steady++
	}
	for step := 1; step <= net.MaxSteps; step++ {
		path = append(path, net.step(path[step-1], probe, step))
		if end == recall.Unsettled {
			if steps = step; net.Hot() && step < net.MaxSteps {
				continue
			}
			if step >= steady && slices.Equal(path[step], path[step-1]) {
				end = recall.Fixed
			} else if step > steady && net.Update != recall.Shuffled && slices.Equal(path[step], path[step-2]) {
				end = recall.Cycled
			}
		}
	}
	return path, steps, end
}

func differences(s, x []int) (wrong, misses uint64) {
	for i := range s {
		if s[i] != x[i] {
			wrong, misses = wrong+1, misses+uint64(max(x[i], 0))
		}
	}
	return wrong, misses
}

// overlap is that of a state, or with a sign of -1 its negative.
func (net *naive) overlap(s []int, sign int, x []int) *big.Rat {
	var sum int64
	n, k := int64(net.N), int64(net.Active())
	for i := range s {
		if k == 0 {
			sum += int64(sign * s[i] * x[i])
		} else if sign*s[i] > 0 {
			sum += n*int64(max(x[i], 0)) - k
		}
	}
	if k == 0 {
		return big.NewRat(sum, n)
	}
	return big.NewRat(sum, k*(n-k))
}

func (net *naive) noisy(x pattern.Bits, probe int) []int {
	source, noise, firing := net.stream.Source(random.Noise, probe), pattern.NewBits(net.N), x.Count()
	map[NoiseModel]func(){
		Exact:     func() { source.Subset(noise, net.N, net.Flips) },
		Draws:     func() { source.Draws(noise, net.N, net.Flips) },
		Bernoulli: func() { source.Bernoulli(noise, net.N, float64(net.Flips)/float64(net.N)) },
		Swap:      func() { source.Swaps(noise, x, net.N, min(net.Flips/2, firing, net.N-firing)) },
	}[net.NoiseModel]()
	s := x.Signs(net.N)
	for i := range s {
		s[i] *= 1 - 2*int(noise.Bit(i))
	}
	return s
}

func count(holds bool) uint64 { return map[bool]uint64{true: 1}[holds] }

func naiveTally(p *Point, trial uint64) Tally {
	patterns := p.Draw(trial)
	net, targets, stored := newNaive(p, trial, patterns, 1), make([]uint32, p.M), [][]int{}
	net.stream.Source(random.Targets, 0).Permute(targets, p.M)
	for mu := range p.M {
		stored = append(stored, patterns.Row(mu).Signs(p.N))
	}
	t := Tally{Trials: 1, Probes: uint64(p.Probes)}
	for probe := range p.Probes {
		own := int(targets[probe%p.M])
		x, others := stored[own], slices.Delete(slices.Clone(stored), own, own+1)
		path, steps, end := net.recall(net.noisy(patterns.Row(own), probe), probe)
		final := path[p.MaxSteps]
		near := func(sign int, x []int) bool { return net.overlap(final, sign, x).Cmp(p.MinOverlap.Rat()) >= 0 }

		began, _ := differences(path[0], x)
		t.Ambiguous += count(slices.ContainsFunc(others, func(y []int) bool { d, _ := differences(path[0], y); return d <= began }))
		t.OnPattern += count(near(1, x))
		t.OnNegative += count(!near(1, x) && near(-1, x))
		t.OnOther += count(!near(1, x) && !near(-1, x) && slices.ContainsFunc(others, func(y []int) bool { return near(1, y) }))
		bin := 0
		for bin < OverlapBins-1 && net.overlap(final, 1, x).Cmp(big.NewRat(int64(bin-9), 10)) >= 0 {
			bin++
		}
		t.Overlaps[bin]++
		wrong, misses := differences(final, x)
		t.BitErrors.Sum, t.Misses, t.Steps = t.BitErrors.Sum+wrong, t.Misses+misses, t.Steps+uint64(steps)
		t.Cycled, t.Unsettled = t.Cycled+count(end == recall.Cycled), t.Unsettled+count(end == recall.Unsettled)
		for _, s := range path[len(path)-p.AverageSteps:] {
			wrong, misses = differences(s, x)
			t.LateErrors, t.LateMisses = t.LateErrors+wrong, t.LateMisses+misses
		}
		if !near(1, x) || end == recall.Cycled && p.Cycles == Fail {
			copy(t.FirstFailed[min(t.Failures.Sum, 3):], []Failure{{trial, uint64(probe)}})
			t.Failures.Sum++
		}
	}
	t.Failures, t.BitErrors = oneTrial(t.Failures.Sum, t.Probes), oneTrial(t.BitErrors.Sum, t.Probes*uint64(p.N))
	return t
}
