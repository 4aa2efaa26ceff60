package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gantry-sim/gantry/internal/sweep"
)

// Offer is a sweep for workers to fly.
type Offer struct {
	Inputs *sweep.Inputs
	Table  *sweep.Table
	Build  string       // only a worker with the same may fly it
	Notify func(string) // hears of workers and of trouble, from any goroutine
}

// fatal is an error that offering the runs again would not mend.
type fatal struct{ error }

// Share offers the runs that the table lacks, from the first on, and adds the workers' rows to it until ctx ends.
func (c *Conn) Share(ctx context.Context, o Offer) error {
	inputs, err := json.Marshal(o.Inputs)
	if err != nil {
		return err
	}
	if len(inputs) > maxInputs {
		return fmt.Errorf("the sweep's inputs come to %d MB, and the limit for workers is %d", len(inputs)>>20, maxInputs>>20)
	}
	var last *posting
	defer func() { last.withdraw(ctx) }()
	for told := ""; ; {
		if c.nats.IsConnected() {
			last.withdraw(ctx)
			last = &posting{Conn: c, Offer: o, key: rand.Text(), queued: map[int]bool{}}
			err := last.serve(ctx, inputs)
			if stop := (fatal{}); errors.As(err, &stop) {
				return stop.error
			}
			if text := err.Error(); text != told && !errors.Is(err, context.Canceled) && c.nats.IsConnected() {
				o.Notify("offering the runs again: " + text)
				told = text
			}
		}
		if err := c.closed(); err != nil || !pause(ctx) {
			return cmp.Or(err, ctx.Err())
		}
	}
}

// posting is one stream.
type posting struct {
	*Conn
	Offer
	key           string
	workers, rows jetstream.Consumer
	queued        map[int]bool
}

func (p *posting) withdraw(ctx context.Context) {
	if p != nil && p.nats.IsConnected() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), silence)
		defer cancel()
		_ = p.js.DeleteStream(ctx, streamPrefix+p.key) // if it is still there, a worker will remove it
	}
}

// serve returns only with an error.
func (p *posting) serve(ctx context.Context, inputs []byte) error {
	ctx, stop := p.connected(ctx)
	defer stop()
	notes, err := p.nats.Subscribe(notesSubject(p.key), func(m *nats.Msg) { p.Notify(fmt.Sprintf("%.500s", m.Data)) })
	if err != nil {
		return err
	}
	defer func() { _ = notes.Unsubscribe() }()
	if err := p.create(ctx, inputs); err != nil {
		if refusal := (*jetstream.APIError)(nil); errors.As(err, &refusal) && refusal.Code != http.StatusServiceUnavailable && refusal.Code != http.StatusNotFound {
			return fatal{fmt.Errorf("the server will not hold the sweep in memory: %w", err)}
		}
		return err
	}
	for waiting := p.Table.Missing(); ; {
		maps.DeleteFunc(p.queued, func(run int, _ bool) bool { return p.Table.Has(run) })
		count := min(len(waiting), window-len(p.queued))
		if err := p.enqueue(ctx, waiting[:count]); err != nil {
			return err
		}
		waiting = waiting[count:]
		if err := p.collect(ctx); err != nil {
			return err
		}
	}
}

// create makes the consumer "workers" last, so that a worker which finds it finds all the rest.
func (p *posting) create(ctx context.Context, inputs []byte) error {
	pieces := slices.Collect(slices.Chunk(inputs, min(pieceSize, int(max(p.nats.MaxPayload()/2, 1)))))
	stream, err := p.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: streamPrefix + p.key, Subjects: []string{subject(p.key, "inputs"), subject(p.key, "runs"), subject(p.key, "rows")},
		Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
		Discard: jetstream.DiscardNew, MaxMsgs: int64(len(pieces) + 4*window), MaxBytes: int64(len(inputs)) + roomForRows,
		Metadata: map[string]string{
			metaBuild: p.Build, metaDigest: digestOf(inputs), metaPieces: strconv.Itoa(len(pieces)),
			metaName: fmt.Sprintf("%.100s", p.Table.Kit.Scenario.Name), metaScript: fmt.Sprintf("%.200s", strings.Join(p.Table.Command, " ")),
		},
	})
	for i := 0; err == nil && i < len(pieces); i++ {
		_, err = p.js.Publish(ctx, subject(p.key, "inputs"), pieces[i])
	}
	if err != nil {
		return err
	}
	if p.rows, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: sweepConsumer, FilterSubject: subject(p.key, "rows"), AckWait: silence, MaxAckPending: window, InactiveThreshold: abandoned,
	}); err != nil {
		return err
	}
	p.workers, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: workersConsumer, FilterSubject: subject(p.key, "runs"), AckWait: silence, MaxAckPending: window, MaxWaiting: 4 * window,
	})
	return err
}

// roomForRows is a stream's size beyond its inputs, in bytes. If it fills, workers wait.
const roomForRows = 64 << 20

func (p *posting) enqueue(ctx context.Context, runs []int) error {
	var stored []jetstream.PubAckFuture
	for _, run := range runs {
		if !p.Table.Has(run) {
			future, err := p.js.PublishAsync(subject(p.key, "runs"), strconv.AppendInt(nil, int64(run), 10))
			if err != nil {
				return err
			}
			stored, p.queued[run] = append(stored, future), true
		}
	}
	for _, future := range stored {
		select {
		case <-future.Ok():
		case err := <-future.Err():
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// collect takes rows for a beat. If none comes, it makes sure that some still can.
func (p *posting) collect(ctx context.Context) error {
	came := 0
	err := fetch(ctx, p.rows, window/4, func(m jetstream.Msg) error {
		came++
		if row, ok := decodeRow(m.Data(), p.Table.Sweep); !ok || m.Headers().Get(metaBuild) != p.Build {
			p.Notify("dropped a row that is not of this sweep or this build")
		} else if err := p.Table.Add(row); err != nil {
			return fatal{err}
		}
		return m.Ack()
	})
	if err != nil || came > 0 {
		return err
	}
	for _, consumer := range []jetstream.Consumer{p.workers, p.rows} { // in the order in which a run passes through
		if info, err := consumer.Info(ctx); err != nil || info.NumPending > 0 || info.NumAckPending > 0 {
			return err
		}
	}
	for run := range p.queued {
		if !p.Table.Has(run) {
			return errors.New("the queue has lost some")
		}
	}
	return nil
}

// fetch gives each up to count messages, as they come in the next beat.
func fetch(ctx context.Context, from jetstream.Consumer, count int, each func(jetstream.Msg) error) error {
	batch, err := from.Fetch(count, jetstream.FetchMaxWait(beat))
	for err == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case m, more := <-batch.Messages():
			if !more {
				return batch.Error()
			}
			err = each(m)
		}
	}
	return err
}
