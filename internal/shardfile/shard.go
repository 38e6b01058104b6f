package shardfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/wire"
)

// A Shard is a portion of a sweep.
type Shard struct {
	Whole *spec.Sweep
	schedule.Portion
}

// Check refuses a shard whose file could not be merged.
func (s Shard) Check() error {
	if f := s.Whole.File; f != nil && pattern.SetBytes(f.N, f.M) > wire.MaxFileBytes {
		return errors.New("a shard takes up to 1 GiB of bits in a file of patterns: give fewer")
	}
	return nil
}

// Resume gives a scheduler what an earlier run of the shard left in a file, and reports whether there was any.
func (s Shard) Resume(path string, scheduler *schedule.Scheduler) (bool, error) {
	f, err := s.earlier(path)
	if f == nil {
		return false, err
	}
	return true, f.restore(scheduler)
}

// earlier returns what a file has of the shard, if anything. It fails where saving there might lose other trials.
func (s Shard) earlier(path string) (*file, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("a shard is saved as it goes, so it needs a plain file in the place of %s", path)
	}
	const fix = "remove it, or name another file"
	switch f, err := load(path); {
	case errors.Is(err, os.ErrNotExist) || errors.Is(err, errNotAShard) || errors.Is(err, errDamaged):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%w; or %s", err, fix)
	case !resolvesTo(f.spec, s.Whole):
		theirs, ours := differences(f.spec, s.Whole.Spec)
		return nil, fmt.Errorf("%s is of a sweep with %s, and this one has %s: %s", path, theirs, ours, fix)
	case f.Shard != s.Index || f.Shards != s.Count:
		return nil, fmt.Errorf("%s has shard %d/%d of this sweep, and each shard needs a file of its own: %s", path, f.Shard, f.Shards, fix)
	default:
		return f, nil
	}
}

// A Snapshot is what has been counted of a shard.
type Snapshot struct {
	shard Shard
	file
}

// Snapshot copies what a scheduler has counted of the shard on a machine.
func (s Shard) Snapshot(scheduler *schedule.Scheduler, machine string) *Snapshot {
	progress := scheduler.Progress(s.Whole.Name)
	f := file{Version: Version, ModelVersion: trial.ModelVersion, Shard: s.Index, Shards: s.Count, Done: progress.Done == progress.Points, Machine: machine}
	for key, counted := range scheduler.Spans(s.Whole.Name) {
		f.Spans = append(f.Spans, span{key[:], counted.First, counted.Tally.Append(nil)})
	}
	return &Snapshot{s, f}
}

// Write writes the text of its file.
func (s *Snapshot) Write(w io.Writer) (err error) {
	slices.SortFunc(s.Spans, func(a, b span) int { return cmp.Or(slices.Compare(a.Key, b.Key), cmp.Compare(a.First, b.First)) })
	if s.Checksum = s.sum(); s.Shard == 1 && s.shard.Whole.File != nil { // one copy is enough
		s.Patterns = slices.Collect(wire.Chunks(s.shard.Whole.File.Set))
	}
	if s.Spec, err = protojson.Marshal(s.shard.Whole.Spec); err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(s.file)
}

// Save replaces a file, unless another job has meanwhile finished the shard there, or has taken the file for another.
func (s *Snapshot) Save(path string) error {
	if earlier, err := s.shard.earlier(path); err != nil || earlier != nil && earlier.Done && !s.Done {
		return err
	}
	var text bytes.Buffer
	if err := s.Write(&text); err != nil {
		return err
	}
	return report.WriteFile(path, text.Bytes())
}
