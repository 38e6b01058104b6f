package shardfile

import (
	"fmt"
	"os"

	"google.golang.org/protobuf/proto"

	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/store"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Resume gives a scheduler what an earlier run of the shard left in a file, and
// reports whether there was any. It takes any other content as the user's to replace.
func (s Shard) Resume(path string, scheduler *schedule.Scheduler) (bool, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return false, fmt.Errorf("a shard is saved as it goes, so it needs a plain file in the place of %s", path)
	}
	f, _ := load(path)
	switch {
	case f == nil || f.Shards != s.Count || !resolvesTo(f.spec, s.Whole):
		return false, nil
	case f.Shard != s.Index:
		return false, fmt.Errorf("%s has shard %d/%d of this sweep: give each shard a file of its own", path, f.Shard, f.Shards)
	}
	return true, f.restore(scheduler)
}

// resolvesTo reports whether a spec is that of a sweep, though perhaps typed in another way.
func resolvesTo(spec *pb.Spec, sw *store.Sweep) bool {
	if proto.Equal(spec, sw.Spec) {
		return true
	}
	other, _, err := store.NewSweep("", spec, sw.File)
	return err == nil && spec.GetPatternsDigest() == sw.Spec.GetPatternsDigest() && other.Fingerprint() == sw.Fingerprint()
}
