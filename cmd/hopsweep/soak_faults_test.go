//go:build linux && faults

package main

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"syscall"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
)

const lease = 15 * time.Second

// A fault strikes the worker of a post, or the coordinator if that is nil.
type fault struct {
	name   string
	long   bool                                 // whether it outlasts the lease
	strike func(s *soak, p *post) (mend func()) // nil if there was nothing to strike
}

var (
	briefFaults   = []fault{{"stopped briefly", false, freeze}, {"cut off briefly", false, cutOff}}
	networkFaults = append(slices.Clone(briefFaults), fault{"cut off past the lease", true, cutOff})
	longStop      = fault{"stopped past the lease", true, freeze}
	endings       = []fault{{"killed", false, endWith(syscall.SIGKILL)}, {"sent SIGTERM", false, endWith(syscall.SIGTERM)}}
	fatalFaults   = append(slices.Clone(endings), longStop, fault{"killed and moved", false, move})
	veteranFaults = append(slices.Clone(networkFaults), longStop,
		fault{"deafened past the lease", true, deafen}, fault{"unplugged briefly", false, unplug},
		fault{"child killed", false, signalChild(syscall.SIGKILL)}, fault{"child stopped", false, signalChild(syscall.SIGSTOP)})
)

// A blow is a fault at a time.
type blow struct {
	fault
	at, lasts time.Duration
}

func (b blow) end() time.Duration { return b.at + b.lasts }

// plan takes faults in shuffled rounds, so that each kind has its turn. It gives as many as fit the length, or the least if that is more.
func plan(random *rand.Rand, faults []fault, longestPause, length time.Duration, least int) (blows []blow) {
	upTo := func(most time.Duration) time.Duration { return time.Duration(random.Int64N(int64(most))) }
	for now := time.Duration(0); ; {
		for _, i := range random.Perm(len(faults)) {
			b := blow{faults[i], now + time.Second + upTo(longestPause), upTo(lease / 3)}
			if b.long {
				b.lasts = lease + time.Second + upTo(min(*soakLength/60, 2*lease)) // at most, past gRPC's keepalive too
			}
			if now = b.end(); now > length && len(blows) >= least {
				return blows
			}
			blows = append(blows, b)
		}
	}
}

func (s *soak) deal(begin time.Time, blows []blow, p *post) {
	who, reached := "worker: ", 1
	if p == nil {
		who, reached = "coordinator: ", soakWorkers
	}
	for _, b := range blows {
		if time.Sleep(time.Until(begin.Add(b.at))); s.t.Failed() {
			return
		}
		victim, _ := s.victim(p)
		s.mustRun(victim)
		if mend := b.strike(s, p); mend != nil {
			time.Sleep(b.lasts)
			mend()
			s.count(who + b.name)
			s.mu.Lock()
			s.touched += reached
			s.mu.Unlock()
		}
	}
}

func (s *soak) victim(p *post) (_ *process, machine []string) {
	if p == nil {
		return s.coordinator, s.beside
	}
	return p.worker, p.machine
}

func freeze(s *soak, p *post) func() {
	victim, _ := s.victim(p)
	victim.signal(syscall.SIGSTOP)
	return func() {
		s.mustRun(victim)
		victim.signal(syscall.SIGCONT)
	}
}

// deafen is a partition in one direction.
func deafen(s *soak, p *post) func() {
	_, machine := s.victim(p)
	drop(s.t, machine, "")
	return func() { shell(s.t, machine, "nft flush ruleset") }
}

func cutOff(s *soak, p *post) func() {
	mend := deafen(s, p)
	_, machine := s.victim(p)
	shell(s.t, machine, "nft 'add chain ip f out { type filter hook output priority 0; }; add rule ip f out oifname lan drop'")
	return mend
}

// unplug takes the machine's routes away too.
func unplug(s *soak, p *post) func() {
	shell(s.t, p.machine, "ip link set lan down")
	return func() { shell(s.t, p.machine, "ip link set lan up") }
}

var handlesSignals = regexp.MustCompile("msg=|The coordinator is at")

func endWith(signal syscall.Signal) func(*soak, *post) func() {
	return func(s *soak, p *post) func() {
		victim, _ := s.victim(p)
		if signal == syscall.SIGKILL {
			victim.kill()
		} else {
			victim.says(handlesSignals)
			victim.signal(signal)
			victim.output()
		}
		if p == nil {
			return s.startCoordinator
		}
		return func() { s.startWorker(p) }
	}
}

func move(s *soak, _ *post) func() {
	s.coordinator.kill()
	slices.Reverse(s.homes)
	return s.startCoordinator
}

func signalChild(signal syscall.Signal) func(*soak, *post) func() {
	return func(s *soak, p *post) func() {
		children, _ := (&ps.Process{Pid: int32(p.worker.cmd.Process.Pid)}).Children()
		if len(children) == 0 { // it has one only while it is connected
			return nil
		}
		child, err := os.FindProcess(int(children[0].Pid)) // a handle, which cannot come to mean another process
		must(s.t, err)
		if child.Signal(signal) != nil {
			return nil
		}
		return func() { _ = child.Signal(syscall.SIGCONT) } // it may be gone
	}
}
