package shardfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/store"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Merged is a whole sweep, from the files of its shards.
type Merged struct {
	Sweep   *store.Sweep
	Paths   []string // of the files
	Repeats int      // those that had a finished shard again

	scheduler *schedule.Scheduler
}

// Table returns the rows, as [schedule.Scheduler.Table] does.
func (m *Merged) Table(tried bool) schedule.Table { return m.scheduler.Table(m.Sweep.Name, tried) }

// A merger holds the spans of one file at a time, and the headers of the rest.
type merger struct {
	Merged
	first  *file
	specs  map[string]*file // one for each way in which the sweep was typed
	shards map[uint64]*file // a finished one, if there is any
}

// Merge reads files, and the shards in directories. It fails unless they make one whole sweep.
func Merge(paths ...string) (*Merged, error) {
	m := &merger{specs: map[string]*file{}, shards: map[uint64]*file{}}
	m.scheduler = schedule.New(schedule.Config{}, schedule.Records{})
	for _, path := range paths {
		if err := m.addPath(path); err != nil {
			return nil, err
		}
	}
	if m.first == nil {
		return nil, fmt.Errorf("%s has no file from 'hopsweep run --shard I/N'", paths[0])
	}
	return &m.Merged, m.finish()
}

func (m *merger) addPath(path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return m.add(path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		inside := filepath.Join(path, entry.Name())
		if info, _ := os.Stat(inside); info == nil || !info.Mode().IsRegular() || strings.HasPrefix(entry.Name(), ".") { // a file that is being saved is hidden
			continue
		}
		if err := m.add(inside); err != nil && !errors.Is(err, errNotAShard) {
			return err
		}
	}
	return err
}

func (m *merger) add(path string) error {
	f, err := load(path)
	if err != nil {
		return err
	}
	defer func() { f.Spans = nil }()
	m.Paths, m.first, m.specs[string(f.Spec)] = append(m.Paths, path), cmp.Or(m.first, f), cmp.Or(m.specs[string(f.Spec)], f)
	switch had := m.shards[f.Shard]; {
	case f.Shards != m.first.Shards:
		return fmt.Errorf("%s is one of %d shards, and %s one of %d: merge the files of one N", path, f.Shards, m.first.path, m.first.Shards)
	case had == nil || !had.Done:
		if m.shards[f.Shard] = f; f.Done {
			return f.restore(m.scheduler)
		}
	case f.Done && f.Checksum != had.Checksum:
		return cmp.Or(differ(f, had), fmt.Errorf("%s, from %q, and %s, from %q, count shard %d differently: run it on a third machine, to see which is at fault", path, f.Machine, had.path, had.Machine, f.Shard))
	case f.Done:
		m.Repeats++
	}
	return nil
}

func (m *merger) finish() (err error) {
	model := cmp.Or(m.shards[1], m.first)
	if model.hasPatterns() || model.spec.GetPatternsDigest() == "" {
		if m.Sweep, err = model.sweep(); err != nil {
			return err
		}
	}
	for _, text := range slices.Sorted(maps.Keys(m.specs)) {
		if f := m.specs[text]; m.Sweep == nil || !resolvesTo(f.spec, m.Sweep) {
			err = cmp.Or(err, differ(f, model))
		}
	}
	if err = errors.Join(err, m.checkWhole()); err != nil {
		return err
	}
	m.scheduler.Add(m.Sweep.Sweep)
	if p := m.scheduler.Progress(m.Sweep.Name); p.Done < p.Points {
		return fmt.Errorf("the shards lack trials of %d points: merge them with the hopsweep that wrote them, or run them again", p.Points-p.Done)
	}
	return nil
}

// differ names what two files' specs do not share, if anything.
func differ(a, b *file) error {
	var ours, theirs []string
	fields := a.spec.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if our, their := setting(a.spec, fields.Get(i)), setting(b.spec, fields.Get(i)); our != their {
			ours, theirs = append(ours, our), append(theirs, their)
		}
	}
	if ours == nil {
		return nil
	}
	return fmt.Errorf("%s has %s, and %s has %s: merge the files of one sweep", a.path, strings.Join(ours, ", "), b.path, strings.Join(theirs, ", "))
}

func setting(s *pb.Spec, field protoreflect.FieldDescriptor) string {
	name := spec.FlagName(string(field.Name()))
	if !s.ProtoReflect().Has(field) {
		return "no " + name
	}
	return fmt.Sprintf("%s %q", name, s.ProtoReflect().Get(field).String())
}

func (m *merger) checkWhole() error {
	missing := m.list(func(f *file) bool { return f == nil })
	unfinished := m.list(func(f *file) bool { return f != nil && !f.Done })
	var faults []string
	if missing != "" {
		faults = append(faults, "missing: "+missing)
	}
	if unfinished != "" {
		faults = append(faults, "unfinished: "+unfinished)
	}
	if faults == nil {
		return nil
	}
	return fmt.Errorf("of %d shards, these are %s. Run those again, as with sbatch --array=%s, and merge all the files",
		m.first.Shards, strings.Join(faults, "; and these are "), m.list(func(f *file) bool { return f == nil || !f.Done }))
}

// list returns the numbers of some shards as batch systems take them: 2,5-9.
func (m *merger) list(wanted func(*file) bool) string {
	var runs []string
	for i := uint64(1); i <= m.first.Shards; i++ {
		if !wanted(m.shards[i]) {
			continue
		}
		first := i
		for i < m.first.Shards && wanted(m.shards[i+1]) {
			i++
		}
		if runs = append(runs, fmt.Sprint(first)); i > first {
			runs[len(runs)-1] += fmt.Sprint("-", i)
		}
	}
	return strings.Join(runs, ",")
}
