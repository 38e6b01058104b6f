package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/client"
	"github.com/hopsweep/hopsweep/internal/store"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func refused(t *testing.T, err error, code codes.Code, want string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %v and %q", err, code, want)
	}
}

func TestEachTokenDoesOnlyItsJob(t *testing.T) {
	t.Parallel()
	l, impostor := newLab(t), newLab(t)
	as := func(role string) string { return " --token-file " + l.tokenFile(role) }
	text, err := os.ReadFile(l.tokenFile("admin"))
	must(t, err)
	for line, want := range map[string]string{
		"status":                                     "a token is needed",
		"status" + as("worker"):                      "the worker token cannot do this",
		"delete s" + as("reader"):                    "the reader token cannot do this",
		"cancel s" + as("reader"):                    "the reader token cannot do this",
		"submit --name s --n 9 --m 1" + as("reader"): "the reader token cannot do this",
		"worker" + as("admin"):                       "use worker.token",
		"status --coordinator " + impostor.address + as("admin"):       "is not the coordinator that made this token",
		"status --token-file " + string(text):                          "in the place of its file's name",
		"status " + string(text) + as("admin"):                         "no sweep",
		"status --token-file " + tempFile(t, "cut", string(text[:99])): "not a whole hopsweep token",
		"coordinator " + anyPorts + " --data " + l.dir:                 "another hopsweep is using",
	} {
		p := start(t, line)
		if p.refusal(want); strings.Contains(p.stderr.String(), string(text[10:60])) {
			t.Errorf("%.30s shows the token", line)
		}
	}
	stream, err := pb.NewWorkServiceClient(l.dial("admin")).Work(t.Context())
	must(t, err)
	_, err = stream.Recv()
	refused(t, err, codes.PermissionDenied, "use worker.token")
	l.worker("--coordinator " + impostor.address + " --join " + impostor.gossip).says(connected) // by gossip, to its own
	sameText(t, fmt.Sprint(len(impostor.workers())), "0")

	for name, want := range map[string]os.FileMode{"": 0o700, "admin.token": 0o600, "reader.token": 0o600, "worker.token": 0o600, "ca.key": 0o600, store.FileName: 0o600} {
		if info, err := os.Stat(filepath.Join(l.dir, name)); runtime.GOOS != "windows" && (err != nil || info.Mode().Perm() != want) {
			t.Errorf("%q is not %v: %v, %v", name, want, info, err)
		}
	}
}

func TestATokenIsReplacedAndResultsStay(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	old := l.worker("")
	l.sameAsLocal("s", "--n 50 --m 5")
	l.coordinator.kill()
	must(t, os.Remove(l.tokenFile("worker")))
	l.start(l.samePorts())
	old.refusal("has been replaced")
	l.sameAsLocal("s", "--n 50 --m 5")
	l.worker("").says(connected)
}

func TestAStoreFromANewerVersionIsLeftAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	start(t, "run --n 9 --m 1 --data "+dir).output()
	db, err := bbolt.Open(filepath.Join(dir, store.FileName), 0, nil)
	must(t, err)
	must(t, db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("version"), []byte("2")) }))
	must(t, db.Close())
	start(t, "coordinator "+anyPorts+" --data "+dir).refusal("from a newer hopsweep")
	start(t, "run --n 9 --m 1 --data "+dir).refusal("from a newer hopsweep")
}

func hello(name string) *pb.Hello {
	return &pb.Hello{Name: name, Host: name, Threads: 1, Memory: 1 << 30, Kernel: "none", ModelVersion: trial.ModelVersion}
}

func join(t testing.TB, work pb.WorkServiceClient, h *pb.Hello) (pb.WorkService_WorkClient, error) {
	stream, err := work.Work(t.Context())
	if err == nil {
		_ = stream.Send(&pb.WorkRequest{Message: &pb.WorkRequest_Hello{Hello: h}}) // Recv gives the reason
		_, err = stream.Recv()
	}
	return stream, err
}

// flawless answers an order as if every probe had been stable. Its tallies are possible, and mostly wrong.
func flawless(order *pb.Order) *pb.Result {
	result := &pb.Result{Id: order.GetId()}
	for _, r := range order.GetRanges() {
		part := &pb.Part{Elapsed: 1e6}
		for _, point := range r.GetPoints() {
			probes, _ := strconv.ParseUint(order.GetPoints()[point].GetProbes(), 10, 64)
			part.Tallies = append(part.Tallies, (&trial.Tally{Trials: r.GetCount(), Probes: r.GetCount() * probes, Steps: r.GetCount() * probes}).Append(nil))
		}
		result.Parts = append(result.Parts, part)
	}
	return result
}

// impersonate answers orders until it is sent away.
func impersonate(stream pb.WorkService_WorkClient, answer func(*pb.Order) *pb.Result) error {
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if order := response.GetOrder(); order != nil {
			_ = stream.Send(&pb.WorkRequest{Message: &pb.WorkRequest_Result{Result: answer(order)}}) // Recv gives the reason
		}
	}
}

func TestBadWorkersAreSentAway(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	work, newer := pb.NewWorkServiceClient(l.dial("worker")), hello("newer")
	newer.ModelVersion++
	_, err := join(t, work, newer)
	refused(t, err, codes.FailedPrecondition, "model version 2 and the coordinator 1")
	l.coordinator.says(regexp.MustCompile("model version 2"))

	const sweep = "--n 100 --m 30 --trials 50"
	l.client("submit --name s " + sweep).output()
	stream, err := join(t, work, hello("broken"))
	must(t, err)
	refused(t, impersonate(stream, func(order *pb.Order) *pb.Result {
		result := flawless(order)
		result.Parts[0].Tallies[0] = (&trial.Tally{Trials: 1, Probes: 1}).Append(nil)
		return result
	}), codes.FailedPrecondition, "cannot be right")

	stream, err = join(t, work, hello("liar"))
	must(t, err)
	sentAway := make(chan error, 1)
	go func() { sentAway <- impersonate(stream, flawless) }()
	eventually(t, "the liar's results", func() bool { return l.status("s").GetState() == pb.StateDone })
	l.worker("--host second")
	eventually(t, "a dispute", func() bool { return l.status("s").GetState() == pb.StateDisputed })
	l.client("submit --wait --name s " + sweep).refusal("disputed: liar and second")
	l.worker("--host third")
	refused(t, <-sentAway, codes.FailedPrecondition, "shut out")
	l.sameAsLocal("s", sweep)
	l.worker("--host liar").refusal("shut out")
}

func TestRequestsPastTheLimits(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	api := client.Client{SweepServiceClient: pb.NewSweepServiceClient(l.dial("admin"))}
	for want, request := range map[string]*pb.CreateSweepRequest{
		"sweep must be a name":  {Sweep: "a\nb", Spec: &pb.Spec{N: "9", M: "1"}},
		"spec is missing":       {Sweep: "s"},
		"spec: noise is 2":      {Sweep: "s", Spec: &pb.Spec{N: "9", M: "1", Noise: "2"}},
		"the most is 1000000":   {Sweep: "s", Spec: &pb.Spec{N: "1:1e5", M: "1:1e5"}},
		"patterns is only a la": {Sweep: "s", Spec: &pb.Spec{Patterns: tempFile(t, "real.csv", "1,1\n")}},
	} {
		_, err := api.CreateSweep(t.Context(), request)
		refused(t, err, codes.InvalidArgument, want)
	}
	for want, patterns := range map[string]*pb.Patterns{"n is 0": {}, "rows has 3 bytes": {N: 9, Rows: []byte{1, 2, 3}}, "no pattern": {N: 9}} {
		upload, err := api.UploadPatterns(t.Context())
		must(t, err)
		must(t, upload.Send(&pb.UploadPatternsRequest{Patterns: patterns}))
		_, err = upload.CloseAndRecv()
		refused(t, err, codes.InvalidArgument, want)
	}

	_, err := api.CreateSweep(t.Context(), &pb.CreateSweepRequest{Sweep: "wide", Spec: &pb.Spec{N: "1001:2000", M: "1:100"}})
	must(t, err)
	_, err = api.GetResults(t.Context(), &pb.GetResultsRequest{Sweep: "wide", PageSize: 5001})
	refused(t, err, codes.InvalidArgument, "page_size")
	_, err = api.GetResults(t.Context(), &pb.GetResultsRequest{Sweep: "wide", PageToken: "-1"})
	refused(t, err, codes.InvalidArgument, "page_token")
	rows, err := api.Rows(t.Context(), &pb.GetResultsRequest{Sweep: "wide", Filter: map[string]string{"m": "1:100:10,2"}})
	if must(t, err); len(rows) != 11_000 {
		t.Fatalf("the filter keeps %d rows", len(rows))
	}
	for i, row := range rows {
		if row.GetN() != uint32(1001+i/11) || row.GetM()%10 != 1 && row.GetM() != 2 || row.Per != nil {
			t.Fatalf("row %d is %v", i, row)
		}
	}
}
