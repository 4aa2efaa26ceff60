package queue

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/sweeptest"
)

// rig is a server, with a sweep on offer.
type rig struct {
	*testing.T
	server *Server
	table  *sweep.Table
	notes  chan string
	group  sync.WaitGroup
}

func newRig(t *testing.T, runs int, change func(*sweep.Inputs)) *rig {
	t.Parallel()
	in, s := sweeptest.Open(t, "probe", coast)
	change(in)
	server, err := Listen("127.0.0.1:0", nil)
	sweeptest.Must(t, err)
	t.Cleanup(server.Close)
	r := &rig{T: t, server: server, table: s.NewTable(runs), notes: make(chan string, 1000)}
	r.start(func(ctx context.Context, c *Conn) error {
		return c.Share(ctx, Offer{Inputs: in, Table: r.table, Build: "A", Notify: func(text string) { r.notes <- text }})
	})
	return r
}

func (r *rig) connect() *Conn {
	c, err := Connect(r.server.Addr.String(), func(string) {})
	sweeptest.Must(r, err)
	r.Cleanup(c.Close)
	return c
}

// start runs a client until the test ends.
func (r *rig) start(client func(context.Context, *Conn) error) {
	c := r.connect()
	r.Cleanup(r.group.Wait)
	r.group.Go(func() {
		if err := client(r.Context(), c); !errors.Is(err, context.Canceled) {
			r.Error(err)
		}
	})
}

func (r *rig) work(build string) *Worker {
	w := &Worker{Name: build, Build: build, Jobs: 2, Notify: func(string) {}}
	r.start(w.Work)
	return w
}

const hang = 2 * time.Minute

func (r *rig) await(text string) {
	for late := time.After(hang); ; {
		select {
		case note := <-r.notes:
			if strings.Contains(note, text) {
				return
			}
		case <-late:
			r.Fatalf("no one said %q", text)
		}
	}
}

func (r *rig) finish() {
	select {
	case <-r.table.Full():
	case <-time.After(hang):
		r.Fatalf("%d runs are missing", len(r.table.Missing()))
	}
	if sweeptest.CSV(r, r.table) != sweeptest.CSV(r, sweeptest.Fly(r, r.table.Sweep, len(r.table.Rows), 1)) {
		r.Error("the rows differ from those flown here")
	}
}

func TestInputsOfManyPiecesReachOnlyTheSameBuild(t *testing.T) {
	r := newRig(t, 50, func(in *sweep.Inputs) { in.Kit = append(in.Kit, strings.Repeat("// padding\n", pieceSize/4)...) })
	other := r.work("B")
	r.await("the worker B is refused: the sweep is A, and the worker is B")
	r.work("A")
	r.finish()
	if other.Flown.Load() != 0 {
		t.Error("another build flew runs")
	}
}

func TestAScriptIsRefusedWhateverTheMetadataSays(t *testing.T) {
	r := newRig(t, 1, func(in *sweep.Inputs) { in.Plan.Command = []string{"true"} })
	r.work("A")
	r.await("--allow-scripts")
}

func TestARunWhoseRowIsNoGoodIsFlownAgain(t *testing.T) {
	r := newRig(t, 3, func(*sweep.Inputs) {})
	r.work("B")
	r.await("refused") // so the stream is whole
	js, ctx := r.connect().js, t.Context()
	name := <-js.StreamNames(ctx).Name()
	runs, err := js.Consumer(ctx, name, workersConsumer)
	sweeptest.Must(t, err)
	for _, row := range [][2]string{{"B", `{"run":1,"result":"error"}`}, {"A", `{"run":2,"result":"ok","cells":["1"]}`}, {"A", `{"run":`}} {
		m, err := runs.Next(jetstream.FetchMaxWait(hang))
		sweeptest.Must(t, err)
		_, err = js.PublishMsg(ctx, &nats.Msg{Subject: subject(strings.TrimPrefix(name, streamPrefix), "rows"), Header: nats.Header{metaBuild: {row[0]}}, Data: []byte(row[1])})
		sweeptest.Must(t, errors.Join(err, m.Ack()))
		r.await("dropped a row")
	}
	r.await("the queue has lost some")
	r.work("A")
	r.finish()
}

func TestASilentWorkersRunGoesToAnother(t *testing.T) {
	r := newRig(t, 3, func(*sweep.Inputs) {})
	r.work("B")
	r.await("refused") // so the stream is whole
	js, ctx := r.connect().js, t.Context()
	name := <-js.StreamNames(ctx).Name()
	runs, err := js.Consumer(ctx, name, workersConsumer)
	sweeptest.Must(t, err)
	config := runs.CachedInfo().Config
	if config.AckWait != silence {
		t.Errorf("the server waits %v", config.AckWait)
	}
	config.AckWait /= 20 // to keep the test short
	_, err = js.UpdateConsumer(ctx, name, config)
	sweeptest.Must(t, err)
	_, err = runs.Next(jetstream.FetchMaxWait(hang)) // and never answers
	sweeptest.Must(t, err)
	r.work("A")
	r.finish()
}
