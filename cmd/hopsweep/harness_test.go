package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The test binary is hopsweep itself when this is set, so that tests drive real processes.
const beHopsweep = "HOPSWEEP_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(beHopsweep) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// patience bounds every wait, so that a hang fails with a message. It is no measure of speed.
const patience = 2 * time.Minute

type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

type process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr syncBuffer
	ended          chan struct{}
}

// start runs hopsweep with the words of a line.
func start(t testing.TB, line string) *process { return startUnder(t, nil, line) }

// startUnder runs it through a command that ends by executing its arguments.
func startUnder(t testing.TB, wrapper []string, line string) *process {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	words := slices.Concat(wrapper, []string{self}, strings.Fields(line))
	p := &process{t: t, cmd: exec.Command(words[0], words[1:]...), ended: make(chan struct{})}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), beHopsweep+"=1"), &p.stdout, &p.stderr
	must(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // wait reads the status
		close(p.ended)
	}()
	t.Cleanup(func() {
		if p.kill(); t.Failed() && p.stderr.String() != "" {
			t.Logf("hopsweep %s\n%s", line, p.stderr.String())
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

func (p *process) signal(s os.Signal) { must(p.t, p.cmd.Process.Signal(s)) }

func (p *process) wait() (status int) {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("%v does not end", p.cmd.Args)
	}
	return p.cmd.ProcessState.ExitCode()
}

// output waits for success.
func (p *process) output() string {
	p.t.Helper()
	if status := p.wait(); status != 0 {
		p.t.Fatalf("%v ends with %d", p.cmd.Args, status)
	}
	return p.stdout.String()
}

// refusal waits for a failure that says something.
func (p *process) refusal(want string) {
	p.t.Helper()
	if status := p.wait(); status != 1 || !strings.Contains(p.stderr.String(), want) {
		p.t.Errorf("%v ends with %d, want 1 and %q", p.cmd.Args, status, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func tempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func parseCSV(t testing.TB, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func sameText(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.3000s\nwant\n%.3000s", got, want)
	}
}
