#include "render/widgets/draw_list.h"

#include "render/parts/icons.h"

#include <stdlib.h>
#include <string.h>

void draw_list_clear(ui_draw_list *list) {
    list->count = list->text_bytes = 0;
}

void draw_list_release(ui_draw_list *list) {
    free(list->items);
    free(list->text);
    *list = (ui_draw_list){0};
}

static bool make_room(ui_draw_list *list, size_t text_bytes) {
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 256;
        draw_item *items = reallocarray(list->items, capacity, sizeof *items);
        if (!items) {
            return false;
        }
        list->items = items;
        list->capacity = capacity;
    }
    if (list->text_bytes + text_bytes > list->text_capacity) {
        const size_t capacity = 2 * (list->text_bytes + text_bytes) + 1024;
        char *text = realloc(list->text, capacity);
        if (!text) {
            return false;
        }
        list->text = text;
        list->text_capacity = capacity;
    }
    return true;
}

void draw_list_add(ui_draw_list *list, draw_item item, const char *text) {
    const size_t bytes = text ? strlen(text) + 1 : 0;
    if (!make_room(list, bytes)) {
        return;
    }
    if (text) {
        item.text_offset = list->text_bytes;
        memcpy(list->text + list->text_bytes, text, bytes);
        list->text_bytes += bytes;
    }
    list->items[list->count++] = item;
}

uint64_t widget_hash(uint64_t hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

uint64_t draw_list_hash(const ui_draw_list *list) {
    _Static_assert(sizeof(draw_item) == 80, "padding would make equal items hash differently");
    return widget_hash(widget_hash(1, list->items, list->count * sizeof *list->items), list->text,
                       list->text_bytes);
}

bool draw_list_covers(const ui_draw_list *list, pixel_rect rect) {
    for (size_t i = 0; list && i < list->count; i++) {
        const draw_item *item = &list->items[i];
        if (item->kind == DRAW_FILL && item->layer == LAYER_BASE &&
            !rect_is_empty(rect_intersection(item->rect, rect))) {
            return true;
        }
    }
    return false;
}

static void paint_item(const ui_draw_list *list, const draw_item *item, shape_canvas *canvas) {
    const text_style style = {item->text_size, item->color, item->weight, item->alignment, false};
    const pixel_rect rect = item->rect;
    switch (item->kind) {
    case DRAW_FILL:
        canvas_fill(canvas, rect_intersection(rect, item->clip), item->color);
        canvas_clip(canvas, item->clip);
        break;
    case DRAW_BOX:
        canvas_box(canvas, rect, item->radius, item->color);
        break;
    case DRAW_OUTLINE:
        canvas_outline(canvas, rect, item->radius, item->thickness, item->color);
        break;
    case DRAW_ICON:
        draw_icon(canvas, item->icon, rect, item->color);
        break;
    case DRAW_TEXT:
        canvas_text(canvas, list->text + item->text_offset, rect, style);
        break;
    case DRAW_LABEL:
        canvas_label(canvas, list->text + item->text_offset,
                     (pixel_point){rect.x, rect.y + rect.height / 2.0}, style);
        break;
    }
}

/** Letters may reach a little beyond their item. */
static bool shows_in(const draw_item *item, draw_layer layer, pixel_rect rect) {
    const int overhang = (int)item->text_size / 2;
    return item->layer == layer &&
           !rect_is_empty(rect_intersection(rect_inset(item->rect, -overhang, -overhang),
                                            rect_intersection(item->clip, rect)));
}

uint64_t draw_list_hash_part(const ui_draw_list *list, draw_layer layer, pixel_rect rect,
                             uint64_t hash) {
    for (size_t i = 0; list && i < list->count; i++) {
        draw_item item = list->items[i];
        if (!shows_in(&item, layer, rect)) {
            continue;
        }
        if (item.kind == DRAW_TEXT || item.kind == DRAW_LABEL) {
            const char *text = list->text + item.text_offset;
            hash = widget_hash(hash, text, strlen(text));
            item.text_offset = 0;
        }
        hash = widget_hash(hash, &item, sizeof item);
    }
    return hash;
}

void draw_list_paint(const ui_draw_list *list, draw_layer layer, pixel_rect rect,
                     shape_canvas *canvas) {
    pixel_rect clip = {0};
    for (size_t i = 0; list && i < list->count; i++) {
        draw_item item = list->items[i];
        if (!shows_in(&item, layer, rect)) {
            continue;
        }
        item.clip = rect_intersection(item.clip, rect);
        if (memcmp(&clip, &item.clip, sizeof clip) != 0) {
            clip = item.clip;
            canvas_clip(canvas, clip);
        }
        paint_item(list, &item, canvas);
    }
    canvas_unclip(canvas);
}
