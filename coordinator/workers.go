package coordinator

import (
	"cmp"
	"context"
	"maps"
	"net/netip"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func (c *Coordinator) register(hello *pb.Hello) (err error) {
	if _, notAddress := netip.ParseAddrPort(hello.GetGossip()); notAddress != nil || len(hello.GetGossip()) > maxName {
		hello.Gossip = ""
	} else {
		c.node.Remember(hello.GetGossip()) // even if gossip itself is blocked now
	}
	c.driver.Do(func(*schedule.Scheduler) {
		if len(c.connected) >= maxWorkers {
			err = status.Errorf(codes.ResourceExhausted, "a coordinator takes up to %d workers", maxWorkers)
			return
		}
		c.connected[hello.GetName()] = hello
	})
	return err
}

func (c *Coordinator) unregister(hello *pb.Hello) {
	c.driver.Do(func(*schedule.Scheduler) {
		if c.connected[hello.GetName()] == hello {
			delete(c.connected, hello.GetName())
		}
	})
}

func (c *Coordinator) isIdle(name string) bool {
	var now schedule.WorkerStatus
	c.driver.Do(func(s *schedule.Scheduler) { now, _ = s.WorkerStatus(name) })
	return now.Shards == 0
}

// ListWorkers is a call of the API.
func (c *Coordinator) ListWorkers(context.Context, *pb.ListWorkersRequest) (*pb.ListWorkersResponse, error) {
	all := map[string]*pb.Worker{}
	for _, member := range c.node.Members() {
		if len(member.Addresses) == 0 {
			all[member.Name] = &pb.Worker{Name: member.Name, Host: member.Host, State: "not connected", Gossip: member.Gossip}
		}
	}
	c.driver.Do(func(s *schedule.Scheduler) {
		for name, hello := range c.connected {
			if now, ok := s.WorkerStatus(name); ok {
				all[name] = &pb.Worker{
					Name: name, Host: hello.GetHost(), State: workerState(now), Kernel: hello.GetKernel(),
					Gossip:  cmp.Or(all[name].GetGossip(), hello.GetGossip()), // it may have moved since its hello
					Threads: hello.GetThreads(), Memory: hello.GetMemory(), Shards: new(uint32(now.Shards)), Trials: &now.Trials, TrialsPerSecond: &now.Speed,
				}
			}
		}
		for host, reason := range s.Banned() {
			all[host] = &pb.Worker{Name: host, Host: host, State: "shut out", Note: reason}
		}
	})
	response := &pb.ListWorkersResponse{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		response.Workers = append(response.Workers, all[name])
	}
	return response, nil
}

func workerState(now schedule.WorkerStatus) string {
	switch {
	case now.Draining:
		return "draining"
	case now.Shards > 0:
		return "busy"
	}
	return "idle"
}
