package store

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"unique"

	"go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
)

// Commit stores a scheduler's changes.
func (s *Store) Commit(changes schedule.Records) error {
	return s.update(func(tx *bbolt.Tx) error {
		err := errors.Join(
			putAll(tx.Bucket(spansBucket), changes.Spans, func(span *schedule.Span) []byte {
				if span == nil {
					return nil
				}
				return encode(*span)
			}),
			putAll(tx.Bucket(auditsBucket), changes.Audits, func(spans []schedule.Span) []byte { return encode(spans...) }))
		for host, reason := range changes.Banned {
			err = errors.Join(err, tx.Bucket(bannedBucket).Put([]byte(host), []byte(reason)))
		}
		return err
	})
}

// putAll goes in order, since bbolt takes quadratic time over many keys that are not.
func putAll[T any](bucket *bbolt.Bucket, records map[schedule.SpanID]T, encode func(T) []byte) (err error) {
	for _, id := range slices.SortedFunc(maps.Keys(records), schedule.SpanID.Compare) {
		key := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(id.Key[:], id.Head), id.First)
		if value := encode(records[id]); value == nil {
			err = bucket.Delete(key)
		} else {
			err = bucket.Put(key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func encode(spans ...schedule.Span) (value []byte) {
	for i := range spans {
		var room [200]byte
		value = protowire.AppendBytes(protowire.AppendString(value, spans[i].Host), spans[i].Tally.Append(room[:0]))
	}
	return value
}

var errDamaged = errors.New("a record is damaged")

func decode(key, value []byte) (id schedule.SpanID, spans []schedule.Span, err error) {
	const keyBytes = len(trial.Key{})
	if len(key) != keyBytes+16 || len(value) == 0 {
		return id, nil, errDamaged
	}
	id.Key, id.Head, id.First = trial.Key(key), binary.BigEndian.Uint64(key[keyBytes:]), binary.BigEndian.Uint64(key[keyBytes+8:])
	for len(value) > 0 {
		host, hostSize := protowire.ConsumeString(value)
		tally, tallySize := protowire.ConsumeBytes(value[max(hostSize, 0):])
		if hostSize < 0 || tallySize < 0 {
			return id, nil, errDamaged
		}
		span := schedule.Span{First: id.First, Host: unique.Make(host).Value()}
		if err := span.Tally.UnmarshalBinary(tally); err != nil {
			return id, nil, err
		}
		spans, value = append(spans, span), value[hostSize+tallySize:]
	}
	return id, spans, nil
}

func loadRecords(tx *bbolt.Tx) (schedule.Records, error) {
	records := schedule.NewRecords()
	return records, errors.Join(
		tx.Bucket(spansBucket).ForEach(func(key, value []byte) error {
			id, spans, err := decode(key, value)
			if err == nil {
				records.Spans[id] = &spans[0]
			}
			return err
		}),
		tx.Bucket(auditsBucket).ForEach(func(key, value []byte) error {
			id, spans, err := decode(key, value)
			records.Audits[id] = spans
			return err
		}),
		tx.Bucket(bannedBucket).ForEach(func(host, reason []byte) error {
			records.Banned[string(host)] = string(reason)
			return nil
		}))
}
