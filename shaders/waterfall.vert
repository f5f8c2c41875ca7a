#version 330 core
// Places a tile. All that does not depend on the level is worked out here, which spares a
// software renderer a third of its time.

uniform mat4 projection;
uniform vec4 corners[4]; // Each one's place in pixels, then its row and column in the tile.

uniform sampler2D levels;
uniform float last_column;
uniform float floor_db;
uniform float range_db;
uniform float palette_row; // The first of twelve, one for each pitch class.
uniform float first_octave;
uniform float octaves_per_row;

noperspective out vec2 place; // In `levels`.
noperspective out float octave;
flat out float last_place;
flat out vec2 db_to_level; // A gain and an offset: the floor becomes 0 and the ceiling 1.
flat out float first_row;

void main() {
    vec4 corner = corners[gl_VertexID];
    vec2 size = vec2(textureSize(levels, 0));
    place = corner.zw / size;
    octave = first_octave + corner.z * octaves_per_row;
    last_place = (last_column + 0.5) / size.y;
    db_to_level = vec2(1.0, -floor_db) / range_db;
    first_row = palette_row;
    gl_Position = projection * vec4(corner.xy, 0.0, 1.0);
}
