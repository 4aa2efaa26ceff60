package capture

import (
	"testing"

	"github.com/gantry-sim/gantry/internal/outside"
)

func TestACaptureGoesThroughTshark(t *testing.T) {
	all := Read(t, outside.Path(t, "dis", "wireshark-wiki", "cigi-3.3.pcap"))
	if len(all) != 4155 || all[503].To != 5125 {
		t.Fatalf("read %d datagrams", len(all))
	}
	const field = "cigi.entity_control.alt_zoff"
	if got := Tshark(t, "cigi", [][]byte{all[503].Payload}, field)[0].Number(t, field); got != 65 {
		t.Errorf("the host's first altitude is %v, want 65", got)
	}
}
