package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration says a rough time in its most natural unit. It takes seconds, since a sweep can outlast a [time.Duration].
func Duration(seconds float64) string {
	const day = 24 * time.Hour
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{365 * day, "years"}, {day, "days"}, {time.Hour, "h"}, {time.Minute, "min"}} {
		if count := seconds / unit.length.Seconds(); count >= 2 {
			return fmt.Sprintf("%.0f %s", count, unit.name)
		}
	}
	return fmt.Sprintf("%.0f s", max(1, seconds))
}

// Printable escapes the control characters of users' text, which a terminal would obey.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
