package contract

import (
	"strconv"
	"strings"
)

// The constants of core/dense.
const (
	TileRows  = 6
	TileBytes = 64
	RunBytes  = 128
)

// Dense returns the name and signature of a routine of core/dense, for floats of that many bits.
func Dense(routine string, bits int) (name, signature string) {
	signature = map[string]string{
		"transpose": "func(to *T, toDown int, from *T, fromDown, squares int)",
		"tile":      "func(c *T, cDown int, a *T, aDown, aAcross int, b *T, depth int)",
		"addScaled": "func(y, scale, x *T, runs int)",
		"dot":       "func(lanes, x, y *T, runs int)",
	}[routine]
	return routine + strconv.Itoa(bits), strings.ReplaceAll(signature, "*T", "*float"+strconv.Itoa(bits))
}
