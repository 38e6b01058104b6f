package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A tab is a lab's page, in a Chromium of its own.
type tab struct {
	t         testing.TB
	ctx       context.Context
	downloads string
	requests  syncBuffer // a URL on each line
	faults    syncBuffer // exceptions, and what the page's policy has blocked
}

// openPage also checks, when the test ends, that the page has kept to its origin and has had no fault.
func (l *lab) openPage() *tab {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		l.t.Skip("chromium is not installed")
	}
	must(l.t, err)
	// The defaults turn background networking off, and the sandbox only for root.
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(l.t.Context()), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(chromium), chromedp.StartTimeout(patience), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})...)
	b := &tab{t: l.t, downloads: l.t.TempDir()}
	b.ctx, _ = chromedp.NewContext(ctx) // it ends with the browser
	l.t.Cleanup(func() {
		stop()
		sameText(l.t, b.faults.String(), "")
		for url := range strings.Lines(b.requests.String()) {
			if !strings.HasPrefix(url, l.page) && !strings.HasPrefix(url, "data:image/svg+xml") {
				l.t.Errorf("the page asks for %s", url)
			}
		}
	})
	must(l.t, chromedp.Listen(b.ctx, b.record))
	_, err = chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	must(l.t, err)
	b.do(chromedp.Navigate(l.page))
	return b
}

func (b *tab) record(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		fmt.Fprintln(&b.requests, e.Request.URL+e.Request.URLFragment)
	case *runtime.EventExceptionThrown:
		fmt.Fprintln(&b.faults, e.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" {
			fmt.Fprintln(&b.faults, e.Entry.Text)
		}
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, stop := context.WithTimeout(b.ctx, patience)
	defer stop()
	must(b.t, chromedp.Do(ctx, steps...))
}

// value returns that of an expression, as text.
func (b *tab) value(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	must(b.t, err)
	return text
}

// shows waits for some text to be visible.
func (b *tab) shows(selector, text string) {
	b.t.Helper()
	eventually(b.t, text+" in "+selector, func() bool {
		return strings.Contains(b.value(fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText)", selector)), text)
	})
}

func (b *tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b *tab) pickToken(file string) {
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#token-file"), []string{file}))
}

func (b *tab) setWindow(state browser.WindowState) {
	window, err := chromedp.Call(b.ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	must(b.t, err)
	_, err = chromedp.Call(b.ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	must(b.t, err)
}

// figureAfter waits for the browser to have drawn a figure other than one, and returns it.
func (b *tab) figureAfter(old string) (figure string) {
	b.t.Helper()
	eventually(b.t, "another figure", func() bool {
		figure = b.value(`[...document.querySelectorAll("#curves img")].filter(e => e.naturalWidth).map(e => e.src)`)
		return figure != "" && figure != old
	})
	return figure
}

func (b *tab) downloaded(name string) string {
	var text []byte
	eventually(b.t, name, func() bool {
		text, _ = os.ReadFile(filepath.Join(b.downloads, name)) // it is empty or absent until it is whole
		return len(text) > 0
	})
	return string(text)
}
