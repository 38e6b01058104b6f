package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hopsweep/hopsweep/core/trial"
)

// A decimal is exact, so an exponent such as 1e999999999 would cost gigabytes.
var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?0?\d\d?)?$`)

const maxPlaces = 60

func parseNumber(text string) (decimal.Decimal, error) {
	if len(text) > 2*maxPlaces || !plainNumber.MatchString(text) {
		return decimal.Zero, fmt.Errorf("%.50q is not a number: give one such as 0.1, a list such as 0,0.05 or a range such as 0.10:0.16:0.01", text)
	}
	number, err := decimal.NewFromString(text)
	if err == nil && number.Exponent() < -maxPlaces {
		err = fmt.Errorf("%s has more than %d decimal places", text, maxPlaces)
	}
	return number, err
}

// A run is one item of a list: a word, or a range of numbers, which may hold just one.
type run struct {
	word        string
	first, step decimal.Decimal
	count       decimal.Decimal
}

func (r run) last() decimal.Decimal { return r.first.Add(r.step.Mul(r.count.Sub(one))) }

var one = decimal.NewFromInt(1)

// parseRange reads FIRST:LAST:STEP. Without a step it is 1.
func parseRange(text string) (run, error) {
	parts := strings.Split(text, ":")
	if len(parts) > 3 {
		return run{}, errors.New("a range is FIRST:LAST:STEP")
	}
	numbers := []decimal.Decimal{one, one, one}
	for i, part := range parts {
		var err error
		if numbers[i], err = parseNumber(strings.TrimSpace(part)); err != nil {
			return run{}, err
		}
	}
	first, last, step := numbers[0], numbers[1], numbers[2]
	span := last.Sub(first)
	switch {
	case len(parts) == 1:
		return run{first: first, count: one}, nil
	case step.IsZero():
		return run{}, fmt.Errorf("the range %s has a step of 0: a range is FIRST:LAST:STEP", text)
	case len(parts) == 3 && last.IsPositive() && step.GreaterThan(span) && step.GreaterThan(decimal.Max(first, last)):
		return run{}, fmt.Errorf("the range %s looks like FIRST:STEP:LAST, but the step comes last: try %s:%s:%s", text, first, step, last)
	case span.Sign() == -step.Sign():
		return run{}, fmt.Errorf("the range %s steps away from its end: a range is FIRST:LAST:STEP", text)
	case len(parts) == 2 && !span.IsInteger():
		return run{}, fmt.Errorf("the range %s needs a step: a range is FIRST:LAST:STEP", text)
	case step.Abs().GreaterThan(span.Abs()):
		return run{first: first, count: one}, nil
	}
	steps, _ := span.QuoRem(step, 0)
	return run{first: first, step: step, count: steps.Add(one)}, nil
}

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
		r, err := p.parseItem(item)
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, nil
}

func (p *Parameter) parseItem(item string) (r run, err error) {
	r = run{word: strings.ToLower(strings.TrimSpace(item)), count: one}
	switch {
	case p.spell != nil:
		r.word, err = p.spell(r.word)
	case slices.Contains(p.words, r.word):
	case p.least.Equal(p.most):
		return r, fmt.Errorf("%s cannot be %.50q: use %s", p.Name, item, strings.Join(p.words, ", "))
	default:
		if r, err = parseRange(r.word); err == nil {
			return r, p.check(r)
		} else if p.words != nil {
			err = fmt.Errorf("%w; or use %s", err, strings.Join(p.words, ", "))
		}
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", p.Name, err)
	}
	return r, nil
}

// check looks at a range's first two numbers and its last, which settle the rest.
func (p *Parameter) check(r run) error {
	for _, number := range []decimal.Decimal{r.first, r.first.Add(r.step), r.last()} {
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

// length returns the number of values in a list, with any repeats.
func length(runs []run) (sum decimal.Decimal) {
	for _, r := range runs {
		sum = sum.Add(r.count)
	}
	return sum
}

// distinct returns the values of a list, each once.
func (p *Parameter) distinct(runs []run) (values []value) {
	seen := map[string]bool{}
	for _, r := range runs {
		number := r.first
		for range r.count.IntPart() {
			text := cmp.Or(r.word, number.String())
			if text == "0" {
				text = cmp.Or(p.zero, text)
			}
			if !seen[text] {
				seen[text], values = true, append(values, value{text: text, number: number})
			}
			number = number.Add(r.step)
		}
	}
	return values
}

// parseSchedule reads thresholds between slashes.
func parseSchedule(text string) (string, error) {
	thetas := strings.Split(text, "/")
	if len(thetas) > trial.MaxSchedule { // before each point of a grid goes through them
		return "", fmt.Errorf("there are %d thresholds, and the most is %d: the last holds from then on", len(thetas), trial.MaxSchedule)
	}
	for i := range thetas {
		theta, err := parseNumber(strings.TrimSpace(thetas[i]))
		if err != nil {
			return "", fmt.Errorf("%.50q is not a threshold for each step between slashes, such as 0.5/0.2/0", text)
		}
		thetas[i] = theta.String()
	}
	if len(thetas) == 1 {
		return "", fmt.Errorf("%s is one threshold: give that as theta, or one for each step between slashes, such as 0.5/0.2/0", text)
	}
	return strings.Join(thetas, "/"), nil
}
