#include "render/parts/parts.h"

void draw_piano_roll(const scene_painter *painter) {
    (void)painter;
}
