/* Panels, dialogs and lists: the things that hold rows, and scroll. */
#include "render/widgets/context.h"

#include <math.h>

/** In points. */
enum { MARGIN = 12, BAR_WIDTH = 10, LEAST_THUMB = 24, WHEEL_STEP = 56, TEXT_LINE = 18 };
enum { DIALOG_TITLE = 40, DIALOG_BUTTON = 84 };

static const double LABEL_SHARE = 0.36;

/** Replaces the state that has gone unused longest, if this one is new. */
static scroll_state *find_scroll(ui_context *ui, widget_id id) {
    scroll_state *found = ui->scrolls;
    for (size_t i = 0; i < MAX_SCROLLS && found->id != id; i++) {
        if (ui->scrolls[i].id == id || ui->scrolls[i].used_pass < found->used_pass) {
            found = &ui->scrolls[i];
        }
    }
    if (found->id != id) {
        *found = (scroll_state){id, .selected = UI_NO_ROW};
    }
    found->used_pass = ui->pass;
    return found;
}

static double scroll_range(const ui_container *container) {
    return fmax(container->scroll->content - container->rect.height, 0);
}

static void scroll_to(const ui_container *container, double offset) {
    container->scroll->offset = round(clamp(offset, 0, scroll_range(container)));
}

static ui_container *begin_scrolling(ui_context *ui, widget_id id, pixel_rect rect) {
    const ui_container *outer = current_container(ui);
    begin_overlay(ui, outer->layer, rect_intersection(rect, outer->clip));
    ui_container *container = current_container(ui);
    container->id = container->scope = id;
    container->rect = rect;
    container->scroll = find_scroll(ui, id);
    return container;
}

static void run_scroll_bar(ui_context *ui, const ui_container *container) {
    const scroll_state *scroll = container->scroll;
    pixel_rect rest = rect_inset(container->rect, 0, ui_px(ui, 2));
    const pixel_rect bar = rect_cut(&rest, SIDE_RIGHT, ui_px(ui, BAR_WIDTH));
    const double length =
        fmax(bar.height * (container->rect.height / scroll->content), ui_px(ui, LEAST_THUMB));
    const double travel = fmax(bar.height - length, 1), range = scroll_range(container);
    const widget_state state = track_pointer(ui, container->id + 1, bar);
    if (state.pressed) {
        const double along = ui->pointer.y - bar.y - travel * scroll->offset / range;
        ui->grab = along >= 0 && along <= length ? along : length / 2;
    }
    if (state.pressed || (state.held && pending_event(ui, INPUT_POINTER_MOVE))) {
        scroll_to(container, (ui->pointer.y - ui->grab - bar.y) / travel * range);
        consume_event(ui);
    }
    const pixel_rect thumb = {bar.x, bar.y + (int)lround(travel * scroll->offset / range),
                              bar.width, (int)length};
    ui_box(ui, rect_inset(thumb, ui_px(ui, 3), 0), 2,
           tint(ui, state.hovered || state.held ? 0.55 : 0.25));
}

/** After the rows, so that a list inside a panel has the wheel first. */
static void handle_scrolling(ui_context *ui, const ui_container *container) {
    if (scroll_range(container) == 0) {
        return;
    }
    if (pending_event(ui, INPUT_WHEEL) && is_pointed_at(ui, container->rect)) {
        scroll_to(container, container->scroll->offset - ui->event->wheel * ui_px(ui, WHEEL_STEP));
        consume_event(ui);
    }
    run_scroll_bar(ui, container);
}

void ui_panel_begin(ui_context *ui, const char *name, pixel_rect rect) {
    ui_container *panel = begin_scrolling(ui, widget_id_of(ui, name), rect);
    scroll_to(panel, panel->scroll->offset);
    panel->row = rect_inset(rect, ui_px(ui, MARGIN), 0);
    panel->row.y = rect.y + ui_px(ui, UI_GAP_POINTS) - (int)panel->scroll->offset;
    panel->top = panel->row.y;
}

void ui_panel_end(ui_context *ui) {
    const ui_container *panel = current_container(ui);
    const double content = panel->row.y - panel->top + ui_px(ui, MARGIN);
    ui->result.again |= content != panel->scroll->content;
    panel->scroll->content = content;
    handle_scrolling(ui, panel);
    end_overlay(ui);
}

static pixel_rect next_row(ui_context *ui, int height, int gap) {
    pixel_rect *next = &current_container(ui)->row;
    const pixel_rect row = {next->x, next->y, next->width, height};
    next->y += height + gap;
    return row;
}

pixel_rect ui_row(ui_context *ui, double height_points) {
    return next_row(ui, ui_px(ui, height_points), ui_px(ui, UI_GAP_POINTS));
}

pixel_rect ui_labelled_row(ui_context *ui, const char *label) {
    pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    pixel_rect left = rect_cut(&row, SIDE_LEFT, (int)(row.width * LABEL_SHARE));
    rect_cut(&left, SIDE_RIGHT, ui_px(ui, 4));
    ui_label(ui, left, label, (ui_text_style){.color = ui->theme.dim_text});
    return row;
}

void ui_heading(ui_context *ui, const char *text) {
    const ui_container *container = current_container(ui);
    next_row(ui, container->row.y > container->top ? ui_px(ui, 10) : 0, 0);
    ui_label(ui, ui_row(ui, TEXT_LINE), text,
             (ui_text_style){.color = ui->theme.accent, .bold = true});
}

void ui_paragraph(ui_context *ui, const char *text, rgba_color color) {
    const ui_text_style style = {.color = color};
    line_format format = line_format_of(ui, style);
    format.max_width = current_container(ui)->row.width;
    while (text && *text) {
        char line[SHAPER_LINE_BYTES];
        text = shaper_wrap(ui->shaper, text, format, line);
        ui_label(ui, next_row(ui, ui_px(ui, TEXT_LINE), 0), line, style);
    }
    ui_row(ui, 0);
}

static pixel_rect place_dialog(ui_context *ui, int width, int height, bool centred) {
    const int margin = ui_px(ui, MARGIN);
    pixel_rect room = rect_inset(whole_screen(ui), margin, margin);
    pixel_rect card = rect_centred(room, width, height);
    card.y = centred ? room.y + (room.height - card.height) * 2 / 5 : room.y + room.height / 8;
    return keep_inside(card, room);
}

void ui_dialog_begin(ui_context *ui, const char *name, const char *title, double width_points) {
    const widget_id id = widget_id_of(ui, name);
    begin_overlay(ui, LAYER_DIALOG, whole_screen(ui));
    ui_container *dialog = current_container(ui);
    dialog->scope = dialog->dialog = ui->dialog.top_in_pass = id;

    const widget_id body_id = widget_id_of(ui, "body");
    if (ui->dialog.top != id) { /* It has just opened. */
        ui->dialog.top = id;
        ui->menu.owner = 0;
        ui->menu_was_open = false;
        ui->focus.wanted_by_dialog = ui->result.again = true;
        find_scroll(ui, body_id)->offset = 0;
    }

    const int side = ui_px(ui, title ? 8 : 0), head = ui_px(ui, title ? DIALOG_TITLE : 6);
    const int height = head + (int)fmax(find_scroll(ui, body_id)->content, 1) + side;
    const pixel_rect card = place_dialog(ui, ui_px(ui, width_points), height, title != NULL);
    for (rect_side edge = SIDE_LEFT; title && edge < SIDE_COUNT; edge++) {
        ui_box(ui, rect_beside(whole_screen(ui), rect_inset(card, side, side), edge), 0,
               color_faded(ui->theme.background, 0.6));
    }
    add_card(ui, card);
    ui->dialog.card = card;
    ui->dialog.closed = false;
    pixel_rect body = rect_inset(card, side, 0);
    rect_cut(&body, SIDE_BOTTOM, side);
    pixel_rect heading = rect_inset(rect_cut(&body, SIDE_TOP, head), ui_px(ui, MARGIN), 0);
    rect_cut(&heading, SIDE_TOP, ui_px(ui, MARGIN));
    if (title && ui->dialog.closable) {
        pixel_rect corner = rect_cut(&heading, SIDE_RIGHT, heading.height);
        corner.x += ui_px(ui, UI_GAP_POINTS);
        const widget_state state = track_pointer(ui, widget_id_of(ui, "close"), corner);
        add_button(ui, corner, &(ui_button_spec){.icon = ICON_CLOSE, .kind = UI_BUTTON_FLAT},
                   state);
        ui->dialog.closed = state.clicked;
    }
    ui_label(ui, heading, title, (ui_text_style){.points = 16, .bold = true});
    ui_panel_begin(ui, "body", body);
    ui->dialog.closable = true;
}

int ui_dialog_buttons(ui_context *ui, const char *const *labels, size_t count) {
    const int gap = ui_px(ui, UI_PADDING), least = ui_px(ui, DIALOG_BUTTON);
    ui->dialog.closable = false;
    ui_row(ui, 2);
    pixel_rect row = ui_row(ui, UI_ROW_POINTS + 2);
    int total = -gap, pressed = -1;
    for (size_t i = 0; i < count; i++) {
        const ui_button_spec widest = {.label = labels[i], .kind = UI_BUTTON_PRIMARY};
        total += max_int(ui_button_width(ui, &widest), least) + gap;
    }
    row = rect_cut(&row, SIDE_RIGHT, total);
    for (size_t i = 0; i < count; i++) {
        ui_button_spec button = {.label = labels[i], .kind = UI_BUTTON_PRIMARY};
        const pixel_rect rect =
            rect_cut(&row, SIDE_LEFT, max_int(ui_button_width(ui, &button), least));
        rect_cut(&row, SIDE_LEFT, gap);
        const bool primary = i + 1 == count;
        button.kind = primary ? UI_BUTTON_PRIMARY : UI_BUTTON_FRAMED;
        ui->focus.to_next |= primary && ui->focus.wanted_by_dialog;
        if (ui_button(ui, rect, &button) || (primary && ui_take_key(ui, "Enter"))) {
            pressed = (int)i;
        }
    }
    return pressed;
}

bool ui_dialog_end(ui_context *ui) {
    const ui_container *body = current_container(ui);
    const double lines = consume_step(ui, "Up", "Down"), pages = consume_step(ui, "PgUp", "PgDn");
    if (lines != 0 || pages != 0) {
        scroll_to(body, body->scroll->offset + lines * ui_px(ui, WHEEL_STEP) +
                            0.9 * pages * body->rect.height);
    }
    ui_panel_end(ui);
    bool dismissed = ui->dialog.closed || ui_take_key(ui, "Esc");
    if (ui->dialog.closable && is_reachable(ui) && pending_event(ui, INPUT_PRESS) &&
        !is_pointed_at(ui, ui->dialog.card)) {
        dismissed = true;
        consume_event(ui);
    }
    ui->focus.wanted_by_dialog = false;
    end_overlay(ui);
    return dismissed;
}

static int row_height(const ui_context *ui, const ui_list_spec *list) {
    return ui_px(ui, list->row_points > 0 ? list->row_points : UI_ROW_POINTS);
}

ui_row_range ui_list_begin(ui_context *ui, pixel_rect rect, const ui_list_spec *list) {
    const widget_id id = widget_id_of(ui, list->name);
    if (!list->is_menu && list->count > 0) {
        track_focus(ui, id, rect);
    }
    ui_container *container = begin_scrolling(ui, id, rect);
    scroll_state *scroll = container->scroll;
    const double height = row_height(ui, list);
    container->list = *list;
    scroll->content = height * (double)list->count;
    if (list->selected != scroll->selected && list->selected < list->count) {
        const double top = height * (double)list->selected;
        scroll->offset = fmin(fmax(scroll->offset, top + height - rect.height), top);
    }
    scroll->selected = list->selected;
    scroll_to(container, scroll->offset);
    container->row = rect;
    container->row.width -= scroll_range(container) > 0 ? ui_px(ui, BAR_WIDTH) : 0;
    return (ui_row_range){
        (size_t)(scroll->offset / height),
        (size_t)fmin(ceil((scroll->offset + rect.height) / height), (double)list->count)};
}

pixel_rect ui_list_row(ui_context *ui, size_t row) {
    const ui_container *container = current_container(ui);
    pixel_rect rect = container->row;
    rect.height = row_height(ui, &container->list);
    rect.y += (int)((double)row * rect.height - container->scroll->offset);
    ui_scope(ui, row);
    if (row == container->list.selected) {
        ui_box(ui, rect, UI_RADIUS, color_faded(ui->theme.accent, 0.16));
    } else if (is_pointed_at(ui, rect) && !ui->held) {
        ui_box(ui, rect, UI_RADIUS, tint(ui, 0.07));
    }
    return rect_inset(rect, ui_px(ui, UI_PADDING), 0);
}

static ui_list_action handle_list_keys(ui_context *ui, const ui_container *container) {
    const ui_list_spec *list = &container->list;
    const double last = (double)list->count - 1;
    const int page = max_int(container->rect.height / row_height(ui, list) - 1, 1);
    const double step = consume_step(ui, "Up", "Down") + page * consume_step(ui, "PgUp", "PgDn") +
                        (last + 1) * consume_step(ui, "Home", "End");
    if (step != 0) {
        const double from = list->selected < list->count ? (double)list->selected : -1;
        return (ui_list_action){.row = (size_t)clamp(from + step, 0, last)};
    }
    if (list->selected >= list->count) {
        return (ui_list_action){.row = UI_NO_ROW};
    }
    const bool activated = ui_take_key(ui, "Enter");
    const bool deleted = !list->is_menu && ui_take_key(ui, "Delete");
    return (ui_list_action){activated || deleted ? list->selected : UI_NO_ROW, activated, deleted};
}

ui_list_action ui_list_end(ui_context *ui) {
    const ui_container *container = current_container(ui);
    const ui_list_spec *list = &container->list;
    ui_list_action action = {.row = UI_NO_ROW};
    handle_scrolling(ui, container);
    const int clicks = ui->event ? ui->event->clicks : 0;
    const widget_state state = track_pointer(ui, container->id, container->row);
    const bool focused = ui->focus.id == container->id;
    if (list->is_menu ? state.clicked : state.pressed) {
        const double row =
            (ui->pointer.y - container->rect.y + container->scroll->offset) / row_height(ui, list);
        if (row < (double)list->count) {
            action = (ui_list_action){(size_t)row, .activated = list->is_menu || clicks == 2};
        }
    } else if (list->count > 0 && (focused || list->is_menu)) {
        action = handle_list_keys(ui, container);
    }
    add_focus_ring(ui, container->rect, (widget_state){.focused = focused});
    end_overlay(ui);
    return action;
}
