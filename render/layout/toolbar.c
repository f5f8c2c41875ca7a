#include "render/layout/toolbar.h"

#include <math.h>
#include <string.h>

enum { BUTTON_GAP = 2, GROUP_GAP = 13 };

static const double CHARACTER_POINTS = 7.2;

/** Layout knows no font, so it guesses. Drawing shrinks a label that turns out wider. */
static double label_points(const scene_control *control) {
    double characters = 0;
    for (const char *byte = control->label; *byte; byte++) {
        if ((*byte & 0xC0) != 0x80) {
            characters += strchr("MNOWmw%", *byte) ? 1.4 : strchr("Ifijlrt1 .", *byte) ? 0.6 : 1;
        }
    }
    return fmax(characters, 0.9 * control->label_characters) * CHARACTER_POINTS;
}

static int control_width(const scene_layout *layout, const scene_control *control, bool labelled) {
    double points = 2 * CONTROL_PADDING + (control->icon == ICON_NONE ? 0 : CONTROL_ICON);
    if (labelled) {
        points += label_points(control) + CONTROL_PADDING;
    }
    return layout_pixels(layout, points);
}

/** Sets the controls that have a height side by side, and returns where the last one ends. */
static int line_up(scene_layout *layout, const scene_control *controls, int x) {
    const scene_control *previous = NULL;
    for (size_t i = 0; i < layout->control_count; i++) {
        layout_control *placed = &layout->controls[i];
        if (placed->rect.height == 0) {
            continue;
        }
        if (previous) {
            x += layout_pixels(layout,
                               previous->group == controls[i].group ? BUTTON_GAP : GROUP_GAP);
        }
        placed->rect.x = x;
        placed->rect.width = control_width(layout, &controls[i], placed->labelled);
        x += placed->rect.width;
        previous = &controls[i];
    }
    return x;
}

/** Takes the label from the least important control that has an icon as well, or when there is
 *  none, takes the least important control away. */
static void give_up_room(scene_layout *layout, const scene_control *controls) {
    size_t count = layout->control_count, label = count, place = count;
    for (size_t i = 0; i < count; i++) {
        if (layout->controls[i].rect.height == 0) {
            continue;
        }
        if (place == count || controls[i].priority <= controls[place].priority) {
            place = i;
        }
        if (layout->controls[i].labelled && controls[i].icon != ICON_NONE &&
            (label == count || controls[i].priority <= controls[label].priority)) {
            label = i;
        }
    }
    if (label < count) {
        layout->controls[label].labelled = false;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (controls[i].group == controls[place].group &&
            controls[i].priority == controls[place].priority) {
            layout->controls[i].rect = (pixel_rect){0};
        }
    }
}

void toolbar_place(scene_layout *layout, const scene_control *controls, size_t count) {
    pixel_rect bar = layout->areas[AREA_TOOLBAR];
    if (rect_is_empty(bar)) {
        return;
    }
    bar = rect_inset(bar, layout_pixels(layout, 8), bar.height / 7);
    count = layout->control_count = count < SCENE_MAX_CONTROLS ? count : SCENE_MAX_CONTROLS;
    for (size_t i = 0; i < count; i++) {
        layout->controls[i] = (layout_control){controls[i].id, bar, controls[i].label != NULL};
    }
    int end;
    while ((end = line_up(layout, controls, bar.x)) > rect_right(bar)) {
        give_up_room(layout, controls);
    }

    unsigned last_group = controls[count - 1].group;
    if (last_group == controls[0].group) {
        return;
    }
    for (size_t i = count - 1; controls[i].group == last_group; i--) {
        if (layout->controls[i].rect.height > 0) {
            layout->controls[i].rect.x += rect_right(bar) - end;
        }
    }
}
