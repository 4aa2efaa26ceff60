package chart

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/gantry-sim/gantry/content"
)

func TestUnitIsRewritten(t *testing.T) {
	for given, want := range map[string]string{
		`<?xml version="1.0" encoding="utf-16"?>` + "\r\n" + `<Sun Name="Zirp" Radius="300" PositionX="0" PositionY="0" Gravity="0.7" Radiation="2" PowerOutput="150" />`: `<Sun Name="Zirp" PositionX="0" PositionY="0" Radius="300" Gravity="0.7" Radiation="2" PowerOutput="150"/>`,
		`<target name="A 1" team="3" positionx="1e2"><!-- c --></target>`:                                                                                                 `<Target Name="A 1" PositionX="100" PositionY="0" Radius="30" Sequence="0" Team="3"/>`,
		`<Buoy Name="Hi"> <![CDATA["a" & <b>]]> <Orbit Distance="5" Period="-90"/></Buoy>`:                                                                                `<Buoy Name="Hi" PositionX="0" PositionY="0" Radius="4">&#34;a&#34; &amp; &lt;b&gt;<Orbit Distance="5" Angle="0" Period="-90"/></Buoy>`,
	} {
		if u, err := ParseUnit(given); err != nil || u.XML() != want {
			t.Errorf("%s: got %+v, %v", given, u, err)
		}
	}
}

func TestBadUnits(t *testing.T) {
	for given, want := range map[string]string{
		`<!DOCTYPE a [<!ENTITY x "y">]><Sun Name="&x;"/>`:                "DOCTYPE",
		`<Sun Name="a&x;"/>`:                                             "entity",
		`<Sun Name="ab"><Orbit><Orbit/></Orbit></Sun>`:                   "nest 2 deep",
		`<Buoy Name="ab">` + strings.Repeat("é", MaxUnitXML) + `</Buoy>`: "8192 characters",
		`<Sun Name="ab" Radius="NaN"/>`:                                  `Radius is "NaN"; expected a number from 1 to 5000`,
		`<Sun Name="ab" Gravity="0,7"/>`:                                 "point for decimals",
		`<Sun Name="ab" name="cd"/>`:                                     "Name is given twice",
		`<Sun Name="ab" Radios="3"/>`:                                    `did you mean "Radius"`,
		`<Sun Radius="3"/>`:                                              "needs a Name",
		`<Sun Name="&lt;b&gt;"/>`:                                        "Latin letters",
		`<Plant Name="ab"/>`:                                             `did you mean "Planet"`,
		`<Sun Name="ab"/><Sun Name="cd"/>`:                               "exactly one element",
		`<Sun Name="ab">`:                                                "not XML",
		`<Buoy Name="ab"/>`:                                              "2 to 128",
		`<Moon Name="ab"><Orbit Distance="1000" Period="0"/></Moon>`:     "at least 629 ticks",
		"<Sun Name=\"ab\">\n\n<Plasma Level=\"1\"/></Sun>":               "line 3",
	} {
		if _, err := ParseUnit(given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v; want %q", given, err, want)
		}
	}
}

func TestMapSurvivesWritingAndNotepad(t *testing.T) {
	m, err := Parse("ember.xml", []byte(content.Arena))
	if err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(m.XML(), "\n", "\r\n"))
	again, err := Parse("again.xml", []byte(wide))
	if diff := cmp.Diff(m, again); err != nil || diff != "" || len(m.Galaxies[0].Units) < 50 {
		t.Errorf("%v\n%s", err, diff)
	}
	for edit, want := range map[[2]string]string{
		{`"Gate 1"`, `"GATE 0"`}:                          `m.xml:10: <Target>: the name "GATE 0" is already used at line 9`,
		{`Galaxy="1"`, `Galaxy="2"`}:                      "no galaxy 2",
		{`Team="1"`, `Team="5"`}:                          "no team 5",
		{`ID="1"`, `ID="0"`}:                              "an ID of its own",
		{`"#FFB030"`, `"orange"`}:                         "#RRGGBB",
		{`Hearth" Spawn="true"`, `Hearth" Spawn="false"`}: "spawn in",
	} {
		if _, err := Parse("m.xml", []byte(strings.Replace(content.Arena, edit[0], edit[1], 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v; want %q", edit, err, want)
		}
	}
}

// What is accepted must read back the same from what is stored.
func FuzzParse(f *testing.F) {
	f.Add(`<Buoy Name="Hi" Gravity="1">text<Orbit Distance="5" Period="90"/></Buoy>`)
	f.Add(`<Universe Name="ab"><Team Name="cd" Color="#010203"/><Galaxy Name="ef"><Region Left="0" Top="0" Right="1" Bottom="1"/><Target Name="gh"/></Galaxy></Universe>`)
	f.Fuzz(func(t *testing.T, text string) {
		if u, err := ParseUnit(text); err == nil {
			if again, err := ParseUnit(u.XML()); err != nil || !cmp.Equal(u, again) {
				t.Errorf("%s: %v", u.XML(), err)
			}
		}
		if m, err := Parse("f", []byte(text)); err == nil {
			if again, err := Parse("f", []byte(m.XML())); err != nil || again.XML() != m.XML() {
				t.Errorf("%s: %v", m.XML(), err)
			}
		}
	})
}
