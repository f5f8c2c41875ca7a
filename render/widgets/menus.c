/* Menus that drop from a menu bar, a button or a choice. One is open at a time, with its submenus,
 * and it has all the input while it is. */
#include "render/widgets/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/** In points. */
enum { ITEM_HEIGHT = 25, GROUP_GAP = 9, CARD_PADDING = 5, CHECK_WIDTH = 28, KEYS_GAP = 28 };
enum { WIDEST_MENU = 520, TITLE_PADDING = 9 };

typedef struct {
    const ui_menu_item *items;
    size_t count;
    pixel_rect card, inside;
    int content_height;
} menu_level;

/** Of an item's top, or for `count` the end of the last. */
static int item_offset(const ui_context *ui, const menu_level *level, size_t index) {
    int offset = (int)index * ui_px(ui, ITEM_HEIGHT);
    for (size_t i = 1; i <= index && i < level->count; i++) {
        offset += level->items[i].starts_group ? ui_px(ui, GROUP_GAP) : 0;
    }
    return offset;
}

static pixel_rect item_rect(const ui_context *ui, const menu_level *levels, size_t depth,
                            size_t index) {
    const pixel_rect inside = levels[depth].inside;
    return (pixel_rect){inside.x,
                        inside.y + item_offset(ui, &levels[depth], index) - ui->menu.offsets[depth],
                        inside.width, ui_px(ui, ITEM_HEIGHT)};
}

static menu_level measure(ui_context *ui, const ui_menu_item *items, size_t count) {
    menu_level level = {.items = items, .count = count};
    int widest = 0;
    for (size_t i = 0; i < count; i++) {
        const int keys = items[i].items ? ui_px(ui, UI_ICON)
                                        : ui_text_width(ui, items[i].keys, (ui_text_style){0});
        widest = max_int(widest, ui_text_width(ui, items[i].label, (ui_text_style){0}) +
                                     (keys > 0 ? keys + ui_px(ui, KEYS_GAP) : 0));
    }
    const int padding = 2 * ui_px(ui, CARD_PADDING);
    level.content_height = item_offset(ui, &level, count);
    level.card.width =
        min_int(widest + ui_px(ui, CHECK_WIDTH) + ui_px(ui, 2 * UI_PADDING) + padding,
                ui_px(ui, WIDEST_MENU));
    level.card.height = level.content_height + padding;
    return level;
}

/** Under the anchor, or over it if there is too little room and more there. */
static pixel_rect place_first(const ui_context *ui, pixel_rect card, pixel_rect anchor) {
    const int gap = ui_px(ui, 3);
    pixel_rect room = rect_inset(whole_screen(ui), gap, gap);
    const int below = rect_bottom(room) - rect_bottom(anchor) - gap,
              above = anchor.y - gap - room.y;
    const bool drops = card.height <= below || below >= above;
    room = rect_cut(&room, drops ? SIDE_BOTTOM : SIDE_TOP, max_int(drops ? below : above, 0));
    card.x = anchor.x;
    card.y = anchor.y;
    card.width = max_int(card.width, anchor.width);
    return keep_inside(card, room);
}

static pixel_rect place_beside(const ui_context *ui, pixel_rect card, pixel_rect item) {
    const int gap = ui_px(ui, 3);
    const pixel_rect room = rect_inset(whole_screen(ui), gap, gap);
    const bool fits = rect_right(item) + gap + card.width <= rect_right(room);
    card.x = fits ? rect_right(item) + gap : item.x - gap - card.width;
    card.y = item.y - ui_px(ui, CARD_PADDING);
    return keep_inside(card, room);
}

static const ui_menu_item *highlighted_item(const ui_context *ui, const menu_level *levels,
                                            size_t depth) {
    const size_t index = ui->menu.highlighted[depth];
    return index < levels[depth].count ? &levels[depth].items[index] : NULL;
}

static void scroll_level(ui_context *ui, const menu_level *level, size_t depth) {
    int *offset = &ui->menu.offsets[depth];
    if (ui->menu.reveal && ui->menu.highlighted[depth] < level->count) {
        const int top = item_offset(ui, level, ui->menu.highlighted[depth]);
        *offset =
            min_int(max_int(*offset, top + ui_px(ui, ITEM_HEIGHT) - level->inside.height), top);
    }
    *offset = max_int(min_int(*offset, level->content_height - level->inside.height), 0);
}

/** Closes the submenus whose items have gone since the last pass. */
static void lay_out(ui_context *ui, menu_level *levels, pixel_rect anchor,
                    const ui_menu_item *items, size_t count) {
    menu_state *menu = &ui->menu;
    for (size_t depth = 0; depth < menu->depth; depth++) {
        menu_level *level = &levels[depth];
        *level = measure(ui, items, count);
        level->card = depth == 0 ? place_first(ui, level->card, anchor)
                                 : place_beside(ui, level->card, anchor);
        level->inside = rect_inset(level->card, ui_px(ui, CARD_PADDING), ui_px(ui, CARD_PADDING));
        scroll_level(ui, level, depth);
        const ui_menu_item *parent = highlighted_item(ui, levels, depth);
        if (!parent || !parent->items) {
            menu->depth = depth + 1;
            break;
        }
        anchor = item_rect(ui, levels, depth, menu->highlighted[depth]);
        items = parent->items;
        count = parent->count;
    }
    menu->reveal = false;
}

static void open_menu(ui_context *ui, widget_id owner, size_t title, size_t highlighted) {
    ui->menu = (menu_state){owner, true, title, 1, {highlighted}, .reveal = true};
    ui->held = 0;
}

/** The next enabled item, going round, whose label starts with `initial` if that is not NULL. */
static size_t next_item(const ui_menu_item *items, size_t count, size_t from, int step,
                        const char *initial) {
    size_t index = from < count ? from : (step > 0 ? count - 1 : 0);
    for (size_t tried = 0; tried < count; tried++) {
        index = (index + (step > 0 ? 1 : count - 1)) % count;
        const char *label = items[index].label;
        if (!items[index].disabled && (!initial || !strncasecmp(label, initial, strlen(initial)))) {
            return index;
        }
    }
    return from;
}

static void open_submenu(ui_context *ui, const ui_menu_item *item, bool by_key) {
    menu_state *menu = &ui->menu;
    if (item && item->items && item->count > 0 && !item->disabled && menu->depth < MAX_MENU_DEPTH) {
        menu->highlighted[menu->depth] =
            by_key ? next_item(item->items, item->count, UI_NO_ROW, 1, NULL) : UI_NO_ROW;
        menu->offsets[menu->depth++] = 0;
    }
}

/** Leaves Left and Right to a menu bar if no submenu needs them. */
static const ui_menu_item *handle_key(ui_context *ui, const menu_level *levels) {
    menu_state *menu = &ui->menu;
    const size_t depth = menu->depth - 1;
    const menu_level *level = &levels[depth];
    const ui_menu_item *item = highlighted_item(ui, levels, depth), *chosen = NULL;
    size_t *highlighted = &menu->highlighted[depth];
    const bool enters = is_pending_key(ui, "Enter") || is_pending_key(ui, "Space");
    if (item && item->items && (enters || is_pending_key(ui, "Right"))) {
        open_submenu(ui, item, true);
    } else if (enters) {
        chosen = item && !item->disabled ? item : NULL;
    } else if (depth > 0 && (is_pending_key(ui, "Esc") || is_pending_key(ui, "Left"))) {
        menu->depth--;
    } else if (is_pending_key(ui, "Esc") || is_pending_key(ui, "F10") ||
               is_pending_key(ui, "Tab")) {
        menu->owner = 0;
    } else if (is_pending_key(ui, "Home") || is_pending_key(ui, "End")) {
        const int step = is_pending_key(ui, "Home") ? 1 : -1;
        *highlighted = next_item(level->items, level->count, UI_NO_ROW, step, NULL);
    } else if (is_pending_key(ui, "Up") || is_pending_key(ui, "Down") || ui->event->typed) {
        const int step = is_pending_key(ui, "Up") ? -1 : 1;
        *highlighted = next_item(level->items, level->count, *highlighted, step, ui->event->typed);
    } else {
        return NULL;
    }
    menu->reveal = true;
    consume_event(ui);
    return chosen;
}

/** A pointer on its way to a submenu crosses other items, which must not close it. */
static bool heads_for(const ui_context *ui, pixel_rect card) {
    const double toward =
        (ui->pointer.x - ui->pointer_before.x) * (card.x > ui->pointer.x ? 1 : -1);
    const double down = ui->pointer.y - ui->pointer_before.y;
    return toward > 0 && fabs(down) < 2 * toward && fabs(down) < ui_px(ui, ITEM_HEIGHT) / 2.0;
}

static const ui_menu_item *handle_pointer(ui_context *ui, const menu_level *levels) {
    menu_state *menu = &ui->menu;
    const input_event *event = ui->event;
    size_t depth = menu->depth;
    while (depth > 0 && !rect_contains(levels[depth - 1].card, ui->pointer.x, ui->pointer.y)) {
        depth--;
    }
    consume_event(ui);
    if (depth-- == 0) {
        menu->owner = event->kind == INPUT_PRESS ? 0 : menu->owner;
        return NULL;
    }
    if (event->kind == INPUT_WHEEL) {
        menu->offsets[depth] -= (int)lround(2 * event->wheel * ui_px(ui, ITEM_HEIGHT));
        menu->depth = depth + 1;
        return NULL;
    }
    if (event->kind == INPUT_POINTER_MOVE && depth + 1 < menu->depth &&
        heads_for(ui, levels[depth + 1].card)) {
        return NULL;
    }
    menu->depth = depth + 1;
    menu->highlighted[depth] = UI_NO_ROW;
    for (size_t i = 0; i < levels[depth].count; i++) {
        const pixel_rect rect =
            rect_intersection(item_rect(ui, levels, depth, i), levels[depth].inside);
        if (!levels[depth].items[i].disabled && rect_contains(rect, ui->pointer.x, ui->pointer.y)) {
            menu->highlighted[depth] = i;
        }
    }
    const ui_menu_item *item = highlighted_item(ui, levels, depth);
    open_submenu(ui, item, false);
    return event->kind == INPUT_RELEASE && item && !item->items ? item : NULL;
}

static void add_menu_item(ui_context *ui, pixel_rect rect, const ui_menu_item *item,
                          bool highlighted) {
    const color_theme *theme = &ui->theme;
    const rgba_color faint = color_mix(theme->dim_text, theme->raised, 0.4);
    const rgba_color dim = item->disabled ? faint : theme->dim_text;
    if (highlighted) {
        ui_box(ui, rect, UI_RADIUS - 1, color_faded(theme->accent, 0.18));
    }
    const pixel_rect check = rect_cut(&rect, SIDE_LEFT, ui_px(ui, CHECK_WIDTH));
    if (item->checked) {
        ui_icon(ui, check, ICON_CHECK, item->disabled ? faint : theme->accent);
    }
    rect_cut(&rect, SIDE_RIGHT, ui_px(ui, UI_PADDING));
    if (item->items) {
        ui_icon(ui, rect_cut(&rect, SIDE_RIGHT, ui_px(ui, UI_ICON)), ICON_SUBMENU, dim);
    } else {
        ui_key_cap(ui, &rect, item->keys, dim);
    }
    ui_label(ui, rect, item->label, (ui_text_style){.color = item->disabled ? faint : theme->text});
}

static void add_level(ui_context *ui, const menu_level *levels, size_t depth) {
    const menu_level *level = &levels[depth];
    begin_overlay(ui, LAYER_MENU, whole_screen(ui));
    add_card(ui, level->card);
    current_container(ui)->clip = level->inside;
    for (size_t i = 0; i < level->count; i++) {
        const pixel_rect rect = item_rect(ui, levels, depth, i);
        if (i > 0 && level->items[i].starts_group) {
            const pixel_rect gap = {rect.x, rect.y - ui_px(ui, GROUP_GAP), rect.width,
                                    ui_px(ui, GROUP_GAP)};
            ui_box(ui, rect_centred(gap, gap.width - ui_px(ui, 12), ui_px(ui, 1)), 0,
                   tint(ui, 0.11));
        }
        add_menu_item(ui, rect, &level->items[i], i == ui->menu.highlighted[depth]);
    }
    if (level->content_height > level->inside.height) {
        const double share = (double)level->inside.height / level->content_height;
        const int width = ui_px(ui, 3);
        ui_box(ui,
               (pixel_rect){rect_right(level->inside) - width,
                            level->inside.y + (int)(ui->menu.offsets[depth] * share), width,
                            (int)(level->inside.height * share)},
               2, tint(ui, 0.3));
    }
    end_overlay(ui);
}

static const ui_menu_item *run_menu(ui_context *ui, widget_id owner, pixel_rect anchor,
                                    const ui_menu_item *items, size_t count) {
    if (ui->menu.owner != owner) {
        return NULL;
    }
    ui->menu.seen = count > 0;
    menu_level levels[MAX_MENU_DEPTH] = {0};
    const ui_menu_item *chosen = NULL;
    lay_out(ui, levels, anchor, items, count);
    if (pending_event(ui, INPUT_KEY)) {
        chosen = handle_key(ui, levels);
    } else if (ui->event && ui->pointer_event && ui->press != PRESS_PICTURE) {
        chosen = handle_pointer(ui, levels);
    }
    if ((chosen && !chosen->keeps_menu) || !ui->menu.owner) {
        ui->menu.owner = 0;
        return chosen;
    }
    lay_out(ui, levels, anchor, items, count);
    for (size_t depth = 0; depth < ui->menu.depth; depth++) {
        add_level(ui, levels, depth);
    }
    return chosen;
}

static int title_width(ui_context *ui, const ui_menu_item *menu) {
    return ui_text_width(ui, menu->label, (ui_text_style){0}) + 2 * ui_px(ui, TITLE_PADDING);
}

int ui_menu_bar_width(ui_context *ui, const ui_menu_item *menus, size_t count) {
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        width += title_width(ui, &menus[i]);
    }
    return width;
}

static void open_title_by_key(ui_context *ui, widget_id id, const ui_menu_item *menus,
                              size_t title) {
    open_menu(ui, id, title, next_item(menus[title].items, menus[title].count, UI_NO_ROW, 1, NULL));
    consume_event(ui);
}

/** The first title from `from` on, going round, whose initial is being pressed with Alt; or
 * `count`. */
static size_t title_for_key(ui_context *ui, const ui_menu_item *menus, size_t count, size_t from) {
    for (size_t i = from; i < from + count; i++) {
        const char chord[] = {'A', 'l', 't', '+', menus[i % count].label[0], '\0'};
        if (is_pending_key(ui, chord)) {
            return i % count;
        }
    }
    return count;
}

const ui_menu_item *ui_menu_bar(ui_context *ui, pixel_rect rect, const ui_menu_item *menus,
                                size_t count) {
    const widget_id id = widget_id_of(ui, "menu bar");
    const bool was_open = ui->menu.owner == id;
    const size_t keyed = was_open || is_reachable(ui)
                             ? title_for_key(ui, menus, count, was_open ? ui->menu.title + 1 : 0)
                             : count;
    pixel_rect anchor = {0};
    for (size_t i = 0; i < count; i++) {
        const pixel_rect title = rect_cut(&rect, SIDE_LEFT, title_width(ui, &menus[i]));
        const widget_state state = track_pointer(ui, widget_part(id, menus[i].label), title);
        if (state.pressed || (was_open && ui->menu.title != i && ui->pointer_event &&
                              rect_contains(title, ui->pointer.x, ui->pointer.y))) {
            open_menu(ui, id, i, UI_NO_ROW);
            consume_event(ui);
        } else if (i == keyed || ui_take_key(ui, "F10")) {
            open_title_by_key(ui, id, menus, i);
        }
        const bool open = ui->menu.owner == id && ui->menu.title == i;
        anchor = open ? title : anchor;
        add_button(ui, title,
                   &(ui_button_spec){.label = menus[i].label, .kind = UI_BUTTON_FLAT, .on = open},
                   state);
    }
    if (ui->menu.owner != id || ui->menu.title >= count) {
        return NULL;
    }
    const size_t title = ui->menu.title;
    const ui_menu_item *chosen = run_menu(ui, id, anchor, menus[title].items, menus[title].count);
    if (is_pending_key(ui, "Left") || is_pending_key(ui, "Right")) {
        open_title_by_key(ui, id, menus,
                          (title + (is_pending_key(ui, "Right") ? 1 : count - 1)) % count);
    }
    return chosen;
}

/** Opens on the press, so that an item can be chosen by dragging to it. */
static widget_state track_opener(ui_context *ui, widget_id id, pixel_rect rect,
                                 size_t highlighted) {
    const widget_state state = track_widget(ui, id, rect);
    if (state.pressed || state.clicked || (state.focused && ui_take_key(ui, "Down"))) {
        open_menu(ui, id, 0, highlighted);
    }
    return state;
}

static size_t first_checked(const ui_menu_item *items, size_t count) {
    size_t index = 0;
    while (index < count && !items[index].checked) {
        index++;
    }
    return index;
}

const ui_menu_item *ui_menu_button(ui_context *ui, pixel_rect rect, const ui_button_spec *button,
                                   const ui_menu_item *items, size_t count) {
    const widget_id id = widget_id_of(ui, button->name ? button->name : button->label);
    const widget_state state = track_opener(ui, id, rect, first_checked(items, count));
    ui_button_spec shown = *button;
    shown.on |= ui->menu.owner == id;
    add_button(ui, rect, &shown, state);
    return run_menu(ui, id, rect, items, count);
}

bool ui_choice(ui_context *ui, pixel_rect rect, const ui_choice_spec *choice, size_t *chosen) {
    const widget_id id = widget_id_of(ui, choice->name);
    const size_t before = *chosen;
    const widget_state state = track_opener(ui, id, rect, before);
    ui_menu_item *items = ui->menu.owner == id ? calloc(choice->count + 1, sizeof *items) : NULL;
    if (items) {
        for (size_t i = 0; i < choice->count; i++) {
            items[i] = (ui_menu_item){.label = choice->labels[i], .checked = i == before};
        }
        const ui_menu_item *picked = run_menu(ui, id, rect, items, choice->count);
        *chosen = picked ? (size_t)(picked - items) : before;
        free(items);
    }
    add_button(ui, rect, &(ui_button_spec){0}, state);
    pixel_rect inside = rect;
    rect_cut(&inside, SIDE_LEFT, ui_px(ui, UI_PADDING));
    ui_icon(ui, rect_cut(&inside, SIDE_RIGHT, ui_px(ui, UI_ICON + 6)), ICON_DROP,
            ui->theme.dim_text);
    const char *label = *chosen < choice->count ? choice->labels[*chosen] : NULL;
    ui_label(ui, inside, choice->shown ? choice->shown : label, (ui_text_style){0});
    return *chosen != before;
}
