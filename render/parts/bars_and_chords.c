#include "render/parts/parts.h"

void draw_bars_and_chords(const scene_painter *painter) {
    (void)painter;
}
