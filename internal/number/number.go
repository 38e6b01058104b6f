// Package number reads numbers as users write them.
package number

import (
	"strconv"
	"strings"
)

// Parse reads a finite decimal. [strconv.ParseFloat] alone would also take 0_2 for 2, hexadecimal, inf and nan.
func Parse(text string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !strings.ContainsAny(text, "_xXnN")
}
