#include "drawn_text.h"

#include <string.h>

const draw_item *find_drawn_text(const ui_context *ui, const char *text) {
    const ui_draw_list *list = ui_drawing(ui);
    for (size_t i = list->count; i-- > 0;) {
        const draw_item *item = &list->items[i];
        if (item->kind >= DRAW_TEXT && strcmp(list->text + item->text_offset, text) == 0) {
            return item;
        }
    }
    return NULL;
}

const char *find_cut_text(ui_context *ui, double scale) {
    const ui_draw_list *list = ui_drawing(ui);
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        const char *text = list->text + item->text_offset;
        const ui_text_style style = {item->text_size / scale, .bold = item->weight == WEIGHT_BOLD};
        if (item->kind == DRAW_TEXT && ui_text_width(ui, text, style) > item->rect.width) {
            return text;
        }
    }
    return NULL;
}
