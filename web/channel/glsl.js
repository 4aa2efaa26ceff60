// The code that every shader starts with: projection, light, haze, fog and exposure. Places are in
// metres from the eye, in the body's fixed axes. Names that start with ig are for this folder alone.

/** Texture units that stay bound. Those below them belong to the layers. */
export const UNITS = { igShadow: 4, igNoise: 5, igMap: 6 };

// light.js fills both blocks, in this order.
const COMMON = `#version 300 es
precision highp float;
precision highp int;

layout(std140) uniform Light {
  vec3 sun;       float GLOW;     // what a lamp must emit to look bright at this exposure
  vec3 up;        float igPixel;  // radians
  vec3 sunLight;  float igNight;  // both lights are those at the eye
  vec3 skyLight;  float igExposure;
  // The air is worked out in a space that is stretched along z until the body is round.
  vec3 igZenith;  float igEyeRadius;
  float igRadius; float igScaleHeight; float igStretch; float igAir;
  vec3 igRayleigh; float igMie;   // optical depths straight up from sea level
  vec3 igSkyTint; float igTime;
  vec4 igFog;                     // a screen colour, and its density in 1/m
  vec4 igSetSun;                  // the host's colours, where w is 1
  vec4 igSetAmbient;
  vec4 igSetZenith;
  mat4 igToShadow;
  vec4 igShadowing;               // a texel in m and in the map; 1 if there is a map; the map's depth in m
};
layout(std140) uniform Pass { mat4 igToClip; };

const float IG_SUN = 2.5;

// How much of the fog's colour lies before a place. The fog ends a little above the eye.
float igFogged(vec3 p) {
  float far = length(p);
  return 1.0 - exp(-igFog.w * min(far, 1200.0 * far / max(dot(p, up), 1e-6 * far + 1e-9)));
}
`;

export const VERTEX = `${COMMON}
out vec3 igPlace, igThrough, igAirlight, igSunHere, igSkyHere;

// The share of sunlight that reaches a height, where the sun's elevation has the sine mu.
vec3 igSunlit(float height, float mu) {
  float column = exp(-height / igScaleHeight) / (abs(mu) + exp(-11.0 * abs(mu)) / 30.0);
  float clear = 1.0;
  if (mu < 0.0) {
    float lowest = ((igRadius + height) * sqrt(1.0 - min(mu * mu, 1.0)) - igRadius) / igScaleHeight;
    column = 60.0 * exp(-max(lowest, -1.0)) - column;
    clear = smoothstep(-0.4, 0.0, lowest);
  }
  // The last term is ozone's, which lies high and keeps twilight blue.
  return clear * exp(-column * (0.75 * igRayleigh + 0.5 * igMie) - igAir * min(column, 10.0) * vec3(0.012, 0.016, 0.001));
}

// How bright the sky is, as a share of noon's.
float igDaylight(float mu) { return mu > 0.0 ? 0.16 + 0.84 * sqrt(mu) * min(1.0, 0.3 + 4.0 * mu) : 0.16 * exp(20.0 * mu); }

// Single scattering along a unit ray, with a term for the rest. Steps crowd where the air is thickest.
void igScatter(vec3 way, float far, int steps) {
  igThrough = vec3(1.0);
  igAirlight = vec3(0.0);
  float rise = igEyeRadius * dot(way, igZenith), top = igRadius + 10.0 * igScaleHeight;
  vec3 aside = igEyeRadius * cross(way, igZenith);
  float miss = dot(aside, aside), chord = sqrt(max(top * top - miss, 0.0));
  float t = max(0.0, -rise - chord), end = min(far, chord - rise);
  if (igAir == 0.0 || end <= t) return;
  float lowest = clamp(-rise, t, end), from = -sqrt(lowest - t), to = sqrt(end - lowest);
  float c = dot(way, sun), g = 1.49 - 1.4 * c;
  vec2 phase = vec2(0.24 * (1.0 + c * c), 0.12 + 0.06 / (g * sqrt(g)));
  const vec2 thinning = vec2(1.0, 4.0);
  float h = max(sqrt(miss + (t + rise) * (t + rise)) - igRadius, 0.0) / igScaleHeight;
  vec2 density = exp(-h * thinning);
  for (int i = 1; i <= steps; i++) {
    float w = mix(from, to, float(i) / float(steps)), t1 = lowest + w * abs(w);
    float h1 = max(sqrt(miss + (t1 + rise) * (t1 + rise)) - igRadius, 0.0) / igScaleHeight;
    vec2 density1 = exp(-h1 * thinning);
    vec2 mean = abs(h1 - h) > 0.004 ? (density - density1) / (h1 - h) : 0.5 * (density + density1) * thinning;
    mean *= max(t1 - t, 0.0) / igScaleHeight;
    vec3 rayleigh = igRayleigh * mean.x, depth = rayleigh + igMie * mean.y + 1e-9, through = exp(-depth);
    float mu = dot(normalize(igZenith * igEyeRadius + way * 0.5 * (t + t1)), sun);
    vec3 lit = igSunlit((min(h, h1) + min(0.5 * abs(h1 - h), 1.0)) * igScaleHeight, mu);
    if (far < 1e11) lit *= 0.25 + 0.75 * smoothstep(-0.02, 0.1, mu); // hills shade the air before them from a low sun
    vec3 source = IG_SUN * lit * (rayleigh * phase.x + igMie * mean.y * phase.y) / depth + igDaylight(mu) * (0.5 * igSkyTint + 0.45 * (1.0 - igThrough.b * through.b));
    igAirlight += igThrough * (1.0 - through) * source;
    igThrough *= through;
    t = t1, h = h1, density = density1;
  }
  if (igSetSun.w > 0.0) igAirlight *= min(1.0, dot(igSetSun.rgb + igSetAmbient.rgb, vec3(0.2)));
}

vec4 place(vec3 p) {
  igPlace = p;
  vec3 q = vec3(p.xy, p.z * igStretch), there = igZenith * igEyeRadius + q;
  float far = length(q) + 1e-6, radius = length(there);
  float height = max(radius - igRadius, 0.0), mu = dot(there, sun) / radius;
  igScatter(q / far, far, far < 0.3 * igScaleHeight ? 1 : 3);
  igAirlight *= 1.0 - 0.6 * igThrough.g; // a short path has little light that was scattered twice
  igSunHere = mix(IG_SUN * igSunlit(height, mu), igSetSun.rgb, igSetSun.w);
  // Above the air the ground's own glow takes the sky's place. Nights are never quite black.
  vec3 sky = igDaylight(mu) * mix(vec3(0.07), 0.62 * igSkyTint + 0.08, igAir * exp(-0.4 * height / igScaleHeight));
  igSkyHere = mix(sky + vec3(0.006, 0.008, 0.014), igSetAmbient.rgb, igSetAmbient.w);
  return igToClip * vec4(p, 1.0);
}
`;

export const FRAGMENT = `${COMMON}
in vec3 igPlace, igThrough, igAirlight, igSunHere, igSkyHere;
uniform highp sampler2DShadow igShadow;
out vec4 colour;

// The share of the sun that models leave uncovered.
float igUnshaded(vec3 p) {
  if (igShadowing.z == 0.0) return 1.0;
  vec3 s = (igToShadow * vec4(p, 1.0)).xyz;
  if (max(abs(s.x), abs(s.y)) >= 1.0) return 1.0;
  float blur = 0.5 * igShadowing.y, fade = smoothstep(100.0, 900.0, s.z * igShadowing.w);
  s = min(0.5 * s + 0.5, 0.9999);
  float open = textureLod(igShadow, s + vec3(blur, blur, 0.0), 0.0) + textureLod(igShadow, s - vec3(blur, blur, 0.0), 0.0);
  return mix(0.5 * open, 1.0, fade);
}

vec3 lit(vec3 albedo, vec3 normal, vec3 p, float gloss) {
  vec3 n = normalize(normal), way = normalize(p);
  float facing = dot(n, sun), raised = 0.5 + 0.5 * dot(n, up);
  vec3 direct = facing > 0.0 ? igSunHere * igUnshaded(p + n * 2.0 * igShadowing.x) : vec3(0.0);
  vec3 bounced = igSunHere * max(dot(up, sun), 0.0) * vec3(0.13, 0.13, 0.11) + 0.3 * igSkyHere;
  vec3 shade = albedo * (direct * max(facing, 0.0) + mix(bounced, igSkyHere, raised));
  float sharp = exp2(2.0 + 7.0 * gloss), edge = 1.0 - abs(dot(n, way));
  float glint = pow(max(dot(n, normalize(sun - way)), 0.0), sharp) * sharp * 0.008 * max(facing, 0.0);
  return shade + gloss * (direct * glint + igSkyHere * (0.05 + 0.5 * edge * edge * edge * edge));
}

// From light to a screen's colour: a film's curve, then gamma.
vec3 igDevelop(vec3 light) {
  vec3 x = max(light, 0.0) * igExposure;
  return sqrt(min(x * (x * 0.9 + 0.62) / (x * (x * 0.88 + 0.62) + 0.56), 1.0));
}

vec3 finish(vec3 light) {
  vec3 seen = igDevelop(light * igThrough + igAirlight);
  return igFog.w > 0.0 ? mix(seen, igFog.rgb, igFogged(igPlace)) : seen;
}

vec3 glow(vec3 light) { return light * igThrough * (1.0 - igFogged(igPlace)); }
`;
