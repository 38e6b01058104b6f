// Package store keeps sweeps and their results in one bbolt file. docs/cluster.md gives its format.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"
)

// Version changes whenever an older hopsweep could misread a store.
const Version = 1

// FileName is the store's file in a data directory.
const FileName = "hopsweep.db"

var (
	metaBucket     = []byte("meta")
	sweepsBucket   = []byte("sweeps")
	patternsBucket = []byte("patterns")
	spansBucket    = []byte("spans")
	auditsBucket   = []byte("audits")
	bannedBucket   = []byte("banned")

	versionKey = []byte("version")
	membersKey = []byte("members")
)

// A Store is a data directory's database, which one process holds at a time.
type Store struct{ db *bbolt.DB }

// Open opens the store of a directory, and makes both if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data directory: %w", err)
	}
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		_ = os.Chmod(dir, 0o700) // a mounted volume may refuse, and each secret is closed as well
	}
	path := filepath.Join(dir, FileName)
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 500 * time.Millisecond, NoFreelistSync: true, FreelistType: bbolt.FreelistMapType})
	if errors.Is(err, berrors.ErrTimeout) {
		return nil, fmt.Errorf("another hopsweep is using %s: stop it, or give another data directory", dir)
	} else if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	s := &Store{db}
	if err := s.prepare(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func (s *Store) prepare() error {
	switch version := string(s.meta(versionKey)); version {
	case strconv.Itoa(Version):
		return nil
	case "":
	default:
		return fmt.Errorf("%s has format %s, from a newer hopsweep, and this one reads format %d: upgrade hopsweep", s.db.Path(), version, Version)
	}
	return s.update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{metaBucket, sweepsBucket, patternsBucket, spansBucket, auditsBucket, bannedBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(versionKey, []byte(strconv.Itoa(Version)))
	})
}

// Close releases the store.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) update(change func(*bbolt.Tx) error) error {
	if err := s.db.Update(change); err != nil {
		return fmt.Errorf("cannot write to the store, so free some space on its disk: %w", err)
	}
	return nil
}

func (s *Store) meta(key []byte) (value []byte) {
	_ = s.db.View(func(tx *bbolt.Tx) error { // it fails only once the store is closed
		if meta := tx.Bucket(metaBucket); meta != nil {
			value = bytes.Clone(meta.Get(key))
		}
		return nil
	})
	return value
}

// Revision changes with every write.
func (s *Store) Revision() (revision int) {
	_ = s.db.View(func(tx *bbolt.Tx) error { // it fails only once the store is closed
		revision = tx.ID()
		return nil
	})
	return revision
}

// Members returns the gossip addresses that were last put.
func (s *Store) Members() []string { return strings.Fields(string(s.meta(membersKey))) }

// PutMembers keeps some gossip addresses.
func (s *Store) PutMembers(addresses []string) error {
	return s.update(func(tx *bbolt.Tx) error {
		return tx.Bucket(metaBucket).Put(membersKey, []byte(strings.Join(addresses, "\n")))
	})
}
