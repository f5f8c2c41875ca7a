/** What a pass of the widgets leaves to be drawn, as plain data. */
#pragma once

#include "render/gl/canvas.h"

typedef enum {
    DRAW_FILL, /**< Opaque, and cheap however large. */
    DRAW_BOX,
    DRAW_OUTLINE,
    DRAW_ICON,
    DRAW_TEXT,  /**< Cut short to fit. */
    DRAW_LABEL, /**< Whole, from the left edge. */
} draw_kind;

/** From the back to the front. */
typedef enum { LAYER_BASE, LAYER_DIALOG, LAYER_MENU, LAYER_TIP, LAYER_COUNT } draw_layer;

typedef struct {
    draw_kind kind;
    draw_layer layer;
    pixel_rect rect, clip;
    rgba_color color;
    int radius, thickness;
    icon_kind icon;
    size_t text_offset;
    double text_size;
    font_weight weight;
    text_alignment alignment;
} draw_item;

typedef struct ui_draw_list {
    draw_item *items;
    size_t count, capacity;
    char *text; /**< The items' strings, one after another. */
    size_t text_bytes, text_capacity;
} ui_draw_list;

void draw_list_clear(ui_draw_list *list);
void draw_list_release(ui_draw_list *list);

/** Copies `text`, which may be NULL. The item is left out if memory runs out. */
void draw_list_add(ui_draw_list *list, draw_item item, const char *text);

/** Equal for lists that draw the same. */
uint64_t draw_list_hash(const ui_draw_list *list);

/** Whether a card or panel hides part of `rect`. `list` may be NULL, here and below. */
bool draw_list_covers(const ui_draw_list *list, pixel_rect rect);

/** Continues `hash`, equally for lists whose `layer` draws the same inside `rect`. */
uint64_t draw_list_hash_part(const ui_draw_list *list, draw_layer layer, pixel_rect rect,
                             uint64_t hash);

/** Paints what one layer has inside `rect`, and flushes. */
void draw_list_paint(const ui_draw_list *list, draw_layer layer, pixel_rect rect,
                     shape_canvas *canvas);

/** FNV-1a, continued from `hash`. */
uint64_t widget_hash(uint64_t hash, const void *bytes, size_t count);
