package dis

import "fmt"

// PDU is any that has a codec.
type PDU interface {
	Append([]byte) []byte
	Unmarshal([]byte) error
	fmt.Stringer
}

// Decode is the easy form of Unmarshal, which allocates. A type with no codec is ErrKind.
func Decode(b []byte) (PDU, error) {
	if _, _, err := Next(b); err != nil {
		return nil, err
	}
	var p PDU
	switch _, kind := Peek(b); kind {
	case KindEntityState:
		p = new(EntityState)
	case KindUpdate:
		p = new(Update)
	case KindFire:
		p = new(Fire)
	case KindDetonation:
		p = new(Detonation)
	case KindHostNotice:
		p = new(HostNotice)
	default:
		return nil, ErrKind
	}
	if err := p.Unmarshal(b); err != nil {
		return nil, err
	}
	return p, nil
}
