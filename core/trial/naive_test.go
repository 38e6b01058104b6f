package trial

import (
	"math/big"
	"slices"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/recall"
)

// naive is the model as it is written down: a matrix of weights, and one neuron at a time.
type naive struct {
	*Point
	stream  random.Stream
	weights [][]int64 // n·w
}

// newNaive stores each pattern that many times.
func newNaive(p *Point, trial uint64, patterns *pattern.Set, times int64) *naive {
	w := make([][]int64, p.N)
	for i := range w {
		w[i] = make([]int64, p.N)
	}
	for mu := range patterns.M {
		x := patterns.Row(mu).Signs(p.N)
		for i, row := range w {
			for j := range row {
				row[j] += times * int64(x[i]*x[j])
			}
		}
	}
	if p.Diagonal == recall.Zero {
		for i := range w {
			w[i][i] = 0
		}
	}
	return &naive{p, random.New(p.streamName()).Trial(trial), w}
}

func (net *naive) step(s []int, step int) []int {
	order := make([]uint32, net.N)
	for i := range order {
		order[i] = uint32(i)
	}
	if net.Update == recall.Shuffled {
		net.stream.Source(random.UpdateOrder, step).Permute(order, net.N)
	}
	next, theta, h := slices.Clone(s), net.Theta.Rat(), new(big.Rat)
	if net.Update != recall.Sync {
		s = next
	}
	for _, i := range order {
		var field int64
		for j, weight := range net.weights[i] {
			field += weight * int64(s[j])
		}
		if side := h.SetFrac64(field, int64(net.N)).Cmp(theta); side != 0 {
			next[i] = side
		} else {
			next[i] = map[recall.Tie]int{recall.Minus: -1, recall.Plus: 1, recall.Hold: s[i]}[net.Tie]
		}
	}
	return next
}

// recall takes every one of the steps, with no short cut.
func (net *naive) recall(s []int) (final []int, steps int, end recall.End) {
	path := [][]int{s}
	for step := 1; step <= net.MaxSteps; step++ {
		path = append(path, net.step(path[step-1], step))
		if end == recall.Unsettled {
			steps = step
			if slices.Equal(path[step], path[step-1]) {
				end = recall.Fixed
			} else if step > 1 && net.Update != recall.Shuffled && slices.Equal(path[step], path[step-2]) {
				end = recall.Cycled
			}
		}
	}
	return path[net.MaxSteps], steps, end
}

func naiveTally(p *Point, trial uint64) Tally {
	patterns := p.Draw(trial)
	net, targets, noise := newNaive(p, trial, patterns, 1), make([]uint32, p.M), pattern.NewBits(p.N)
	net.stream.Source(random.Targets, 0).Permute(targets, p.M)
	t := Tally{Trials: 1, Probes: uint64(p.Probes)}
	for probe := range p.Probes {
		x := patterns.Row(int(targets[probe%p.M])).Signs(p.N)
		s := slices.Clone(x)
		net.stream.Source(random.Noise, probe).Subset(noise, p.N, p.Flips)
		for i := range s {
			s[i] *= 1 - 2*int(noise.Bit(i))
		}
		final, steps, end := net.recall(s)
		overlap := 0
		for i := range final {
			overlap += final[i] * x[i]
		}
		t.Steps += uint64(steps)
		t.BitErrors.Sum += uint64(p.N-overlap) / 2
		if big.NewRat(int64(overlap), int64(p.N)).Cmp(p.MinOverlap.Rat()) < 0 || end == recall.Cycled && p.Cycles == Fail {
			t.Failures.Sum++
		}
		if end == recall.Cycled {
			t.Cycled++
		}
		if end == recall.Unsettled {
			t.Unsettled++
		}
	}
	t.Failures, t.BitErrors = oneTrial(t.Failures.Sum, t.Probes), oneTrial(t.BitErrors.Sum, t.Probes*uint64(p.N))
	return t
}
