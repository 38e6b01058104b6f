// Package coordinator serves the API and the live page, and shares sweeps between the workers that connect.
package coordinator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/internal/gossip"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	"github.com/hopsweep/hopsweep/internal/store"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

var pace = schedule.Config{ShardTime: time.Second, Lease: 15 * time.Second, Audit: true}

// Config says where a coordinator lives.
type Config struct {
	Dir       string
	Listen    string // HOST:PORT, for gRPC
	Gossip    string // if empty, the port after that
	Advertise string // the host that others reach it by, if not one of its own addresses
	Page      PageConfig
	Log       *slog.Logger
}

// A Coordinator has its store and its ports from Open until Run returns.
type Coordinator struct {
	pb.UnimplementedSweepServiceServer
	pb.UnimplementedWorkServiceServer

	// Addresses are where its API can be reached, and GossipAddresses its gossip.
	Addresses, GossipAddresses []string
	// PageURL is where its live page is, unless that is off.
	PageURL string

	log       *slog.Logger
	store     *store.Store
	authority *credentials.Authority
	listener  net.Listener
	browsers  net.Listener // nil if the page is off
	node      *gossip.Node
	driver    *schedule.Driver

	// These go with the scheduler, and are changed only inside driver.Do.
	sweeps    map[string]*spec.Sweep
	connected map[string]*pb.Hello

	stored storedView

	changing sync.Mutex      // is held while a sweep is created, cancelled or deleted
	uploads  []*pattern.File // that no sweep has yet, the oldest first
}

// Open loads the data directory, binds the ports and writes the tokens.
func Open(config Config) (_ *Coordinator, err error) {
	c := &Coordinator{log: config.Log, connected: map[string]*pb.Hello{}}
	if c.store, err = store.Open(config.Dir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			for _, listener := range []net.Listener{c.listener, c.browsers} {
				if listener != nil {
					err = errors.Join(err, listener.Close())
				}
			}
			err = errors.Join(err, c.store.Close())
		}
	}()
	saved, err := load(c.store)
	if err != nil {
		return nil, err
	}
	c.sweeps, c.driver = saved.sweeps, schedule.NewDriver(saved.Scheduler, c.store)
	if c.authority, err = credentials.Load(config.Dir); err != nil {
		return nil, err
	}
	if c.listener, err = net.Listen("tcp", config.Listen); err != nil {
		return nil, fmt.Errorf("cannot serve on %s, so give another --listen HOST:PORT: %w", config.Listen, err)
	}
	if err := c.listenForBrowsers(config); err != nil {
		return nil, err
	}
	if err := c.announce(config); err != nil {
		return nil, err
	}
	return c, nil
}

// Run serves until ctx ends, and then stores what it has.
func (c *Coordinator) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	g := newGuard(c.authority)
	server := c.newServer(g)
	var loops sync.WaitGroup
	if c.browsers != nil {
		loops.Go(func() { c.servePage(ctx, g) })
	}
	loops.Go(func() { c.node.Run(ctx) })
	loops.Go(func() { c.rememberMembers(ctx) })
	loops.Go(func() {
		c.driver.Run(ctx, func(err error) {
			if err != nil {
				c.log.Error("work is paused", "error", err)
			} else {
				c.log.Warn("the store can be written again, and work goes on")
			}
		})
	})
	context.AfterFunc(ctx, server.Stop) // GracefulStop would wait for every worker and watcher
	err := server.Serve(c.listener)
	if ctx.Err() != nil {
		err = nil
	}
	stop()
	loops.Wait()
	return errors.Join(err, c.driver.Flush(), c.store.Close())
}

// rememberMembers stores where workers gossip, so that a coordinator that has moved can tell them.
func (c *Coordinator) rememberMembers(ctx context.Context) {
	stored := c.store.Members()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(200 * time.Millisecond):
		}
		if members := c.node.Remembered(); !slices.Equal(members, stored) && c.store.PutMembers(members) == nil {
			stored = members
		}
	}
}
