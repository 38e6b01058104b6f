package worker

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protodelim"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// A child is a process that runs [Compute].
type child struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stderr  strings.Builder
	results chan *pb.WorkRequest // closed when it says no more
	wait    func() error         // then, why it died, if it did
}

var errCrashed = errors.New("the process that ran trials died")

func startChild(command []string, nice int) (*child, error) {
	c := &child{cmd: exec.Command(command[0], command[1:]...), results: make(chan *pb.WorkRequest)}
	c.cmd.Stderr = &c.stderr
	var err error
	if c.stdin, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := startNiced(c.cmd, nice); err != nil {
		return nil, err
	}
	c.wait = sync.OnceValue(func() error {
		err := c.cmd.Wait()
		if err == nil {
			return nil
		}
		said, _, _ := strings.Cut(c.stderr.String(), "\n")
		return fmt.Errorf("%w, with %w: %s", errCrashed, err, cmp.Or(said, "the machine may be out of memory"))
	})
	go func() {
		defer close(c.results)
		for reader := bufio.NewReader(stdout); ; {
			result := &pb.WorkRequest{}
			if protodelim.UnmarshalFrom(reader, result) != nil {
				return
			}
			c.results <- result
		}
	}()
	return c, nil
}

// feed passes on what the coordinator says, and tells of each order. It returns why the stream ended.
func (c *child) feed(stream pb.WorkService_WorkClient, ordered func()) error {
	for writer := bufio.NewWriter(c.stdin); ; {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if response.GetOrder() != nil {
			ordered()
		}
		// This fails only for a child that is draining or dead, which the end of its results shows.
		_, _ = protodelim.MarshalTo(writer, response)
		_ = writer.Flush()
	}
}

// drain makes it hand in what it has finished, and end.
func (c *child) drain() { _ = c.stdin.Close() }

func (c *child) kill() {
	_ = c.cmd.Process.Kill() // it may have ended
	for open := true; open; {
		_, open = <-c.results
	}
	_ = c.wait()
}
