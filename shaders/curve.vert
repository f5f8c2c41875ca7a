#version 330 core
// A line through the spectrum's levels or peaks: six vertices from each row to the next.

const vec2 CORNERS[6] =
    vec2[](vec2(0, -1), vec2(0, 1), vec2(1, -1), vec2(1, -1), vec2(0, 1), vec2(1, 1));

uniform mat4 projection;
uniform sampler2D curve; // From peaks.frag.
uniform bool peaks;
uniform float floor_db;
uniform float range_db;
uniform mat3x2 to_pixels; // From a row, and a height that is 0 at the floor and 1 at the ceiling.
uniform float half_width;
uniform vec4 line_color;

noperspective out float across; // Pixels from the middle of the line.
flat out float reach;
flat out vec4 paint;

// Silence stays a little below the floor, out of sight.
vec2 point(int row) {
    vec4 levels = texelFetch(curve, ivec2(row, 0), 0);
    float height = clamp(((peaks ? levels.y : levels.x) - floor_db) / range_db, -0.1, 1.0);
    return to_pixels * vec3(float(row) + 0.5, height, 1.0);
}

void main() {
    vec2 corner = CORNERS[gl_VertexID % 6];
    vec2 from = point(gl_VertexID / 6);
    vec2 to = point(gl_VertexID / 6 + 1);
    vec2 along = normalize(to - from);
    reach = half_width + 0.5;
    across = corner.y * reach;
    paint = line_color;
    // The ends overlap a little, which closes the gaps at bends.
    vec2 position = mix(from, to, corner.x) + along * (corner.x - 0.5) * half_width;
    gl_Position = projection * vec4(position + vec2(-along.y, along.x) * across, 0.0, 1.0);
}
