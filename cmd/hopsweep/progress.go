package main

import (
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

// A progressBar draws only on a terminal, so that logs stay clean.
type progressBar struct{ bar *progressbar.ProgressBar }

func newProgressBar(w io.Writer) progressBar {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return progressBar{}
	}
	return progressBar{progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(25), progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))}
}

func (b progressBar) show(p schedule.Progress) {
	text := fmt.Sprintf("%d of %d points", p.Done, p.Points)
	if p.SecondsLeft > 0 {
		text += ", about " + report.Duration(p.SecondsLeft) + " left"
	}
	b.bar.Describe(text)
	_ = b.bar.Set(min(int(p.Share*barSteps), barSteps-1)) // a bar that cannot be drawn is no reason to stop
}

// follow redraws the bar until ctx ends, and then removes it.
func (b progressBar) follow(ctx context.Context, progress func() schedule.Progress) {
	for b.bar != nil {
		select {
		case <-ctx.Done():
			_ = b.bar.Clear()
			return
		case <-time.After(250 * time.Millisecond):
			b.show(progress())
		}
	}
}
