package viewpoint

import "strconv"

// Type is a kind of message.
type Type uint8

// From the host: the protocol's core.
const (
	TypeStartClient Type = 129 + iota
	TypeClientUpdate
	TypeExit
	TypeRestart
	TypeOverlayCommand
	TypeShowEffect
	TypeLosRequest
	TypeTimeOfDay
	TypeCreateModel
	TypeUpdateModel
	TypeRemoveModel
	TypeSightRequest
	TypeTerrainRequest
	TypePing
)

// From the host: what orbit and vessels of many parts need.
const (
	TypeFixedUpdate Type = 160 + iota
	TypePlaceModels
	TypeViews
	TypeWorld
	TypeRoster
	TypeFragment
)

// From a channel.
const (
	TypeAck Type = 192 + iota
	TypeLaserRange
	TypeSightReply
	TypeTerrainReply
)

var typeNames = [256]string{
	TypeStartClient: "StartClient", TypeClientUpdate: "ClientUpdate", TypeExit: "Exit", TypeRestart: "Restart",
	TypeOverlayCommand: "OverlayCommand", TypeShowEffect: "ShowEffect", TypeLosRequest: "LosRequest",
	TypeTimeOfDay: "TimeOfDay", TypeCreateModel: "CreateModel", TypeUpdateModel: "UpdateModel",
	TypeRemoveModel: "RemoveModel", TypeSightRequest: "SightRequest", TypeTerrainRequest: "TerrainRequest",
	TypePing: "Ping", TypeFixedUpdate: "FixedUpdate", TypePlaceModels: "PlaceModels", TypeViews: "Views",
	TypeWorld: "World", TypeRoster: "Roster", TypeFragment: "Fragment", TypeAck: "Ack",
	TypeLaserRange: "LaserRange", TypeSightReply: "SightReply", TypeTerrainReply: "TerrainReply",
}

func (t Type) String() string {
	if name := typeNames[t]; name != "" {
		return name
	}
	return "type " + strconv.Itoa(int(t))
}

// Reply reports whether it is a channel that sends this type.
func (t Type) Reply() bool { return t >= TypeAck && t <= TypeTerrainReply }

// MayBeLong reports whether the type may travel in fragments.
func (t Type) MayBeLong() bool {
	return t == TypeOverlayCommand || t == TypeCreateModel || t == TypePlaceModels || t == TypeViews || t == TypeWorld
}

// Message is a pointer to the body of a message.
type Message interface{ code(*coder) }

// Bodies has room for one message of each type, so that a receiver can use them again.
type Bodies struct {
	order       Order
	client      ClientUpdate
	overlay     OverlayCommand
	effect      ShowEffect
	los         LosRequest
	sky         TimeOfDay
	create      CreateModel
	update      UpdateModel
	remove      RemoveModel
	sight       SightRequest
	terrain     TerrainRequest
	ping        Ping
	fixed       FixedUpdate
	place       PlaceModels
	views       Views
	world       World
	roster      Roster
	fragment    Fragment
	ack         Ack
	ranges      Ranges
	terrainBack TerrainReply
}

// For returns the body that a type has, or nil if the type is unknown.
func (b *Bodies) For(t Type) Message {
	switch t {
	case TypeStartClient, TypeExit, TypeRestart:
		return &b.order
	case TypeClientUpdate:
		return &b.client
	case TypeOverlayCommand:
		return &b.overlay
	case TypeShowEffect:
		return &b.effect
	case TypeLosRequest:
		return &b.los
	case TypeTimeOfDay:
		return &b.sky
	case TypeCreateModel:
		return &b.create
	case TypeUpdateModel:
		return &b.update
	case TypeRemoveModel:
		return &b.remove
	case TypeSightRequest:
		return &b.sight
	case TypeTerrainRequest:
		return &b.terrain
	case TypePing:
		return &b.ping
	case TypeFixedUpdate:
		return &b.fixed
	case TypePlaceModels:
		return &b.place
	case TypeViews:
		return &b.views
	case TypeWorld:
		return &b.world
	case TypeRoster:
		return &b.roster
	case TypeFragment:
		return &b.fragment
	case TypeAck:
		return &b.ack
	case TypeLaserRange, TypeSightReply:
		return &b.ranges
	case TypeTerrainReply:
		return &b.terrainBack
	}
	return nil
}

// Codec turns bodies into bytes and back. The zero value is ready, for one goroutine at a time. It
// and the messages should be kept and used again, since Go puts both on the heap.
type Codec struct{ c coder }

// Append adds a message's body to b.
func (k *Codec) Append(b []byte, m Message) []byte {
	k.c = coder{b: b, writing: true}
	m.code(&k.c)
	b, k.c.b = k.c.b, nil
	return b
}

// Unmarshal reads a body into m, and keeps no reference to it. After an error m is of no use.
func (k *Codec) Unmarshal(body []byte, m Message) error {
	k.c = coder{b: body}
	m.code(&k.c)
	return k.c.end()
}
