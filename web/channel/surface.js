// The ground's shaders. A tile gives slope, height, wood and dryness; fields, rock, snow, craters
// and waves are made up here, from coordinates that run over the cube's face in metres.

import { PAVING } from "./paving.js";
import { TEXELS } from "./tiles.js";

/** Every pattern repeats within these, in m, so coordinates may wrap and stay precise. */
export const BROAD_PERIOD = 65536;
export const FINE_PERIOD = 64;

export const GROUND_VERTEX = `
layout(location = 0) in vec4 point; // from the tile's centre, and its dryness
layout(location = 1) in vec2 cell;
uniform vec4 tile; // its centre, and its width
uniform vec4 origin; // its corner on the face, wrapped by each period
uniform vec4 sites[4]; // planes that measure ahead and right of a runway, then of a pad
out vec4 metres, onSites, mapped; // mapped: the place in the map, dryness, and the sine of the latitude
out vec3 toSun, toEye; // east, north and up

void main() {
  vec3 p = tile.xyz + point.xyz;
  gl_Position = place(p);
  vec3 raised = normalize(igZenith * igEyeRadius + vec3(p.xy, p.z * igStretch));
  vec3 east = normalize(vec3(-raised.y, raised.x, 0.0) + vec3(0.0, 1e-9, 0.0));
  mat3 compass = mat3(east, cross(raised, east), raised);
  toSun = sun * compass;
  toEye = -p * compass;
  metres = origin + cell.xyxy * tile.w;
  mapped = vec4((cell * ${TEXELS}.0 + 0.5) / ${TEXELS + 1}.0, point.w, raised.z);
  vec4 here = vec4(point.xyz, 1.0);
  onSites = vec4(dot(sites[0], here), dot(sites[1], here), dot(sites[2], here), dot(sites[3], here));
}`;

const SHARED = `
uniform sampler2D igNoise, igMap;
uniform vec3 land, highland, rock, sea;
uniform float snowLine;
uniform vec3 paved; // the runway's length, or 0; its number; 1 if there is a pad
uniform bool nearby, wet;
in vec4 metres, onSites, mapped;
in vec3 toSun, toEye;

vec4 scatter(vec2 cell) {
  vec4 p = fract(mod(cell, 64.0).xyxy * vec4(0.1371, 0.1193, 0.0917, 0.1579) + 0.17);
  p += dot(p, p.wzxy + 31.7);
  return fract((p.xxyz + p.yzzw) * p.zywx);
}
${PAVING}
vec3 water(vec3 shallows, float depth, vec2 ripple, float footprint) {
  vec3 way = normalize(toEye), n = normalize(vec3(ripple, 1.0));
  float grazing = 1.0 - clamp(dot(n, way), 0.0, 1.0), mirror = 0.02 + 0.6 * pow(grazing, 5.0);
  // Waves too small to see spread the glint instead.
  float sharp = mix(45.0, 400.0, 1.0 / (1.0 + footprint * footprint));
  vec3 halfway = normalize(way + toSun);
  float glint = exp(sharp * (dot(n, halfway) - 1.0)) * sharp * (0.0035 + 0.03 * pow(1.0 - clamp(dot(way, halfway), 0.0, 1.0), 4.0));
  vec3 deep = mix(sea, 0.5 * shallows * vec3(0.25, 0.8, 0.85) + sea, exp(-depth / 9.0));
  vec3 direct = igSunHere * igUnshaded(igPlace);
  return mix(deep * (direct * max(toSun.z, 0.0) + igSkyHere), 1.25 * igSkyHere, mirror) + direct * glint * smoothstep(-0.02, 0.02, toSun.z);
}`;

const FARMS = `
// Fields in rows, each split into strips, with hedges between.
vec3 fields(vec3 grass, float footprint) {
  vec2 q = mat2(3.0, -1.0, 1.0, 3.0) * metres.xy / 1024.0;
  q += 0.45 * sin(q.yx * 0.4908739) + 0.08 * sin(q.yx * 1.668971 + q.xy * 0.6872234);
  q.x += scatter(vec2(7.0, floor(q.y))).x;
  vec4 plot = scatter(floor(q));
  vec2 cuts = 1.0 + floor(plot.xy * vec2(2.6, 2.2)), within = fract(q) * cuts;
  vec4 crop = scatter(floor(q) + floor(within) * 11.0 + 3.0);
  vec3 grown = land * vec3(0.75 + 0.7 * crop.y, 0.85 + 0.4 * crop.y, 0.8) * (0.7 + 0.5 * crop.z);
  if (crop.x > 0.62) grown = mix(vec3(0.23, 0.19, 0.08), vec3(0.14, 0.15, 0.055), crop.y);
  if (crop.x > 0.87) grown = vec3(0.115, 0.085, 0.05) * (0.75 + 0.6 * crop.y);
  vec2 edge = (0.5 - abs(fract(within) - 0.5)) * 320.0 / cuts;
  float furrow = crop.w < 0.5 ? edge.x : edge.y;
  grown *= 1.0 + 0.4 * crop.x * (abs(fract(furrow / 9.0) - 0.5) - 0.25) * smoothstep(6.0, 1.0, footprint);
  grown = mix(grown, land * 0.3, 0.85 * band(min(edge.x, edge.y), -2.2, 2.2, footprint));
  return mix(grown, mix(grass, vec3(0.15, 0.14, 0.06), 0.25), smoothstep(90.0, 500.0, footprint));
}

vec3 cover(vec4 map, float slope, vec4 broad, vec4 middle, float footprint, inout vec2 bump) {
  float dry = smoothstep(0.45, 0.85, mapped.z + 0.2 * broad.g + map.b / 6000.0);
  vec3 ground = mix(land, highland, dry) * (0.9 + 0.9 * broad.r + vec3(0.9, 0.45, 0.3) * middle.g);
  float mown = paved.x > 0.0 ? length(onSites.xy - vec2(clamp(onSites.x, -250.0, paved.x + 250.0), clamp(onSites.y, -90.0, 0.0))) : 1e3;
  if (paved.z > 0.0) mown = min(mown, length(onSites.zw) - 40.0);
  float farmed = smoothstep(0.2, 0.1, slope) * smoothstep(0.5, 0.1, dry) * smoothstep(1.0, 2.5, map.b) * smoothstep(-0.22, -0.16, broad.g);
  farmed *= smoothstep(150.0, 153.0 + footprint, mown);
  if (farmed > 0.0) ground = mix(ground, fields(ground, footprint) * (1.0 + 0.5 * middle.r), farmed);
  float soft = 0.004 + 0.4 * smoothstep(20.0, 1200.0, footprint), wood = smoothstep(-soft, soft, map.a + 0.07 * middle.g);
  bump *= 0.35 + 1.6 * wood + min(slope, 0.6);
  return mix(ground, land * vec3(0.34, 0.42, 0.3) * (1.0 + 1.2 * middle.r + 1.1 * middle.b + broad.g), wood);
}`;

const CRATERS = `
// The slope of a bowl with a raised rim, in most cells of a lattice.
vec2 crater(vec2 p, float size, float footprint) {
  vec4 chance = scatter(floor(p / size));
  float radius = 0.05 + 0.2 * chance.z * chance.z;
  vec2 off = (fract(p / size) - 0.5 - (chance.xy - 0.5) * (1.0 - 3.2 * radius)) / radius;
  float r = length(off), lean = r < 1.0 ? r * smoothstep(1.0, 0.82, r) : -0.35 * smoothstep(1.0, 1.1, r) * smoothstep(1.6, 1.1, r);
  return off / (r + 1e-3) * lean * 0.6 * chance.w * smoothstep(0.6, 0.1, footprint / (size * radius));
}

vec3 cover(vec4 map, float slope, vec4 broad, vec4 middle, float footprint, inout vec2 bump) {
  bump *= 0.8;
  if (igAir == 0.0) {
    bump += crater(metres.xy, 1024.0, footprint) + crater(mat2(1.0, -1.0, 1.0, 1.0) * metres.xy, 256.0, footprint);
    if (nearby) bump += crater(metres.xy, 32.0, footprint);
  }
  return mix(land, highland, smoothstep(0.3, 0.7, mapped.z + 0.3 * broad.g)) * (1.0 + 0.4 * broad.r + 0.3 * middle.g);
}`;

/**
 * Without paving or water it is much cheaper in software, which runs both sides of a branch.
 * @type {(living: boolean, paving: boolean, water: boolean) => string}
 */
export const groundFragment = (living, paving, water) => `${SHARED}${living ? FARMS : CRATERS}
void main() {
  vec4 map = texture(igMap, mapped.xy);
  vec4 broad = texture(igNoise, metres.xy / 16384.0) - 0.5;
  vec4 middle = texture(igNoise, mat2(2.0, 1.0, -1.0, 2.0) * metres.xy / 2048.0) - 0.5;
  vec4 fine = vec4(0.0), w = max(fwidth(onSites), 1e-3);
  vec2 spread = fwidth(metres.xy);
  float footprint = max(0.5 * (spread.x + spread.y), 1e-3), shore = fwidth(map.b) + 0.02;
  broad *= smoothstep(700.0, 120.0, footprint); // from orbit it would be seen to repeat
  if (nearby) {
    fine = texture(igNoise, metres.zw / 64.0) + texture(igNoise, mat2(1.0, 1.0, -1.0, 1.0) * metres.zw / 8.0) - 1.0;
    fine *= smoothstep(500.0, 200.0, length(igPlace));
  }
  vec2 ripple = vec2(0.0);
  if (${water} && wet) ripple = texture(igNoise, (metres.xy * vec2(1.0, 2.0) + igTime * vec2(1.0, 3.0)) / 256.0).ba - 0.5;
  float snowFrom = snowLine < 1e9 ? snowLine * (0.93 - mapped.w * mapped.w) / 0.93 + 900.0 * broad.g + 150.0 * middle.r : 1e9;
  float dryLand = ${water} && wet ? smoothstep(-shore, 0.0, map.b + min(0.0, sign(map.b)) * 0.02) : 1.0;
  if (snowFrom < -100.0) dryLand = 1.0;
  const vec3 SAND = vec3(0.42, 0.36, 0.24);

  vec3 light = vec3(0.0);
  if (dryLand > 0.0) {
    float slope = length(map.rg);
    vec2 bump = 0.45 * middle.ba + 0.4 * fine.ba + broad.ba * min(slope, 0.6);
    vec3 ground = cover(map, slope, broad, middle, footprint, bump);
    ground = mix(ground, rock * (1.0 + 0.6 * middle.r + 0.6 * broad.r), smoothstep(0.42, 0.62, slope + 0.35 * middle.g + 0.4 * smoothstep(-900.0, 0.0, map.b - snowFrom)));
    if (${water} && wet) ground = mix(ground, SAND, smoothstep(1.4, 0.7, map.b + middle.r) * smoothstep(400.0, 50.0, footprint));
    ground *= 1.0 + vec3(0.85, 0.65, 0.5) * fine.g;
    ground = mix(ground, vec3(0.62, 0.64, 0.68), smoothstep(0.0, 80.0, max(map.b, 0.0) - snowFrom) * smoothstep(0.8, 0.6, slope + 0.5 * middle.r + 0.7 * broad.r));
    vec3 bare = ground;
    float wear = 1.0 + 0.3 * fine.r + 0.35 * middle.g;
    if (${paving} && paved.x > 0.0) ground = paintRunway(ground, onSites.xy, w.xy, paved.xy, wear);
    if (${paving} && paved.z > 0.0) ground = paintPad(ground, onSites.zw, w.zw, wear);
    if (ground != bare) bump *= 0.15;
    vec3 n = normalize(vec3(-map.rg - bump, 1.0));
    light = ground * (igSunHere * max(dot(n, toSun), 0.0) * igUnshaded(igPlace) + igSkyHere * (0.3 + 0.7 * n.z));
  }
  if (${water} && dryLand < 1.0) light = mix(water(SAND, max(-map.b, 0.0), 0.3 * ripple + 0.14 * middle.ba + 0.1 * fine.ba, footprint), light, dryLand);
  colour = vec4(finish(light), 1.0);
}`;
