package wire

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func marshal(f *testing.F, message proto.Message) []byte {
	data, err := proto.Marshal(message)
	if err != nil {
		f.Fatal(err)
	}
	return data
}

// FuzzOrder checks that an order has just the points of its message, and is the same after another trip.
func FuzzOrder(f *testing.F) {
	file := pattern.NewFile("", pattern.NewSet(30, 7))
	files := map[string]*pattern.File{file.Digest: file}
	for _, text := range []string{
		`id: 7 limit: 1000 points {n: "100" m: "5" noise: "0.1" noise_model: "bernoulli"} points {n: "100" m: "5" seed: 0} ranges {points: [1, 0] first: 10 count: 5}`,
		`points {patterns_digest: "` + file.Digest + `" theta_schedule: "0.5/0"} ranges {points: 0 count: 1}`,
		`points {n: "100" m: "5" activity: "0.1" rule: "covariance" temperature: "0.5"} ranges {points: 0 count: 1} ranges {points: 0 first: 1 count: 1}`,
		`points {n: "100" m: "5"} ranges {points: 1 count: 1}`,
		`points {n: "100,200" m: "5"} ranges {points: 0 count: 1}`,
	} {
		var message pb.Order
		if err := prototext.Unmarshal([]byte(text), &message); err != nil {
			f.Fatal(err)
		}
		f.Add(marshal(f, &message))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var message pb.Order
		if proto.Unmarshal(data, &message) != nil || bytes.Count(data, []byte(":")) > 1 { // or a million points may be expanded
			return
		}
		order, err := DecodeOrder(&message, files)
		if err != nil {
			return
		}
		sent, _ := Encoder{}.Order(order)
		again, err := DecodeOrder(sent, files)
		if err != nil || again.ID != message.GetId() || int64(again.Limit) != message.GetLimit() || len(again.Shard) != len(message.GetRanges()) {
			t.Fatalf("%v came back as %+v, %v", &message, again, err)
		}
		for i, r := range message.GetRanges() {
			got := again.Shard[i]
			if got.First != r.GetFirst() || got.Count != r.GetCount() || len(got.Points) != len(r.GetPoints()) ||
				!slices.EqualFunc(got.Points, order.Shard[i].Points, func(a, b *trial.Point) bool { return a.Key() == b.Key() }) {
				t.Fatalf("%v came back as %+v", r, got)
			}
			for j, index := range r.GetPoints() {
				for n := range strings.SplitSeq(message.GetPoints()[index].GetN(), ",") {
					if asked, err := strconv.Atoi(n); err == nil && asked != got.Points[j].N {
						t.Fatalf("%v is run at n = %d", message.GetPoints()[index], got.Points[j].N)
					}
				}
			}
		}
	})
}

// FuzzResult checks that a result is within the scheduler's limits, and is the same after another trip.
func FuzzResult(f *testing.F) {
	for _, parts := range [][]schedule.Part{
		{{Tallies: []trial.Tally{{Trials: 3, Margins: -1}, {}}, Elapsed: time.Second}, {}},
		{{Fault: "x" + strings.Repeat("é", 200)}},
		make([]schedule.Part, schedule.MaxTallies+1),
	} {
		f.Add(marshal(f, EncodeResult(schedule.Result{ID: 7, Parts: parts}).GetResult()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var message pb.Result
		if proto.Unmarshal(data, &message) != nil {
			return
		}
		result, err := DecodeResult(&message)
		if err != nil {
			return
		}
		if again, err := DecodeResult(EncodeResult(result).GetResult()); err != nil || !reflect.DeepEqual(again, result) {
			t.Fatalf("%+v came back as %+v, %v", result, again, err)
		}
		tallies := 0
		for i, part := range result.Parts {
			tallies += max(1, len(part.Tallies))
			if sent := message.GetParts()[i]; len(part.Tallies) != len(sent.GetTallies()) || (part.Fault == "") != (sent.GetFault() == "") ||
				len(part.Fault) > 200 || !utf8.ValidString(part.Fault) {
				t.Fatalf("%v gives %+v", sent, part)
			}
		}
		if tallies > schedule.MaxTallies || len(result.Parts) != len(message.GetParts()) {
			t.Fatalf("%d parts give %d, with %d tallies", len(message.GetParts()), len(result.Parts), tallies)
		}
	})
}

// FuzzChunks checks that a file has each bit that was sent in two chunks, and no other.
func FuzzChunks(f *testing.F) {
	f.Add(uint32(8), []byte{0x0f}, uint32(8), []byte{0x33, 0xff})
	f.Add(uint32(65), []byte("12345678\x01"), uint32(65), []byte{})
	f.Add(uint32(1<<32-1), []byte{}, uint32(1<<24), []byte{1})
	f.Add(uint32(4), []byte{0b1010_0000}, uint32(4), []byte{}) // from numpy.packbits in its default order
	f.Fuzz(func(t *testing.T, n uint32, first []byte, nextN uint32, next []byte) {
		var a Assembly
		if a.Add(&pb.Patterns{N: n, Rows: first}) != nil || a.Add(&pb.Patterns{N: nextN, Rows: next}) != nil {
			return
		}
		sent := slices.Concat(first, next)
		file, err := a.Take()
		if (err != nil) != (len(sent) == 0) || n != nextN {
			t.Fatalf("%x at n = %d and %d gives %v", sent, n, nextN, err)
		} else if err != nil {
			return
		}
		var back []byte
		for chunk := range Chunks(file.Set) {
			back = append(back, chunk.GetRows()...)
		}
		if file.N != int(n) || !bytes.Equal(back, sent) {
			t.Fatalf("%x at n = %d came back as %x", sent, n, back)
		}
		for p := range file.M {
			for i := range file.N {
				if want := sent[p*len(sent)/file.M+i/8] >> (i % 8) & 1; file.Row(p).Bit(i) != uint64(want) {
					t.Fatalf("%x at n = %d: neuron %d of pattern %d is not %d", sent, n, i, p, want)
				}
			}
		}
	})
}
