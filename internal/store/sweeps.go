package store

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

type sweepRecord struct {
	ModelVersion int             `json:"model_version"`
	Stopped      bool            `json:"stopped"`
	Digest       string          `json:"patterns_digest,omitempty"`
	Spec         json.RawMessage `json:"spec"`
}

// PutSweep stores a sweep and its patterns, in the place of any of that name.
func (s *Store) PutSweep(sw *spec.Sweep) error {
	text, err := protojson.Marshal(sw.Spec)
	if err != nil {
		return err
	}
	value, err := json.Marshal(sweepRecord{trial.ModelVersion, sw.Stopped, sw.Spec.GetPatternsDigest(), text})
	if err != nil {
		return err
	}
	return s.update(func(tx *bbolt.Tx) error {
		if sw.File != nil {
			if err := putFile(tx.Bucket(patternsBucket), sw.File); err != nil {
				return err
			}
		}
		return tx.Bucket(sweepsBucket).Put([]byte(sw.Name), value)
	})
}

func putFile(files *bbolt.Bucket, file *pattern.File) error {
	if files.Bucket([]byte(file.Digest)) != nil {
		return nil
	}
	chunks, err := files.CreateBucket([]byte(file.Digest))
	if err != nil {
		return err
	}
	var index uint32
	for chunk := range wire.Chunks(file.Set) {
		value, err := proto.Marshal(chunk)
		if err = cmp.Or(err, chunks.Put(binary.BigEndian.AppendUint32(nil, index), value)); err != nil {
			return err
		}
		index++
	}
	return nil
}

// DeleteSweep removes a sweep, and its patterns if no other has them. Its scheduler says which results go.
func (s *Store) DeleteSweep(sw *spec.Sweep) error {
	return s.update(func(tx *bbolt.Tx) error {
		if err := tx.Bucket(sweepsBucket).Delete([]byte(sw.Name)); err != nil || sw.File == nil {
			return err
		}
		used := false
		err := eachSweep(tx, func(_ string, record *sweepRecord) error {
			used = used || record.Digest == sw.File.Digest
			return nil
		})
		if err != nil || used {
			return err
		}
		return tx.Bucket(patternsBucket).DeleteBucket([]byte(sw.File.Digest))
	})
}

func eachSweep(tx *bbolt.Tx, visit func(name string, record *sweepRecord) error) error {
	return tx.Bucket(sweepsBucket).ForEach(func(name, value []byte) error {
		var record sweepRecord
		err := json.Unmarshal(value, &record)
		if err == nil {
			err = visit(string(name), &record)
		}
		if err != nil {
			return fmt.Errorf("the sweep %q: %w", name, err)
		}
		return nil
	})
}

// Load returns the sweeps, by name, and the records.
func (s *Store) Load() (sweeps []*spec.Sweep, records schedule.Records, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		files := map[string]*pattern.File{}
		err := eachSweep(tx, func(name string, record *sweepRecord) (err error) {
			// Its points would have other keys, and its results would be dropped as unused.
			if record.ModelVersion != trial.ModelVersion {
				return fmt.Errorf("it has model version %d, and this hopsweep has %d: use the one that wrote it", record.ModelVersion, trial.ModelVersion)
			}
			if record.Digest != "" && files[record.Digest] == nil {
				if files[record.Digest], err = loadFile(tx, record.Digest); err != nil {
					return err
				}
			}
			s := &pb.Spec{}
			if err := protojson.Unmarshal(record.Spec, s); err != nil {
				return fmt.Errorf("it may be from a newer hopsweep: %w", err)
			}
			sw, _, err := spec.Resolve(name, s, files[record.Digest])
			sw.Stopped, sweeps = record.Stopped, append(sweeps, sw)
			return err
		})
		if err == nil {
			records, err = loadRecords(tx)
		}
		return err
	})
	if err != nil {
		return nil, records, fmt.Errorf("cannot read %s: %w", s.db.Path(), err)
	}
	return sweeps, records, nil
}

func loadFile(tx *bbolt.Tx, digest string) (*pattern.File, error) {
	var assembly wire.Assembly
	if chunks := tx.Bucket(patternsBucket).Bucket([]byte(digest)); chunks != nil {
		err := chunks.ForEach(func(_, value []byte) error {
			var chunk pb.Patterns
			if err := proto.Unmarshal(value, &chunk); err != nil {
				return err
			}
			return assembly.Add(&chunk)
		})
		if err != nil {
			return nil, err
		}
	}
	if file, err := assembly.Take(); err == nil && file.Digest == digest {
		return file, nil
	}
	return nil, errors.New("its patterns are damaged")
}
