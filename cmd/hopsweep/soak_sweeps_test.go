//go:build linux && faults

package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// stalled is far longer than any sweep here takes, with all its faults and on a busy machine.
const stalled = 5 * time.Minute

// One sweep of each kind runs at all times. Each has a seed of its own, so nothing is found in the store.
var soakSweeps = []struct {
	kind string
	run  func(s *soak, name string, random *rand.Rand)
}{
	{"grid", sweepOf("--family random,gold --n 127,511 --load 0.1:0.3:0.1 --noise 0,0.1 --update sync,async --probes 8 --trials 150")},
	{"learned rules", sweepOf("--n 63 --m 12,20 --rule projection,storkey,margin --noise 0.1 --temperature 0,0.2 --max-steps 9 --trials 100")},
	{"stopping rule", sweepOf("--n 200 --m 12:24:3 --flips 20 --probes 4 --trials 1e4 --min-failures 200")},
	{"search", sweepOf("--search capacity --n 64,128,256 --min-overlap 0.75 --noise 0,0.1")},
	{"pattern file", func(s *soak, name string, random *rand.Rand) {
		file := tempFile(s.t, "mine.csv", start(s.t, "patterns --n 300 --m 30").output()) // always the same, since workers keep each for a time
		sweepOf("--family file,random --m 20,30 --noise 0.1,0.2 --probes 8 --trials 1500 --patterns "+file)(s, name, random)
	}},
	{"cancelled and resumed", cancelAndResume},
}

func seedFrom(random *rand.Rand) string { return fmt.Sprint(" --seed ", random.Uint32()) }

func sweepOf(flags string) func(*soak, string, *rand.Rand) {
	return func(s *soak, name string, random *rand.Rand) { s.compareAndDelete(name, flags+seedFrom(random)) }
}

// cancelAndResume also checks that no trial that was once shown is lost.
func cancelAndResume(s *soak, name string, random *rand.Rand) {
	flags := "--n 300 --load 0.1,0.2 --noise 0,0.1 --probes 8" + seedFrom(random)
	var shown uint64
	look := func() {
		var list pb.ListSweepsResponse
		must(s.t, protojson.Unmarshal([]byte(s.insist("status --format json "+name, nil)), &list))
		trials := list.GetSweeps()[0].GetTrials()
		if trials < shown {
			s.t.Fatalf("%s had %d trials, and now has %d", name, shown, trials)
		}
		shown = trials
	}
	for range 2 {
		s.insist("submit --trials 1e9 --name "+name+" "+flags, nil)
		for range 1 + random.IntN(1+int(min(*soakLength/time.Minute, 15))) {
			time.Sleep(time.Second)
			look()
		}
		s.insist("cancel "+name, nil)
		look()
	}
	s.compareAndDelete(name, fmt.Sprintf("--trials %d %s", min(shown/4, 5000)+77, flags))
}

// compareAndDelete holds what the command line and the page give against a local run.
func (s *soak) compareAndDelete(name, flags string) {
	local := startUnder(s.t, []string{"nice"}, "run --threads 1 --format csv "+flags)
	look := func() {
		for _, panel := range []string{"sweeps", "workers", "curves"} {
			s.browse("panels/" + panel + "?sweep=" + name)
		}
	}
	got := s.insist("submit --wait --format csv --name "+name+" "+flags, look)
	want := local.output()
	if got != want {
		s.t.Errorf("%s differs from: hopsweep run %s", name, flags)
	}
	sameText(s.t, got, want)
	look()
	eventually(s.t, "the page's CSV", func() (ok bool) { got, ok = s.browse("results.csv?sweep=" + name); return ok })
	sameText(s.t, got, want)
	s.insist("delete "+name, nil)
}

// insist runs a client until it reaches the coordinator, and returns its output. Meanwhile it may do something now and then.
func (s *soak) insist(line string, meanwhile func()) string {
	end := time.Now().Add(stalled)
	for again := false; ; again = true {
		client := startUnder(s.t, s.desk, line+" --data "+s.dir)
		for running := true; running; {
			if s.t.Failed() {
				runtime.Goexit()
			} else if time.Now().After(end) {
				s.t.Fatalf("hopsweep %s has stalled:\n%s%s", line, s.ask("status"), s.ask("workers"))
			}
			select {
			case <-client.ended:
				running = false
			case <-time.After(3 * time.Second):
				if meanwhile != nil {
					meanwhile()
				}
			}
		}
		switch said := client.stderr.String(); {
		case client.wait() == 0:
			return client.stdout.String()
		case again && strings.HasPrefix(line, "delete") && strings.Contains(said, "there is no sweep"): // only its answer was lost
			return ""
		case !strings.Contains(said, "no coordinator answers") || strings.Contains(said, "waiting for it"):
			s.t.Fatalf("hopsweep %s fails:\n%s", line, said)
		}
		s.count("clients that found no coordinator")
		time.Sleep(time.Second)
	}
}

// ask returns whatever a client says.
func (s *soak) ask(line string) string {
	client := startUnder(s.t, s.desk, line+" --data "+s.dir)
	client.wait()
	return client.stdout.String() + client.stderr.String()
}

// browse gets part of the live page, unless the coordinator is away or the sweep is not there yet.
func (s *soak) browse(path string) (string, bool) {
	request, err := http.NewRequest(http.MethodGet, "http://127.0.0.1:7702/"+path, nil)
	must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.tokenText("reader"))
	response, err := s.browser.Do(request)
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNotFound {
		s.t.Errorf("the page answers %s with %s: %s", path, response.Status, body)
	}
	s.count("requests to the page")
	return string(body), err == nil && response.StatusCode == http.StatusOK
}

// browserOn makes each connection from within some machine.
func browserOn(machine func() []string) *http.Client {
	dial := func(network, address string) (net.Conn, error) {
		runtime.LockOSThread() // for good, so that the thread ends with its goroutine
		namespace, err := unix.Open("/run/netns/"+nameOf(machine()), unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return nil, err
		}
		defer unix.Close(namespace)
		if err := unix.Setns(namespace, unix.CLONE_NEWNET); err != nil {
			return nil, err
		}
		return net.Dial(network, address)
	}
	return &http.Client{Timeout: lease, Transport: &http.Transport{
		DialContext: func(_ context.Context, network, address string) (conn net.Conn, err error) {
			done := make(chan struct{})
			go func() { conn, err = dial(network, address); close(done) }()
			<-done
			return conn, err
		},
	}}
}
