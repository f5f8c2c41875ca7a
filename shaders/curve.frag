#version 330 core
// Smooths the edges of curve.vert's line.

noperspective in float across;
flat in float reach;
flat in vec4 paint;

out vec4 color;

void main() {
    color = paint * clamp(reach - abs(across), 0.0, 1.0);
}
