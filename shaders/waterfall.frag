#version 330 core
// Colours a tile of levels. waterfall.vert explains the inputs.

uniform sampler2D levels;  // In dB: pitch along x, time along y.
uniform sampler2D palette; // A colour map of 256 levels in each row, from the floor up.

noperspective in vec2 place;
noperspective in float octave;
flat in float last_place;
flat in vec2 db_to_level;
flat in float first_row;

out vec4 color;

void main() {
    float db = texture(levels, vec2(place.x, min(place.y, last_place))).r;
    float level = clamp(db * db_to_level.x + db_to_level.y, 0.0, 1.0);
    float pitch_class = floor(fract(octave) * 12.0);
    color = texelFetch(palette, ivec2(level * 255.0 + 0.5, first_row + pitch_class), 0);
}
