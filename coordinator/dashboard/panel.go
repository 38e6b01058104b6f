package dashboard

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/hopsweep/hopsweep/internal/report"
)

// A page waits restFactor times as long as a panel took before it asks again, so that even a vast sweep costs little.
const (
	restFactor          = 50
	leastRest, mostRest = time.Second, 30 * time.Second
)

//go:embed panels.html
var panelsHTML string

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"count":     func(n any) string { return message.NewPrinter(language.English).Sprint(n) },
	"speed":     speed,
	"bytes":     humanize.Bytes,
	"duration":  report.Duration,
	"percent":   func(share float64) float64 { return math.Floor(100 * share) },
	"printable": report.Printable,
	"fileName":  fileName,
}).Parse(panelsHTML))

// speed gives three digits, or the whole number if that has more.
func speed(perSecond float64) string {
	if perSecond >= 100 {
		return humanize.Commaf(math.Round(perSecond))
	}
	return fmt.Sprintf("%.3g", perSecond)
}

// A choice is what the viewer has asked to see. The page keeps it after the # of its URL, and sends it as each request's query.
type choice struct{ Sweep, Measure, Log, Find string }

func choiceOf(r *http.Request) choice {
	query := r.URL.Query()
	return choice{Sweep: query.Get("sweep"), Measure: query.Get("measure"), Log: query.Get("log"), Find: query.Get("find")}
}

// panel serves the template of a name, unless the browser already has what the same data gave.
func panel[T any](name string, read func(context.Context, choice) (T, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		begin := time.Now()
		data, err := read(r.Context(), choiceOf(r))
		if err != nil {
			return err
		}
		hash := sha256.New()
		if err := gob.NewEncoder(hash).Encode(data); err != nil {
			return err
		}
		version, code := fmt.Sprintf(`"%x"`, hash.Sum(nil)), http.StatusNotModified
		var html bytes.Buffer
		if version != r.Header.Get("If-None-Match") {
			if err := templates.ExecuteTemplate(&html, name, data); err != nil {
				return err
			}
			code = http.StatusOK
		}
		rest := min(max(restFactor*time.Since(begin), leastRest), mostRest)
		w.Header().Set("Retry-After", fmt.Sprintf("%.0f", rest.Seconds()))
		w.Header().Set("ETag", version)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(code)
		_, _ = html.WriteTo(w) // a browser that has gone needs no answer
		return nil
	}
}
