package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/record"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

const (
	// flushEvery is the most real time that a message waits for the disk.
	flushEvery = 250 * time.Millisecond
	// maxBacklog bounds the bytes that are kept for a disk that has stalled.
	maxBacklog = 256 << 20
	// maxBatch is how many bytes of packets wait for their tick's end.
	maxBatch = 1 << 20
)

// Recorder writes a recording. Its methods are for the game's goroutine, and never wait for the disk.
// A nil Recorder records nothing.
type Recorder struct {
	name                 string
	file                 file
	start, tick, checked int64
	packets              []byte // of this tick
	digest               *xxhash.Digest

	wake, stop, stopped chan struct{}

	mu      sync.Mutex
	mcap    *mcap.Writer
	backlog bytes.Buffer
	err     error
}

type file interface {
	io.WriteCloser
	Sync() error
}

// Create starts a recording in a new file. It replaces the setup's map by the one that a replay will
// read, so start the game afterwards. failed is called, on another goroutine, if the disk fails later.
func Create(path string, s *Setup, failed func(error)) (*Recorder, error) {
	xml := s.Map.XML()
	read, err := chart.Parse("the map", []byte(xml))
	if err != nil {
		return nil, err
	}
	s.Map = read
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s is there already, and a match is never written over a file; move it away, or choose another name", path)
	} else if err != nil {
		return nil, err
	}
	return start(path, f, s, xml, failed)
}

func start(name string, f file, s *Setup, xml string, failed func(error)) (*Recorder, error) {
	r := &Recorder{
		name: name, file: f, start: s.Tick, tick: s.Tick, checked: s.Tick, digest: xxhash.New(),
		wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	build := record.ThisBuild()
	r.mcap = mcap.NewWriter(&r.backlog, build.Program)
	r.mcap.Metadata(mcap.Metadata{Name: metadataName, Values: map[string]string{
		"version": strconv.Itoa(Version), "program": build.Program, "binary": build.Binary, "machine": build.Machine,
	}})
	for _, c := range channels {
		r.mcap.Channel(c)
	}
	setup := setupMessage{Tick: s.Tick, Seed: s.Seed, Map: xml, Ship: s.Ship, Scores: []score{}}
	for _, line := range s.Standings {
		setup.Scores = append(setup.Scores, scoreOf(line))
	}
	r.put(setupChannel, setup)
	if err := r.drain((*mcap.Writer).Flush); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	go r.write(failed)
	return r, nil
}

// Took notes a packet that the game is about to handle.
func (r *Recorder) Took(p *wire.Packet) {
	if r == nil {
		return
	}
	if r.packets = p.Append(r.packets); len(r.packets) > maxBatch {
		r.putPackets()
	}
}

// Gave notes what the game's Take returned. It must follow every Step, before the next packet.
func (r *Recorder) Gave(tick int64, packets []byte, changes []game.Change) {
	if r == nil {
		return
	}
	_, _ = r.digest.Write(packets) // it never fails
	if tick != r.tick || len(changes) > 0 {
		r.putPackets()
	}
	r.tick = tick
	for _, c := range changes {
		if c.Standing != nil {
			r.put(scoresChannel, scoreMessage{tick, scoreOf(*c.Standing), c.Deleted})
		}
	}
	if tick >= r.checked+checkEvery {
		r.Check()
	}
}

// Check writes down the digest so far. Call it after Gave when the game goes idle, so that the file is up to date.
func (r *Recorder) Check() {
	if r != nil {
		r.putPackets()
		r.checked = r.tick
		r.put(checksChannel, checkMessage{r.tick, hex(r.digest)})
	}
}

func (r *Recorder) putPackets() {
	if len(r.packets) > 0 {
		r.put(packetsChannel, packetsMessage{r.tick, r.packets})
		r.packets = r.packets[:0]
	}
}

func (r *Recorder) put(channel uint16, message any) {
	data, err := json.Marshal(message)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.backlog.Len() > maxBacklog {
		err = fmt.Errorf("the disk has fallen %d MiB behind", maxBacklog>>20)
	}
	if r.err == nil && err == nil {
		err = r.mcap.Message(channel, uint64(r.tick-r.start)*uint64(tickTime), data)
	}
	r.fail(err)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// fail stops the recording, unless err is nil. Only the first error counts. It needs the lock.
func (r *Recorder) fail(err error) {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("cannot write the recording %s: %w", r.name, err)
	}
}

// write takes messages to the file, and sleeps while there are none.
func (r *Recorder) write(failed func(error)) {
	defer close(r.stopped)
	for {
		select {
		case <-r.stop:
			return
		case <-r.wake:
		}
		select {
		case <-r.stop:
			return
		case <-time.After(flushEvery):
		}
		if err := r.drain((*mcap.Writer).Flush); err != nil {
			failed(err)
			return
		}
	}
}

// drain ends a chunk or the file, and writes all that waits without holding the lock.
func (r *Recorder) drain(end func(*mcap.Writer) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil { // with no footer, a reader can tell that the end is missing
		return r.err
	}
	r.fail(end(r.mcap))
	data := r.backlog.Bytes()
	r.backlog = bytes.Buffer{}
	r.mu.Unlock()
	_, err := r.file.Write(data)
	r.mu.Lock()
	r.fail(err)
	return r.err
}

// Close ends the file, which is on the disk when it returns.
func (r *Recorder) Close() error {
	if r == nil {
		return nil
	}
	r.Check()
	close(r.stop)
	<-r.stopped
	if r.drain((*mcap.Writer).Close) == nil {
		r.fail(r.file.Sync())
	}
	r.fail(r.file.Close())
	return r.err
}
