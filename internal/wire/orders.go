// Package wire turns orders, results and patterns into their messages, and back.
package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// An Encoder keeps the specs of a few points, since the next order mostly has the same.
type Encoder map[trial.Point]*pb.Spec

func (e Encoder) spec(p *trial.Point) *pb.Spec {
	s := e[*p]
	if s == nil {
		if len(e) == 32 {
			clear(e)
		}
		s = spec.OfPoint(p)
		e[*p] = s
	}
	return s
}

// Order returns an order's message, and the files that its points need.
func (e Encoder) Order(order *schedule.Order) (*pb.Order, []*pattern.File) {
	message := &pb.Order{Id: order.ID, Limit: int64(order.Limit), Ranges: make([]*pb.Range, len(order.Shard))}
	var files []*pattern.File
	indices := map[*trial.Point]uint32{}
	for i, trials := range order.Shard {
		r := &pb.Range{First: trials.First, Count: trials.Count}
		for _, p := range trials.Points {
			if _, ok := indices[p]; !ok {
				indices[p] = uint32(len(message.Points))
				message.Points = append(message.Points, e.spec(p))
				if p.Patterns != nil {
					files = append(files, p.Patterns)
				}
			}
			r.Points = append(r.Points, indices[p])
		}
		message.Ranges[i] = r
	}
	return message, files
}

// DecodeOrder returns the order of a message, given files by their digests.
func DecodeOrder(message *pb.Order, files map[string]*pattern.File) (*schedule.Order, error) {
	points := make([]*trial.Point, len(message.GetPoints()))
	for i, s := range message.GetPoints() {
		if len(s.ProtoReflect().GetUnknown()) > 0 {
			return nil, errors.New("a point has a parameter that this version of hopsweep lacks: upgrade the worker")
		}
		grid, _, err := spec.Grid(s, files[s.GetPatternsDigest()]).Expand()
		if err != nil {
			return nil, err
		}
		if len(grid) != 1 {
			return nil, fmt.Errorf("a point of an order is a grid of %d", len(grid))
		}
		points[i] = &grid[0].Point
	}
	order := &schedule.Order{ID: message.GetId(), Limit: time.Duration(message.GetLimit())}
	for _, r := range message.GetRanges() {
		trials := trial.Range{First: r.GetFirst(), Count: r.GetCount()}
		for _, index := range r.GetPoints() {
			if int(index) >= len(points) {
				return nil, fmt.Errorf("a range has point %d of %d", index, len(points))
			}
			trials.Points = append(trials.Points, points[index])
		}
		order.Shard = append(order.Shard, trials)
	}
	return order, nil
}
