//go:build linux && faults

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
)

// With this set, the test binary as hopsweep answers SIGUSR1 with its vitals, in a file there. hopsweep itself has no such thing.
const vitalsDir = "HOPSWEEP_TEST_VITALS"

func init() {
	dir := os.Getenv(vitalsDir)
	if dir == "" {
		return
	}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			data, _ := json.Marshal(ownVitals())
			_ = os.WriteFile(filepath.Join(dir, strconv.Itoa(os.Getpid())), data, 0o600) // the test misses it
		}
	}()
}

type vitals struct {
	Heap, Resident    int // KiB after a collection: live, and resident but for mapped files
	Goroutines, Files int
	Stacks            string
}

func ownVitals() vitals {
	runtime.GC() // a sync.Pool outlasts one
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	v := vitals{Heap: int(memory.HeapAlloc >> 10), Goroutines: runtime.NumGoroutine()}
	files, _ := os.ReadDir("/proc/self/fd")
	status, _ := os.ReadFile("/proc/self/status")
	_, resident, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(resident, &v.Resident)
	var stacks strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
	v.Files, v.Stacks = len(files), stacks.String()
	return v
}

// exceeds allows memory for caches and tables that fill up to a bound, and nothing for goroutines and files.
func (v vitals) exceeds(early vitals) bool {
	return v.Heap > early.Heap+256 || v.Resident > early.Resident+8<<10 || v.Goroutines > early.Goroutines || v.Files > early.Files
}

func (v vitals) String() string {
	return fmt.Sprintf("%5d KiB live, %5d KiB resident, %3d goroutines, %3d files", v.Heap, v.Resident, v.Goroutines, v.Files)
}

// A reading is the least vitals that a process has shown in one rest, since gossip and heartbeats never cease.
type reading struct {
	name    string
	process *ps.Process
	least   vitals
}

func (s *soak) read(r *reading) {
	path := filepath.Join(s.vitals, fmt.Sprint(r.process.Pid))
	if running, _ := r.process.IsRunning(); !running {
		s.t.Fatalf("%s has not lasted", r.name)
	}
	must(s.t, r.process.SendSignal(syscall.SIGUSR1))
	var v vitals
	eventually(s.t, "the vitals of "+r.name, func() bool {
		data, _ := os.ReadFile(path)
		return json.Unmarshal(data, &v) == nil
	})
	must(s.t, os.Remove(path))
	if v.Resident == 0 || v.Files == 0 {
		s.t.Fatalf("%s cannot read /proc", r.name)
	}
	if old := r.least; old != (vitals{}) {
		v = vitals{min(v.Heap, old.Heap), min(v.Resident, old.Resident), min(v.Goroutines, old.Goroutines), min(v.Files, old.Files), v.Stacks}
	}
	r.least = v
}

// baseline watches the processes that will last, for long enough that what the faults left has timed out.
func (s *soak) baseline(length time.Duration) []reading {
	of := func(p *process) *ps.Process {
		found, err := ps.NewProcess(int32(p.cmd.Process.Pid))
		must(s.t, err)
		return found
	}
	readings := []reading{{name: "coordinator", process: of(s.coordinator)}, {name: "child of w0", process: childOf(s.t, s.posts[0].worker)}}
	for _, p := range s.posts[:veterans] {
		readings = append(readings, reading{name: "worker " + p.name, process: of(p.worker)})
	}
	for end := time.Now().Add(length); time.Now().Before(end); {
		for i := range readings {
			s.read(&readings[i])
		}
	}
	for _, r := range readings {
		s.t.Logf("early  %-12s %v", r.name, r.least)
	}
	return readings
}

// staysFlat waits for each process to come back to its early vitals. A leak never does.
func (s *soak) staysFlat(when string, early []reading) {
	late := slices.Clone(early)
	for i := range late {
		late[i].least = vitals{}
	}
	for end, flat := time.Now().Add(patience), false; !flat && time.Now().Before(end); {
		flat = true
		for i := range late {
			s.read(&late[i])
			flat = flat && !late[i].least.exceeds(early[i].least)
		}
	}
	for i, r := range late {
		if s.t.Logf("%-6s %-12s %v", when, r.name, r.least); r.least.exceeds(early[i].least) {
			s.t.Errorf("%s has grown, and has these goroutines:\n%s", r.name, r.least.Stacks)
		}
	}
}
