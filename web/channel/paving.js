// Paints runways and launch pads in the ground's own shader, where nothing can fight them for depth.
// The figures are those of scenery/site.go, in metres ahead of a site and to its right.

export const PAVING = `
// The share of a pixel, w wide about x, that lies from lo to hi.
float band(float x, float lo, float hi, float w) { return clamp((min(x + 0.5 * w, hi) - max(x - 0.5 * w, lo)) / w, 0.0, 1.0); }
float patchOf(vec2 p, vec4 box, vec2 w) { return band(p.x, box.x, box.y, w.x) * band(p.y, box.z, box.w, w.y); }

// The same for stripes that cover the first share of each period.
float stripes(float x, float period, float share, float w) {
  vec2 ends = (x + vec2(-0.5, 0.5) * w) / period, covered = floor(ends) * share + min(fract(ends), share);
  return clamp((covered.y - covered.x) * period / w, 0.0, 1.0);
}

// A figure 15 m long and 5 m wide, of seven strokes.
float figure(vec2 p, int digit, vec2 w) {
  int on = int[](63, 6, 91, 79, 102, 109, 125, 7, 127, 111)[digit];
  float left = band(p.y, 0.0, 1.1, w.y), right = band(p.y, 3.9, 5.0, w.y), wide = band(p.y, 0.0, 5.0, w.y);
  float near = band(p.x, 0.0, 8.4, w.x), far = band(p.x, 6.6, 15.0, w.x);
  vec4 a = vec4(wide * band(p.x, 13.0, 15.0, w.x), right * far, right * near, wide * band(p.x, 0.0, 2.0, w.x));
  vec3 b = vec3(left * near, left * far, wide * band(p.x, 6.6, 8.4, w.x));
  return min(dot(a, vec4(ivec4(on) >> ivec4(0, 1, 2, 3) & 1)) + dot(b, vec3(ivec3(on) >> ivec3(4, 5, 6) & 1)), 1.0);
}

const vec3 ASPHALT = vec3(0.075, 0.075, 0.08), CONCRETE = vec3(0.3, 0.29, 0.27), YELLOW = vec3(0.6, 0.42, 0.03);

vec3 slabs(vec2 p, vec2 w, float wear) {
  float joints = max(stripes(p.x, 7.5, 0.012, w.x), stripes(p.y, 7.5, 0.012, w.y));
  float tone = (scatter(floor(p / 7.5)).x - 0.5) * smoothstep(8.0, 2.0, max(w.x, w.y));
  return CONCRETE * wear * (1.0 + 0.14 * tone) * (1.0 - 0.55 * joints);
}

// strip is the runway's length and its number.
vec3 paintRunway(vec3 ground, vec2 p, vec2 w, vec2 strip, float wear) {
  if (abs(p.y + 85.0) > 130.0 + w.y || abs(p.x - 0.5 * strip.x) > 0.5 * strip.x + 130.0 + w.x) return ground;
  bool back = p.x > 0.5 * strip.x;
  vec2 e = back ? vec2(strip.x + 60.0 - p.x, -p.y) : vec2(p.x + 60.0, p.y); // from the nearer threshold
  float side = abs(p.y);
  if (strip.x >= 800.0) {
    float links = band(e.x, 0.0, 22.0, w.x) + band(p.x, 0.5 * strip.x - 11.0, 0.5 * strip.x + 11.0, w.x);
    float taxiway = max(patchOf(vec2(e.x, p.y), vec4(0.0, 1e6, -121.0, -99.0), w), links * band(p.y, -110.0, 0.0, w.y));
    ground = mix(ground, slabs(p, w, wear), patchOf(p, vec4(290.0, 640.0, -205.0, -120.0), w));
    ground = mix(ground, 1.5 * ASPHALT * wear, taxiway);
    ground = mix(ground, YELLOW, patchOf(vec2(e.x, p.y), vec4(11.0, 1e6, -110.15, -109.85), w));
  }
  float rubber = smoothstep(9.0, 2.0, side) * smoothstep(120.0, 300.0, e.x) * smoothstep(900.0, 350.0, e.x);
  float lanes = 0.1 * stripes(p.y, 9.2, 0.5, w.y) - rubber * (0.3 + 0.25 * stripes(p.y + sin(p.y * 2.3), 0.9, 0.4, w.y));
  ground = mix(ground, 1.7 * ASPHALT * wear, patchOf(e, vec4(-60.0, 1e6, -27.0, 27.0), w));
  ground = mix(ground, ASPHALT * wear * (1.0 + lanes), patchOf(e, vec4(0.0, 1e6, -23.0, 23.0), w));

  float paint = (band(p.y, 21.6, 22.5, w.y) + band(p.y, -22.5, -21.6, w.y)) * band(e.x, 0.0, 1e6, w.x);
  paint += band(p.y, -0.45, 0.45, w.y) * stripes(e.x - 110.0, 50.0, 0.6, w.x) * step(105.0, e.x);
  paint += patchOf(e, vec4(0.0, 1.8, -22.0, 22.0), w);
  paint += patchOf(vec2(e.x, side), vec4(6.0, 36.0, 1.7, 20.4), w) * stripes(side - 1.7, 3.4, 0.5, w.y);
  paint += patchOf(vec2(e.x, side), vec4(300.0, 350.0, 9.0, 17.0), w);
  paint += patchOf(vec2(e.x, side), vec4(150.0, 780.0, 9.0, e.x < 300.0 ? 17.4 : 14.1), w) * stripes(e.x, 150.0, 0.15, w.x) * stripes(side - 9.0, 3.3, 0.55, w.y);
  if (abs(e.x - 87.0) < 12.0) {
    int number = (int(strip.y) + (back ? 17 : 35)) % 36 + 1;
    paint += e.y < 0.0 ? figure(e - vec2(80.0, -6.2), number / 10, w) : figure(e - vec2(80.0, 1.2), number % 10, w);
  }
  float chevrons = stripes(e.x + side, 20.0, 0.07, w.x + w.y) * patchOf(e, vec4(-58.0, -2.0, -22.0, 22.0), w);
  return mix(mix(ground, YELLOW, chevrons), vec3(0.68) * wear, min(paint, 1.0) * (1.0 - 0.5 * rubber));
}

vec3 paintPad(vec3 ground, vec2 p, vec2 w, float wear) {
  float r = length(p), blur = max(w.x, w.y);
  if (r > 210.0 + blur) return ground;
  float roads = band(r, 150.0, 157.0, blur) + patchOf(p, vec4(-200.0, 0.0, -6.0, 6.0), w) + patchOf(p, vec4(-3.5, 3.5, -152.0, 152.0), w);
  ground = mix(ground, 1.6 * ASPHALT * wear, min(roads, 1.0));
  float octagon = max(max(abs(p.x), abs(p.y)), 0.7071 * (abs(p.x) + abs(p.y)));
  float hard = band(octagon, -1e3, 42.0, blur) + patchOf(p, vec4(58.0, 118.0, -117.0, -93.0), w);
  ground = mix(ground, slabs(p + 3.75, w, wear), min(hard, 1.0));
  ground = mix(ground, YELLOW * wear, band(r, 11.0, 11.4, blur) + band(octagon, 39.5, 40.0, blur));
  return ground * (1.0 - 0.75 * smoothstep(14.0, 1.0, r * wear * wear));
}
`;
