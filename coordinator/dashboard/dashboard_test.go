package dashboard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/internal/report"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A cluster is the API over fixed data. Every sweep has the same rows.
type cluster struct {
	sweeps    []*pb.Sweep
	workers   []*pb.Worker
	rows      []*pb.Row
	firstOnly bool // later pages of rows fail
	rowsRead  int
}

func pageOf[T any](all []T, token string, size uint32) (page []T, next string) {
	first, _ := strconv.Atoi(token)
	if end := first + int(size); end < len(all) {
		return all[first:end], strconv.Itoa(end)
	}
	return all[first:], ""
}

func (c *cluster) ListSweeps(_ context.Context, r *pb.ListSweepsRequest) (*pb.ListSweepsResponse, error) {
	sweeps, next := pageOf(c.sweeps, r.GetPageToken(), r.GetPageSize())
	return &pb.ListSweepsResponse{Sweeps: sweeps, NextPageToken: next}, nil
}

func (c *cluster) GetSweep(_ context.Context, r *pb.GetSweepRequest) (*pb.GetSweepResponse, error) {
	return &pb.GetSweepResponse{Sweep: &pb.Sweep{Name: r.GetSweep(), Points: uint32(len(c.rows)), Trials: new(uint64(10))}}, nil
}

func (c *cluster) GetResults(_ context.Context, r *pb.GetResultsRequest) (*pb.GetResultsResponse, error) {
	if c.firstOnly && r.GetPageToken() != "" {
		return nil, errors.New("the sweep has been deleted")
	}
	rows, next := pageOf(c.rows, r.GetPageToken(), r.GetPageSize())
	c.rowsRead += len(rows)
	return &pb.GetResultsResponse{Rows: rows, NextPageToken: next}, nil
}

func (c *cluster) ListWorkers(context.Context, *pb.ListWorkersRequest) (*pb.ListWorkersResponse, error) {
	return &pb.ListWorkersResponse{Workers: c.workers}, nil
}

func (c *cluster) page() http.Handler { return New(c, func([]string) error { return nil }) }

func (c *cluster) get(path, version string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", version)
	c.page().ServeHTTP(response, request)
	return response
}

func (c *cluster) shows(t *testing.T, path string, wants ...string) string {
	t.Helper()
	body := c.get(path, "").Body.String()
	for _, want := range wants {
		if !strings.Contains(body, want) {
			t.Errorf("%s lacks %q in\n%.2000s", path, want, body)
		}
	}
	return body
}

func rowsOf(count int) (rows []*pb.Row) {
	for i := range count {
		rows = append(rows, &pb.Row{
			Family: "random", N: 1 << 20, M: uint32(i + 1), Load: float64(i+1) / (1 << 20), Trials: new(uint64(10)),
			Per: new(0.5), PerLo: new(0.4), PerHi: new(0.6),
		})
	}
	return rows
}

func TestActiveSweepsComeFirstAndTheRestCanBeFound(t *testing.T) {
	c := &cluster{}
	for i := range 10_000 {
		c.sweeps = append(c.sweeps, &pb.Sweep{Name: fmt.Sprintf("s%04d", i), State: pb.StateDone})
	}
	c.sweeps[9999].State, c.sweeps[9999].SecondsLeft, c.sweeps[9999].Progress = pb.StateRunning, new(600.0), new(0.999)
	body := c.shows(t, "/panels/sweeps", "These are 100 of 10,000", "s9999", "10 min left", "99%")
	if strings.Index(body, "s9999") > strings.Index(body, "s0000") || strings.Count(body, "<li>") != maxSweeps || strings.Count(body, " left<") != 1 {
		t.Error(body)
	}
	c.shows(t, "/panels/sweeps?find=S7777", "s7777")
	c.shows(t, "/panels/sweeps?find=none", "No sweep has that")
}

func TestAbsentWorkersComeFirstAndAllAreCounted(t *testing.T) {
	c := &cluster{workers: slices.Repeat([]*pb.Worker{{Name: "w", Kernel: "avx2", Threads: 2, TrialsPerSecond: new(2.5)}}, 600)}
	c.workers = append(c.workers, &pb.Worker{Name: "z", State: "shut out", Note: "<b>wrong</b>"})
	c.shows(t, "/panels/workers", "600 connected · 1,200 threads · 1,500 trials/s", "These are 500 of 601", "avx2", ">2.5<", "&lt;b&gt;wrong")
}

func TestOnlyAChangeIsDrawnAgain(t *testing.T) {
	c := &cluster{rows: rowsOf(3)}
	const path = "/panels/curves?sweep=s"
	c.shows(t, path, "data:image/svg")
	version := c.get(path, "").Header().Get("ETag")
	if again := c.get(path, version); again.Code != http.StatusNotModified || again.Body.Len() > 0 {
		t.Errorf("the same rows give %d", again.Code)
	}
	if other := c.get(path+"&log=y", version); other.Code != http.StatusOK {
		t.Errorf("another axis gives %d", other.Code)
	}
	c.rows[1].Per = new(0.45) // as after an audit, with as many trials as before
	if changed := c.get(path, version); changed.Code != http.StatusOK {
		t.Errorf("other rows give %d", changed.Code)
	}
}

func TestWhatCannotBeDrawnSaysWhy(t *testing.T) {
	(&cluster{rows: rowsOf(3)}).shows(t, "/panels/curves?sweep=s&measure=colour", "cannot be drawn", "colour", "pattern errors")
	c := &cluster{rows: rowsOf(maxDrawn + 1)}
	if c.shows(t, "/panels/curves?sweep=s", "up to 2,000 points", "Download CSV"); c.rowsRead > 0 {
		t.Errorf("%d rows were read for nothing", c.rowsRead)
	}
}

func TestADownloadIsWholeOrFails(t *testing.T) {
	rows := rowsOf(2*pageSize + 1)
	var want strings.Builder
	if err := report.Formats["csv"](&want, slices.Values(rows)); err != nil {
		t.Fatal(err)
	}
	if got := (&cluster{rows: rows}).get("/results.csv?sweep=s", "").Body.String(); got != want.String() {
		t.Errorf("the download has %d bytes, and the CSV %d", len(got), want.Len())
	}

	server := httptest.NewServer((&cluster{rows: rows, firstOnly: true}).page())
	defer server.Close()
	response, err := server.Client().Get(server.URL + "/results.csv?sweep=s")
	if err == nil {
		defer response.Body.Close()
		_, err = io.ReadAll(response.Body)
	}
	if err == nil {
		t.Error("a part of the rows passes for all")
	}
}

func TestFileNames(t *testing.T) {
	for sweep, want := range map[string]string{
		"gold-0.1": "gold-0.1.csv", "<script>": "script.csv", `../a\b "c"`: "a_b_c.csv", "..": "sweep.csv",
		"100%": "100.csv", "-rf": "rf.csv", "容量 é": "容量_é.csv",
	} {
		if got := fileName(sweep); got != want {
			t.Errorf("%q gives %q, want %q", sweep, got, want)
		}
	}
}
