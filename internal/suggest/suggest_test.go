package suggest

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	long := strings.Repeat("a", maxLength+1)
	for name, want := range map[string]string{
		"throtle": ` (did you mean "throttle"?)`,
		"PITCH":   ` (did you mean "pitch"?)`,
		"ptich":   ` (did you mean "pitch"?)`,
		"brakes":  "",
		"":        "",
		long:      "",
	} {
		if got := Hint(name, []string{"pitch", "throttle", long}); got != want {
			t.Errorf("%.20q: got %q; want %q", name, got, want)
		}
	}
}
