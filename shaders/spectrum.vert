#version 330 core
// Covers the spectrum only as far as its curve reaches: six vertices for each band of rows.

const ivec2 CORNERS[6] =
    ivec2[](ivec2(0, 0), ivec2(0, 1), ivec2(1, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1));

uniform mat4 projection;
uniform sampler2D curve; // From peaks.frag.
uniform float floor_db;
uniform float range_db;
uniform mat3x2 to_pixels; // As in curve.vert.
uniform int band_rows;

out vec2 coordinate;

void main() {
    int first = gl_VertexID / 6 * band_rows;
    int end = min(first + band_rows, textureSize(curve, 0).x);
    float top_db = floor_db;
    for (int row = first; row < end; row++) {
        top_db = max(top_db, texelFetch(curve, ivec2(row, 0), 0).x);
    }
    ivec2 corner = CORNERS[gl_VertexID % 6];
    coordinate = vec2(corner.x == 0 ? first : end,
                      corner.y == 0 ? 0.0 : min((top_db - floor_db) / range_db, 1.0));
    gl_Position = projection * vec4(to_pixels * vec3(coordinate, 1.0), 0.0, 1.0);
}
