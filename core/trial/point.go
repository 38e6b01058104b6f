// Package trial runs Monte Carlo trials. A trial of a point draws one network,
// sends probes through it, and adds what became of them to a tally.
package trial

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/recall"
	"github.com/hopsweep/hopsweep/core/rule"
)

// ModelVersion changes whenever the counts for a seed do.
const ModelVersion = 1

// The limits of a point, beyond those of package pattern.
const (
	MaxProbes = 1 << 24
	MaxSteps  = 1_000_000_000
	MaxTheta  = 1_000_000_000
)

// Cycles is what becomes of a probe that ends in a 2-cycle.
type Cycles string

// The ways to count a 2-cycle.
const (
	Fail Cycles = "fail" // it fails
	Read Cycles = "read" // its final state is read like any other
)

// A Point fixes every parameter of a trial. Start from [NewPoint].
type Point struct {
	Family     string
	Patterns   *pattern.File // for the family "file", else nil
	N, M       int
	Rule       string
	Diagonal   recall.Diagonal
	Theta      decimal.Decimal // on the scale where weights carry 1/n
	Tie        recall.Tie
	Update     recall.Update
	MaxSteps   int
	Flips      int // distinct bits flipped in each probe
	Probes     int
	MinOverlap decimal.Decimal // a probe that ends below this fails
	Cycles     Cycles
	Seed       uint64
}

// NewPoint returns the point of m random patterns in n neurons, with every other parameter at its default.
func NewPoint(n, m int) Point {
	return Point{
		Family: "random", N: n, M: m, Rule: "hebb", Diagonal: recall.Zero, Tie: recall.Minus, Update: recall.Async,
		MaxSteps: 1000, Probes: DefaultProbes(m), MinOverlap: one, Cycles: Fail, Seed: 1,
	}
}

// DefaultProbes returns the probes of a trial that stores m patterns, where none are asked for.
func DefaultProbes(m int) int { return min(m, 64) }

var (
	one      = decimal.NewFromInt(1)
	maxTheta = decimal.NewFromInt(MaxTheta)
)

// Choices lists the values of each parameter that is a word.
var Choices = map[string][]string{
	"family":   pattern.Families(),
	"rule":     rule.Names(),
	"diagonal": {string(recall.Zero), string(recall.Keep)},
	"tie":      {string(recall.Minus), string(recall.Plus), string(recall.Hold)},
	"update":   {string(recall.Sync), string(recall.Async), string(recall.Shuffled)},
	"cycles":   {string(Fail), string(Read)},
}

// Check says why the point cannot exist, if it cannot.
func (p *Point) Check() error {
	return cmp.Or(
		checkChoice("family", p.Family),
		checkChoice("rule", p.Rule),
		checkChoice("diagonal", string(p.Diagonal)),
		checkChoice("tie", string(p.Tie)),
		checkChoice("update", string(p.Update)),
		checkChoice("cycles", string(p.Cycles)),
		checkCount("n", p.N, 1, pattern.MaxNeurons),
		checkCount("m", p.M, 1, pattern.MaxPatterns),
		checkCount("max_steps", p.MaxSteps, 1, MaxSteps),
		checkCount("flips", p.Flips, 0, p.N),
		checkCount("probes", p.Probes, 1, MaxProbes),
		checkSize("theta", p.Theta, maxTheta),
		checkSize("min_overlap", p.MinOverlap, one),
		p.patternSpec().Check(),
	)
}

func checkChoice(name, value string) error {
	if !slices.Contains(Choices[name], value) {
		return fmt.Errorf("%s is %q: use one of %s", name, value, strings.Join(Choices[name], ", "))
	}
	return nil
}

func checkCount(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d, and must be from %d to %d: the nearest is %d", name, value, least, most, max(least, min(value, most)))
	}
	return nil
}

func checkSize(name string, value, most decimal.Decimal) error {
	if !value.IsZero() && value.Abs().GreaterThan(most) {
		return fmt.Errorf("%s is %s, and must be from -%s to %s", name, value, most, most)
	}
	return nil
}

func (p *Point) patternSpec() pattern.Spec {
	return pattern.Spec{Family: p.Family, N: p.N, M: p.M, File: p.Patterns}
}

func (p *Point) dynamics() recall.Dynamics {
	return recall.Dynamics{
		Update: p.Update, Diagonal: p.Diagonal, Tie: p.Tie,
		Threshold: recall.NewThreshold(p.N, p.Theta), MaxSteps: p.MaxSteps,
	}
}

// maxErrors returns the most wrong bits that leave an overlap, 1 - 2·errors/n, of at least MinOverlap.
func (p *Point) maxErrors() int {
	return int(one.Sub(p.MinOverlap).Mul(decimal.NewFromInt(int64(p.N))).IntPart() / 2)
}

// streamName holds all that the random numbers depend on. Points that differ
// only in other ways meet the same patterns and the same noise.
func (p *Point) streamName() string {
	name := fmt.Sprintf("seed=%d family=%s n=%d m=%d", p.Seed, p.Family, p.N, p.M)
	if p.Family == pattern.FileFamily {
		name += " patterns=" + p.Patterns.Digest
	}
	return name
}

// Networks is equal for points whose trials have the same networks.
func (p *Point) Networks() string { return p.streamName() + " rule=" + p.Rule }

// A Key is equal for points that have the same counts, in any sweep.
type Key [sha256.Size]byte

// Key returns the key of a point that passes Check. A parameter at the default
// that it was introduced with is left out, so that a new parameter moves no key.
func (p *Point) Key() Key {
	text := fmt.Appendf(nil, "model=%d %s probes=%d", ModelVersion, p.streamName(), p.Probes)
	for _, parameter := range [...]struct{ name, value, firstDefault string }{
		{"rule", p.Rule, "hebb"},
		{"diagonal", string(p.Diagonal), "zero"},
		{"theta", p.Theta.String(), "0"},
		{"tie", string(p.Tie), "minus"},
		{"update", string(p.Update), "async"},
		{"max_steps", fmt.Sprint(p.MaxSteps), "1000"},
		{"flips", fmt.Sprint(p.Flips), "0"},
		{"min_overlap", p.MinOverlap.String(), "1"},
		{"cycles", string(p.Cycles), "fail"},
	} {
		if parameter.value != parameter.firstDefault {
			text = fmt.Appendf(text, " %s=%s", parameter.name, parameter.value)
		}
	}
	return sha256.Sum256(text)
}
