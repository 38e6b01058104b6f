package main

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Each of these benchmarks is one long experiment, so run them with -benchtime 1x.

func timed(run func()) float64 {
	begin := time.Now()
	run()
	return time.Since(begin).Seconds()
}

func BenchmarkWorkersBesideRun(b *testing.B) {
	const sweep = " --n 2000 --load 0.12:0.15:0.01 --noise 0.05,0.1 --trials 500"
	onWorkers := func(flags ...string) float64 {
		l := newLab(b)
		for _, f := range flags {
			defer l.worker(f).kill()
		}
		l.awaitWorkers(len(flags))
		return timed(func() { l.client("submit --wait --name s" + sweep).output() })
	}
	var local, one, two, localPair, pair float64
	for b.Loop() {
		local += timed(func() { start(b, "run --threads 1"+sweep).output() })
		one += onWorkers("")
		two += onWorkers("--host a", "--host b")
		localPair += timed(func() { start(b, "run --threads 2"+sweep).output() })
		pair += onWorkers("--threads 2")
	}
	b.ReportMetric(local/one, "worker/run")
	b.ReportMetric(localPair/pair, "worker/run-on-2-threads")
	b.ReportMetric(one/two, "two-workers/one")
	b.ReportMetric(local/localPair, "two-threads/one")
}

// A crowd is simulated workers, each on its own connection. They sleep for a shard, and hold others in reserve.
type crowd struct{ shards, busy atomic.Int64 }

func (c *crowd) work(b testing.TB, l *lab, name string, each time.Duration) {
	stream, err := join(b, pb.NewWorkServiceClient(l.dial("worker")), hello(name))
	if err != nil {
		b.Error(err)
		return
	}
	orders := make(chan *pb.Order, 8)
	go func() {
		defer close(orders)
		for response, err := stream.Recv(); err == nil; response, err = stream.Recv() {
			if response.GetOrder() != nil {
				orders <- response.GetOrder()
			}
		}
	}()
	go func() {
		for order := range orders {
			c.busy.Add(int64(1e9 * timed(func() { time.Sleep(each) })))
			c.shards.Add(1)
			result := flawless(order)
			for i, r := range order.GetRanges() { // a pace at which an order is a second of work
				result.Parts[i].Elapsed = int64(r.GetCount()) * 1e6 * int64(len(r.GetPoints()))
			}
			_ = stream.Send(&pb.WorkRequest{Message: &pb.WorkRequest_Result{Result: result}}) // Recv ends the loop
		}
	}()
}

func (c *crowd) join(l *lab, workers int, each time.Duration) {
	var joining sync.WaitGroup
	for i := range workers {
		joining.Go(func() { c.work(l.t, l, fmt.Sprint("host", i), each) })
	}
	joining.Wait()
}

func (p *process) cpuSeconds() float64 {
	used, err := (&ps.Process{Pid: int32(p.cmd.Process.Pid)}).Times()
	must(p.t, err)
	return used.User + used.System
}

func BenchmarkCoordinator(b *testing.B) {
	for _, load := range []struct {
		workers int
		each    time.Duration
	}{{25, 10 * time.Millisecond}, {100, 10 * time.Millisecond}, {1000, time.Second}} {
		b.Run(fmt.Sprintf("%d-workers-%v", load.workers, load.each), func(b *testing.B) {
			l, c := newLab(b), &crowd{}
			l.client("submit --name s --n 1000 --load 0.1:0.19:0.01 --trials 1e12").output()
			c.join(l, load.workers, load.each)
			time.Sleep(5 * time.Second)

			cpu := l.coordinator.cpuSeconds
			used, shards, busy := cpu(), c.shards.Load(), c.busy.Load()
			seconds := timed(func() { time.Sleep(20 * time.Second) })
			used, shards, busy = cpu()-used, c.shards.Load()-shards, c.busy.Load()-busy
			memory, err := (&ps.Process{Pid: int32(l.coordinator.cmd.Process.Pid)}).MemoryInfo()
			must(b, err)
			b.ReportMetric(float64(shards)/seconds, "shards/s")
			b.ReportMetric(1e6*used/float64(shards), "CPU-µs/shard")
			b.ReportMetric(used/seconds, "cores")
			b.ReportMetric(float64(memory.RSS)/1e6, "MB")
			b.ReportMetric(100*float64(busy)/1e9/seconds/float64(load.workers), "%busy")
		})
	}
}

// BenchmarkOpenPage gives the share of a core that a coordinator uses without a page, and what one open page adds.
func BenchmarkOpenPage(b *testing.B) {
	for _, load := range []struct {
		name, sweep     string
		others, workers int
	}{
		{"40-points", "--n 1000 --load 0.1:0.19:0.01 --noise 0:0.3:0.1", 0, 200},
		{"2000-points", "--n 1000 --m 1:500 --noise 0:0.3:0.1", 0, 20},
		{"million-points", "--n 1001:2000 --m 1:1000", 0, 0},
		{"10000-sweeps", "--n 1000 --load 0.1,0.2", 9999, 0},
	} {
		b.Run(load.name, func(b *testing.B) {
			l := newLab(b)
			l.client("submit --name s --trials 1e9 " + load.sweep).output()
			api := pb.NewSweepServiceClient(l.dial("admin"))
			for i := range load.others {
				time.Sleep(time.Millisecond) // to stay under the limit on calls
				_, err := api.CreateSweep(b.Context(), &pb.CreateSweepRequest{Sweep: fmt.Sprint("t", i), Spec: &pb.Spec{N: "9", M: "1"}})
				must(b, err)
			}
			(&crowd{}).join(l, load.workers, time.Second)
			percentOfCore := func() float64 {
				time.Sleep(5 * time.Second)
				used := l.coordinator.cpuSeconds()
				seconds := timed(func() { time.Sleep(time.Minute) })
				return 100 * (l.coordinator.cpuSeconds() - used) / seconds
			}
			without := percentOfCore()
			page := l.openPage()
			page.pickToken(l.tokenFile("reader"))
			page.click("#sweeps a")
			page.shows("#curves", "Download CSV")
			b.ReportMetric(without, "%core-without")
			b.ReportMetric(percentOfCore()-without, "%core-added")
		})
	}
}

func BenchmarkReactions(b *testing.B) {
	l := newLab(b)
	l.client("submit --name s --n 8000 --load 0.2 --probes 1e7 --trials 1").output() // one shard, which never ends
	api := pb.NewSweepServiceClient(l.dial("reader"))
	untilBusy := func(host string) {
		eventually(b, host, func() bool {
			list, err := api.ListWorkers(b.Context(), &pb.ListWorkersRequest{})
			must(b, err)
			return slices.ContainsFunc(list.GetWorkers(), func(w *pb.Worker) bool { return w.GetHost() == host && w.GetState() == "busy" })
		})
	}
	var first, second *process
	b.ReportMetric(timed(func() { first = l.worker("--host a"); untilBusy("a") }), "s-to-start")
	second = l.worker("--host b")
	l.awaitWorkers(2)
	b.ReportMetric(timed(func() { first.kill(); untilBusy("b") }), "s-after-kill")
	l.worker("--host c")
	l.awaitWorkers(2)
	b.ReportMetric(timed(func() {
		must(b, (&ps.Process{Pid: int32(second.cmd.Process.Pid)}).Suspend())
		untilBusy("c")
	}), "s-after-silence")
}
