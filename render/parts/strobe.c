/* The strobe: bands of stripes that move right while a note is sharp, and left while it is flat. */
#include "render/parts/practice.h"

#include <math.h>

enum { WIDEST_BAND_STRIPES = 3 };

void draw_strobe(const scene_painter *painter, pixel_rect rect) {
    const scene_strobe *strobe = &painter->scene->strobe;
    const int gap = px(painter, 3), height = (rect.height + gap) / STROBE_BANDS - gap;
    const rgba_color color = strobe->pitched ? painter->theme.accent : painter->theme.rule;
    for (int band = 0; height > 0 && band < STROBE_BANDS; band++) {
        const pixel_rect row = {rect.x, rect.y + band * (height + gap), rect.width, height};
        const int stripes = WIDEST_BAND_STRIPES << band;
        const double period = (double)row.width / stripes;
        canvas_box(painter->canvas, row, 0, painter->theme.raised);
        for (int stripe = -1; stripe < stripes; stripe++) {
            /* The pixel at each edge is shaded, so that motion of less than a pixel shows. */
            const double left = row.x + (stripe + strobe->phases[band]) * period;
            const double right = left + period / 2;
            const double edges[] = {floor(left), floor(left) + 1, floor(right), floor(right) + 1};
            const double cover[] = {edges[1] - left, 1, right - edges[2]};
            for (size_t i = 0; i < 3; i++) {
                const pixel_rect piece = {(int)edges[i], row.y, (int)(edges[i + 1] - edges[i]),
                                          height};
                canvas_box(painter->canvas, rect_intersection(piece, row), 0,
                           color_faded(color, cover[i]));
            }
        }
    }
}
