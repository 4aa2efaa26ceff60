package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

const (
	// flushEvery is the most real time that a message waits for the disk.
	flushEvery = 250 * time.Millisecond
	// maxBacklog bounds the bytes that a live recording keeps for a disk that has stalled.
	maxBacklog = 256 << 20
)

// entry is a message on its way to the file: its JSON, or a function that gives what to encode.
type entry struct {
	topic  string
	time   uint64
	data   []byte
	body   func() any
	weight int // bytes that body holds on to
}

// output takes entries to the file: at once, or when it is live from a goroutine of its own.
type output struct {
	name     string
	file     io.WriteCloser
	mcap     *mcap.Writer
	channels map[string]uint16
	flushed  time.Time
	err      atomic.Pointer[error]
	// starved asks for a sample after a live flush that had none, as when the world is slower than its warp.
	starved atomic.Bool

	stop, stopped chan struct{} // nil unless it is live
	mu            sync.Mutex
	queue         []entry
	backlog       int
}

func newOutput(name string, file io.WriteCloser, program string, channels []mcap.Channel) *output {
	o := &output{name: name, file: file, mcap: mcap.NewWriter(file, program), channels: map[string]uint16{}, flushed: time.Now()}
	for _, c := range channels {
		o.channels[c.Topic] = o.mcap.Channel(c)
	}
	return o
}

// fail stops the recording, unless err is nil. Only the first error counts.
func (o *output) fail(err error) {
	if err == nil {
		return
	}
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	o.err.CompareAndSwap(nil, new(fmt.Errorf("cannot write the recording %s: %w", o.name, err)))
}

func (o *output) failure() error {
	if err := o.err.Load(); err != nil {
		return *err
	}
	return nil
}

// put keeps no reference to e.data.
func (o *output) put(e entry) {
	switch {
	case o.failure() != nil:
	case o.stop != nil:
		o.enqueue(e)
	default:
		if o.write(e); time.Since(o.flushed) >= flushEvery {
			o.flush()
		}
	}
}

func (o *output) enqueue(e entry) {
	const overhead = 128 // bytes of an entry itself
	e.data = bytes.Clone(e.data)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.backlog > maxBacklog {
		o.fail(fmt.Errorf("the disk has fallen %d MiB behind", maxBacklog>>20))
		return
	}
	o.queue, o.backlog = append(o.queue, e), o.backlog+overhead+e.weight+len(e.data)
}

func (o *output) write(e entry) {
	var err error
	if e.body != nil {
		e.data, err = json.Marshal(e.body())
	}
	if err == nil {
		err = o.mcap.Message(o.channels[e.topic], e.time, e.data)
	}
	o.fail(err)
}

func (o *output) flush() {
	o.fail(o.mcap.Flush())
	o.flushed = time.Now()
}

// goLive starts the goroutine, which close ends.
func (o *output) goLive(failed func(error)) {
	o.stop, o.stopped = make(chan struct{}), make(chan struct{})
	go func() {
		defer close(o.stopped)
		beat := time.NewTicker(flushEvery)
		defer beat.Stop()
		for o.failure() == nil {
			select {
			case <-o.stop:
				return
			case <-beat.C:
				o.drain()
			}
		}
		failed(o.failure())
	}()
}

func (o *output) drain() {
	o.mu.Lock()
	queue := o.queue
	o.queue, o.backlog = nil, 0
	o.mu.Unlock()
	sampled := false
	for _, e := range queue {
		o.write(e)
		sampled = sampled || e.topic == topicSignals
	}
	o.starved.Store(!sampled)
	o.flush()
}

func (o *output) close() error {
	if o.stop != nil {
		close(o.stop)
		<-o.stopped
		o.drain()
	}
	if o.failure() == nil { // with no footer, a reader can tell that the end is missing
		o.fail(o.mcap.Close())
	}
	o.fail(o.file.Close())
	return o.failure()
}
