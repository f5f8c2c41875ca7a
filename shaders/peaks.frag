#version 330 core
// Updates the spectrum's curve: for each row its level, its peak, and that peak's age.

const float SILENCE_DB = -200.0;
const float HOLD_SECONDS = 2.0;
const float FALL_DB_PER_SECOND = 15.0;

uniform sampler2D levels; // One column, in dB.
uniform sampler2D previous;
uniform bool restart;
uniform float elapsed_seconds;

in vec2 coordinate; // The row of `levels`.
out vec4 curve;

void main() {
    bool inside = coordinate.x >= 0.0 && coordinate.x < float(textureSize(levels, 0).x);
    float db = inside ? texelFetch(levels, ivec2(coordinate.x, 0), 0).r : SILENCE_DB;
    vec4 before = texelFetch(previous, ivec2(gl_FragCoord.x, 0), 0);
    float age = before.z + elapsed_seconds;
    float peak = before.y - FALL_DB_PER_SECOND * clamp(age - HOLD_SECONDS, 0.0, elapsed_seconds);
    curve = restart || db >= peak ? vec4(db, db, 0.0, 1.0) : vec4(db, peak, age, 1.0);
}
