#version 330 core
// Colours a tile of levels.

uniform sampler2D levels; // In dB: pitch along x, time along y.
uniform float last_column;
uniform float floor_db;
uniform float range_db;

uniform sampler2D palette; // A colour map in each row, from the floor up.
uniform float palette_row; // The first of twelve, one for each pitch class.
uniform float first_octave;
uniform float octaves_per_row;

in vec2 coordinate; // The tile's row and column.
out vec4 color;

void main() {
    float db = texelFetch(levels, ivec2(coordinate.x, min(coordinate.y, last_column)), 0).r;
    float level = clamp((db - floor_db) / range_db, 0.0, 1.0);
    float pitch_class = fract(first_octave + coordinate.x * octaves_per_row) * 12.0;
    color = texelFetch(palette, ivec2(level * 255.0 + 0.5, palette_row + floor(pitch_class)), 0);
}
