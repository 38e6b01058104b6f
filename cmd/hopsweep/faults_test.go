//go:build linux && faults

// These tests need root, ip, nft and mount, and take minutes. Their machines are network namespaces.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func shell(t testing.TB, under []string, script string) {
	t.Helper()
	words := append(slices.Clone(under), "sh", "-ec", script)
	if out, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

var namespaces atomic.Int32

// newMachine returns what runs a command on a new machine that has only loopback, and its name.
func newMachine(t *testing.T) ([]string, string) {
	name := fmt.Sprintf("hopsweep-%d-%d", os.Getpid(), namespaces.Add(1))
	shell(t, nil, "ip netns add "+name+"; ip -n "+name+" link set lo up")
	t.Cleanup(func() { shell(t, nil, "ip netns delete "+name) })
	return []string{"ip", "netns", "exec", name}, name
}

func nameOf(machine []string) string { return machine[len(machine)-1] }

func processesOn(t testing.TB, machine []string) []string {
	ids, err := exec.Command("ip", "netns", "pids", nameOf(machine)).Output()
	must(t, err)
	return strings.Fields(string(ids))
}

// newNetwork returns machines at 10.77.0.1, 10.77.0.2 and so on, which reach nothing but each other.
// Each first gets the same bridge of its own, as Docker would leave it.
func newNetwork(t *testing.T, count int) (machines [][]string) {
	hub, _ := newMachine(t)
	shell(t, hub, "ip link add hub up type bridge")
	for i := 1; i <= count; i++ {
		machine, name := newMachine(t)
		shell(t, machine, `ip link add docker0 up type bridge; ip addr add 172.17.0.1/16 dev docker0
			ip link add name inner up master docker0 type veth peer name outer; ip link set dev outer up`)
		shell(t, hub, fmt.Sprintf("ip link add port%d up master hub type veth peer name lan netns %s", i, name))
		shell(t, machine, fmt.Sprintf("ip addr add 10.77.0.%d/24 dev lan; ip link set lan up", i))
		machines = append(machines, machine)
	}
	return machines
}

// drop loses the packets that arrive from the network and match a rule.
func drop(t testing.TB, machine []string, rule string) {
	shell(t, machine, "nft add table ip f; nft 'add chain ip f in { type filter hook input priority 0; }'; nft add rule ip f in iifname lan "+rule+" drop")
}

// networkedLab has a coordinator with default flags on the first machine, and a worker on each other.
func networkedLab(t *testing.T, machines [][]string) *lab {
	l := &lab{t: t, dir: t.TempDir(), beside: machines[0]}
	l.start("")
	for i, machine := range machines[1:] {
		l.workerUnder(machine, fmt.Sprint("--host w", i))
	}
	l.awaitWorkers(len(machines) - 1)
	return l
}

func TestFaultOnlyLoopback(t *testing.T) {
	t.Parallel()
	machine, _ := newMachine(t)
	networkedLab(t, [][]string{machine, machine}).sameAsLocal("s", mixedSweep)
}

func TestFaultPartition(t *testing.T) {
	t.Parallel()
	machines := newNetwork(t, 3)
	l := networkedLab(t, machines)
	l.submitEndless()
	l.advances()
	drop(t, machines[0], "")
	cut := time.Now()
	l.awaitWorkers(0)
	t.Logf("silent workers were dropped after %v", time.Since(cut))
	time.Sleep(2*time.Minute - time.Since(cut))
	shell(t, machines[0], "nft flush ruleset")
	l.awaitWorkers(2)
	l.advances()
	l.finish()
}

func TestFaultPacketLoss(t *testing.T) {
	t.Parallel()
	machines := newNetwork(t, 3)
	for _, machine := range machines {
		drop(t, machine, "numgen random mod 100 lt 20")
	}
	l := networkedLab(t, machines)
	l.submitEndless()
	for range 8 {
		l.advances()
	}
	l.finish()
}

func TestFaultNoUDP(t *testing.T) {
	t.Parallel()
	machines := newNetwork(t, 4)
	for _, machine := range machines {
		drop(t, machine, "ip protocol udp")
	}
	l := networkedLab(t, machines[:3])
	l.submitEndless()
	l.advances()
	moveCoordinator(l, machines[3], 2)
}

func moveCoordinator(l *lab, machine []string, workers int) {
	l.coordinator.kill()
	l.beside = machine
	l.start("")
	l.awaitWorkers(workers)
	l.finish()
}

func TestFaultCoordinatorMovesToAnotherMachine(t *testing.T) {
	t.Parallel()
	machines := newNetwork(t, 4)
	l := networkedLab(t, machines[:3])
	for _, w := range l.workers() {
		if !strings.HasPrefix(w.GetGossip(), "10.77.") {
			t.Errorf("a worker gossips at %s", w.GetGossip())
		}
	}
	l.submitEndless()
	l.advances()
	moveCoordinator(l, machines[3], 2)
}

func TestFaultAWorkerBesideTheCoordinatorShunsTheBridge(t *testing.T) {
	t.Parallel()
	machines := newNetwork(t, 2)
	l := networkedLab(t, machines)
	l.workerUnder(machines[0], "--host beside --coordinator 172.17.0.1:7700").says(connected)
	eventually(t, "an address that others can reach", func() bool { return strings.HasPrefix(l.workers()[0].GetGossip(), "10.77.0.1:") })
}

func TestFaultGossipShowsAWorkerThatCannotConnect(t *testing.T) {
	t.Parallel()
	machines := newNetwork(t, 2)
	drop(t, machines[0], "tcp dport 7700")
	l := networkedLab(t, machines[:1])
	l.workerUnder(machines[1], "")
	eventually(t, "the worker", func() bool { return strings.Contains(l.client("workers").output(), "not connected") })
}

func TestFaultStoppedPastItsLease(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	stopped := l.worker("--host a")
	l.submitEndless()
	l.advances()
	stopped.signal(syscall.SIGSTOP)
	l.awaitWorkers(0)
	l.worker("--host b")
	l.advances()
	stopped.signal(syscall.SIGCONT)
	l.awaitWorkers(2)
	l.finish()
}

func TestFaultATrialOutlastsTheLease(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	worker := l.worker(fmt.Sprint("--nice 19 --threads ", runtime.NumCPU()))
	l.client("submit --name slow --n 20000 --load 0.2 --probes 1e7 --trials 1000").output()
	worker.says(connected)
	time.Sleep(35 * time.Second)
	l.sameAsLocal("small", "--n 50 --m 5 --trials 10")
	if log := worker.stderr.String() + l.coordinator.stderr.String(); strings.Contains(log, "WARN") {
		t.Error(log)
	}
}

func TestFaultFullDisk(t *testing.T) {
	t.Parallel()
	l := &lab{t: t, dir: t.TempDir()}
	shell(t, nil, "mount -t tmpfs -o size=4m none "+l.dir)
	t.Cleanup(func() { shell(t, nil, "umount -l "+l.dir) })
	l.start(anyPorts)
	const wide = "--n 20:69 --m 1:10 --probes 1"
	l.client("submit --name wide " + wide).output()
	filler := filepath.Join(l.dir, "filler")
	if os.WriteFile(filler, make([]byte, 5<<20), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
	l.worker("")
	l.coordinator.says(regexp.MustCompile("ERROR.*no space left"))
	shown := l.status("wide")
	if shown.GetState() != "waiting" || !strings.Contains(shown.GetNote(), "no space left") {
		t.Errorf("the status is %v", shown)
	}
	l.client("submit --name refused --n 9 --m 1").refusal("no space left")
	l.coordinator.kill()
	if l.start(l.samePorts()); l.status("wide").GetTrials() < shown.GetTrials() {
		t.Error("trials that were shown are lost")
	}
	l.coordinator.says(regexp.MustCompile("ERROR.*no space left"))
	must(t, os.Remove(filler))
	eventually(t, "the end", func() bool { return l.status("wide").GetState() == "done" })
	l.sameAsLocal("wide", wide)
	l.client("status refused").refusal("no sweep")
}
