package meter

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func section(id byte, body string) string { return string(appendSized([]byte{id}, []byte(body))) }

// assemble makes a module with a page of memory, an i32 global, and the export f(i32) → i32, which has an i32 local.
func assemble(code string) []byte {
	return []byte(header + section(sectionType, "\x01\x60\x01\x7f\x01\x7f") + section(sectionFunction, "\x01\x00") +
		section(sectionMemory, "\x01\x00\x01") + section(sectionGlobal, "\x01\x7f\x01\x41\x00\x0b") + section(sectionExport, "\x01\x01f\x00\x00") +
		section(sectionCode, string(appendSized([]byte{1}, []byte("\x01\x01\x7f"+code+"\x0b")))) + section(sectionCustom, "\x04name\xff"))
}

const (
	// loop { sum += n; n--; br_if n }; sum
	triangle = "\x03\x40\x20\x01\x20\x00\x6a\x21\x01\x20\x00\x41\x01\x6b\x22\x00\x0d\x00\x0b\x20\x01"
	// memory.fill(0, 7, n); the byte at 0
	fill    = "\x41\x00\x41\x07\x20\x00\xfc\x0b\x00\x41\x00\x2d\x00\x00"
	spin    = "\x03\x40\x0c\x00\x0b\x00"
	recurse = "\x20\x00\x10\x00"
)

func anyImport(Import) error { return nil }

func start(t *testing.T, code string) func(arg, fuel int64) (result uint32, left int64, err error) {
	t.Helper()
	m, err := Rewrite(assemble(code), anyImport)
	if err != nil {
		t.Fatal(err)
	}
	r := wazero.NewRuntime(t.Context())
	t.Cleanup(func() { _ = r.Close(t.Context()) })
	instance, err := r.Instantiate(t.Context(), m.Code)
	if err != nil || len(m.Globals) != 1 || instance.ExportedGlobal(m.Globals[0]) == nil {
		t.Fatal(err, m.Globals)
	}
	counter := instance.ExportedGlobal(Fuel).(api.MutableGlobal)
	return func(arg, fuel int64) (uint32, int64, error) {
		counter.Set(uint64(fuel))
		stack := []uint64{uint64(arg)}
		err := instance.ExportedFunction("f").CallWithStack(t.Context(), stack)
		return uint32(stack[0]), int64(counter.Get()), err
	}
}

func TestALoopCostsAStepATurn(t *testing.T) {
	f := start(t, triangle)
	rapid.Check(t, func(t *rapid.T) {
		n, fuel := rapid.Int64Range(1, 1000).Draw(t, "n"), rapid.Int64Range(0, 1500).Draw(t, "fuel")
		sum, left, err := f(n, fuel)
		if enough := fuel >= n+1; enough != (err == nil) || left != max(-1, fuel-n-1) || enough && int64(sum) != n*(n+1)/2 {
			t.Fatalf("got %d with %d left: %v", sum, left, err)
		}
	})
}

func TestOtherCharges(t *testing.T) {
	if got, left, err := start(t, fill)(32000, 5000); got != 7 || left != 5000-1-1000 || err != nil {
		t.Errorf("filling gave %d with %d left: %v", got, left, err)
	}
	if _, left, _ := start(t, strings.Repeat("\x01", 100*bytesPerStep)+"\x20\x00")(0, 5000); left != 5000-101 {
		t.Errorf("a long function left %d", left)
	}
	for name, code := range map[string]string{"spin": spin, "recurse": recurse, "fill": fill} {
		if _, left, err := start(t, code)(60000, 1000); err == nil || left >= 0 {
			t.Errorf("%s ended with %d left: %v", name, left, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, wasm := range map[string]string{
		"not a WebAssembly":  "MZ\x90\x00",
		"cut short":          string(assemble(triangle)[:50]),
		"does not have":      string(assemble("\x42\x7f\x24\x01\x20\x00")), // it would set the counter
		"instruction 0xfd":   string(assemble("\xfd\x0c")),
		"0xfc 15":            string(assemble("\xfc\x0f\x00")),
		"only numbers":       string(assemble("\x03\x63\x00\x0b")),
		"start function":     header + section(sectionStart, "\x00"),
		"repeated section":   header + section(sectionType, "\x00") + section(sectionType, "\x00"),
		"damaged":            header + section(sectionFunction, "\xff\xff\xff\xff\x0f"),
		"too large":          header + section(sectionTable, "\x01\x70\x00\xff\xff\xff\x3f"),
		"local variables":    header + section(sectionCode, "\x01\x08\x01\xff\xff\xff\xff\x0f\x7f\x0b"),
		"passive segment":    header + section(sectionData, "\x01\x01\x00"),
		"is not a function":  header + section(sectionImport, "\x01\x03env\x01m\x02\x00\x01"),
		"env.evil is barred": header + section(sectionImport, "\x01\x03env\x04evil\x00\x00"),
	} {
		_, err := Rewrite([]byte(wasm), func(i Import) error {
			if i.Name == "evil" {
				return errors.New(i.Module + "." + i.Name + " is barred")
			}
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

// Whatever is accepted and valid must end, and cannot gain fuel.
func FuzzRewrite(f *testing.F) {
	for _, code := range []string{triangle, fill, spin, recurse} {
		f.Add(assemble(code))
	}
	sample, err := os.ReadFile("../testdata/drogue-abi1.wasm")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, wasm []byte) {
		m, err := Rewrite(wasm, anyImport)
		if err != nil {
			return
		}
		r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(16))
		defer r.Close(t.Context())
		instance, err := r.Instantiate(t.Context(), m.Code)
		if err != nil {
			return
		}
		counter := instance.ExportedGlobal(Fuel).(api.MutableGlobal)
		for name, def := range instance.ExportedFunctionDefinitions() {
			counter.Set(1000)
			_, err := instance.ExportedFunction(name).Call(t.Context(), make([]uint64, len(def.ParamTypes()))...)
			if left := int64(counter.Get()); left > 1000 || left < 0 && err == nil {
				t.Fatalf("%s ended with %d left: %v", name, left, err)
			}
		}
	})
}
