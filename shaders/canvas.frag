#version 330 core
// A glyph, or a rounded box, which also serves for lines, discs and rings.

uniform sampler2D atlas;

in vec2 place;      // In the atlas, or from the box's centre, in pixels.
flat in vec4 shape; // Half its width and height, its radius (negative for a glyph), its thickness.
flat in vec4 paint;
out vec4 color;

void main() {
    float coverage = 1.0; // A box with no radius lies on whole pixels.
    if (shape.z < 0.0) {
        coverage = texelFetch(atlas, ivec2(place), 0).r;
    } else if (shape.z > 0.0) {
        vec2 corner = abs(place) - shape.xy + shape.z;
        float depth = shape.z - length(max(corner, 0.0)) - min(max(corner.x, corner.y), 0.0);
        coverage = clamp(min(depth, shape.w - depth) + 0.5, 0.0, 1.0);
    }
    color = paint * coverage;
}
