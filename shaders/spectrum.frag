#version 330 core
// The colour under the spectrum's curve. curve.vert draws the curve itself.

uniform sampler2D curve; // From peaks.frag.
uniform float floor_db;
uniform float range_db;
uniform vec4 floor_color;
uniform float opacity;

uniform sampler2D palette; // These four as for the waterfall.
uniform float palette_row;
uniform float first_octave;
uniform float octaves_per_row;

in vec2 coordinate; // The row, and the height from 0 at the floor to 1.
out vec4 color;

void main() {
    float top = (texelFetch(curve, ivec2(coordinate.x, 0), 0).x - floor_db) / range_db;
    color = floor_color;
    if (coordinate.y < top) {
        float level = min(mix(coordinate.y, top, 0.55), 1.0);
        float pitch_class = floor(fract(first_octave + coordinate.x * octaves_per_row) * 12.0);
        ivec2 entry = ivec2(40.0 + level * 215.0, palette_row + pitch_class);
        color = mix(floor_color, texelFetch(palette, entry, 0), opacity);
    }
}
