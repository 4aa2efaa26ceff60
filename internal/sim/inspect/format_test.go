package inspect

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

// The texts are worked by hand from .NET's rules for standard and custom formats.
func TestFormat(t *testing.T) {
	for _, c := range []struct {
		x            float64
		format, want string
	}{
		{1234.567, "F2", "1234.57"}, {1234.567, "F", "1234.57"}, {-1234.56, "f4", "-1234.5600"}, {0, "F1", "0.0"},
		{2.5, "F0", "3"}, {-0.5, "F0", "-1"}, {2.675, "F2", "2.68"}, {0.125, "F2", "0.13"}, {-0.004, "F2", "0.00"},
		{99.996, "F2", "100.00"}, {0.005, "F2", "0.01"}, {1e-30, "F2", "0.00"}, {1e20, "F0", "100000000000000000000"},
		{1234567.8, "N0", "1,234,568"}, {999.5, "N0", "1,000"}, {-123456, "N1", "-123,456.0"}, {12, "N", "12.00"},
		{42, "D4", "0042"}, {-1234, "D6", "-001234"}, {12345, "D4", "12345"}, {0, "D", "0"}, {6.5, "D2", "07"},
		{0.5, "P0", "50 %"}, {-0.39678, "P1", "-39.7 %"}, {12.5, "P", "1,250.00 %"}, {0, "P0", "0 %"}, {0.285, "P0", "29 %"},
		{1052.0329112756, "E", "1.052033E+003"}, {-1052.0329112756, "e2", "-1.05e+003"}, {0.00009996, "E2", "1.00E-004"},
		{0, "E2", "0.00E+000"}, {5, "E0", "5E+000"},
		{123.4546, "G4", "123.5"}, {12345, "G2", "1.2E+04"}, {0.0001, "G", "0.0001"}, {0.00001, "g3", "1e-05"},
		{0, "", "0"}, {100, "", "100"}, {1.0 / 3, "", "0.3333333"}, {12345678, "", "1.234568E+07"}, {1.5, "S4", "1.5"}, {1.5, "<b>", "1.5"},
		{1234.5, "G3", "1.23E+03"}, {1234.5, "#,##0.00", "1,234.50"}, {1.256, "0.0#", "1.26"}, {1.2, "0.0#", "1.2"}, {3, "0.##", "3"}, {7, "000", "007"},
		{0.45, "#.##", ".45"}, {0.086, "0.0%", "8.6%"},
		{math.NaN(), "F2", "NaN"}, {math.Inf(1), "N0", "Infinity"}, {math.Inf(-1), "", "-Infinity"},
	} {
		if got := Format(c.x, c.format); got != c.want {
			t.Errorf("%v in %q is %q; want %q", c.x, c.format, got, c.want)
		}
	}
}

func FuzzFormat(f *testing.F) {
	for _, format := range []string{"F2", "N0", "D4", "P0", "E2", "G3", "#,##0.0#%", "", "F99"} {
		f.Add(-1234.5678, format)
		f.Add(math.MaxFloat64, format)
	}
	f.Fuzz(func(t *testing.T, x float64, format string) {
		if text := Format(x, format); len(text) > 600 {
			t.Fatalf("%d bytes", len(text))
		}
		back, err := strconv.ParseFloat(strings.ReplaceAll(Format(x, "N3"), ",", ""), 64)
		if math.Abs(x) < 1e300 && (err != nil || math.Abs(back-x) > 0.0005+math.Abs(x)*1e-14) {
			t.Fatalf("%v in N3 reads back as %v, %v", x, back, err)
		}
	})
}
