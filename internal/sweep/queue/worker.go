package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gantry-sim/gantry/internal/sweep"
)

// Worker flies the runs of whichever sweeps a server has, the oldest first.
type Worker struct {
	Name, Build string
	Jobs        int           // runs at once
	Idle        time.Duration // how long it goes on with nothing to fly; 0 is for ever
	// Script readies a sweep's script, and says how to clear up after it. If it is nil, such sweeps are refused.
	Script func(*sweep.Inputs) (_ sweep.Script, done func(), _ error)
	Notify func(string)

	Flown   atomic.Int64 // rows sent
	Refused bool         // it has refused a sweep

	conn   *Conn
	met    map[string]bool // the streams on the server that it has answered: true if it joined
	active time.Time       // when it last had a run

	// The sweep that it flew last, which it keeps, since that may be offered again.
	digest  string
	sweep   *sweep.Sweep
	cleanUp func()
}

// Work goes on until ctx ends, the worker has been idle long enough, or the server turns it away.
func (w *Worker) Work(ctx context.Context, c *Conn) error {
	w.conn, w.met, w.active = c, map[string]bool{}, time.Now()
	defer w.drop()
	for {
		w.look(ctx)
		if err := c.closed(); err != nil || w.Idle > 0 && time.Since(w.active) > w.Idle || !pause(ctx) {
			return cmp.Or(err, ctx.Err())
		}
	}
}

func (w *Worker) drop() {
	if w.cleanUp != nil {
		w.cleanUp()
	}
	w.digest, w.sweep, w.cleanUp = "", nil, nil
}

// look serves each stream that has runs. It passes over errors: a stream that is still there will be found again.
func (w *Worker) look(ctx context.Context) {
	ctx, stop := w.conn.connected(ctx)
	defer stop()
	var streams []*jetstream.StreamInfo
	list, there := w.conn.js.ListStreams(ctx, jetstream.WithStreamListSubject(subject("*", "runs"))), map[string]bool{}
	for info := range list.Info() {
		if strings.HasPrefix(info.Config.Name, streamPrefix) && info.Config.Metadata[metaDigest] != "" {
			streams, there[info.Config.Name] = append(streams, info), true
		}
	}
	if list.Err() == nil {
		maps.DeleteFunc(w.met, func(name string, _ bool) bool { return !there[name] })
	}
	slices.SortFunc(streams, func(a, b *jetstream.StreamInfo) int { return a.Created.Compare(b.Created) })
	for _, info := range streams {
		if joined, met := w.met[info.Config.Name]; joined || !met {
			w.visit(ctx, info)
		}
	}
}

func (w *Worker) visit(ctx context.Context, info *jetstream.StreamInfo) {
	name, meta := info.Config.Name, info.Config.Metadata
	runs, err := w.conn.js.Consumer(ctx, name, workersConsumer)
	if err != nil {
		return
	}
	if _, err := w.conn.js.Consumer(ctx, name, sweepConsumer); errors.Is(err, jetstream.ErrConsumerNotFound) {
		_ = w.conn.js.DeleteStream(ctx, name) // its sweep was killed
		return
	}
	if state := runs.CachedInfo(); state.NumPending == 0 && state.NumAckPending == 0 {
		return
	}
	key := strings.TrimPrefix(name, streamPrefix)
	refusal := w.admit(meta)
	if refusal == nil && w.digest != meta[metaDigest] {
		inputs, err := w.download(ctx, info)
		if err != nil {
			return
		}
		refusal = w.open(inputs, meta[metaDigest])
	}
	if refusal == nil && !w.met[name] {
		w.met[name] = true
		w.Notify(fmt.Sprintf("flying %s", meta[metaName]))
		w.say(key, fmt.Sprintf("%s has joined, with %d at a time", w.Name, w.Jobs))
	}
	if refusal == nil {
		refusal = w.serve(ctx, key, runs)
	}
	if refusal != nil {
		w.met[name], w.Refused = false, true
		w.Notify(fmt.Sprintf("not flying %s: %v", meta[metaName], refusal))
		w.say(key, fmt.Sprintf("%s is refused: %v", w.Name, refusal))
	}
}

func (w *Worker) say(key, text string) {
	_ = w.conn.nats.Publish(notesSubject(key), []byte("the worker "+text)) // only for people
}

var errNoScripts = errors.New("the sweep runs a script, and the worker was not started with --allow-scripts")

func (w *Worker) admit(meta map[string]string) error {
	switch {
	case meta[metaBuild] != w.Build:
		return fmt.Errorf("the sweep is %.200s, and the worker is %s; their results could differ, so give both the same program on the same kind of machine", meta[metaBuild], w.Build)
	case meta[metaScript] != "" && w.Script == nil:
		return fmt.Errorf("%w: %.200s", errNoScripts, meta[metaScript])
	}
	return nil
}

func (w *Worker) download(ctx context.Context, info *jetstream.StreamInfo) (inputs []byte, err error) {
	stream, err := w.conn.js.Stream(ctx, info.Config.Name)
	pieces, _ := strconv.ParseUint(info.Config.Metadata[metaPieces], 10, 64) // the digest will show a wrong count
	for i := uint64(1); err == nil && i <= pieces && len(inputs) <= maxInputs; i++ {
		var piece *jetstream.RawStreamMsg
		if piece, err = stream.GetMsg(ctx, i); err == nil {
			inputs = append(inputs, piece.Data...)
		}
	}
	return inputs, err
}

func (w *Worker) open(data []byte, digest string) error {
	w.drop()
	in, err := decodeInputs(data, digest)
	if err != nil {
		return err
	}
	if in.Plan.Command != nil && w.Script == nil { // whatever the metadata said
		return errNoScripts
	}
	if w.sweep, err = sweep.Open(in); err == nil && in.Plan.Command != nil {
		w.sweep.Script, w.cleanUp, err = w.Script(in)
	}
	if err == nil {
		w.digest = digest
	}
	return err
}

// serve flies runs until there is none to be had, or the stream is gone. An error means that this machine cannot fly them.
func (w *Worker) serve(ctx context.Context, key string, runs jetstream.Consumer) error {
	ctx, stop := context.WithCancelCause(ctx)
	var group sync.WaitGroup
	var flying sync.Map // of messages
	for range w.Jobs {
		group.Go(func() {
			for ctx.Err() == nil {
				if err := fetch(ctx, runs, 1, func(m jetstream.Msg) error {
					flying.Store(m, nil)
					defer flying.Delete(m)
					return w.fly(ctx, key, m)
				}); errors.As(err, new(fatal)) {
					stop(err)
				} else if err != nil {
					pause(ctx)
				}
			}
		})
	}
	for flown, beats := w.Flown.Load(), time.Tick(beat); ctx.Err() == nil; flown = w.Flown.Load() {
		select {
		case <-ctx.Done():
		case <-beats:
		}
		busy := flown != w.Flown.Load()
		for m := range flying.Range {
			busy, _ = true, m.(jetstream.Msg).InProgress()
		}
		if busy {
			w.active = time.Now()
		}
		if !busy || w.gone(ctx, key) {
			stop(nil)
		}
	}
	stop(nil)
	group.Wait()
	if err := (fatal{}); errors.As(context.Cause(ctx), &err) {
		return err.error
	}
	return nil
}

// gone reports whether a stream, or the sweep behind it, is known to be no more.
func (w *Worker) gone(ctx context.Context, key string) bool {
	ctx, cancel := context.WithTimeout(ctx, beat)
	defer cancel()
	_, err := w.conn.js.Consumer(ctx, streamPrefix+key, sweepConsumer)
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
}

// fly sends a run's row, or hands the run back.
func (w *Worker) fly(ctx context.Context, key string, m jetstream.Msg) error {
	run, ok := decodeRun(m.Data())
	if !ok {
		return m.Term()
	}
	var text []byte
	row, err := w.sweep.Fly(ctx, run)
	if err == nil {
		text, err = encodeRow(row, w.conn.nats.MaxPayload())
	}
	if err != nil && ctx.Err() == nil {
		err = fatal{err}
	}
	if err == nil {
		_, err = w.conn.js.PublishMsg(ctx, &nats.Msg{Subject: subject(key, "rows"), Header: nats.Header{metaBuild: {w.Build}}, Data: text})
	}
	if err != nil {
		_ = m.Nak() // failing that, silence will do it
		return err
	}
	w.Flown.Add(1)
	return m.Ack()
}
