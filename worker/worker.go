// Package worker joins a cluster, and runs the shards that it is sent.
//
// Trials run in a child process, which the worker feeds through pipes. The child
// can have a low priority while heartbeats do not, and a trial that kills it
// is reported, where it would otherwise take down one lab machine after another.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/credentials"
	"github.com/hopsweep/hopsweep/internal/gossip"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Config says how to work.
type Config struct {
	Token     *credentials.Token
	Addresses []string // of the coordinator, to try beside those that gossip gives
	Join      []string // members, besides the token's
	Gossip    string
	Host      string
	Kernel    *kernel.Kernel
	Threads   int
	Memory    int64
	Command   []string // starts a process that calls [Compute]
	Nice      int
	IdleExit  time.Duration // or 0 for never
	Log       *slog.Logger
}

type worker struct {
	Config
	name    string
	conn    *credentials.Conn
	node    *gossip.Node
	idle    *time.Timer // runs while it holds no order
	trouble string      // the last that was logged, so that it is not repeated
	joined  bool        // ever
}

const (
	retryEvery  = 200 * time.Millisecond
	longestRest = time.Minute
)

// Run works until ctx ends, and then hands in the trials that have finished.
// It outlasts any loss of its coordinator, and fails only if it is refused, or idles out before it has reached one.
func Run(ctx context.Context, config Config) (err error) {
	if err := trial.CheckKernel(context.WithoutCancel(ctx), config.Kernel); err != nil {
		return err
	}
	w := &worker{Config: config, name: config.Host + "-" + strings.ToLower(rand.Text()[:6])}
	if w.conn, err = w.Token.Dial(w.Addresses); err != nil {
		return err
	}
	defer w.conn.Close()
	w.node, err = gossip.Start(gossip.Config{
		Self: gossip.Member{Name: w.name, Host: w.Host}, Key: w.Token.GossipKey,
		Bind: w.Gossip, Seeds: slices.Concat(w.Join, w.Token.Gossip), Log: w.Log,
	})
	if err != nil {
		return err
	}

	var loops sync.WaitGroup
	defer loops.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	loops.Go(func() { w.node.Run(ctx) })
	loops.Go(func() { w.followGossip(ctx) })
	if w.IdleExit == 0 {
		w.IdleExit = math.MaxInt64
	}
	w.idle = time.AfterFunc(w.IdleExit, func() {
		w.Log.Info("leaving, with no work for a time", "idle", w.IdleExit)
		stop(errIdle)
	})
	defer w.idle.Stop()

	for rest := retryEvery; ; {
		began, err := time.Now(), w.session(ctx)
		if ctx.Err() == nil && !w.outlasts(err) {
			return credentials.Explain(err, nil)
		}
		// A machine on which everything crashes must not keep taking shards from the others.
		if rest = min(2*rest, longestRest); !errors.Is(err, errCrashed) || time.Since(began) > longestRest {
			rest = retryEvery
		}
		if !pause(ctx, rest) {
			break
		}
	}
	// A batch job that could never work must not look like one that ran out of work.
	if !w.joined && errors.Is(context.Cause(ctx), errIdle) {
		return fmt.Errorf("no coordinator was reached at %s in %s: start it, open its port to this machine, or give --coordinator", strings.Join(w.addresses(), " or "), w.IdleExit)
	}
	w.Log.Info("left")
	return nil
}

var errIdle = errors.New("idle")

func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// outlasts reports whether it is worth trying again after an error, and if so logs it.
func (w *worker) outlasts(err error) bool {
	switch status.Code(err) {
	case codes.Unauthenticated, codes.PermissionDenied, codes.FailedPrecondition, codes.InvalidArgument, codes.Unimplemented:
		return false
	default:
	}
	reason := credentials.Explain(err, w.addresses()).Error()
	if gist, _, _ := strings.Cut(reason, "("); gist != w.trouble {
		w.trouble = gist
		w.Log.Warn("not working, and trying again", "reason", reason)
	}
	return true
}

func (w *worker) addresses() []string {
	heard := slices.DeleteFunc(w.node.Coordinators(), func(address string) bool { return slices.Contains(w.Addresses, address) })
	return slices.Concat(w.Addresses, heard)
}

func (w *worker) followGossip(ctx context.Context) {
	for known := w.Addresses; pause(ctx, retryEvery); {
		if addresses := w.addresses(); !slices.Equal(addresses, known) {
			known = addresses
			w.conn.SetAddresses(known)
		}
	}
}

func (w *worker) hello() *pb.WorkRequest {
	return &pb.WorkRequest{Message: &pb.WorkRequest_Hello{Hello: &pb.Hello{
		Name: w.name, Host: w.Host, Threads: uint32(w.Threads), Memory: uint64(w.Memory),
		Kernel: w.Kernel.Name(), ModelVersion: trial.ModelVersion, Gossip: w.node.Address(),
	}}}
}
