#include "render/rect.h"

#include <math.h>

bool rect_is_empty(pixel_rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

bool rect_contains(pixel_rect rect, double x, double y) {
    return x >= rect.x && x < rect_right(rect) && y >= rect.y && y < rect_bottom(rect);
}

int rect_right(pixel_rect rect) {
    return rect.x + rect.width;
}

int rect_bottom(pixel_rect rect) {
    return rect.y + rect.height;
}

pixel_rect rect_intersection(pixel_rect a, pixel_rect b) {
    pixel_rect both = {.x = max_int(a.x, b.x), .y = max_int(a.y, b.y)};
    both.width = min_int(rect_right(a), rect_right(b)) - both.x;
    both.height = min_int(rect_bottom(a), rect_bottom(b)) - both.y;
    return rect_is_empty(both) ? (pixel_rect){0} : both;
}

pixel_rect rect_inset(pixel_rect rect, int x, int y) {
    return (pixel_rect){rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

pixel_rect rect_cut(pixel_rect *rect, rect_side side, int thickness) {
    pixel_rect strip = *rect;
    if (side == SIDE_LEFT || side == SIDE_RIGHT) {
        strip.width = min_int(thickness, rect->width);
        rect->width -= strip.width;
        if (side == SIDE_LEFT) {
            rect->x += strip.width;
        } else {
            strip.x += rect->width;
        }
    } else {
        strip.height = min_int(thickness, rect->height);
        rect->height -= strip.height;
        if (side == SIDE_TOP) {
            rect->y += strip.height;
        } else {
            strip.y += rect->height;
        }
    }
    return strip;
}

pixel_rect rect_beside(pixel_rect outer, pixel_rect hole, rect_side side) {
    hole = rect_intersection(hole, outer);
    if (rect_is_empty(hole)) {
        return side == SIDE_TOP ? outer : (pixel_rect){0};
    }
    if (side == SIDE_TOP) {
        return rect_cut(&outer, side, hole.y - outer.y);
    }
    if (side == SIDE_BOTTOM) {
        return rect_cut(&outer, side, rect_bottom(outer) - rect_bottom(hole));
    }
    pixel_rect row = {outer.x, hole.y, outer.width, hole.height};
    return rect_cut(&row, side,
                    side == SIDE_LEFT ? hole.x - row.x : rect_right(row) - rect_right(hole));
}

pixel_rect rect_centred(pixel_rect within, int width, int height) {
    width = min_int(width, within.width);
    height = min_int(height, within.height);
    return (pixel_rect){within.x + (within.width - width) / 2,
                        within.y + (within.height - height) / 2, width, height};
}

int min_int(int a, int b) {
    return a < b ? a : b;
}

int max_int(int a, int b) {
    return a > b ? a : b;
}

double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}
