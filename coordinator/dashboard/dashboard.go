// Package dashboard is the coordinator's live page.
//
// The files in static are public, and hold no data. Their script sends a token with each
// request for a panel, which is a piece of HTML, and for a download.
package dashboard

import (
	"context"
	"embed"
	"io/fs"
	"net/http"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// WriteTimeout is how long a browser may take over a response, or over each part of a download.
const WriteTimeout = time.Minute

// pageSize is the most that the API gives in one call.
const pageSize = 5000

// API is the calls that the page makes. None changes anything.
type API interface {
	ListSweeps(context.Context, *pb.ListSweepsRequest) (*pb.ListSweepsResponse, error)
	GetSweep(context.Context, *pb.GetSweepRequest) (*pb.GetSweepResponse, error)
	GetResults(context.Context, *pb.GetResultsRequest) (*pb.GetResultsResponse, error)
	ListWorkers(context.Context, *pb.ListWorkersRequest) (*pb.ListWorkersResponse, error)
}

type dashboard struct{ api API }

//go:embed static
var files embed.FS

// A figure is a data: image, in which nothing can run or load.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// New returns the page. A request for data is answered only if admit accepts its Authorization headers.
func New(api API, admit func(headers []string) error) http.Handler {
	d, mux := dashboard{api}, http.NewServeMux()
	static, _ := fs.Sub(files, "static") // the name is valid
	mux.Handle("GET /", http.FileServerFS(static))
	for path, serve := range map[string]handler{
		"/panels/sweeps":  panel("sweeps", d.sweeps),
		"/panels/curves":  panel("curves", d.curves),
		"/panels/workers": panel("workers", d.workers),
		"/results.csv":    d.download,
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			err := admit(r.Header.Values("Authorization"))
			if err == nil {
				err = serve(w, r)
			}
			if err != nil {
				http.Error(w, status.Convert(err).Message(), httpStatus(err))
			}
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// A handler returns an error only before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

func httpStatus(err error) int {
	switch status.Code(err) {
	case codes.InvalidArgument:
		return http.StatusBadRequest
	case codes.Unauthenticated:
		return http.StatusUnauthorized
	case codes.PermissionDenied:
		return http.StatusForbidden
	case codes.NotFound:
		return http.StatusNotFound
	case codes.ResourceExhausted:
		return http.StatusTooManyRequests
	default:
		return http.StatusInternalServerError
	}
}
