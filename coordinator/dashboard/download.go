package dashboard

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/hopsweep/hopsweep/internal/report"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

var unsafeInFileName = regexp.MustCompile(`[^\pL\pM\pN._-]+`)

// fileName makes of a sweep's name one that is no path, hidden file or flag.
func fileName(sweep string) string {
	return cmp.Or(strings.Trim(unsafeInFileName.ReplaceAllString(sweep, "_"), "._-"), "sweep") + ".csv"
}

// download sends a sweep's CSV, and holds only a page of its rows at a time.
func (d dashboard) download(w http.ResponseWriter, r *http.Request) error {
	pageAt := func(token string) (*pb.GetResultsResponse, error) {
		return d.api.GetResults(r.Context(), &pb.GetResultsRequest{Sweep: choiceOf(r).Sweep, PageSize: pageSize, PageToken: token})
	}
	first, err := pageAt("")
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	var readErr error
	writeErr := report.Formats["csv"](w, func(yield func(*pb.Row) bool) {
		for page := first; readErr == nil; page, readErr = pageAt(page.GetNextPageToken()) {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(WriteTimeout)) // or else the server's holds
			for _, row := range page.GetRows() {
				if !yield(row) {
					return
				}
			}
			if readErr = r.Context().Err(); readErr != nil || page.GetNextPageToken() == "" {
				return
			}
		}
	})
	if readErr != nil || writeErr != nil {
		panic(http.ErrAbortHandler) // cuts the connection, so that a part cannot pass for the whole
	}
	return nil
}
