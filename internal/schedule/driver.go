package schedule

import (
	"context"
	"sync"
	"time"
)

// A Store keeps records.
type Store interface {
	// Commit stores all of the changes, or none.
	Commit(changes Records) error
}

// A Link carries messages to a worker. It must not block.
type Link func(Message)

// A Driver runs a scheduler on the real clock. It is safe for concurrent use.
type Driver struct {
	mu        sync.Mutex
	scheduler *Scheduler
	links     map[string]*Link
	waiters   map[*waiter]bool

	storing  sync.Mutex // is held through a commit, which is off the scheduler's lock
	store    Store
	unstored Records
	storeErr error
}

type waiter struct {
	until func(*Scheduler) bool
	met   chan struct{}
}

// commitEvery is how long results gather for one commit, and so the most that a crash loses.
const commitEvery = 250 * time.Millisecond

// NewDriver returns the driver of a scheduler. With a nil store nothing is kept.
func NewDriver(s *Scheduler, store Store) *Driver {
	return &Driver{scheduler: s, store: store, links: map[string]*Link{}, waiters: map[*waiter]bool{}, unstored: NewRecords()}
}

// Run keeps time and stores changes, until ctx ends. It tells report when storing starts to fail, and with nil when it works again.
func (d *Driver) Run(ctx context.Context, report func(error)) {
	var loops sync.WaitGroup
	loops.Go(func() {
		every(ctx, commitEvery, func() { d.Do(func(s *Scheduler) { s.Tick(time.Now()) }) })
	})
	failing := false
	every(ctx, commitEvery, func() {
		if err := d.Flush(); failing != (err != nil) {
			failing = err != nil
			report(err)
		}
	})
	loops.Wait()
}

func every(ctx context.Context, period time.Duration, do func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}

// Do gives a function the scheduler to itself, and then carries out the effects.
func (d *Driver) Do(event func(*Scheduler)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	event(d.scheduler)
	for _, message := range d.scheduler.TakeMessages() {
		if link := d.links[message.Worker]; link != nil {
			(*link)(message)
		}
	}
	for w := range d.waiters {
		if w.until(d.scheduler) {
			close(w.met)
			delete(d.waiters, w)
		}
	}
}

// Wait returns when a condition holds, which is asked after each event, or when ctx ends.
func (d *Driver) Wait(ctx context.Context, until func(*Scheduler) bool) error {
	w := &waiter{until, make(chan struct{})}
	d.Do(func(*Scheduler) { d.waiters[w] = true })
	select {
	case <-w.met:
		return nil
	case <-ctx.Done():
		d.Do(func(*Scheduler) { delete(d.waiters, w) })
		return ctx.Err()
	}
}

// Flush returns once all that the scheduler has counted so far is stored.
// While that fails, the changes are kept and no more shards are handed out.
func (d *Driver) Flush() error {
	d.storing.Lock()
	defer d.storing.Unlock()
	var changes Records
	d.Do(func(s *Scheduler) { changes = s.TakeChanges() })
	if d.store == nil {
		return nil
	}
	if d.unstored.Len() > 0 {
		d.unstored.Update(changes)
		changes = d.unstored
	}
	if changes.Len() == 0 {
		return nil
	}
	err := d.store.Commit(changes)
	if d.unstored = changes; err == nil {
		d.unstored = Records{}
	}
	if (err == nil) != (d.storeErr == nil) {
		d.Do(func(s *Scheduler) { s.Pause(err != nil) })
	}
	d.storeErr = err
	return err
}

// A Seat is a worker's place with a driver. It does nothing once another worker of that ID has joined.
type Seat struct {
	driver *Driver
	id     string
	link   *Link
}

// Join seats a worker. The link may be called before Join returns.
func (d *Driver) Join(w Worker, link Link) (seat Seat, err error) {
	d.Do(func(s *Scheduler) {
		if err = s.Join(time.Now(), w); err != nil {
			return
		}
		if old := d.links[w.ID]; old != nil {
			(*old)(Message{Worker: w.ID, Dismiss: ErrLapsed})
		}
		d.links[w.ID] = &link
	})
	return Seat{d, w.ID, &link}, err
}

func (s Seat) do(event func(*Scheduler, time.Time)) {
	s.driver.Do(func(scheduler *Scheduler) {
		if s.driver.links[s.id] == s.link {
			event(scheduler, time.Now())
		}
	})
}

// Finish hands in a result.
func (s Seat) Finish(result Result) {
	s.do(func(scheduler *Scheduler, now time.Time) { scheduler.Finish(now, s.id, result) })
}

// Heard renews the lease.
func (s Seat) Heard(draining bool) {
	s.do(func(scheduler *Scheduler, now time.Time) { scheduler.Heard(now, s.id, draining) })
}

// Crash reports that the process that ran the worker's shards has died.
func (s Seat) Crash(reason string) {
	s.do(func(scheduler *Scheduler, now time.Time) { scheduler.Crash(now, s.id, reason) })
}

// Leave gives the seat up.
func (s Seat) Leave() {
	s.do(func(scheduler *Scheduler, now time.Time) {
		delete(s.driver.links, s.id)
		scheduler.Leave(now, s.id)
	})
}
