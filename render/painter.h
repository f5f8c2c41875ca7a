/** What every part of the picture draws with, and the little that the parts have in common. */
#pragma once

#include "render/gl/canvas.h"
#include "render/layout.h"

/** Sizes of text, in points. */
enum { TEXT_SMALL = 11, TEXT_NORMAL = 12, TEXT_LARGE = 15 };

typedef struct {
    const render_scene *scene;
    const scene_layout *layout;
    const draw_target *target;
    shape_canvas *canvas;
    color_scheme scheme;
    color_theme theme;
    color_theme plot; /**< The theme that suits the waterfall's floor, for marks on it. */
    rgba_color floor;
} scene_painter;

/** Points as whole pixels, at least one. */
int px(const scene_painter *painter, double points);

text_style text_style_of(const scene_painter *painter, double points, rgba_color color,
                         text_alignment alignment);

/** The style, made smaller if need be for `text` to fit `width`. */
text_style shrunk_to_fit(const scene_painter *painter, text_style style, const char *text,
                         double width);

/** The part of `within` between two positions along x, or along y, in either order. It is at
 *  least a pixel thick if it meets `within` at all. */
pixel_rect band_of(pixel_rect within, bool along_x, double from, double to);

/** Likewise, `thickness` pixels about one position. */
pixel_rect line_of(pixel_rect within, bool along_x, double position, int thickness);

/** A raised box with a fine edge, for what floats over the picture. */
void draw_card(const scene_painter *painter, pixel_rect rect, rgba_color edge);

/** A fine line just outside a rectangle, unless that is empty. */
void draw_outline(const scene_painter *painter, pixel_rect rect);

/** The nearest place to `rect` that lies inside `within`. */
pixel_rect keep_inside(pixel_rect rect, pixel_rect within);

/** What the pointer is over. */
layout_hit pointer_hit(const scene_painter *painter);

size_t layer_count(const render_scene *scene);

/** Where a level lies from the floor, 0, to the ceiling, 1. */
double level_share(const render_scene *scene, double db);

typedef struct {
    int low, high;
} note_range;

/** The sounding notes in view, and one more at either end. */
note_range visible_notes(const scene_painter *painter);

/** The x or y of a sounding note, which may have a fraction. */
double note_position(const scene_painter *painter, double note);

/** How strongly the semitones' lanes show: 0 until the view is zoomed in, and at most 1. */
double lane_strength(const scene_painter *painter);

/** The pitch class by which a sounding note is named. */
int written_class(const scene_painter *painter, int note);
