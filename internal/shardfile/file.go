// Package shardfile keeps one portion of a sweep in a file, and merges such files. docs/batch.md gives the format.
package shardfile

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/wire"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Version changes whenever an older hopsweep could misread a file, or would deal its trials otherwise.
const Version = 1

// MaxShards is the most that a sweep may be cut into.
const MaxShards = 1_000_000

// Host is the scheduler's name for whatever runs a shard, so that its spans join when it is resumed elsewhere.
const Host = "shard"

type file struct {
	Version      int             `json:"hopsweep_shard"`
	ModelVersion int             `json:"model_version"`
	Shard        uint64          `json:"shard"`
	Shards       uint64          `json:"shards"`
	Done         bool            `json:"done"`
	Machine      string          `json:"machine"`
	Spec         json.RawMessage `json:"spec"`
	Checksum     string          `json:"spans_sha256"`
	Patterns     []*pb.Patterns  `json:"patterns,omitempty"`
	Spans        []span          `json:"spans"`

	path  string
	saved time.Time
	spec  *pb.Spec
}

type span struct {
	Key   []byte `json:"key"`
	First uint64 `json:"first"`
	Tally []byte `json:"tally"`
}

func (f *file) sum() string {
	hash := sha256.New()
	var record []byte
	for _, s := range f.Spans {
		record = append(binary.BigEndian.AppendUint64(append(record[:0], s.Key...), s.First), s.Tally...)
		hash.Write(record)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

var (
	errNotAShard = errors.New("it is not a file from 'hopsweep run --shard I/N'")
	errDamaged   = errors.New("it is damaged: copy it again, or run its shard again")
)

func load(path string) (*file, error) {
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := read(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	info, err := r.Stat()
	if err != nil {
		return nil, err
	}
	f.path, f.saved = path, info.ModTime()
	return f, nil
}

func read(r io.Reader) (*file, error) {
	f := &file{spec: &pb.Spec{}}
	text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(40) // any failure comes again
	marked, decoder := bytes.Contains(start, []byte(`"hopsweep_shard"`)), json.NewDecoder(text)
	switch err := decoder.Decode(f); {
	case errors.As(err, new(*os.PathError)):
		return nil, err
	case f.Version > Version:
		return nil, fmt.Errorf("it has format %d, and this hopsweep reads format %d: upgrade hopsweep", f.Version, Version)
	case f.Version < 1 && marked:
		return nil, errDamaged
	case f.Version < 1:
		return nil, errNotAShard
	case f.ModelVersion != trial.ModelVersion:
		return nil, fmt.Errorf("it has model version %d, and this hopsweep has %d, which counts differently: use one version for all shards and their merge", f.ModelVersion, trial.ModelVersion)
	case decoder.More():
		return nil, errors.New("it has more after its end: give each shard's file as it was written, not joined to others")
	case err != nil || f.Shard < 1 || f.Shard > f.Shards || f.Shards > MaxShards || f.Checksum != f.sum():
		return nil, errDamaged
	}
	if err := protojson.Unmarshal(f.Spec, f.spec); err != nil {
		return nil, fmt.Errorf("it may be from a newer hopsweep: %w", err)
	}
	return f, nil
}

// restore moves its spans to a scheduler.
func (f *file) restore(scheduler *schedule.Scheduler) error {
	for _, s := range f.Spans {
		counted := schedule.Span{First: s.First, Host: Host}
		if len(s.Key) != len(trial.Key{}) || counted.Tally.UnmarshalBinary(s.Tally) != nil || s.First+counted.Tally.Trials <= s.First {
			return fmt.Errorf("%s: %w", f.path, errDamaged)
		}
		scheduler.Restore(trial.Key(s.Key), counted, f.spec.GetSearch() == "")
	}
	f.Spans = nil
	return nil
}

// sweep is [spec.Resolve], with the file's own spec and patterns.
func (f *file) sweep() (sw *spec.Sweep, notice string, err error) {
	var patterns *pattern.File
	if digest := f.spec.GetPatternsDigest(); digest != "" {
		var assembly wire.Assembly
		for _, chunk := range f.Patterns {
			err = cmp.Or(err, assembly.Add(chunk))
		}
		if patterns, _ = assembly.Take(); err != nil || patterns == nil || patterns.Digest != digest {
			return nil, "", fmt.Errorf("%s: %w", f.path, errDamaged)
		}
	}
	if sw, notice, err = spec.Resolve("", f.spec, patterns); err != nil {
		err = fmt.Errorf("%s: %w", f.path, err)
	}
	return sw, notice, err
}
