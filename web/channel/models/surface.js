// The shaders for a model's triangles.

/** Bones to a row of their texture. */
export const ROW = 256;

export const VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 paint;
layout(location = 4) in vec2 sheen; // gloss, and how much it shines by itself
layout(location = 5) in float bone;
layout(location = 6) in float firstBone;
uniform highp sampler2D bones;
out vec3 point;
out vec3 facing;
out vec2 spot;
centroid out vec4 tint;
centroid out vec3 state; // gloss, shine and heat

void main() {
  int index = int(firstBone + bone);
  ivec2 at = ivec2(4 * (index % ${ROW}), index / ${ROW});
  mat3x4 rows = mat3x4(texelFetch(bones, at, 0), texelFetch(bones, at + ivec2(1, 0), 0), texelFetch(bones, at + ivec2(2, 0), 0));
  vec2 harm = texelFetch(bones, at + ivec2(3, 0), 0).xy; // heat and charring
  point = vec4(position, 1) * rows;
  facing = vec4(normal, 0) * rows;
  spot = texel;
  tint = vec4(mix(pow(paint.rgb, vec3(2.2)), vec3(0.016, 0.013, 0.011), 0.98 * harm.y), paint.a);
  state = vec3(sheen * (1.0 - harm.y), harm.x);
  gl_Position = place(point);
}`;

/** @type {(textured: boolean) => string} The plain one never discards, which keeps early depth tests on. */
export const fragment = (textured) => `
uniform sampler2D image;
uniform vec2 cover; // the alpha below which nothing is drawn, and 1 to blend
in vec3 point;
in vec3 facing;
in vec2 spot;
centroid in vec4 tint;
centroid in vec3 state;

void main() {
  // Faces have no front and back, so the normal is turned to the side that is seen.
  vec3 face = cross(dFdx(point), dFdy(point));
  face = normalize(dot(face, point) > 0.0 ? -face : face);
  vec3 normal = dot(facing, facing) > 1e-6 ? normalize(dot(facing, face) < 0.0 ? -facing : facing) : face;
  vec4 base = tint;
  ${textured ? "base *= texture(image, spot); if (base.a < cover.x) discard;" : ""}
  float heat = state.z, alpha = mix(1.0, base.a, cover.y);
  vec3 own = base.rgb * state.y * 4.0 + heat * vec3(1.1, 0.03 + 0.3 * heat * heat, 0.05 * heat * heat * heat);
  colour = vec4(finish(lit(base.rgb * (1.0 - heat) * (1.0 - heat), normal, point, state.x) + own * GLOW) * alpha, alpha);
}`;
