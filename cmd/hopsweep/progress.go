package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
)

const barSteps = 1000

// A progressBar draws only on a terminal with room for it, so that logs stay clean.
type progressBar struct {
	terminal io.Writer
	bar      *progressbar.ProgressBar
}

func newProgressBar(w io.Writer) progressBar {
	const textWidth = 55
	file, ok := w.(*os.File)
	if !ok {
		return progressBar{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width > 0 && width <= textWidth {
		return progressBar{}
	}
	return progressBar{w, progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(min(25, cmp.Or(width, 80)-textWidth)), progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))}
}

// Errors are dropped, since a bar that cannot be drawn is no reason to stop.

func (b progressBar) show(share float64, done, points int, secondsLeft float64) {
	if b.bar == nil {
		return
	}
	text := fmt.Sprintf("%d of %d points", done, points)
	if secondsLeft > 0 {
		text += ", about " + report.Duration(secondsLeft) + " left"
	}
	b.bar.Describe(text)
	_ = b.bar.Set(min(int(share*barSteps), barSteps-1))
}

func (b progressBar) clear() {
	if b.bar != nil {
		fmt.Fprint(b.terminal, "\r\x1b[K") // the whole line, with any ^C that was echoed
	}
}

// follow shows one of a driver's sweeps until ctx ends.
func (b progressBar) follow(ctx context.Context, driver *schedule.Driver, name string) {
	defer b.clear()
	for b.bar != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(250 * time.Millisecond):
			var p schedule.Progress
			driver.Do(func(s *schedule.Scheduler) { p = s.Progress(name) })
			b.show(p.Share, p.Done, p.Points, p.SecondsLeft)
		}
	}
}
