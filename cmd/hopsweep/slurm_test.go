//go:build linux && faults

// These tests need Debian's slurm-wlm and munge. Each has a Slurm of its own, on a machine with only loopback.

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A site is a Slurm cluster, and a user's directory on it.
type site struct {
	t     *testing.T
	dir   string
	login []string // runs a command in that directory
}

func newSite(t *testing.T) *site {
	machine, _ := newMachine(t)
	shell(t, machine, "ip address add 127.0.0.2/8 dev lo")
	state, s := t.TempDir(), &site{t: t, dir: t.TempDir()}
	self, err := os.Executable()
	must(t, err)
	must(t, os.Symlink(self, filepath.Join(state, "hopsweep")))
	s.login = slices.Concat(machine, []string{"env", "-C", s.dir, beHopsweep + "=1", "SLURM_CONF=" + state + "/slurm.conf", "PATH=" + state + ":" + os.Getenv("PATH")})

	var log syncBuffer
	daemons := exec.Command(machine[0], slices.Concat(machine[1:], []string{"../../scripts/slurm", state})...)
	daemons.Stdout, daemons.Stderr = &log, &log
	must(t, daemons.Start())
	t.Cleanup(func() {
		must(t, daemons.Process.Signal(syscall.SIGTERM))
		if _ = daemons.Wait(); t.Failed() { // its status is the signal's
			t.Log(log.String(), s.run("tail slurm-*.out || true"))
		}
	})
	eventually(t, "Slurm", func() bool { return strings.Contains(log.String(), "Slurm is up") })
	return s
}

func (s *site) run(script string) string {
	s.t.Helper()
	out, err := exec.Command(s.login[0], slices.Concat(s.login[1:], []string{"bash", "-euc", script})...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// ends waits for all of the jobs of an array to end, and returns their states in order.
func (s *site) ends(job string) string {
	s.t.Helper()
	eventually(s.t, "the end of job "+job, func() bool { return s.run("squeue --noheader --jobs "+job) == "" })
	return strings.Join(strings.Fields(s.run("squeue --noheader --states all --array --format '%K:%T' --jobs "+job+" | sort -n")), " ")
}

func (s *site) awaitFile(name string, pattern *regexp.Regexp) {
	s.t.Helper()
	eventually(s.t, name+" to have "+pattern.String(), func() bool {
		text, _ := os.ReadFile(filepath.Join(s.dir, name)) // it may not be there yet
		return pattern.Match(text)
	})
}

// pidsOf returns a script that lists the processes of a job.
func pidsOf(job string) string {
	return "scontrol listpids " + job + " | awk 'NR > 1 { print $1 }'"
}

func (s *site) newLab() *lab {
	l := &lab{t: s.t, dir: filepath.Join(s.dir, "lab"), beside: s.login}
	l.start(anyPorts)
	return l
}

func TestFaultSlurmWorkerIsCancelled(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	l := s.newLab()
	l.submitEndless()
	job := s.run(`mkdir logs; HOPSWEEP_TOKEN=$(cat lab/admin.token) SLURM_MEM_PER_CPU=5 \
		hopsweep slurm --workers 3 --data lab --idle-exit 10s -- --parsable -c 1 --mem 400M --job-name 'a $b' --chdir logs`)
	l.awaitWorkers(3)
	for _, w := range l.workers() {
		if w.GetThreads() != 1 || w.GetMemory() != 400<<20/100*75 {
			t.Errorf("a worker of 1 CPU and 400 MiB is %v", w)
		}
	}
	sameText(t, s.run("squeue --noheader --format %j | uniq"), "a $b")
	s.run(`scontrol write batch_script ` + job + ` seen; scontrol show job >>seen
		for pid in $(` + pidsOf(job) + `); do cat /proc/$pid/{cmdline,environ} >>seen; done`)
	if seen := readFile(t, filepath.Join(s.dir, "seen")); strings.Contains(seen, "hopsweep1_") || !strings.Contains(seen, "SLURM_JOB_ID=") {
		t.Errorf("the job's script, arguments and environment are:\n%s", seen)
	}

	l.advances()
	s.run("scancel " + job + "_2")
	s.awaitFile("logs/slurm-"+job+"_2.out", regexp.MustCompile("msg=left"))
	l.awaitWorkers(2)
	l.advances()
	l.finish()
	sameText(t, s.ends(job), "1:COMPLETED 2:CANCELLED 3:COMPLETED")
}

func TestFaultSlurmWorkerDrainsBeforeItsTimeLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	l := s.newLab()
	job := s.run("HOPSWEEP_TOKEN=$(cat lab/worker.token) hopsweep slurm --workers 1 -- --parsable --time 2 -c 2 --mem-per-cpu 300M")
	l.awaitWorkers(1)
	if w := l.workers()[0]; int(w.GetThreads()) != min(2, runtime.GOMAXPROCS(0)) || w.GetMemory() != 600<<20/100*75 {
		t.Errorf("a worker of 2 CPUs with 300 MiB each is %v", w)
	}
	l.sameAsLocal("s", mixedSweep)
	sameText(t, s.ends(job), "1:COMPLETED") // and not TIMEOUT
	if log := s.run("cat slurm-*.out"); !strings.Contains(log, "msg=left") || strings.Contains(log, "no work") {
		t.Error(log)
	}
}

func TestFaultSlurmRefusesAnOptionAndSharesAStep(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.newLab()
	startUnder(t, s.login, "slurm --workers 1 --data lab -- --partition none").refusal("invalid partition")
	job := s.run(`sbatch --parsable --ntasks 4 --mem 1000M --wrap 'srun hopsweep run --n 50 --m 5 --dry-run'`)
	s.awaitFile("slurm-"+job+".out", regexp.MustCompile(`(?s)(of 197 MB allowed.*?threads: 1,.*){4}`))
}

// The script is the one in the docs, and the sweep is one that takes a shard some seconds.
func TestFaultSlurmShardIsCancelled(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	script := regexp.MustCompile("(?s)```bash\n(#!.*?)```").FindStringSubmatch(readFile(t, "../../docs/batch.md"))[1]
	must(t, os.WriteFile(filepath.Join(s.dir, "shard.sh"), []byte(script), 0o600))
	s.run("mkdir shards; echo '{n: 1000, load: 0.14, noise: [0, 0.1], trials: 4000}' >sweep.yaml")

	job := s.run("sbatch --parsable --cpus-per-task 1 --mem 500M --array 3 shard.sh")
	s.awaitFile("slurm-"+job+"_3.out", regexp.MustCompile(""))
	s.run(`for _ in $(seq 1000); do # until it has computed for 20 ticks
			` + pidsOf(job) + ` | xargs -I PID awk '$14 > 20' /proc/PID/stat | grep -q . && break || sleep 0.02
		done
		scancel ` + job)
	sameText(t, s.ends(job), "3:CANCELLED")
	s.awaitFile("shards/3.json", regexp.MustCompile(`"done":false.*"tally"`))

	sameText(t, s.ends(s.run("sbatch --parsable --cpus-per-task 1 --mem 500M --array 1,4 shard.sh")), "1:COMPLETED 4:COMPLETED")
	startUnder(t, s.login, "merge shards").refusal("missing, or unfinished (3): 2-3.")
	job = s.run("sbatch --parsable --cpus-per-task 1 --mem 500M --array=2-3 shard.sh")
	sameText(t, s.ends(job), "2:COMPLETED 3:COMPLETED")
	s.awaitFile("slurm-"+job+"_3.out", regexp.MustCompile("Going on from"))
	sameText(t, s.run("hopsweep merge shards --format csv 2>merge.log"), s.run("hopsweep run sweep.yaml --format csv"))
}
