/** What the widgets keep between passes, and the functions that they are all built from. */
#pragma once

#include "render/painter.h"
#include "render/text/shaper.h"
#include "render/widgets/draw_list.h"
#include "render/widgets/editor.h"
#include "render/widgets/widgets.h"

/** A hash of a widget's name and of where it is. 0 is no widget. */
typedef uint64_t widget_id;

/** In points. */
enum { UI_TEXT = 12, UI_ICON = 16, UI_RADIUS = 6, UI_PADDING = 8 };

enum { MAX_CONTAINERS = 6, MAX_SCROLLS = 32, MAX_MENU_DEPTH = 4 };

/** In pixels. A list of millions of rows is taller than an int. */
typedef struct {
    widget_id id;
    uint64_t used_pass;
    double offset, content;
    size_t selected; /**< The row that a list last scrolled to. */
} scroll_state;

/** A panel, dialog or list. The first is the whole screen. */
typedef struct {
    widget_id id, scope;
    widget_id dialog; /**< The one that it lies in. */
    draw_layer layer;
    pixel_rect rect, clip;
    pixel_rect row; /**< Where the next one goes. */
    int top;        /**< Where the first one went. */
    scroll_state *scroll;
    ui_list_spec list;
} ui_container;

typedef struct {
    widget_id owner; /**< 0 while no menu is open. */
    bool seen;
    size_t title; /**< Of a menu bar. */
    size_t depth;
    size_t highlighted[MAX_MENU_DEPTH];
    int offsets[MAX_MENU_DEPTH];
    bool reveal; /**< Scroll to what is highlighted. */
} menu_state;

typedef struct {
    widget_id id;
    bool visible; /**< It came by the keyboard, so it has a ring. */
    bool reveal, to_next, wanted_by_dialog;
    /** What this pass has met, for Tab. */
    widget_id first, last, before, after;
    bool seen;
} focus_state;

struct ui_context {
    text_shaper *shaper;
    ui_clipboard clipboard;
    ui_screen screen;
    color_theme theme;
    ui_draw_list drawing;
    uint64_t pass, drawing_hash;
    int repeats; /**< Passes so far in this loop. */
    ui_result result;

    const input_event *event;         /**< NULL once it is taken. */
    const input_event *pointer_event; /**< If it is the pointer's, taken or not. */
    bool has_pointer;
    pixel_point pointer, pointer_before;
    enum {
        PRESS_NONE,
        PRESS_WIDGETS,
        PRESS_PICTURE
    } press; /**< Who got the button that is down. */
    widget_id held;
    double grab; /**< Where a scroll bar's thumb was taken. */
    bool secondary;
    bool tips_hidden; /**< From a press until the pointer moves. */

    ui_container containers[MAX_CONTAINERS];
    size_t depth;
    scroll_state scrolls[MAX_SCROLLS];
    focus_state focus;
    menu_state menu;
    bool menu_was_open;
    struct {
        widget_id top, top_in_pass; /**< One is open at a time. */
        pixel_rect card;
        bool closable; /**< It has no row of buttons, so it gets a cross. */
        bool closed, passes_keys;
    } dialog;
    struct {
        pixel_rect rect;
        bool pointed_at;
    } last;
    struct {
        widget_id id;
        pixel_rect rect;
        int offset;
        text_editor editor;
        /** A field that lost the focus, and has not yet told its caller. */
        widget_id finished_id;
        uint64_t finished_pass;
        char finished_text[UI_TEXT_BYTES];
    } field;
};

ui_container *current_container(ui_context *ui);
pixel_rect whole_screen(const ui_context *ui);
widget_id widget_id_of(ui_context *ui, const char *name);

/** For a part of a widget, such as a tab, whose name another widget may have. */
widget_id widget_part(widget_id whole, const char *name);

/** Whether no menu or dialog lies over the current container. */
bool is_reachable(ui_context *ui);

/** The pass's event if it is of this kind and nothing has taken it, else NULL. */
const input_event *pending_event(const ui_context *ui, input_kind kind);
bool is_pending_key(const ui_context *ui, const char *key);
void consume_event(ui_context *ui);

bool is_pointed_at(ui_context *ui, pixel_rect rect);
void set_focus(ui_context *ui, widget_id id);

typedef struct {
    bool hovered, focused;
    bool pressed; /**< By this event. */
    bool held;
    bool clicked;
} widget_state;

/** Handles the pointer for a widget. */
widget_state track_pointer(ui_context *ui, widget_id id, pixel_rect rect);

/** Gives a widget its place in the order of Tab, and returns whether it has the focus. */
bool track_focus(ui_context *ui, widget_id id, pixel_rect rect);

/** Both, and Space or Enter counts as a click. */
widget_state track_widget(ui_context *ui, widget_id id, pixel_rect rect);

/** -1 or 1 if the event is one of these two keys, which it then takes; else 0. */
int consume_step(ui_context *ui, const char *back_key, const char *forward_key);

/* Drawing, in shapes.c. */

void add_item(ui_context *ui, draw_item item, const char *text);
void add_outline(ui_context *ui, pixel_rect rect, rgba_color color);
void add_card(ui_context *ui, pixel_rect rect);
void add_focus_ring(ui_context *ui, pixel_rect rect, widget_state state);

/** The text's colour, faint enough to shade either a panel or a card. */
rgba_color tint(const ui_context *ui, double opacity);

line_format line_format_of(const ui_context *ui, ui_text_style style);

/** Until end_overlay, items go over everything in a lower layer, wherever they are. */
void begin_overlay(ui_context *ui, draw_layer layer, pixel_rect clip);
void end_overlay(ui_context *ui);

/** In buttons.c. */
void add_button(ui_context *ui, pixel_rect rect, const ui_button_spec *button, widget_state state);
