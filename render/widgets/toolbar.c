/* Fits a row of buttons into the width that there is. */
#include "render/widgets/context.h"

/** In points. */
enum { BUTTON_GAP = 2, GROUP_GAP = 13 };

/** A label outlasts the tools whose priority is lower by more than this. */
enum { LABEL_LEAD = 5 };

static int tool_width(ui_context *ui, const ui_tool *tool) {
    ui_button_spec button = tool->button;
    int width = ui_button_width(ui, &button);
    for (const char *const *label = tool->labels; tool->button.label && label && *label; label++) {
        button.label = *label;
        width = max_int(width, ui_button_width(ui, &button));
    }
    return width;
}

/** Sets the tools that have a height side by side, and returns where the last one ends. */
static int line_up(const ui_context *ui, const ui_tool *tools, size_t count, pixel_rect *places,
                   int x) {
    bool any = false, new_group = false;
    for (size_t i = 0; i < count; i++) {
        new_group |= tools[i].starts_group;
        if (places[i].height > 0) {
            places[i].x = x + (any ? ui_px(ui, new_group ? GROUP_GAP : BUTTON_GAP) : 0);
            x = rect_right(places[i]);
            any = true;
            new_group = false;
        }
    }
    return x;
}

/** Takes the label from the least important tool that has an icon as well, or when there is none,
 *  takes the least important tools away. Returns false once nothing is left. */
static bool give_up_room(ui_context *ui, ui_tool *tools, size_t count, pixel_rect *places) {
    size_t label = count, place = count;
    for (size_t i = 0; i < count; i++) {
        if (places[i].height == 0) {
            continue;
        }
        if (place == count || tools[i].priority <= tools[place].priority) {
            place = i;
        }
        if (tools[i].button.label && tools[i].button.icon != ICON_NONE &&
            (label == count || tools[i].priority <= tools[label].priority)) {
            label = i;
        }
    }
    /* A minor tool goes before a main one loses its label. */
    if (label < count && tools[label].priority <= tools[place].priority + LABEL_LEAD) {
        tools[label].button.label = NULL;
        places[label].width = tool_width(ui, &tools[label]);
        return true;
    }
    for (size_t i = 0; place < count && i < count; i++) {
        places[i] = tools[i].priority == tools[place].priority ? (pixel_rect){0} : places[i];
    }
    return place < count;
}

void ui_place_tools(ui_context *ui, pixel_rect rect, ui_tool *tools, size_t count,
                    pixel_rect *places) {
    for (size_t i = 0; i < count; i++) {
        places[i] = (pixel_rect){rect.x, rect.y, tool_width(ui, &tools[i]), rect.height};
    }
    while (line_up(ui, tools, count, places, rect.x) > rect_right(rect) &&
           give_up_room(ui, tools, count, places)) {
    }
    for (size_t i = 0, before = count; i < count; i++) {
        if (rect_is_empty(places[i])) {
            continue;
        }
        if (before < count && places[i].x - rect_right(places[before]) > ui_px(ui, BUTTON_GAP)) {
            const pixel_rect gap = {rect_right(places[before]), rect.y, ui_px(ui, GROUP_GAP),
                                    rect.height};
            ui_box(ui, rect_centred(gap, ui_px(ui, 1), rect.height * 3 / 5), 0, ui->theme.rule);
        }
        before = i;
    }
}
