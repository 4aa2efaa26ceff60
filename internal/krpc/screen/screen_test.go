package screen_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/krpc/screen"
	"github.com/gantry-sim/gantry/internal/krpc/services"
)

func start(t *testing.T) (*krpctest.Client, *screen.Screen, any) {
	s := new(screen.Screen)
	c := krpctest.Start(t, "pad", services.Showing(s))
	return c, s, c.Call("UI.Canvas_AddPanel", c.Call("UI.get_StockCanvas"))
}

func is(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v; want %s", got, want)
	}
}

func page(t *testing.T, s *screen.Screen) string {
	text, err := json.Marshal(s.Page())
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), `"`, "")
}

func TestAPanelIsReadFromTheTop(t *testing.T) {
	c, s, panel := start(t)
	for _, w := range []struct {
		text string
		at   []int
	}{{"low", []int{0, -20}}, {"<color=red>right</color>", []int{50, 20}}, {"left", []int{-50, 20}}} {
		c.Call("UI.RectTransform_set_Position", c.Call("UI.Text_get_RectTransform", c.Call("UI.Panel_AddText", panel, w.text)), w.at)
	}
	c.Call("UI.Panel_AddText", panel, "hidden", false)
	is(t, page(t, s), "widgets:[{id:5,kind:text,text:left},{id:4,kind:text,text:right,beside:true},{id:3,kind:text,text:low}]")

	rect := c.Call("UI.Panel_get_RectTransform", panel)
	c.Call("UI.RectTransform_set_Size", rect, []int{200, 100})
	c.Call("UI.RectTransform_set_LowerLeft", rect, []int{0, 0})
	is(t, []any{c.Call("UI.RectTransform_get_Size", rect), c.Call("UI.RectTransform_get_Position", rect)}, "[[100 50] [50 25]]")

	c.Call("UI.Panel_Remove", panel)
	is(t, page(t, s), "widgets:[]")
	_, err := c.Try("UI.RectTransform_get_Size", rect)
	is(t, err, "has been removed")
}

func TestTheUserReachesTheScript(t *testing.T) {
	c, s, panel := start(t)
	slider, list := c.Call("UI.Panel_AddSlider", panel), c.Call("UI.Panel_AddDropdown", panel) // 3 and 4
	group := c.Call("UI.Panel_AddToggleGroup", panel)
	first, second := c.Call("UI.Panel_AddToggle", panel, "a"), c.Call("UI.Panel_AddToggle", panel, "b") // 6 and 8
	c.Call("UI.Dropdown_set_Options", list, []string{"east", "polar"})
	c.Call("UI.Toggle_set_Group", first, group)
	c.Call("UI.Toggle_set_Group", second, group)
	c.Call("UI.Toggle_set_Checked", first, true)
	c.Call("UI.Slider_set_Value", slider, math.NaN())
	is(t, page(t, s), "kind:slider,value:0,max:1")
	for _, u := range []screen.Use{{ID: 3, Value: 7.0}, {ID: 4, Value: 1.0}, {ID: 8, Value: true}} {
		is(t, s.Use(u), "<nil>")
	}
	is(t, []any{c.Call("UI.Slider_get_Value", slider), c.Call("UI.Dropdown_get_SelectedIndex", list), c.Call("UI.Dropdown_get_Changed", list),
		c.Call("UI.Toggle_get_Checked", first), c.Call("UI.ToggleGroup_get_Selected", group) == second}, "[1 1 true false true]")

	is(t, s.Use(screen.Use{ID: 4, Value: 2.0}), "cannot be set to 2")
	is(t, s.Use(screen.Use{ID: 99}), "no script has")
	c.Call("UI.Slider_set_Interactable", slider, false)
	is(t, s.Use(screen.Use{ID: 3, Value: 0.0}), "turned this slider off")
}

func TestWhatAClientAddsGoesWithIt(t *testing.T) {
	c, s, _ := start(t)
	other := c.Dial(t, "other")
	frame := c.Call("Vessel_get_ReferenceFrame", c.Call("get_ActiveVessel"))
	mine, theirs := c.Call("Drawing.AddDirection", []int{0, 1, 0}, frame), other.Call("Drawing.AddDirection", []int{1, 0, 0}, frame, 2)
	is(t, []any{c.Call("Drawing.Line_get_End", mine), c.Call("Drawing.Line_get_ReferenceFrame", mine) == frame}, "[[0 10 0] true]")
	other.Call("Drawing.Clear", true)
	_, err := other.Try("Drawing.Line_get_End", theirs)
	is(t, err, "has been removed")
	is(t, other.Call("Drawing.Line_get_Visible", mine), "true")
	is(t, page(t, s), "kind:panel")

	c.Close()
	is(t, page(t, s), "widgets:[]")
	_, err = other.Try("Drawing.Line_get_Visible", mine)
	is(t, err, "has been removed")
	_, err = other.Try("UI.Canvas_Remove", other.Call("UI.get_StockCanvas"))
	is(t, err, "only what a client has added")
}

func TestLimits(t *testing.T) {
	c, s, panel := start(t)
	for i := range 20 {
		c.Call("UI.Message", fmt.Sprint(i/2), 600, "TopLeft", []int{1, 1, 1, 1})
	}
	is(t, page(t, s), "messages:[{text:2},{text:3},{text:4},{text:5},{text:6},{text:7},{text:8},{text:9}]")

	var err error
	for i, long := 0, strings.Repeat("x", 1_000_000); i < 70 && err == nil; i++ {
		_, err = c.Try("UI.Panel_AddText", panel, long)
	}
	if is(t, err, "limit"); len(page(t, s)) > 200_000 {
		t.Errorf("the page is sent %d bytes", len(page(t, s)))
	}
	c.Close()
	c = c.Dial(t, "next")
	panel, err = c.Try("UI.Canvas_AddPanel", c.Call("UI.AddCanvas"))
	for i := 0; i < 40 && err == nil; i++ {
		panel, err = c.Try("UI.Panel_AddPanel", panel)
	}
	is(t, err, "nest 32 deep")
}
