//go:build docs

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
)

var (
	code    = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```|`([^`]+)`")
	command = regexp.MustCompile(`(?m)^(hopsweep|go|python) \S`)
)

// interpreters run a block of each language, which is in the file block.
var interpreters = map[string]string{
	"yaml":   "hopsweep run block",
	"python": "command python block",
	"r":      "Rscript block",
	"matlab": "octave --no-gui --quiet --norc block",
}

// scriptOf returns a page's commands, in order. Those inside a sentence may lack
// arguments, so of hopsweep's there only the command and the flags are checked.
func scriptOf(t *testing.T, page string) (script string) {
	for _, found := range code.FindAllStringSubmatch(page, -1) {
		language, block, inline := found[1], found[2], strings.Join(strings.Fields(found[3]), " ")
		switch {
		case language == "sh":
			script += block
		case interpreters[language] != "":
			script += fmt.Sprintf("printf %%s %s >block\n%s\n", shellescape.Quote(block), interpreters[language])
		case command.MatchString(block):
			t.Errorf("this block must be marked as sh:\n%s", block)
		case strings.HasPrefix(inline, "hopsweep "):
			script += "command " + inline + " --help >/dev/null\n"
		case command.MatchString(inline):
			script += inline + "\n"
		}
	}
	return script
}

// The API's page needs a cluster, and has a test of its own.
func TestThePagesCommandsWork(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	run := func(t *testing.T, dir, script string) {
		bash := exec.CommandContext(t.Context(), "bash", "-xec", script)
		bash.Dir, bash.Env = dir, append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
		if out, err := bash.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out[max(0, len(out)-3000):])
		}
	}
	run(t, "../..", fmt.Sprintf("git ls-files -co --exclude-standard -z | xargs -0 cp --parents -t %s; go build -o %s ./cmd/hopsweep", clone, bin))
	pages, err := filepath.Glob(filepath.Join(clone, "docs", "*.md"))
	must(t, err)
	for _, path := range append(pages, filepath.Join(clone, "README.md")) {
		text, err := os.ReadFile(path)
		if must(t, err); filepath.Base(path) != "api.md" {
			t.Run(filepath.Base(path), func(t *testing.T) {
				run(t, clone, "source cmd/hopsweep/testdata/cutdown.sh\n"+scriptOf(t, string(text)))
			})
		}
	}
}
