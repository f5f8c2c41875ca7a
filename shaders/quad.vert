#version 330 core
// A rectangle, for every program that has no vertex shader of its own.

uniform mat4 projection;
uniform vec4 corners[4]; // Each one's place in pixels, then its coordinate.

out vec2 coordinate;

void main() {
    coordinate = corners[gl_VertexID].zw;
    gl_Position = projection * vec4(corners[gl_VertexID].xy, 0.0, 1.0);
}
