/* Passes, and the way that an event finds its widget. */
#include "render/widgets/context.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/** A layout settles in three. The limit is for a caller whose widgets change in every pass. */
enum { MAX_PASSES = 6 };

ui_context *ui_create(ui_clipboard clipboard, cqt_error *error) {
    ui_context *ui = calloc(1, sizeof *ui);
    if (!ui) {
        cqt_out_of_memory(error);
        return NULL;
    }
    ui->clipboard = clipboard;
    ui->shaper = shaper_create(error);
    if (ui->shaper) {
        return ui;
    }
    free(ui);
    return NULL;
}

void ui_destroy(ui_context *ui) {
    if (ui) {
        shaper_destroy(ui->shaper);
        draw_list_release(&ui->drawing);
        free(ui);
    }
}

const ui_draw_list *ui_drawing(const ui_context *ui) {
    return &ui->drawing;
}

const color_theme *ui_theme(const ui_context *ui) {
    return &ui->theme;
}

int ui_px(const ui_context *ui, double points) {
    return points > 0 ? max_int(1, (int)lround(points * ui->screen.scale)) : 0;
}

ui_container *current_container(ui_context *ui) {
    return &ui->containers[ui->depth];
}

pixel_rect whole_screen(const ui_context *ui) {
    return (pixel_rect){0, 0, ui->screen.width, ui->screen.height};
}

widget_id widget_part(widget_id whole, const char *name) {
    return widget_hash(whole, name, name ? strlen(name) : 0) | 1;
}

widget_id widget_id_of(ui_context *ui, const char *name) {
    return widget_part(current_container(ui)->scope, name);
}

void ui_scope(ui_context *ui, size_t number) {
    ui_container *container = current_container(ui);
    container->scope = widget_hash(container->id, &number, sizeof number);
}

bool is_reachable(ui_context *ui) {
    return !ui->menu_was_open && current_container(ui)->dialog == ui->dialog.top;
}

const input_event *pending_event(const ui_context *ui, input_kind kind) {
    return ui->event && ui->event->kind == kind ? ui->event : NULL;
}

bool is_pending_key(const ui_context *ui, const char *key) {
    return pending_event(ui, INPUT_KEY) && strcmp(ui->event->text, key) == 0;
}

void consume_event(ui_context *ui) {
    if (ui->event) {
        ui->event = NULL;
        ui->result.consumed = ui->result.again = true;
    }
}

bool ui_take_key(ui_context *ui, const char *key) {
    if (!is_reachable(ui) || !is_pending_key(ui, key)) {
        return false;
    }
    consume_event(ui);
    return true;
}

int consume_step(ui_context *ui, const char *back_key, const char *forward_key) {
    return ui_take_key(ui, back_key) ? -1 : ui_take_key(ui, forward_key);
}

bool is_pointed_at(ui_context *ui, pixel_rect rect) {
    return ui->has_pointer && ui->press != PRESS_PICTURE && is_reachable(ui) &&
           rect_contains(rect_intersection(rect, current_container(ui)->clip), ui->pointer.x,
                         ui->pointer.y);
}

void set_focus(ui_context *ui, widget_id id) {
    if (ui->focus.id == id) {
        return;
    }
    if (ui->field.id) {
        ui->field.finished_id = ui->field.id;
        ui->field.finished_pass = ui->pass;
        memcpy(ui->field.finished_text, ui->field.editor.text, UI_TEXT_BYTES);
        ui->field.id = 0;
    }
    ui->focus.id = id;
    ui->focus.seen = ui->result.again = true;
}

void ui_focus_next(ui_context *ui) {
    ui->focus.to_next = true;
}

void ui_pass_on_keys(ui_context *ui) {
    ui->dialog.passes_keys = true;
}

bool ui_was_secondary(const ui_context *ui) {
    return ui->secondary;
}

widget_state track_pointer(ui_context *ui, widget_id id, pixel_rect rect) {
    widget_state state = {.hovered = is_pointed_at(ui, rect) && (!ui->held || ui->held == id)};
    if (state.hovered && pending_event(ui, INPUT_PRESS)) {
        ui->held = id;
        ui->secondary = ui->event->secondary;
        state.pressed = true;
        consume_event(ui);
    }
    state.held = ui->held == id;
    if (state.held && pending_event(ui, INPUT_RELEASE)) {
        state.clicked = state.hovered;
        consume_event(ui);
    }
    ui->result.has_pointer |= state.hovered || state.held;
    return state;
}

/** Scrolls the innermost panel that hides part of `rect`. */
static void reveal(ui_context *ui, pixel_rect rect) {
    const int margin = ui_px(ui, UI_GAP_POINTS);
    for (size_t depth = ui->depth; depth > 0; depth--) {
        const ui_container *container = &ui->containers[depth];
        const int above = container->rect.y - rect.y;
        const int below = rect_bottom(rect) - rect_bottom(container->rect);
        if (container->scroll && (above > 0 || below > 0)) {
            container->scroll->offset += above > 0 ? -above - margin : below + margin;
            ui->result.again = true;
            return;
        }
    }
}

bool track_focus(ui_context *ui, widget_id id, pixel_rect rect) {
    focus_state *focus = &ui->focus;
    if (current_container(ui)->dialog != ui->dialog.top) {
        return false;
    }
    if (focus->to_next) {
        focus->to_next = focus->wanted_by_dialog = false;
        focus->reveal = true;
        set_focus(ui, id);
    }
    if (focus->id == id) {
        focus->seen = true;
        focus->before = focus->last;
        if (focus->reveal) {
            focus->reveal = false;
            reveal(ui, rect);
        }
    } else if (focus->id && focus->last == focus->id) {
        focus->after = id;
    }
    focus->first = focus->first ? focus->first : id;
    focus->last = id;
    return focus->id == id;
}

widget_state track_widget(ui_context *ui, widget_id id, pixel_rect rect) {
    widget_state state = track_pointer(ui, id, rect);
    if (state.pressed && ui->dialog.top) {
        set_focus(ui, id);
    }
    state.focused = track_focus(ui, id, rect);
    if (state.focused && (ui_take_key(ui, "Space") || ui_take_key(ui, "Enter"))) {
        state.clicked = true;
        ui->secondary = false;
    }
    ui->last.rect = rect;
    ui->last.pointed_at = (state.hovered && !state.held && !ui->tips_hidden) ||
                          (state.focused && ui->focus.visible && is_reachable(ui));
    return state;
}

static void note_event(ui_context *ui, const input_event *event) {
    const bool in_field =
        ui->field.id && rect_contains(ui->field.rect, ui->pointer.x, ui->pointer.y);
    switch (event->kind) {
    case INPUT_POINTER_MOVE:
    case INPUT_POINTER_REST:
        ui->pointer_before = ui->pointer;
        ui->pointer = (pixel_point){event->x, event->y};
        ui->has_pointer = event->kind == INPUT_POINTER_MOVE;
        ui->tips_hidden = false;
        break;
    case INPUT_POINTER_LEAVE:
        ui->has_pointer = false;
        break;
    case INPUT_PRESS:
        ui->has_pointer = ui->tips_hidden = true;
        ui->focus.visible = false;
        if (!ui->dialog.top && !in_field) {
            set_focus(ui, 0);
        }
        break;
    case INPUT_CLOSE:
        set_focus(ui, 0);
        break;
    default:
        break;
    }
}

static bool is_from_pointer(input_kind kind) {
    return kind == INPUT_POINTER_MOVE || kind == INPUT_PRESS || kind == INPUT_RELEASE ||
           kind == INPUT_WHEEL;
}

void ui_begin(ui_context *ui, const ui_screen *screen, const input_event *event) {
    const bool repeated = ui->result.again && !event;
    ui->repeats = repeated ? ui->repeats + 1 : 0;
    ui->result = (ui_result){.consumed = repeated && ui->result.consumed,
                             .changed = repeated && ui->result.changed};
    ui->pass++;
    ui->screen = *screen;
    ui->theme = color_theme_of(screen->theme);
    ui->event = event;
    ui->pointer_event = event && is_from_pointer(event->kind) ? event : NULL;
    ui->depth = 0;
    ui->containers[0] = (ui_container){1, 1, .rect = whole_screen(ui), .clip = whole_screen(ui)};
    ui->menu_was_open = ui->menu.owner != 0;
    ui->menu.seen = ui->last.pointed_at = false;
    ui->dialog.top_in_pass = 0;
    ui->dialog.passes_keys = false;
    ui->focus = (focus_state){ui->focus.id, ui->focus.visible, .reveal = ui->focus.reveal};
    draw_list_clear(&ui->drawing);
    if (event) {
        note_event(ui, event);
    }
}

static void handle_leftover_key(ui_context *ui) {
    focus_state *focus = &ui->focus;
    const bool forward = is_pending_key(ui, "Tab"), covered = ui->menu_was_open || ui->dialog.top;
    if (!ui->menu_was_open && focus->first && (forward || is_pending_key(ui, "Shift+Tab"))) {
        const widget_id neighbour = forward ? focus->after : focus->before;
        const widget_id wrapped = forward ? focus->first : focus->last;
        set_focus(ui, neighbour ? neighbour : wrapped);
        focus->visible = focus->reveal = true;
        consume_event(ui);
    } else if (!covered && focus->id && is_pending_key(ui, "Esc")) {
        set_focus(ui, 0);
        consume_event(ui);
    } else if (covered && !ui->dialog.passes_keys && !is_pending_key(ui, "Ctrl+Q")) {
        consume_event(ui);
    }
}

/** A press decides who gets the pointer until its release, whatever it then passes over. */
static void route_pointer(ui_context *ui, const input_event *event) {
    const bool is_ours = ui->press == PRESS_NONE ? ui->result.has_pointer || ui->result.consumed
                                                 : ui->press == PRESS_WIDGETS;
    ui->result.consumed = is_ours;
    if (event->kind == INPUT_PRESS) {
        ui->press = is_ours ? PRESS_WIDGETS : PRESS_PICTURE;
    } else if (event->kind == INPUT_RELEASE) {
        ui->press = PRESS_NONE;
        ui->held = 0;
    }
}

/** Lets go of whatever this pass no longer described. */
static void forget_the_missing(ui_context *ui) {
    if (ui->menu.owner && !ui->menu.seen) {
        ui->menu.owner = 0;
        ui->result.again = true;
    }
    if (ui->dialog.top != ui->dialog.top_in_pass) {
        ui->dialog.top = ui->dialog.top_in_pass;
        ui->result.again = true;
    }
    if (!ui->focus.seen) {
        set_focus(ui, 0);
    }
    if (ui->pass > ui->field.finished_pass) {
        ui->field.finished_id = 0;
    }
}

ui_result ui_end(ui_context *ui) {
    assert(ui->depth == 0);
    forget_the_missing(ui);
    ui->result.has_pointer |= ui->press != PRESS_PICTURE && (ui->menu_was_open || ui->dialog.top);
    if (pending_event(ui, INPUT_KEY)) {
        handle_leftover_key(ui);
    } else if (ui->pointer_event) {
        route_pointer(ui, ui->pointer_event);
    }
    const uint64_t hash = draw_list_hash(&ui->drawing);
    ui->result.changed |= hash != ui->drawing_hash;
    ui->drawing_hash = hash;
    ui->result.again &= ui->repeats + 1 < MAX_PASSES;
    ui->event = NULL;
    return ui->result;
}
