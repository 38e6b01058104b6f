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
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Merged is a sweep, from the files of its shards.
type Merged struct {
	Sweep   *spec.Sweep
	Notice  string    // that of [spec.Resolve]
	Lacking error     // which shards are not there whole, if any
	Paths   []string  // of the files
	Repeats int       // those that had a finished shard again
	Oldest  time.Time // when the first was saved

	scheduler *schedule.Scheduler
}

// Table returns the rows, as [schedule.Scheduler.Table] does.
func (m *Merged) Table(tried bool) schedule.Table { return m.scheduler.Table(m.Sweep.Name, tried) }

// A merger adds up finished shards as it reads them, and keeps only their headers.
type merger struct {
	Merged
	count    uint64
	shards   map[uint64]*file // a finished one, if there is any
	variants []*variant
}

// A variant is the files whose specs were typed alike.
type variant struct {
	spec   *pb.Spec
	path   string // of one
	shards map[uint64]bool
}

// Merge reads files, and the shards in directories. It fails unless they are of one sweep.
func Merge(paths ...string) (*Merged, error) {
	m := &merger{shards: map[uint64]*file{}}
	m.scheduler = schedule.New(schedule.Config{}, schedule.Records{})
	for _, path := range paths {
		if err := m.addPath(path); err != nil {
			return nil, err
		}
	}
	if len(m.Paths) == 0 {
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
	if m.Paths = append(m.Paths, path); m.Oldest.IsZero() || f.saved.Before(m.Oldest) {
		m.Oldest = f.saved
	}
	if m.count = cmp.Or(m.count, f.Shards); f.Shards != m.count {
		return fmt.Errorf("%s is one of %d shards, and %s one of %d: merge the files of one N", path, f.Shards, m.Paths[0], m.count)
	}
	m.variantOf(f).shards[f.Shard] = true
	switch had := m.shards[f.Shard]; {
	case had == nil || !had.Done:
		if m.shards[f.Shard] = f; f.Done {
			return f.restore(m.scheduler)
		}
	case f.Done && f.Checksum != had.Checksum && proto.Equal(f.spec, had.spec):
		return fmt.Errorf("%s, from %q, and %s, from %q, count shard %d differently: run it on a third machine, to see which is at fault", path, f.Machine, had.path, had.Machine, f.Shard)
	case f.Done:
		m.Repeats++
	}
	return nil
}

func (m *merger) variantOf(f *file) *variant {
	if i := slices.IndexFunc(m.variants, func(v *variant) bool { return proto.Equal(v.spec, f.spec) }); i >= 0 {
		return m.variants[i]
	}
	v := &variant{f.spec, f.path, map[uint64]bool{}}
	m.variants = append(m.variants, v)
	return v
}

func (m *merger) finish() (err error) {
	m.Lacking = m.lacking()
	model := m.shards[slices.Min(slices.Collect(maps.Keys(m.shards)))]
	if model.Shard != 1 && model.spec.GetPatternsDigest() != "" { // only the first has the patterns
		return m.Lacking
	}
	if m.Sweep, m.Notice, err = model.sweep(); err != nil {
		return err
	}
	for _, v := range m.variants {
		if !resolvesTo(v.spec, m.Sweep) {
			return m.mismatch(v, m.variantOf(model))
		}
	}
	for _, f := range m.shards {
		if err := f.restore(m.scheduler); err != nil { // only the unfinished have any spans left
			return err
		}
	}
	m.scheduler.Add(m.Sweep.Sweep)
	if p := m.scheduler.Progress(m.Sweep.Name); m.Lacking == nil && p.Done < p.Points {
		return fmt.Errorf("the shards lack trials of %d points: merge them with the hopsweep that wrote them, or remove them and run them again", p.Points-p.Done)
	}
	return nil
}

func (m *merger) mismatch(a, b *variant) error {
	describe := func(v *variant, settings string) string {
		return fmt.Sprintf("\n  shards %s, such as %s: %s", m.list(func(i uint64) bool { return v.shards[i] }), v.path, settings)
	}
	ofA, ofB := differences(a.spec, b.spec)
	return fmt.Errorf("the files are of different sweeps, so leave out those of one:%s%s", describe(b, ofB), describe(a, ofA))
}

func (m *merger) lacking() error {
	again := m.list(func(i uint64) bool { return m.shards[i] == nil || !m.shards[i].Done })
	if again == "" {
		return nil
	}
	state := "missing"
	if unfinished := m.list(func(i uint64) bool { return m.shards[i] != nil && !m.shards[i].Done }); unfinished == again {
		state = "unfinished"
	} else if unfinished != "" {
		state = "missing, or unfinished (" + unfinished + ")"
	}
	return fmt.Errorf("of %d shards, these are %s: %s", m.count, state, again)
}

// list returns the numbers of some shards as batch systems take them: 2,5-9.
func (m *merger) list(wanted func(shard uint64) bool) string {
	var runs []string
	for i := uint64(1); i <= m.count; i++ {
		if !wanted(i) {
			continue
		}
		first := i
		for i < m.count && wanted(i+1) {
			i++
		}
		if runs = append(runs, fmt.Sprint(first)); i > first {
			runs[len(runs)-1] += fmt.Sprint("-", i)
		}
	}
	return strings.Join(runs, ",")
}
