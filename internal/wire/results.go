package wire

import (
	"fmt"
	"strings"
	"time"

	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// EncodeResult returns a result's message.
func EncodeResult(result schedule.Result) *pb.WorkRequest {
	message := &pb.Result{Id: result.ID}
	for _, part := range result.Parts {
		encoded := &pb.Part{Elapsed: int64(part.Elapsed), Fault: part.Fault}
		for i := range part.Tallies {
			encoded.Tallies = append(encoded.Tallies, part.Tallies[i].Append(nil))
		}
		message.Parts = append(message.Parts, encoded)
	}
	return &pb.WorkRequest{Message: &pb.WorkRequest_Result{Result: message}}
}

// DecodeResult returns the result of a message.
func DecodeResult(message *pb.Result) (schedule.Result, error) {
	result := schedule.Result{ID: message.GetId()}
	room := schedule.MaxTallies
	for _, encoded := range message.GetParts() {
		if room -= max(1, len(encoded.GetTallies())); room < 0 {
			return result, fmt.Errorf("it has more than %d tallies", schedule.MaxTallies)
		}
		part := schedule.Part{Tallies: make([]trial.Tally, len(encoded.GetTallies())), Elapsed: time.Duration(encoded.GetElapsed()), Fault: Brief(encoded.GetFault())}
		for i, data := range encoded.GetTallies() {
			if err := part.Tallies[i].UnmarshalBinary(data); err != nil {
				return result, err
			}
		}
		result.Parts = append(result.Parts, part)
	}
	return result, nil
}

// Brief cuts a worker's text to a size that every row of a page can carry.
func Brief(text string) string { return strings.ToValidUTF8(text[:min(len(text), 200)], "") }
