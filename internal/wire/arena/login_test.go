package arena

import (
	"errors"
	"testing"
)

func TestLoginBytes(t *testing.T) {
	for bytes, want := range map[string]Credentials{
		"\x90\x0F\x01\x09\x00\x03Ada\x08password\x00":    {Name: "Ada", Password: "password"},
		"\x99\x06\x01\x02\x01\x01\x09\x00\x00\x02ab\x00": {As: AsUniverse, Slot: 258, Password: "ab"},
	} {
		p := want.Packet()
		if got, err := p.Credentials(); string(p.Append(nil)) != bytes || got != want || err != nil {
			t.Errorf("%+v is % X, and reads as %+v, %v", want, p.Append(nil), got, err)
		}
	}
	for want, p := range map[error]Packet{
		ErrNotLogin: {Command: Join}, ErrVersion: {Command: Login, Payload: []byte{10, 0}}, ErrShort: {Command: Login, Payload: []byte{9, 0, 1}},
	} {
		if _, err := p.Credentials(); !errors.Is(err, want) {
			t.Errorf("%v gave %v", p, err)
		}
	}
}

func FuzzLogin(f *testing.F) {
	f.Add([]byte("\x09\x00\x03Ada\x08password\x00"), uint8(0))
	f.Fuzz(func(t *testing.T, payload []byte, helper uint8) {
		c, err := (&Packet{Command: Login, Helper: helper, Payload: payload}).Credentials()
		p := c.Packet()
		if again, _ := p.Credentials(); again != c || err != nil && c != (Credentials{}) {
			t.Errorf("%+v, %v, and then %+v", c, err, again)
		}
		if why := (&Packet{Command: Verdict, Helper: helper, Payload: payload}).Refusal(); (why == nil) != (helper == 0) || why != nil && why.Error() == "" {
			t.Errorf("verdict %d is %v", helper, why)
		}
		r := Read(payload)
		r.Player()
		r.Place()
		r.Account()
	})
}
