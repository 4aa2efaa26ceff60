package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
)

const drafts = "/api/v1/drafts"

func post[T any](r *rig, path, body string, status int) (v T) {
	r.t.Helper()
	res := r.do("POST", path, body)
	if err := json.Unmarshal([]byte(res.body), &v); err != nil || res.status != status {
		r.t.Fatalf("POST %s: %d %s: %v", path, res.status, res.body, err)
	}
	return v
}

func TestPartsOfAVessel(t *testing.T) {
	type drawing struct {
		inspect.Drawing
		Layout string
	}
	type menu struct {
		Default string
		Tanks   []inspect.Tank
	}
	r := start(t, "")
	whole := get[drawing](r, active+"/parts")
	if float64(len(whole.Parts)) != r.signal("vessel.parts") || whole.Parts[0].ID != "pod" || whole.Type != "rocket" {
		t.Fatalf("%+v", whole)
	}
	if brief := get[drawing](r, active+"/parts?layout="+whole.Layout); brief.Parts != nil || brief.Center != whole.Center {
		t.Errorf("with the layout known: %+v", brief)
	}
	r.set(`{"part.aftTank.Oxidizer.locked": true, "part.clamp_1.LaunchClamp.Release": true}`)
	if fewer := get[drawing](r, active+"/parts?layout="+whole.Layout); len(fewer.Parts) != len(whole.Parts)-1 {
		t.Errorf("%d parts without a clamp", len(fewer.Parts))
	}
	if m := get[menu](r, active+"/parts/aftTank"); m.Tanks[0].Locked || !m.Tanks[1].Locked {
		t.Errorf("%+v", m)
	}
	r.set(`{"part.mainEngine.` + get[menu](r, active+"/parts/mainEngine").Default + `": true}`)
	if r.signal("part.mainEngine.ModuleEngines.EngineIgnited") != true {
		t.Error("the default event did not light the engine")
	}
}

func TestDraftFromStartToFile(t *testing.T) {
	r := start(t, "")
	if !slices.Contains(get[[]string](r, "/api/v1/crafts"), "heron") ||
		!slices.ContainsFunc(get[[]editor.Stock](r, "/api/v1/parts"), func(s editor.Stock) bool { return s.Name == "gantry-fin" && s.Mass == 30 }) {
		t.Error("the catalogue lacks the built-in content")
	}
	flying := r.signal("vessel.mass")
	copied := post[editor.Sheet](r, drafts, "\xef\xbb\xbf"+`{"vessel": "active"}`, http.StatusCreated)
	path := drafts + "/" + copied.ID
	post[editor.Sheet](r, path+"/edits", `{"op": "craft", "name": "Héron \"2\" <a/b>"}`, http.StatusOK)
	lighter := post[editor.Sheet](r, path+"/edits", `{"op": "remove", "id": "fin_3"}`, http.StatusOK)
	if lighter.Mass != copied.Mass-120 || r.signal("vessel.mass") != flying || get[editor.Sheet](r, path).Undo != 2 {
		t.Errorf("%v kg without four fins, from %v", lighter.Mass, copied.Mass)
	}
	if m := get[map[string]any](r, path+"/parts/mainEngine"); m["stage"] != 3.0 {
		t.Errorf("%v", m)
	}

	file := r.do("GET", path+"/craft", "")
	if got := file.header.Get("Content-Disposition"); got != "attachment; filename*=utf-8''H%C3%A9ron%20_2_%20_a_b_.craft" {
		t.Errorf("the download is %s", got)
	}
	again := post[editor.Sheet](r, drafts+"/upload", file.body, http.StatusCreated)
	if again.Mass != lighter.Mass || again.Name != lighter.Name {
		t.Errorf("it reads back as %q, %v kg", again.Name, again.Mass)
	}
	if res := r.do("DELETE", path, ""); res.status != http.StatusOK || !slices.Equal(get[[]editor.Entry](r, drafts), []editor.Entry{{ID: again.ID, Name: again.Name, Parts: len(again.Parts), Revision: again.Revision}}) {
		t.Errorf("discarding: %d %s", res.status, res.body)
	}
}

func TestWorkshopRefusals(t *testing.T) {
	r := start(t, "")
	post[editor.Sheet](r, drafts, `{"craft": "wren"}`, http.StatusCreated)
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"GET", active + "/parts/nose", "", 404, "no such part"},
		{"GET", "/api/v1/vessels/ghost/parts", "", 404, "no such vessel"},
		{"GET", drafts + "/9", "", 404, "drafts last until"},
		{"GET", drafts + "/1/parts/nose", "", 404, "not found"},
		{"PUT", drafts + "/1", "", 405, "takes DELETE or GET"},
		{"POST", drafts, `{}`, 400, "name one of"},
		{"POST", drafts, `{"craft": "wren", "part": "gantry-pod"}`, 400, "name one of"},
		{"POST", drafts, "CRAFT {}", 400, "/api/v1/drafts/upload"},
		{"POST", drafts, `'{craft: wren}'`, 400, "cmd.exe"},
		{"POST", drafts, "{\x00}\x00", 400, "UTF-16"},
		{"POST", drafts, `{"craft": "hern"}`, 422, "did you mean"},
		{"POST", drafts, `{"vessel": "ghost"}`, 404, "no such vessel"},
		{"POST", drafts + "/upload", "CRAFT {\nPART {\npart = warp-core\n}\n}", 422, "warp-core (line 3)"},
		{"POST", drafts + "/1/edits", `{"op": "undo"} 1`, 400, "more after the object"},
		{"POST", drafts + "/1/edits", `{"op": "move", "ofset": []}`, 400, "ofset"},
		{"POST", drafts + "/1/edits", `{"op": "add", "symmetry": "mirror"}`, 400, "symmetry cannot be a JSON string"},
		{"POST", drafts + "/1/edits", `{"op": "undo"}`, 422, "nothing to undo"},
		{"POST", drafts + "/1/edits", strings.Repeat(" ", maxBody+1), 413, "over 65536 bytes"},
	} {
		if res := r.do(c.method, c.path, c.body); res.status != c.status || !strings.Contains(res.body, c.want) {
			t.Errorf("%s %s %.40q: %d %s; want %d %q", c.method, c.path, c.body, res.status, res.body, c.status, c.want)
		}
	}
	if res := r.do("POST", drafts+"/upload", strings.Repeat(" ", editor.MaxFile+1), "Expect", "100-continue"); res.status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large upload: %d %s", res.status, res.body)
	}
	for range editor.MaxDrafts - 1 {
		post[editor.Sheet](r, drafts, `{"part": "gantry-pod"}`, http.StatusCreated)
	}
	post[any](r, drafts, `{"part": "gantry-pod"}`, http.StatusConflict)
}

func TestEditsHaveARate(t *testing.T) {
	r := start(t, "")
	for range 100 * editRate {
		if res := r.do("POST", drafts+"/1/edits", "{}"); res.status == http.StatusTooManyRequests {
			if !strings.Contains(res.body, "edits a second") {
				t.Errorf("another limit came first: %s", res.body)
			}
			return
		}
	}
	t.Error("no edit was refused")
}

func TestWorkshopIsGuarded(t *testing.T) {
	r := start(t, "secret")
	const bearer = "Bearer secret"
	for _, path := range []string{drafts, drafts + "/upload", drafts + "/1/edits"} {
		if res := r.do("POST", path, `{"craft": "wren"}`); res.status != http.StatusUnauthorized {
			t.Errorf("%s with no token: %d", path, res.status)
		}
		if res := r.do("POST", path, `{"craft": "wren"}`, "Authorization", bearer, "Origin", "http://example.org"); res.status != http.StatusForbidden {
			t.Errorf("%s from another origin: %d", path, res.status)
		}
	}
	if res := r.do("GET", drafts, "", "Authorization", bearer); res.body != "[]\n" {
		t.Errorf("drafts: %s", res.body)
	}
	if res := r.do("GET", "/workshop?token=secret", ""); res.header.Get("Location") != "/workshop" || res.header.Get("Set-Cookie") == "" {
		t.Errorf("signing in: %d %v", res.status, res.header)
	}
	if res := r.do("GET", "/workshop", "", "Authorization", bearer); !strings.Contains(res.body, "<title>Gantry workshop") {
		t.Errorf("the page: %d", res.status)
	}
}

func FuzzDecodeDrafts(f *testing.F) {
	for _, seed := range []string{
		`{"craft": "heron"}`, `{"vessel": "active", "part": ""}`, `{"op": "set", "id": "a", "values": {"stage": 1, "b": [null]}}`,
		`{"op": "add", "part": "a", "parent": "b", "near": [1, 2, 3e300], "symmetry": 4, "mirror": true}`, `{"op": "craft", "name": null} x`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		from, originErr := decodeOrigin(data)
		edit, editErr := decodeEdit(data)
		if (originErr == nil) == (from == origin{}) || (editErr == nil) == (edit == nil) {
			t.Fatalf("%v, %v; %v, %v", from, originErr, edit, editErr)
		}
		for _, err := range []error{originErr, editErr} {
			if err != nil && statusOf(err) != http.StatusBadRequest && statusOf(err) != http.StatusRequestEntityTooLarge {
				t.Fatalf("status %d: %v", statusOf(err), err)
			}
		}
	})
}
