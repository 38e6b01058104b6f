package pattern

import (
	"fmt"
	"strconv"
	"strings"
)

// FileCode is the code whose generator matrix a user gives.
const FileCode = "file"

// ParseCode returns the one spelling of a code. It checks only the syntax.
func ParseCode(text string) (canonical string, err error) {
	name, number, err := splitCode(text)
	if err != nil || name == "hamming" || name == FileCode {
		return name, err
	}
	return name + ":" + strconv.Itoa(number), nil
}

func splitCode(text string) (name string, number int, err error) {
	name, digits, numbered := strings.Cut(text, ":")
	value, err := strconv.ParseUint(digits, 10, 31)
	switch {
	case !numbered && (name == "hamming" || name == FileCode):
		return name, 0, nil
	case err == nil && (name == "reed-muller" || value > 0 && (name == "bch" || name == "random")):
		return name, int(value), nil
	}
	return "", 0, fmt.Errorf("there is no code %q: give hamming, reed-muller:R (order R, from 0), bch:T (corrects T errors, from 1), random:K (dimension K, from 1) or file", text)
}
