#include "render/parts/parts.h"

void draw_filter_shade(const scene_painter *painter) {
    (void)painter;
}
