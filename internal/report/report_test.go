package report

import (
	"math"
	"testing"
)

func TestFigure(t *testing.T) {
	for x, want := range map[float64]string{1234567.891: "1,234,567.89", -0.004: "0.00", -0.006: "-0.01", math.Inf(1): "none"} {
		if got := figure(x, 2); got != want {
			t.Errorf("%g: got %q; want %q", x, got, want)
		}
	}
}

func TestPlainKeepsTextAndDropsControls(t *testing.T) {
	if got, want := Plain("Möwe\x1b[2J\r\n\t\u202e鳥"), "Möwe [2J    鳥"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}
