//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	ps "github.com/shirou/gopsutil/v4/process"
)

func TestAClusterCountsAsRunDoes(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.worker("--host a --threads 3")
	l.worker("--host a --kernel go")
	l.worker("--host b")
	l.sameAsLocal("mixed", mixedSweep)
	l.sameAsLocal("stopping", "--n 100 --m 6:12:2 --flips 10 --theta 1e-60,-0.01 --trials 1e4 --precision 0.3")
	l.sameAsLocal("rules", "--n 63 --m 20 --rule projection,storkey,margin,robust --noise-model bernoulli --noise 0.07 --temperature 0,0.2 --max-steps 9 --trials 5")
	l.sameAsLocal("sparse", "--n 200 --m 90 --activity 0.05 --rule covariance,willshaw --winners=true,false --flips 4 --trials 5")
	l.sameAsLocal("code", "--m 8 --trials 5 --flips 1 --code "+tempFile(t, "g.txt", "1110000\n1001100\n0101010\n1101001\n"))
	patterns := tempFile(t, "mine.csv", start(t, "patterns --n 9001 --m 600").output()) // several messages
	l.sameAsLocal("<script>", "--patterns "+patterns+" --family file,random --m 300 --trials 3 --probes 2 --noise 0.3")

	kept := l.client("results <script> --format json").output()
	l.client("submit --name twin --m 300 --trials 3 --probes 2 --noise 0.3 --patterns " + patterns).output()
	l.client("delete twin").output()
	l.coordinator.signal(syscall.SIGTERM)
	l.coordinator.output()
	sameText(t, l.coordinator.stderr.String(), "")
	l.start(l.samePorts())
	sameText(t, l.client("results <script> --format json").output(), kept)
	l.client("results twin").refusal(`no sweep "twin"`)
	first.signal(syscall.SIGTERM)
	first.output()
}

func TestASweepCanGrowButNotShrink(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.worker("")
	const sweep = "--n 60 --noise 0.1 "
	l.sameAsLocal("s", sweep+"--m 5,6 --trials 150")
	l.sameAsLocal("s", sweep+"--m 5:7 --trials 1000")
	if computed := l.workers()[0].GetTrials(); computed != 3000 {
		t.Errorf("3000 trials took %d", computed)
	}
	l.sameAsLocal("head", sweep+"--m 7 --trials 977")
	l.client("submit --name s " + sweep + "--m 5").refusal("has points that this spec lacks")
	sameText(t, l.client("results s --filter m=6,7 --filter done=true --format csv").output(), start(t, "run --format csv --m 6,7 --trials 1000 "+sweep).output())
	l.client("results s --filter lod=1").refusal("did you mean load?")
}

func TestRunResumesFromAStore(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	worker := l.worker("")
	l.sameAsLocal("s", endless+" --trials 150")
	l.client("run --n 9 --m 1").refusal("another hopsweep is using")
	worker.kill()
	l.coordinator.kill()
	// With no time to compute, these can come only from the store.
	sameText(t, l.client("run --format csv --max-time 1ns --trials 150 "+endless).output(), start(t, "run --format csv --trials 150 "+endless).output())
	l.client("run --trials 400 " + endless).output()
	l.start(anyPorts)
	sameText(t, l.status("s").GetState(), "done")
	l.sameAsLocal("more", endless+" --trials 400")
}

func TestWorkersComeAndGo(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.submitEndless()
	sameText(t, l.status("endless").GetNote(), "no worker is connected")
	killed := l.worker("")
	port := killed.says(connected)[1]
	l.advances()
	killed.kill()
	drained := l.worker("--gossip " + port)
	l.advances()
	drained.signal(syscall.SIGTERM)
	drained.output()
	l.awaitWorkers(0)
	idle := l.worker("--idle-exit 3s")
	l.finish()
	idle.output()
}

func TestADrainHandsInFinishedTrials(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.submitEndless()
	worker := l.worker("--nice 7")
	l.advances()
	child := childOf(t, worker)
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", child.Pid))
	must(t, err)
	for _, thread := range threads {
		id, _ := strconv.Atoi(filepath.Base(thread))
		if raw, err := syscall.Getpriority(syscall.PRIO_PROCESS, id); err == nil && 20-raw < 7 {
			t.Errorf("a thread has a nice of %d", 20-raw)
		}
	}
	// Frozen, it can hand nothing in before the drain begins.
	must(t, child.Suspend())
	before := l.status("endless").GetTrials()
	worker.signal(syscall.SIGTERM)
	eventually(t, "the drain", func() bool { return l.workers()[0].GetState() == "draining" })
	must(t, child.Resume())
	if worker.output(); l.status("endless").GetTrials() <= before {
		t.Error("the drain handed in nothing")
	}
}

func childOf(t testing.TB, worker *process) *ps.Process {
	var children []*ps.Process
	eventually(t, "a child", func() bool {
		children, _ = (&ps.Process{Pid: int32(worker.cmd.Process.Pid)}).Children()
		return len(children) == 1
	})
	return children[0]
}

func TestTheCoordinatorIsKilledAndMoves(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.coordinator.kill()
	oldToken, err := os.ReadFile(l.tokenFile("worker"))
	must(t, err)
	first := l.worker("--host a") // before its coordinator
	first.says(regexp.MustCompile("no coordinator answers"))
	l.start(l.samePorts())
	l.submitEndless()
	waiting := l.client("submit --name endless --trials 1e9 --wait " + endless)

	for _, flags := range []string{l.samePorts(), "--listen 127.0.0.2:0", anyPorts} {
		shown := l.advances()
		l.coordinator.kill()
		if l.start(flags); l.status("endless").GetTrials() < shown {
			t.Fatalf("%d trials were shown, and are lost", shown)
		}
	}
	second := l.worker("--host b --token-file " + tempFile(t, "old.token", string(oldToken)) + " --join " + first.says(connected)[1])
	second.says(connected)
	l.awaitWorkers(2)
	l.finish()
	sameText(t, waiting.output(), l.client("results endless").output())
}

func TestInterruptLeavesASweepRunningAndCancelStopsIt(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	waiting := l.client("submit --name endless --trials 1e9 --wait " + endless)
	waiting.says(regexp.MustCompile("no worker is connected"))
	if waiting.signal(os.Interrupt); waiting.wait() != 130 {
		t.Error("Ctrl-C does not give 130")
	}
	l.worker("")
	l.advances()
	l.sameAsLocal("small", "--n 50 --m 5")
	l.client("cancel endless").output()
	eventually(t, "an idle worker", func() bool { return l.workers()[0].GetState() == "idle" })
	sameText(t, l.status("endless").GetState(), "cancelled")
	l.finish()
}

func TestInterruptPrintsWhatIsFinished(t *testing.T) {
	t.Parallel()
	run := start(t, "run --format csv --trials 1e9 "+endless)
	eventually(t, "some work", func() bool {
		used, err := (&ps.Process{Pid: int32(run.cmd.Process.Pid)}).Times()
		return err == nil && used.User > 0.3
	})
	if run.signal(os.Interrupt); run.wait() != 130 {
		t.Error("Ctrl-C does not give 130")
	}
	if row := parseCSV(t, run.stdout.String())[0]; row["done"] != "false" || row["trials"] == "0" {
		t.Errorf("got %v", row)
	}
}

func TestMemoryThatIsLackingOrLiedAbout(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.worker("--memory 20MB")
	l.awaitWorkers(1)
	waiting := l.client("submit --wait --format csv --name s --n 100,400000 --load 0.1 --probes 1 --max-steps 1 --trials 1")
	waiting.says(regexp.MustCompile("no worker has the memory for 1 of its points, which need up to 5"))
	l.sameAsLocal("redrawn", pointToRedraw+"--trials 2")

	liar := l.workerUnder([]string{"prlimit", "--data=2000000000"}, "--memory 100GB")
	waiting.refusal("1 of its points failed")
	if rows := parseCSV(t, waiting.stdout.String()); rows[0]["done"] != "true" || !strings.Contains(rows[1]["problem"], "failed: the process that ran trials died") {
		t.Errorf("got %v", rows)
	}
	l.awaitWorkers(2)
	liar.signal(syscall.SIGTERM)
	liar.output()
}
