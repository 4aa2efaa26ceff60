package peer

import (
	"fmt"
	"strings"
)

// Describe puts a message in words for a trace. It leaves out proofs and tokens.
func Describe(m Message) string {
	switch m := m.(type) {
	case *Challenge:
		return fmt.Sprintf("Challenge {Password:%t}", len(m.Salt) > 0)
	case *Proof:
		return "Proof"
	case *Welcome:
		return fmt.Sprintf("Welcome {Scenario:%s Running:%g Stop:%g}", m.Scenario, m.Running, m.Stop)
	case *Join:
		return fmt.Sprintf("Join {Name:%s Token:%t Drive:%s Ground:%s}", m.Name, m.Token != "", m.Drive, m.Ground)
	case *Seats:
		return fmt.Sprintf("Seats {You:%d List:%+v}", m.You, m.List)
	case *Snapshot:
		return fmt.Sprintf("Snapshot {Seq:%d Base:%d Tick:%d Applied:%d Part:%d/%d Records:%d bytes}",
			m.Seq, m.Base, m.Tick, m.Applied, m.Part+1, m.Last+1, len(m.Records))
	case *Vessels:
		return fmt.Sprintf("Vessels {Tick:%d Gone:%v Text:%d bytes}", m.Tick, m.Gone, len(m.Text))
	case *Start:
		return fmt.Sprintf("Start {Epoch:%d %s %s}", m.Snapshot.Epoch, Describe(&m.Snapshot), Describe(&m.Vessels))
	}
	return strings.Replace(strings.TrimPrefix(fmt.Sprintf("%T%+v", m, m), "*peer."), "&", " ", 1)
}

// Secret reports whether a message's bytes hold a proof or a token, and so must stay out of a trace.
func Secret(message []byte) bool {
	if len(message) == 0 {
		return false
	}
	k := message[0]
	return k == kindProof || k == kindWelcome || k == kindJoin || k == kindSeats
}
