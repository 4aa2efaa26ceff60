package cigi

import "io"

// The ids of the packets.
const (
	idIGControl      = 1
	idEntityControl  = 2
	idPart           = 6
	idShortPart      = 7
	idCelestial      = 9
	idAtmosphere     = 10
	idViewControl    = 16
	idEarthModel     = 19
	idViewDefinition = 21
	idHeightRequest  = 24
	idSegmentRequest = 25
	idVectorRequest  = 26
	idStartOfFrame   = 101
	idHeightResponse = 102
	idHeightExtended = 103
	idSightResponse  = 104
	idSightExtended  = 105
	idHello          = 201
	idScene          = 202
	idModel          = 203
	idValues         = 204
	idWant           = 205
	idChunk          = 206
	idIgnore         = 207
)

// Reader takes a datagram apart. The zero value is ready, and one serves for any number of datagrams.
type Reader struct {
	rest    []byte
	coder   coder
	id      uint8
	greeted bool

	igControl      IGControl
	entityControl  EntityControl
	part           Part
	shortPart      ShortPart
	celestial      Celestial
	atmosphere     Atmosphere
	viewControl    ViewControl
	earthModel     EarthModel
	viewDefinition ViewDefinition
	heightRequest  HeightRequest
	segmentRequest SegmentRequest
	vectorRequest  VectorRequest
	startOfFrame   StartOfFrame
	heightResponse HeightResponse
	heightExtended HeightExtended
	sightResponse  SightResponse
	sightExtended  SightExtended
	hello          Hello
	scene          Scene
	model          Model
	values         Values
	want           Want
	chunk          Chunk
	ignore         Ignore
}

// Reset starts on a datagram, whose bytes must not change until it has been read. It checks all the
// sizes first, so that nothing of a broken datagram is acted on.
func (r *Reader) Reset(b []byte) error {
	r.rest, r.greeted = nil, false
	switch {
	case len(b) == 0 || b[0] != idIGControl && b[0] != idStartOfFrame:
		return ErrStart
	case len(b) > 2 && b[2] != Major:
		return ErrVersion
	case len(b) < 16 || b[1] < 16:
		return ErrLength
	case b[6] == magic>>8 && b[7] == 0:
		r.coder.order = BigEndian
	case b[6] == 0 && b[7] == magic>>8:
		r.coder.order = LittleEndian
	default:
		return ErrMagic
	}
	for rest := b; len(rest) > 0; rest = rest[rest[1]:] {
		if len(rest) < 2 || rest[1] < 2 || int(rest[1]) > len(rest) {
			return ErrLength
		}
	}
	r.rest = b
	return nil
}

// Order is the datagram's byte order.
func (r *Reader) Order() Order { return r.coder.order }

// ID is that of the packet that Next has just read or refused.
func (r *Reader) ID() uint8 { return r.id }

// Next returns a pointer to the next packet, which is good until the next of its kind, or io.EOF.
// After any other error, reading may go on. Bytes past a packet's known fields are skipped.
func (r *Reader) Next() (Packet, error) {
	if len(r.rest) == 0 {
		return nil, io.EOF
	}
	size := r.rest[1]
	r.id, r.coder.b, r.coder.bad, r.rest = r.rest[0], r.rest[:size], false, r.rest[size:]
	p, least := r.slot()
	switch {
	case p == nil || r.id > idHello && !r.greeted || r.id == idHello && size < least:
		return nil, ErrUnknown
	case size < least:
		return nil, ErrShort
	}
	p.fields(&r.coder)
	switch {
	case r.id == idHello && r.coder.bad:
		return nil, ErrUnknown
	case r.coder.bad:
		return nil, ErrValue
	}
	r.greeted = r.greeted || r.id == idHello
	return p, nil
}

// slot returns where a packet of the current id is read to, and its least size.
func (r *Reader) slot() (Packet, uint8) {
	switch r.id {
	case idIGControl:
		return &r.igControl, 16
	case idEntityControl:
		return &r.entityControl, 48
	case idPart:
		return &r.part, 32
	case idShortPart:
		return &r.shortPart, 16
	case idCelestial:
		return &r.celestial, 16
	case idAtmosphere:
		return &r.atmosphere, 32
	case idViewControl:
		return &r.viewControl, 32
	case idEarthModel:
		return &r.earthModel, 24
	case idViewDefinition:
		return &r.viewDefinition, 32
	case idHeightRequest:
		return &r.heightRequest, 32
	case idSegmentRequest:
		return &r.segmentRequest, 64
	case idVectorRequest:
		return &r.vectorRequest, 56
	case idStartOfFrame:
		return &r.startOfFrame, 16
	case idHeightResponse:
		return &r.heightResponse, 16
	case idHeightExtended:
		return &r.heightExtended, 40
	case idSightResponse:
		return &r.sightResponse, 16
	case idSightExtended:
		return &r.sightExtended, 56
	case idHello:
		return &r.hello, 16
	case idScene:
		return &r.scene, 184
	case idModel:
		return &r.model, 80
	case idValues:
		return &r.values, 8
	case idWant:
		return &r.want, 16
	case idChunk:
		return &r.chunk, 24
	case idIgnore:
		return &r.ignore, 8
	}
	return nil, 0
}
