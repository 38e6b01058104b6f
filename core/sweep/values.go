package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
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

// distinct returns the values of a list, each once.
func distinct(runs []run) (values []value) {
	seen := map[string]bool{}
	for _, r := range runs {
		number := r.first
		for range r.count.IntPart() {
			if text := cmp.Or(r.word, number.String()); !seen[text] {
				seen[text], values = true, append(values, value{text: text, number: number})
			}
			number = number.Add(r.step)
		}
	}
	return values
}

var half = decimal.New(5, -1)

// parseSchedule reads thresholds between slashes.
func parseSchedule(text string) (string, error) {
	thetas := strings.Split(text, "/")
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
