package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
)

// runShards runs some of the shards of a command, and returns their directory.
func runShards(t *testing.T, command string, count int, indices ...int) string {
	t.Helper()
	dir := t.TempDir()
	for _, i := range indices {
		start(t, fmt.Sprintf("%s --threads %d --shard %d/%d --out %s/%[3]d", command, 1+i%3, i, count, dir)).output()
	}
	return dir
}

func allShards(t *testing.T, command string, count int) string {
	t.Helper()
	indices := rand.Perm(count)
	for i := range indices {
		indices[i]++
	}
	return runShards(t, command, count, indices...)
}

func TestMergedShardsAreOneRun(t *testing.T) {
	t.Parallel()
	patterns := tempFile(t, "p.csv", start(t, "patterns --n 70 --m 9").output())
	generator := tempFile(t, "g.txt", "1 0 0 1 1 0 1\n0 1 0 1 0 1 1\n0 0 1 0 1 1 1\n")
	for _, c := range []struct {
		command string
		count   int
	}{
		{"run " + mixedSweep, 1},
		{"run " + mixedSweep, 4},
		{"run --n 60 --load 0.1,0.101,0.3 --noise 0.1 --trials 1234 --seed 0", 11},
		{"run --n 40 --m 3:9:3 --rule hebb,margin --noise 0,0.2 --trials 2", 5},
		{"run --n 40 --m 3 --trials 2", 3},
		{"run --n 60 --load 0.05,0.051,0.1,0.2 --noise 0,0.2 --trials 3000 --min-failures 40", 3},
		{"run --n 60 --m 6,9 --noise 0.2 --trials 777 --precision 0.05", 3},
		{"run --patterns " + patterns + " --m 3,9 --noise 0.2", 3},
		{"run --code " + generator + " --m 2 --flips 1", 2},
		{"capacity --n 32,64,128,256 --min-overlap 0.9 --trials 70", 3},
		{"capacity --n 64 --noise 0.1,0.101,0.102 --probes 5,all --trials 100", 4},
		{"tolerance --patterns " + patterns + " --m 3,5 --trials 100", 3},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			dir := allShards(t, c.command, c.count)
			for _, flags := range []string{" --format json", " --points"} {
				sameText(t, start(t, "merge "+dir+flags).output(), start(t, c.command+flags).output())
			}
		})
	}
}

func TestAShardGoesOnFromItsFile(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"run --n 200 --load 0.15 --noise 0,0.1 --trials 4000", "run --n 200 --load 0.1 --noise 0,0.1,0.2 --trials 4000 --precision 0.02", "capacity --n 200,300,400 --trials 200"} {
		dir, whole := runShards(t, command, 2, 1), runShards(t, command, 2, 2)
		for limit := 0.002; ; limit *= 1.5 {
			if start(t, fmt.Sprintf("%s --shard 2/2 --out %s/2 --max-time %fs", command, dir, limit)).output(); strings.Contains(readFile(t, dir+"/2"), `"done":true`) {
				break
			}
			start(t, "merge "+dir).refusal("unfinished: 2.")
		}
		sameText(t, readFile(t, dir+"/2"), readFile(t, whole+"/2"))
		// With no time to compute, it can only finish from what the file has.
		must(t, os.WriteFile(dir+"/2", []byte(strings.Replace(readFile(t, dir+"/2"), `"done":true`, `"done":false`, 1)), 0o600))
		start(t, command+" --shard 2/2 --max-time 1ns --out "+dir+"/2").output()
		sameText(t, start(t, "merge "+dir).output(), start(t, command).output())
	}
}

func TestAKilledShardKeepsWhatItSaved(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "2")
	command := "run --threads 1 --trials 1e9 --shard 2/2 --out " + path + " " + endless
	running := start(t, command)
	eventually(t, "a save", func() bool { _, err := os.Stat(path); return err == nil })
	running.kill()
	trials := func() (sum uint64) {
		var file struct{ Spans []struct{ Tally []byte } }
		must(t, json.Unmarshal([]byte(readFile(t, path)), &file))
		for _, span := range file.Spans {
			var tally trial.Tally
			must(t, tally.UnmarshalBinary(span.Tally))
			sum += tally.Trials
		}
		return sum
	}
	saved := trials()
	if start(t, command+" --max-time 1ns").output(); saved == 0 || trials() < saved {
		t.Errorf("of %d trials, %d are kept", saved, trials())
	}
}

const smallSweep = "run --n 50 --m 5,9 --noise 0.1"

func TestMergeTakesFilesAsUsersBringThem(t *testing.T) {
	t.Parallel()
	want, dir := start(t, smallSweep).output(), runShards(t, smallSweep, 3, 1, 2)
	retyped := runShards(t, "run --n 50 --m 5:9:4 --flips 5 --trials 100 --seed 1", 3, 2, 3)
	windows := tempFile(t, "1.json", "\ufeff"+strings.ReplaceAll(readFile(t, dir+"/1"), ",\"", ",\r\n\""))
	unfinished := tempFile(t, "3.json", strings.Replace(readFile(t, retyped+"/3"), `"done":true`, `"done":false`, 1))
	must(t, os.WriteFile(dir+"/slurm-1.out", []byte("a log\n"), 0o600))
	must(t, os.WriteFile(dir+"/.3.saving", []byte(`{"hopsweep_shard":1,`), 0o600))
	must(t, os.Mkdir(dir+"/old", 0o700))
	merge := start(t, strings.Join([]string{"merge", unfinished, dir, retyped, windows, dir + "/2", unfinished}, " "))
	sameText(t, merge.output(), want)
	merge.says(regexp.MustCompile(`Files merged: 8, the oldest saved .*\nFiles that repeat a shard, which is counted once: 3.\n$`))
}

func TestMergeRefusals(t *testing.T) {
	t.Parallel()
	dir := allShards(t, smallSweep, 2)
	first, second := dir+"/1 ", readFile(t, dir+"/2")
	edited := func(old, replacement string) string {
		return tempFile(t, "edited", strings.Replace(second, old, replacement, 1))
	}
	other := func(flags string) string { return runShards(t, smallSweep+flags, 2, 2) }
	miscounted := strings.Replace(readFile(t, other(" --seed 2")+"/2"), `,"seed":"2"`, "", 1)
	patterns := func(seed string) string {
		return "run --patterns " + tempFile(t, "p.csv", start(t, "patterns --n 20 --m 3 --seed "+seed).output())
	}
	for files, want := range map[string]string{
		runShards(t, smallSweep, 9, 2, 6, 8):                                        "of 9 shards, these are missing: 1,3-5,7,9.",
		first + first:                                                               "missing: 2.",
		first + other(" --seed 2"):                                                  "shards 1, such as " + dir + "/1: seed not given\n  shards 2, such as",
		dir + " " + other(" --trials 200"):                                          `: trials "200"`,
		first + other(" --precision 0.5"):                                           `: precision "0.5"`,
		first + runShards(t, smallSweep, 3, 2):                                      "one of 3 shards",
		first + edited(`_version":1`, `_version":2`):                                "model version 2",
		first + edited(`_shard":1`, `_shard":2`):                                    "upgrade hopsweep",
		first + edited(`"first":50`, `"first":51`):                                  "damaged",
		first + edited(`"shard":2`, `"shard":3`):                                    "damaged",
		first + edited(`"noise"`, `"colour"`):                                       "newer hopsweep",
		dir + " " + tempFile(t, "2", miscounted):                                    "count shard 2 differently",
		first + tempFile(t, "2", miscounted):                                        "lack trials of 2 points",
		first + tempFile(t, "2", second[:len(second)/2]):                            "damaged",
		tempFile(t, "joined", readFile(t, dir+"/1")+second):                         "more after its end",
		tempFile(t, "r.json", start(t, smallSweep+" --format json").output()):       "--shard I/N",
		runShards(t, patterns("1"), 2, 1) + " " + runShards(t, patterns("2"), 2, 2): "patterns-digest",
		filepath.Dir(tempFile(t, "2", second[:len(second)/2])):                      "2: it is damaged",
		runShards(t, patterns("1"), 2, 2) + " --partial":                            "missing: 1",
		tempFile(t, "1", regexp.MustCompile(`"rows":"..`).ReplaceAllString(readFile(t, runShards(t, patterns("1"), 1, 1)+"/1"), `"rows":"zz`)): "damaged",
		t.TempDir():                  "has no file",
		dir + "/absent":              "no such file",
		dir + " --out " + dir + "/2": "would replace the input",
	} {
		start(t, "merge "+files).refusal(want)
	}
}

func TestShardRefusals(t *testing.T) {
	t.Parallel()
	dir := runShards(t, smallSweep, 2, 1)
	out, before := " --out "+dir+"/1", readFile(t, dir+"/1")
	for flags, want := range map[string]string{
		"0/2" + out:          "I from 1 to N",
		"3/2" + out:          "I from 1 to N",
		"/2" + out:           "I from 1 to N",
		"1" + out:            "such as 1/8",
		"1/2":                "needs --out",
		"2/2" + out:          "a file of its own",
		"1/3" + out:          "has shard 1/2",
		"1/2 --seed 2" + out: `with seed not given, and this one has seed "2"`,
		"1/2 --out " + tempFile(t, "old", strings.Replace(before, `_version":1`, `_version":7`, 1)): "model version 7",
		"1/2 --rule projection --memory 1MB --probes 1e7 --out " + dir + "/big":                     "raise --memory",
		"1/2 --out /dev/null":                "plain file",
		"1/2 --data " + dir + out:            "leave out --data",
		"1/2 --plot " + dir + "/p.svg" + out: "hopsweep merge",
	} {
		start(t, smallSweep+" --shard "+flags).refusal(want)
	}
	sameText(t, readFile(t, dir+"/1"), before)
	if estimate := start(t, smallSweep+" --shard 1/4 --dry-run").output(); !strings.Contains(estimate, "25 each") {
		t.Error(estimate)
	}
}

func TestAShardLeavesAFileThatAnotherJobHasTaken(t *testing.T) {
	t.Parallel()
	const command = "run --threads 1 --trials 1e9 " + endless
	for theirs, want := range map[string]string{"1/2": "saved in", "2/2": "went to standard output"} {
		dir := t.TempDir()
		start(t, command+" --max-time 1ns --out "+dir+"/theirs --shard "+theirs).output()
		taken := strings.Replace(readFile(t, dir+"/theirs"), `"done":false`, `"done":true`, 1)
		running := start(t, command+" --shard 1/2 --out "+dir+"/1")
		eventually(t, "a save", func() bool { _, err := os.Stat(dir + "/1"); return err == nil })
		must(t, os.WriteFile(dir+"/1", []byte(taken), 0o600))
		for range 20 { // as timeout does, it sends more than one
			_ = running.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
			time.Sleep(100 * time.Microsecond)
		}
		running.says(regexp.MustCompile(want))
		running.wait()
		if sameText(t, readFile(t, dir+"/1"), taken); theirs == "2/2" {
			start(t, "merge "+tempFile(t, "rescued", running.stdout.String())).refusal("missing, or unfinished (1): 1-2.")
		}
	}
}

func TestAPartialMergeHasThePointsThatAreDone(t *testing.T) {
	t.Parallel()
	const command = "run --family random,gold --n 31,40 --m 3 --noise 0.1 --trials 30 --min-failures 1000"
	idle := start(t, command+" --shard 4/4 --out "+t.TempDir()+"/4")
	idle.says(regexp.MustCompile("Only 3 of the 4 shards have work"))
	merge := start(t, "merge --partial --format csv "+runShards(t, command, 3, 1, 3))
	got, want := parseCSV(t, merge.output()), parseCSV(t, start(t, command+" --format csv").output())
	if !maps.Equal(got[0], want[0]) || !maps.Equal(got[2], want[2]) || got[1]["done"] != "false" || got[1]["per"] != "" {
		t.Errorf("the rows are %v", got)
	}
	merge.says(regexp.MustCompile(`(?s)partial: of 3 shards, these are missing: 2\..*left out.*stopping rule was met: 2`))
}

func TestSlurmScriptAndRefusals(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	token := readFile(t, l.tokenFile("worker"))
	odd := tempFile(t, "it's$(here)", token)
	if script := start(t, "slurm --dry-run --workers 7 --token-file "+odd).output(); !strings.Contains(script, "--array=1-7\n") ||
		!strings.HasSuffix(script, `/it'"'"'s$(here)'`+"\n") || strings.Contains(script, "hopsweep1_") {
		t.Error(script)
	}
	for flags, want := range map[string]string{
		"--workers 0 --data " + l.dir:                                 "1 or more",
		"--workers 1 --token-file " + l.tokenFile("admin"):            "use worker.token",
		"--workers 1 --time 10 --data " + l.dir:                       "come after --",
		"--workers 1 --data " + l.dir + " -- -c 1 job.sh":             "no option for sbatch",
		"--workers 1 --data " + l.dir + " -- --export=TOKEN=" + token: "leave the token out",
	} {
		start(t, "slurm --dry-run "+flags).refusal(want)
	}
	startUnder(t, []string{"env", "PATH="}, "slurm --workers 1 --data "+l.dir).refusal("login node")
	l.coordinator.kill()
	l.worker("--idle-exit 1s").refusal("no coordinator was reached at " + l.address)
}
