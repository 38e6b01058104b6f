package main

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/hopsweep/hopsweep/internal/credentials"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A lab is a coordinator and its workers, as real processes.
type lab struct {
	t               testing.TB
	dir             string
	coordinator     *process
	address, gossip string
	page            string   // its URL, unless it is off
	beside          []string // runs a command on the coordinator's machine
}

const anyPorts = "--listen 127.0.0.1:0"

func newLab(t testing.TB) *lab {
	l := &lab{t: t, dir: t.TempDir()}
	l.start(anyPorts)
	return l
}

var (
	announced     = regexp.MustCompile(`is at (\S+), and gossips at (\S+)\.\n(?s:.*)ListSweeps`)
	pageAnnounced = regexp.MustCompile(`reader.token to the page at:\n +(\S+)\n`)
)

func (l *lab) start(flags string) {
	l.t.Helper()
	l.coordinator = startUnder(l.t, l.beside, "coordinator --data "+l.dir+" "+flags)
	found := l.coordinator.says(announced)
	l.address, l.gossip = found[1], found[2]
	if !strings.Contains(flags, "--http off") {
		l.page = l.coordinator.says(pageAnnounced)[1]
	}
}

func (l *lab) pageAddress() string { return path.Base(l.page) }

func (l *lab) samePorts() string {
	return fmt.Sprintf("--listen %s --gossip %s --http %s", l.address, l.gossip, l.pageAddress())
}

func (l *lab) tokenFile(role string) string { return filepath.Join(l.dir, role+".token") }

// says waits for some output, and returns its groups.
func (p *process) says(pattern *regexp.Regexp) (found []string) {
	p.t.Helper()
	eventually(p.t, pattern.String(), func() bool {
		select {
		case <-p.ended:
			defer func() {
				if found == nil {
					p.t.Fatalf("%v ended before it said %s", p.cmd.Args, pattern)
				}
			}()
		default:
		}
		found = pattern.FindStringSubmatch(p.stdout.String() + p.stderr.String())
		return found != nil
	})
	return found
}

var connected = regexp.MustCompile(`msg=connected .* gossip=(\S+)\n`)

// worker keeps a normal priority, or tests that run beside it would starve it.
func (l *lab) worker(flags string) *process { return l.workerUnder(nil, flags) }

func (l *lab) workerUnder(wrapper []string, flags string) *process {
	return startUnder(l.t, wrapper, "worker --threads 1 --nice 0 --token-file "+l.tokenFile("worker")+" "+flags)
}

func (l *lab) client(line string) *process { return startUnder(l.t, l.beside, line+" --data "+l.dir) }

func (l *lab) dial(role string) *credentials.Conn {
	token, err := credentials.ReadToken(l.tokenFile(role))
	must(l.t, err)
	conn, err := token.Dial(token.Addresses)
	must(l.t, err)
	l.t.Cleanup(func() { conn.Close() })
	return conn
}

func (l *lab) status(name string) *pb.Sweep {
	var list pb.ListSweepsResponse
	must(l.t, protojson.Unmarshal([]byte(l.client("status --format json "+name).output()), &list))
	return list.GetSweeps()[0]
}

// workers returns those that are connected.
func (l *lab) workers() []*pb.Worker {
	var list pb.ListWorkersResponse
	must(l.t, protojson.Unmarshal([]byte(l.client("workers --format json").output()), &list))
	return slices.DeleteFunc(list.GetWorkers(), func(w *pb.Worker) bool { return w.GetThreads() == 0 })
}

func (l *lab) awaitWorkers(count int) {
	l.t.Helper()
	eventually(l.t, fmt.Sprint(count, " workers"), func() bool { return len(l.workers()) == count })
}

// endless is a sweep that outlasts any test, so that a fault always strikes in the middle of it.
const endless = "--n 300 --load 0.1,0.2 --noise 0,0.1 --probes 8 --seed 5"

func (l *lab) submitEndless() { l.client("submit --name endless --trials 1e9 " + endless).output() }

// advances waits for the endless sweep to store more trials, and returns how many it has.
func (l *lab) advances() (trials uint64) {
	l.t.Helper()
	before := l.status("endless").GetTrials()
	eventually(l.t, "more trials", func() bool { trials = l.status("endless").GetTrials(); return trials > before })
	return trials
}

// finish caps the endless sweep past all that it has, and holds its results against a local run's.
func (l *lab) finish() {
	l.t.Helper()
	flags := fmt.Sprintf(" --format csv --trials %d %s", l.status("endless").GetTrials()/2+77, endless)
	sameText(l.t, l.client("submit --name endless --wait"+flags).output(), start(l.t, "run"+flags).output())
}

func (l *lab) sameAsLocal(name, flags string) {
	l.t.Helper()
	flags = " --format csv " + strings.TrimSpace(flags)
	sameText(l.t, l.client("submit --wait --name "+name+flags).output(), start(l.t, "run"+flags).output())
}
