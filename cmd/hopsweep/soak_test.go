//go:build linux && faults

// The soak, which docs/testing.md describes.

package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	soakLength = flag.Duration("soak.length", time.Minute, "how long faults go on in the soak")
	soakSeed   = flag.Uint64("soak.seed", 0, "the seed of the soak's faults and sweeps (default a new one)")
)

const soakWorkers, veterans = 12, 4 // veterans are never killed, so that what they leak adds up

type soak struct {
	*lab
	seed    uint64
	homes   [][]string               // the coordinator's machine, and the one that it will move to
	home    atomic.Pointer[[]string] // the first of them, for other goroutines
	desk    []string                 // the clients' machine
	posts   []*post
	browser *http.Client
	vitals  string // the directory that processes write theirs to

	mu      sync.Mutex
	counts  map[string]int // of all that has happened
	servers []*process     // every coordinator and worker that there has been
	touched int            // how many of them each fault has reached, in all
}

// A post is a machine that keeps a worker.
type post struct {
	machine []string
	name    string
	flags   string
	faults  []fault
	worker  *process
	lives   int
}

func TestSoak(t *testing.T) {
	s := newSoak(t)
	length := *soakLength
	s.act(0, length/10, briefFaults)
	early := s.baseline(length / 45)
	s.act(1, length*6/10, networkFaults)
	s.staysFlat("late", early)

	// These end the coordinator, and with it every child, so only the veterans are left to compare.
	s.act(2, length*3/10, fatalFaults)
	s.staysFlat("last", slices.DeleteFunc(early, func(r reading) bool { return !strings.HasPrefix(r.name, "worker") }))
	s.checkLogs()
	for _, what := range slices.Sorted(maps.Keys(s.counts)) {
		t.Logf("%6d  %s", s.counts[what], what)
	}
}

func newSoak(t *testing.T) *soak {
	machines := newNetwork(t, soakWorkers+2)
	s := &soak{lab: &lab{t: t, dir: t.TempDir()}, seed: *soakSeed, homes: machines[:2], desk: machines[2], vitals: t.TempDir(), counts: map[string]int{}}
	if s.seed == 0 {
		s.seed = rand.Uint64N(1e9) + 1
	}
	fmt.Printf("to repeat this soak: -soak.length %v -soak.seed %d\n", *soakLength, s.seed) // at once, in case it hangs
	t.Setenv(vitalsDir, s.vitals)
	s.browser = browserOn(func() []string { return *s.home.Load() })
	s.startCoordinator()

	// The first shares the coordinator's machine and is left alone, so that one child lasts as well.
	s.posts = []*post{{machine: s.homes[0]}}
	for _, machine := range machines[3:] {
		p := &post{machine: machine, flags: "--gossip :7800", faults: veteranFaults}
		if len(s.posts) >= veterans {
			// One that starts just before the coordinator moves has met no member yet, so it is told of a veteran.
			p.flags, p.faults = "--join 10.77.0.4:7800", slices.Concat(veteranFaults, endings, endings, endings)
		}
		s.posts = append(s.posts, p)
	}
	for i, p := range s.posts {
		p.name = fmt.Sprint("w", i)
		s.startWorker(p)
	}
	s.awaitWorkers(soakWorkers)
	return s
}

func (s *soak) startCoordinator() {
	s.beside = s.homes[0]
	s.home.Store(new(s.beside))
	s.start("")
	s.started("coordinators", s.coordinator)
}

// startWorker gives each a new host name, as a batch system or Kubernetes may.
func (s *soak) startWorker(p *post) {
	p.lives++
	p.worker = s.workerUnder(p.machine, fmt.Sprintf("--nice 19 --host %s-%d %s", p.name, p.lives, p.flags))
	s.started("workers", p.worker)
}

func (s *soak) started(kind string, p *process) {
	s.count(kind + " started")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.servers = append(s.servers, p)
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

// act runs sweeps under faults. It ends with every fault mended and every sweep deleted.
func (s *soak) act(number uint64, length time.Duration, coordinatorFaults []fault) {
	if s.t.Failed() {
		s.t.FailNow()
	}
	var streams uint64
	random := func() *rand.Rand { streams++; return rand.New(rand.NewPCG(s.seed, number<<32|streams)) }
	blows := plan(random(), coordinatorFaults, *soakLength/20, length, len(coordinatorFaults))
	length = max(length, blows[len(blows)-1].end())
	s.t.Logf("act %d: %v of faults", number, length.Round(time.Second))

	var all sync.WaitGroup
	begin := time.Now()
	all.Go(func() { s.deal(begin, blows, nil) })
	for _, p := range s.posts[1:] {
		blows := plan(random(), p.faults, 8*time.Second, length, 0)
		all.Go(func() { s.deal(begin, blows, p) })
	}
	for kind, sweep := range soakSweeps {
		random := random()
		all.Go(func() {
			for round := 0; !s.t.Failed() && (round == 0 || time.Since(begin) < length); round++ {
				sweep.run(s, fmt.Sprintf("s%d-%d-%d", number, kind, round), random)
				s.count("sweeps compared: " + sweep.kind)
			}
		})
	}
	all.Wait()
	if s.t.Failed() {
		s.t.FailNow()
	}
	s.awaitRest()
}

// awaitRest waits until all workers are back and idle, and gossip has dropped those that are gone.
func (s *soak) awaitRest() {
	s.browser.CloseIdleConnections()
	var list string
	defer func() {
		if s.t.Failed() {
			s.t.Log("\n" + list)
		}
	}()
	eventually(s.t, "a dozen idle workers, and no other", func() bool {
		for _, p := range s.posts {
			s.mustRun(p.worker)
		}
		list = s.client("workers").output()
		return strings.Count(list, " idle ") == soakWorkers && strings.Count(list, "\n") == soakWorkers+1
	})
	for _, p := range s.posts[1:] {
		eventually(s.t, "the children of dead workers to end", func() bool { return len(processesOn(s.t, p.machine)) == 2 })
	}
}

func (s *soak) mustRun(p *process) {
	select {
	case <-p.ended:
		s.t.Fatalf("%v has ended by itself, with %v:\n%s", p.cmd.Args, p.cmd.ProcessState, p.stderr.String())
	default:
	}
}

// checkLogs allows a process a few lines for each fault that reaches it.
func (s *soak) checkLogs() {
	var logs strings.Builder
	for _, p := range s.servers {
		logs.WriteString(p.stderr.String())
	}
	s.counts["log lines"] = strings.Count(logs.String(), "\n")
	if most := soakWorkers + 3*s.touched; s.counts["log lines"] > most {
		s.t.Errorf("the logs have %d lines, and the faults explain %d", s.counts["log lines"], most)
	}
	for line := range strings.Lines(logs.String()) {
		if !strings.Contains(line, " level=INFO ") && !strings.Contains(line, " level=WARN ") {
			s.t.Error("a log has", line)
		}
	}
}
