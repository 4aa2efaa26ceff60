package folder

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// SettingsFile holds a plug-in's typed settings:
//
//	<config>
//	  <double name="gain">1.5</double>
//	  <vector3 name="aim"><x>1</x><y>0</y><z>0</z></vector3>
//	</config>
const SettingsFile = "config.xml"

const maxSettings = 256 << 10 // bytes

type settings struct {
	XMLName xml.Name
	Entries []entry `xml:",any"`
}

// entry keeps its inner text as written, so that types which Gantry does not know survive a change.
type entry struct {
	XMLName xml.Name
	Name    string `xml:"name,attr"`
	Inner   string `xml:",innerxml"`
}

// CheckSettings reports what keeps config.xml from being read. path is for the message.
func (f *Files) CheckSettings(path string) error {
	_, err := f.parsed()
	if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
		return cfg.Errorf(cfg.Pos{File: path, Line: syntax.Line}, "%s", syntax.Msg)
	} else if err != nil {
		return cfg.Errorf(cfg.Pos{File: path}, "%v", err)
	}
	return nil
}

// Unparsed is how many bytes of XML the next use of a setting will have to parse.
func (f *Files) Unparsed() int {
	if f.settings != nil {
		return 0
	}
	return min(len(f.files[SettingsFile]), maxSettings)
}

// ForgetSettings drops the parsed form, so that Unparsed is as it is for a new copy.
func (f *Files) ForgetSettings() { f.settings = nil }

func (f *Files) parsed() (*settings, error) {
	if f.settings != nil {
		return f.settings, nil
	}
	data := f.files[SettingsFile]
	if len(data) > maxSettings {
		return nil, fmt.Errorf("it is over the limit of %d kB", maxSettings>>10)
	}
	text, err := cfg.Text(data)
	if err != nil {
		return nil, err
	}
	s := &settings{XMLName: xml.Name{Local: "config"}}
	if strings.TrimSpace(text) != "" {
		d := xml.NewDecoder(strings.NewReader(text))
		d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now
		if err := d.Decode(s); errors.Is(err, io.EOF) {
			return nil, errors.New("it has no <config> element")
		} else if err != nil {
			return nil, err
		}
	}
	f.settings = s
	return s, nil
}

// Setting returns a setting's text. That of a vector is its numbers, with commas between.
func (f *Files) Setting(key string) (string, error) {
	s, err := f.parsed()
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(s.Entries, func(e entry) bool { return e.Name == key })
	if i < 0 {
		return "", ErrMissing
	}
	var value struct {
		Text  string   `xml:",chardata"`
		Parts []string `xml:",any"`
	}
	if err := xml.Unmarshal([]byte("<v>"+s.Entries[i].Inner+"</v>"), &value); err != nil {
		return "", err
	}
	if strings.EqualFold(s.Entries[i].XMLName.Local, "string") {
		return value.Text, nil
	}
	if value.Parts != nil {
		value.Text = strings.Join(value.Parts, ",")
	}
	return strings.Join(strings.Fields(value.Text), ""), nil
}

// SetSetting stores a value of the type bool, int, double, string or vector3, and keeps all others.
func (f *Files) SetSetting(key, kind, text string) error {
	s, err := f.parsed()
	if err != nil {
		return fmt.Errorf("%s: %w", SettingsFile, err)
	}
	if key == "" || len(key)+len(text) > maxSettings {
		return fmt.Errorf("a setting needs a name, and may have %d kB", maxSettings>>10)
	}
	e := entry{XMLName: xml.Name{Local: kind}, Name: key}
	if e.Inner, err = inner(kind, text); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	next := settings{s.XMLName, slices.Clone(s.Entries)}
	if i := slices.IndexFunc(next.Entries, func(e entry) bool { return e.Name == key }); i < 0 {
		next.Entries = append(next.Entries, e)
	} else if next.Entries[i] == e {
		return nil
	} else {
		next.Entries[i] = e
	}
	data, err := xml.MarshalIndent(&next, "", "  ")
	if data = slices.Concat([]byte(xml.Header), data, []byte("\n")); err == nil && len(data) > maxSettings {
		err = fmt.Errorf("%s would be over its limit of %d kB", SettingsFile, maxSettings>>10)
	}
	if err != nil {
		return err
	}
	return f.Write(SettingsFile, data)
}

func inner(kind, text string) (string, error) {
	switch kind {
	case "bool":
		var on bool
		err := cfg.UnmarshalText(text, &on)
		return map[bool]string{false: "0", true: "1"}[on], err
	case "int":
		return text, cfg.UnmarshalText(text, new(int64))
	case "double":
		return text, cfg.UnmarshalText(text, new(float64))
	case "vector3":
		var v [3]float64
		err := cfg.UnmarshalText(text, &v)
		return fmt.Sprintf("<x>%s</x><y>%s</y><z>%s</z>", cfg.FormatFloat(v[0]), cfg.FormatFloat(v[1]), cfg.FormatFloat(v[2])), err
	case "string":
		var b strings.Builder
		err := xml.EscapeText(&b, []byte(text))
		return b.String(), err
	}
	return "", fmt.Errorf("a setting cannot be a %.20q", kind)
}
