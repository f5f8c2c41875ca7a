#version 330 core
// The spectrum: a filled curve, under a thin one of its peaks.

uniform sampler2D curve; // From peaks.frag.
uniform int last_row;
uniform float floor_db;
uniform float range_db;
uniform float height; // In pixels, as is the next.
uniform float half_width;
uniform vec4 line_color;
uniform vec4 peak_color;
uniform float fill_opacity;

uniform sampler2D palette; // These four as for the waterfall.
uniform float palette_row;
uniform float first_octave;
uniform float octaves_per_row;

in vec2 coordinate; // The row, and the pixels above the floor.
out vec4 color;

// How high the curve and its peak stand.
vec2 heights(int row) {
    vec2 db = texelFetch(curve, ivec2(clamp(row, 0, last_row), 0), 0).xy;
    return min((db - floor_db) / range_db, 1.0) * height;
}

// The distance of both curves from this pixel, between its own row and the next on one side.
vec2 distances(vec2 here, vec2 beside) {
    vec2 rise = beside - here;
    vec2 above = coordinate.y - here;
    vec2 along = clamp(above * rise / (1.0 + rise * rise), 0.0, 1.0);
    vec2 off = above - along * rise;
    return sqrt(along * along + off * off);
}

void main() {
    int row = int(coordinate.x);
    vec2 here = heights(row);
    vec2 away = min(distances(here, heights(row - 1)), distances(here, heights(row + 1)));
    vec2 lines = clamp(vec2(half_width, 0.8 * half_width) + 0.5 - away, 0.0, 1.0);

    float level = clamp(mix(coordinate.y, here.x, 0.55) / height, 0.0, 1.0);
    float pitch_class = fract(first_octave + coordinate.x * octaves_per_row) * 12.0;
    vec4 fill = texelFetch(palette, ivec2(40.0 + level * 215.0, palette_row + floor(pitch_class)), 0);

    color = fill * fill_opacity * clamp(here.x - coordinate.y + 0.5, 0.0, 1.0);
    color = color * (1.0 - peak_color.a * lines.y) + peak_color * lines.y;
    color = color * (1.0 - line_color.a * lines.x) + line_color * lines.x;
}
