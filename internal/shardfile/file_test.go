package shardfile

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/hopsweep/hopsweep/internal/schedule"
)

// However a shard is changed, a merge fails or has the counts that it had.
func FuzzMerge(f *testing.F) {
	const stored = "../../cmd/hopsweep/testdata/stored/first/shards/letters"
	whole, err := Merge(stored)
	if err != nil {
		f.Fatal(err)
	}
	want := whole.Table(false).Outcomes()
	for _, name := range []string{"1.json", "2.json"} {
		text, err := os.ReadFile(filepath.Join(stored, name))
		var indented bytes.Buffer
		if err != nil || json.Indent(&indented, text, "", "\t") != nil {
			f.Fatal(name, err)
		}
		if _, err := read(bytes.NewReader(indented.Bytes())); err != nil {
			f.Fatal(err)
		}
		f.Add(text)
		f.Add(indented.Bytes())
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		changed := filepath.Join(t.TempDir(), "changed")
		if err := os.WriteFile(changed, text, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, other := range []string{"1.json", "2.json"} {
			merged, err := Merge(changed, filepath.Join(stored, other))
			if err != nil || merged.Lacking != nil {
				continue
			}
			if got := merged.Table(false).Outcomes(); !slices.EqualFunc(got, want, func(a, b schedule.Outcome) bool { return reflect.DeepEqual(a, b) }) {
				t.Errorf("the merge gives %v", got)
			}
		}
	})
}
