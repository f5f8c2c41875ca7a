#version 330 core
// The shapes and glyphs of everything but the waterfall and the spectrum.

uniform mat4 projection;

layout(location = 0) in vec2 vertex_position;
layout(location = 1) in vec2 vertex_place;
layout(location = 2) in vec4 vertex_shape;
layout(location = 3) in vec4 vertex_color;

out vec2 place;
flat out vec4 shape;
flat out vec4 paint;

void main() {
    place = vertex_place;
    shape = vertex_shape;
    paint = vec4(vertex_color.rgb, 1.0) * vertex_color.a;
    gl_Position = projection * vec4(vertex_position, 0.0, 1.0);
}
