package cigi

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/capture"
	"github.com/gantry-sim/gantry/internal/outside"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

type packet interface {
	Append([]byte, wire.Order) []byte
}

// judged are packets, and what tshark should call them and find in them.
var judged = []struct {
	packet       packet
	name, fields string
}{
	{wire.IGControl{Header: wire.Header{Minor: 3, Database: 9, Mode: wire.Debug, TimestampValid: true, Frame: 70001, Timestamp: 80002, LastFrame: 90003}, Extrapolate: true},
		"ig_control", "db_number=9 ig_mode=2 timestamp_valid=1 extrapolation_enable=1 minor_version=3 host_frame_number=70001 timestamp=80002 last_ig_frame_number=90003"},
	{wire.EntityControl{Entity: 258, State: wire.Destroyed, Attached: true, InheritAlpha: true, Clamp: wire.Upright, Loop: true, Animation: wire.Play, Extrapolate: true, Alpha: 200, Type: 1001, Parent: 515, Roll: -10.5, Pitch: 20.25, Yaw: 300, At: wire.Point{1.25, -2.5, 3000.125}},
		"entity_control", "entity_id=258 entity_state=2 attach_state=1 coll_det_request=0 inherit_alpha=1 ground_ocean_clamp=1 animation_dir=0 animation_loop_mode=1 animation_state=2 extrapolation_enable=1 alpha=200 entity_type=1001 parent_id=515 roll=-10.5 pitch=20.25 yaw=300 lat_xoff=1.25 lon_yoff=-2.5 alt_zoff=3000.125"},
	{wire.Part{Entity: 258, Part: 96, Shown: true, Enabled: 1<<wire.Y | 1<<wire.Roll | 1<<wire.Yaw, Values: wire.Freedoms{1, 2, 3, 4, 5, 6}},
		"art_part_control", "entity_id=258 part_id=96 part_enable=1 xoff_enable=0 yoff_enable=1 zoff_enable=0 roll_enable=1 pitch_enable=0 yaw_enable=1 xoff=1 yoff=2 zoff=3 roll=4 pitch=5 yaw=6"},
	{wire.ShortPart{Entity: 258, Part: [2]uint8{3, 4}, Select: [2]uint8{wire.Select(wire.Yaw), wire.Select(wire.Z)}, Shown: [2]bool{false, true}, Value: [2]float32{1.5, -2.5}},
		"short_art_part_control", "entity_id=258 part_id_1=3 part_id_2=4 dof_select_1=4 dof_select_2=3 part_enable_1=0 part_enable_2=1 dof_1=1.5 dof_2=-2.5"},
	{wire.Celestial{Hour: 13, Minute: 45, Sun: true, Stars: true, DateValid: true, Date: 6212001, StarIntensity: 75},
		"celestial_sphere_control", "hour=13 minute=45 ephemeris_enable=0 sun_enable=1 moon_enable=0 star_enable=1 date_time_valid=1 date=6212001 star_intensity=75"},
	{wire.Atmosphere{Model: true, Humidity: 30, Temperature: 15, Visibility: 8000, Wind: 3, VerticalWind: -4, WindDirection: 270, Pressure: 1013.25},
		"atmosphere_control", "atmospheric_model_enable=1 humidity=30 air_temp=15 visibility_range=8000 horiz_wind=3 vert_wind=-4 wind_direction=270 barometric_pressure=1013.25"},
	{wire.ViewControl{View: 258, Group: 3, Enabled: 1<<wire.X | 1<<wire.Pitch, Entity: 515, Values: wire.Freedoms{1, 2, 3, 4, 5, 6}},
		"view_control", "view_id=258 group_id=3 entity_id=515 xoff_enable=1 yoff_enable=0 zoff_enable=0 roll_enable=0 pitch_enable=1 yaw_enable=0 xoff=1 yoff=2 zoff=3 roll=4 pitch=5 yaw=6"},
	{wire.EarthModel{Custom: true, Radius: 600000, Flattening: 0.125}, "earth_ref_model_def", "erm_enable=1 equatorial_radius=600000 flattening=0.125"},
	{wire.ViewDefinition{View: 258, Group: 3, Enabled: 1<<wire.Far | 1<<wire.Left | 1<<wire.Bottom, Mirror: 2, Replication: 3, ToTop: true, Type: 5, Frustum: wire.Freedoms{1, 2, -30, 31, 20, -21}},
		"view_def", "view_id=258 group_id=3 near_enable=0 far_enable=1 left_enable=1 right_enable=0 top_enable=0 bottom_enable=1 mirror_mode=2 pixel_replication=3 projection_type=0 reorder=1 view_type=5 near=1 far=2 left=-30 right=31 top=20 bottom=-21"},
	{wire.HeightRequest{Request: 258, Kind: wire.Extended, InEntity: true, Period: 4, Entity: 515, At: wire.Point{1, 2, 3}},
		"hat_hot_request", "hat_hot_id=258 type=2 coordinate_system=1 update_period=4 entity_id=515 lat_xoff=1 lon_yoff=2 alt_zoff=3"},
	{wire.SegmentRequest{Request: 258, Extended: true, ToInEntity: true, ToEntityValid: true, Alpha: 9, Entity: 515, ToEntity: 772, From: wire.Point{1, 2, 3}, To: wire.Point{4, 5, 6}, Materials: 70001, Period: 7},
		"los_segment_request", "los_id=258 type=1 source_coord=0 destination_coord=1 response_coord=0 destination_entity_id_valid=1 alpha_threshold=9 entity_id=515 destination_entity_id=772 source_lat_xoff=1 source_lon_yoff=2 source_alt_zoff=3 destination_lat_xoff=4 destination_lon_yoff=5 destination_alt_zoff=6 material_mask=70001 update_period=7"},
	{wire.VectorRequest{Request: 258, Extended: true, AnswerInEntity: true, Alpha: 9, Entity: 515, Azimuth: -170, Elevation: -5, MinRange: 10, MaxRange: 9000, From: wire.Point{1, 2, 3}, Materials: 70001, Period: 7},
		"los_vector_request", "los_id=258 type=1 source_coord=0 response_coord=1 alpha=9 entity_id=515 azimuth=-170 elevation=-5 min_range=10 max_range=9000 source_lat_xoff=1 source_lon_yoff=2 source_alt_zoff=3 material_mask=70001 update_period=7"},
	{wire.StartOfFrame{Header: wire.Header{Minor: 3, Database: -9, Mode: wire.Operate, Frame: 70001, Timestamp: 80002, LastFrame: 90003}, Status: 4, CustomEarth: true},
		"sof", "db_number=-9 ig_status=4 ig_mode=1 timestamp_valid=0 earth_reference_model=1 minor_version=3 ig_frame_number=70001 timestamp=80002 last_host_frame_number=90003"},
	{wire.HeightResponse{Request: 258, OfTerrain: true, Frame: 11, Height: -12.5}, "hat_hot_response", "hat_hot_id=258 valid=0 type=1 host_frame_number_lsn=11 height=-12.5"},
	{wire.HeightExtended{Request: 258, Valid: true, Frame: 11, HAT: 1.5, HOT: 2.5, Material: 70001, Azimuth: -30, Elevation: 80},
		"hat_hot_ext_response", "hat_hot_id=258 valid=1 host_frame_number_lsn=11 hat=1.5 hot=2.5 material_code=70001 normal_vector_azimuth=-30 normal_vector_elevation=80"},
	{wire.SightResponse{Request: 258, Valid: true, Visible: true, Frame: 11, Count: 2, Entity: 515, Range: 1234.5},
		"los_response", "los_id=258 valid=1 entity_id_valid=0 visible=1 host_frame_number_lsn=11 count=2 entity_id=515 range=1234.5"},
	{wire.SightExtended{Request: 258, EntityValid: true, Visible: true, Frame: 11, Count: 2, Entity: 515, Range: 1234.5, At: wire.Point{1, 2, 3}, Color: [4]uint8{4, 5, 6, 7}, Material: 70001, Azimuth: -30, Elevation: 80},
		"3_2_los_ext_response", "los_id=258 host_frame_number_lsn=11 valid=0 entity_id_valid=1 range_valid=0 visible=1 response_count=2 entity_id=515 range=1234.5 lat_xoff=1 lon_yoff=2 alt_zoff=3 red=4 green=5 blue=6 alpha=7 material_code=70001 normal_vector_azimuth=-30 normal_vector_elevation=80"},
}

func TestTsharkReadsEveryPacketInBothOrders(t *testing.T) {
	var datagrams [][]byte
	var fields []string
	var first packet
	for _, tc := range judged {
		for _, field := range strings.Fields(tc.fields) {
			name, _, _ := strings.Cut(field, "=")
			fields = append(fields, "cigi."+tc.name+"."+name)
		}
		starts := tc.name == "ig_control" || tc.name == "sof"
		if starts {
			first = tc.packet
		}
		for _, order := range []wire.Order{wire.BigEndian, wire.LittleEndian} {
			// Gantry's own packets go between, to show that an outsider steps over them.
			b := first.Append(nil, order)
			for _, own := range []packet{wire.Hello{}, wire.Scene{}, wire.Model{NameLength: 5}, wire.Values{Count: 3}, wire.Want{}, wire.Chunk{Length: 9}, wire.Ignore{}} {
				b = own.Append(b, order)
			}
			if !starts {
				b = tc.packet.Append(b, order)
			}
			datagrams = append(datagrams, b)
		}
	}
	for i, row := range capture.Tshark(t, "cigi", datagrams, fields...) {
		tc := judged[i/2]
		for _, field := range strings.Fields(tc.fields) {
			name, text, _ := strings.Cut(field, "=")
			if want, _ := strconv.ParseFloat(text, 64); row.Number(t, "cigi."+tc.name+"."+name) != want {
				t.Errorf("datagram %d: %s.%s is %s; want %s", i, tc.name, name, row["cigi."+tc.name+"."+name], text)
			}
		}
	}
}

func TestTheCaptureDecodesToItsKnownValues(t *testing.T) {
	var r wire.Reader
	var starts, controls uint32
	var last wire.EntityControl
	for i, d := range capture.Read(t, outside.Path(t, "dis", "wireshark-wiki", "cigi-3.3.pcap")) {
		if err := r.Reset(d.Payload); err != nil || r.Order() != wire.LittleEndian {
			t.Fatalf("datagram %d: %v, %s", i+1, err, orderName(r.Order()))
		}
		var again []byte
		for p, err := r.Next(); err == nil; p, err = r.Next() {
			switch again = p.Append(again, r.Order()); p := p.(type) {
			case *wire.StartOfFrame:
				if starts++; p.Frame != starts-1 || p.Mode != wire.Operate {
					t.Fatalf("datagram %d: %+v", i+1, p)
				}
			case *wire.IGControl:
				if controls++; p.Frame != controls-1 || p.Minor != 3 || controls == 1 && (i+1 != 504 || p.LastFrame != 502) {
					t.Fatalf("datagram %d: %+v", i+1, p)
				}
			case *wire.EntityControl:
				first := wire.EntityControl{State: wire.Active, Alpha: 255, At: wire.Point{p.At[0], 1, 65}}
				if last = *p; controls == 1 && (last != first || math.Abs(p.At[0]-1.0000137) > 1e-9) {
					t.Errorf("the first entity is %+v", p)
				}
			}
		}
		if string(again) != string(d.Payload) {
			t.Fatalf("datagram %d is % x, and is written again as % x", i+1, d.Payload, again)
		}
	}
	if starts != 2305 || controls != 1850 || math.Abs(last.At[0]-1.025345) > 1e-9 {
		t.Errorf("%d frames of the generator, %d of the host, ending at latitude %v", starts, controls, last.At[0])
	}
}
