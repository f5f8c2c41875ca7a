/** Rectangles of whole pixels, measured from the top left of the picture. */
#pragma once

#include <stdbool.h>

typedef struct {
    int x, y, width, height;
} pixel_rect;

typedef struct {
    int width, height;
} pixel_size;

typedef enum { SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM, SIDE_COUNT } rect_side;

bool rect_is_empty(pixel_rect rect);
bool rect_contains(pixel_rect rect, double x, double y);
int rect_right(pixel_rect rect);
int rect_bottom(pixel_rect rect);

/** All zeros if they do not meet. */
pixel_rect rect_intersection(pixel_rect a, pixel_rect b);

/** Smaller by `x` on the left and right, and by `y` above and below. */
pixel_rect rect_inset(pixel_rect rect, int x, int y);

/** Takes a strip of at most `thickness` off one side of `rect`, and returns the strip. */
pixel_rect rect_cut(pixel_rect *rect, rect_side side, int thickness);

/** One of four rectangles that together are `outer` without `hole`. Any may be empty. */
pixel_rect rect_beside(pixel_rect outer, pixel_rect hole, rect_side side);

/** A rectangle of this size, or as near as fits, in the middle of `within`. */
pixel_rect rect_centred(pixel_rect within, int width, int height);

int min_int(int a, int b);
int max_int(int a, int b);
double clamp(double value, double low, double high);
