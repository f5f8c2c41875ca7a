/** Immediate-mode widgets, with no window and no OpenGL.
 *
 *  The caller describes the whole interface in a pass: one for each input event, and one with no
 *  event before each frame. A widget's function returns what the user did to it.
 *
 *      ui_result result;
 *      do {
 *          ui_begin(ui, &screen, event);
 *          if (ui_button(ui, rect, &(ui_button_spec){.label = "Open"})) { ... }
 *          result = ui_end(ui);
 *          event = NULL;
 *      } while (result.again);
 *
 *  Rectangles are in pixels, and other lengths in points. A widget is known from pass to pass by
 *  its `name`, or its label if it has none, which must differ from the others in its panel, dialog
 *  or row of a list. Text is UTF-8, may be NULL, and is copied. Nothing depends on a clock.
 *
 *  Tab and Shift+Tab move the keyboard's focus, and Esc drops it. Outside dialogs a click gives the
 *  focus only to a text field, so that keys remain shortcuts for someone who uses the mouse. */
#pragma once

#include "render/color.h"
#include "render/rect.h"
#include "render/widgets/input_event.h"

typedef struct ui_context ui_context;
typedef struct ui_draw_list ui_draw_list;

typedef struct {
    const char *(*read)(void *context); /**< May return NULL. */
    void (*write)(void *context, const char *text);
    void *context;
} ui_clipboard;

ui_context *ui_create(ui_clipboard clipboard, cqt_error *error);
void ui_destroy(ui_context *ui);

/* Passes */

typedef struct {
    int width, height;
    double scale; /**< Pixels per point. */
    theme_kind theme;
} ui_screen;

typedef struct {
    /** Run another pass, with no event: this one changed what the widgets show. */
    bool again;
    /** The last event was the widgets'. If it moved the pointer, that has left the picture. */
    bool consumed;
    bool changed;     /**< Since the loop of passes began, the drawing has changed. */
    bool has_pointer; /**< The pointer is over the widgets, and should have `shape`. */
    pointer_shape shape;
} ui_result;

/** `event` may be NULL. */
void ui_begin(ui_context *ui, const ui_screen *screen, const input_event *event);
ui_result ui_end(ui_context *ui);

/** What the last pass drew. The pointer lasts as long as `ui`. */
const ui_draw_list *ui_drawing(const ui_context *ui);

/** Takes the pass's event if it is this key and no menu or dialog lies over the caller. */
bool ui_take_key(ui_context *ui, const char *key);

/** Gives the keyboard to the next widget of this pass. A text field selects its text. */
void ui_focus_next(ui_context *ui);

/* Layout */

enum { UI_ROW_POINTS = 28, UI_GAP_POINTS = 6 };

/** Points as whole pixels. */
int ui_px(const ui_context *ui, double points);
const color_theme *ui_theme(const ui_context *ui);

typedef enum {
    UI_SURFACE_CLEAR, /**< Draws nothing, for where the picture's background already lies. */
    UI_SURFACE_FLAT,
    UI_SURFACE_CARD, /**< Raised, to float over the picture. */
} ui_surface_kind;

/** A background that keeps the pointer from the picture under it. */
void ui_surface(ui_context *ui, pixel_rect rect, ui_surface_kind kind);

/** A column of rows, which scrolls if they are taller than `rect`. Draw a surface under it. */
void ui_panel_begin(ui_context *ui, const char *name, pixel_rect rect);
void ui_panel_end(ui_context *ui);

/** The next row of the panel or dialog, with a gap after it. */
pixel_rect ui_row(ui_context *ui, double height_points);

/** A row with a label on its left. Returns the rest, for a widget. */
pixel_rect ui_labelled_row(ui_context *ui, const char *label);

/** Rows of text: a section's heading, and any amount of wrapped text. */
void ui_heading(ui_context *ui, const char *text);
void ui_paragraph(ui_context *ui, const char *text, rgba_color color);

/** Tells apart widgets of one name, such as those of several tracks, until the next call. */
void ui_scope(ui_context *ui, size_t number);

/** A modal card over everything, as tall as its rows. It is open in every pass that calls this.
 *  Its first text field or else its primary button has the focus, and Enter presses that button.
 *  One with no row of buttons is dismissed by a click outside it. One whose `title` is NULL lies
 *  near the top. */
void ui_dialog_begin(ui_context *ui, const char *name, const char *title, double width_points);

/** A row of buttons at the right, of which the last is primary. Returns the one pressed, or -1. */
int ui_dialog_buttons(ui_context *ui, const char *const *labels, size_t count);

/** Leaves the keys that this dialog has no use for to the rest of the program. */
void ui_pass_on_keys(ui_context *ui);

/** Returns whether the user dismissed it. */
bool ui_dialog_end(ui_context *ui);

/* Things to read */

typedef struct {
    double points;    /**< 0 for the usual size. */
    rgba_color color; /**< All zeros for the theme's text. */
    bool bold, centred, right;
} ui_text_style;

/** One line, cut short if it does not fit. */
void ui_label(ui_context *ui, pixel_rect rect, const char *text, ui_text_style style);
int ui_text_width(ui_context *ui, const char *text, ui_text_style style);
void ui_box(ui_context *ui, pixel_rect rect, double radius_points, rgba_color color);
void ui_icon(ui_context *ui, pixel_rect rect, icon_kind icon, rgba_color color);

/** Draws a key's name, if there is one, at the right of `row`, and cuts that off. */
void ui_key_cap(ui_context *ui, pixel_rect *row, const char *key, rgba_color color);

/** From -60 dB to 0. */
void ui_level_meter(ui_context *ui, pixel_rect rect, double level_db, double peak_db);
void ui_progress_bar(ui_context *ui, pixel_rect rect, double share);

/** A tip for the last widget, shown while the pointer or the keyboard's focus is on it. */
void ui_tooltip(ui_context *ui, const char *text, const char *keys);

/* Things to press */

typedef enum {
    UI_BUTTON_FRAMED,
    UI_BUTTON_FLAT, /**< For a toolbar. */
    UI_BUTTON_PRIMARY,
} ui_button_kind;

typedef struct {
    const char *name, *label;
    icon_kind icon;
    ui_button_kind kind;
    bool on, disabled;
    bool drops; /**< An arrow says that it opens a menu. */
} ui_button_spec;

int ui_button_width(ui_context *ui, const ui_button_spec *button);
bool ui_button(ui_context *ui, pixel_rect rect, const ui_button_spec *button);

/** Whether the click that the last widget reported was the right button's. */
bool ui_was_secondary(const ui_context *ui);

/** These return whether they changed the value. */
bool ui_check_box(ui_context *ui, pixel_rect rect, const char *label, bool *checked);

/** Side by side, in equal parts of `rect`. `*chosen` may be `count` or more, for none. */
bool ui_tabs(ui_context *ui, pixel_rect rect, const char *const *labels, size_t count,
             size_t *chosen);

typedef struct {
    const char *name;
    double least, most;
    double step;       /**< Values are multiples of it. 0 for any. */
    bool logarithmic;  /**< `least` must then be above 0. */
    const char *shown; /**< The value with its unit, drawn at the right. */
} ui_slider_spec;

bool ui_slider(ui_context *ui, pixel_rect rect, const ui_slider_spec *slider, double *value);

typedef struct {
    const char *name;
    const char *const *labels;
    size_t count;
    const char *shown; /**< If not NULL, in place of the chosen label. */
} ui_choice_spec;

/** A button that drops a list. `*chosen` may be `count` or more, for none. */
bool ui_choice(ui_context *ui, pixel_rect rect, const ui_choice_spec *choice, size_t *chosen);

typedef struct {
    ui_button_spec button; /**< With a `name`, and an icon, a label or both. */
    /** The labels that it may have, ending with NULL. It keeps room for the widest. */
    const char *const *labels;
    /** In a narrow bar the lowest lose their labels, and then their places. */
    unsigned priority;
    bool starts_group;
} ui_tool;

/** Draws the lines between groups, and says where each button goes. A button that has no room gets
 *  an empty rectangle, and one that has too little loses its label in `tools`. */
void ui_place_tools(ui_context *ui, pixel_rect rect, ui_tool *tools, size_t count,
                    pixel_rect *places);

/* Menus */

typedef struct ui_menu_item {
    const char *label, *keys;
    int id, argument; /**< The caller's. */
    bool checked, disabled;
    bool starts_group;                /**< A line is drawn above it. */
    bool keeps_menu;                  /**< Choosing it does not close the menu. */
    const struct ui_menu_item *items; /**< A submenu. */
    size_t count;
} ui_menu_item;

int ui_menu_bar_width(ui_context *ui, const ui_menu_item *menus, size_t count);

/** F10 opens the first menu, and Alt with an initial the next that has it. Returns the item chosen,
 * or NULL. */
const ui_menu_item *ui_menu_bar(ui_context *ui, pixel_rect rect, const ui_menu_item *menus,
                                size_t count);

/** A button that drops a menu. */
const ui_menu_item *ui_menu_button(ui_context *ui, pixel_rect rect, const ui_button_spec *button,
                                   const ui_menu_item *items, size_t count);

/* Lists */

#define UI_NO_ROW SIZE_MAX

typedef struct {
    const char *name;
    size_t count;
    size_t selected;   /**< Or UI_NO_ROW. The list scrolls to it when it changes. */
    double row_points; /**< 0 for UI_ROW_POINTS. */
    /** For results under a search field: Up and Down work without the focus, and one click
     *  activates. */
    bool is_menu;
} ui_list_spec;

typedef struct {
    size_t first, end;
} ui_row_range;

typedef struct {
    size_t row;     /**< The row that the user picked, or UI_NO_ROW. */
    bool activated; /**< By a double click or Enter. */
    bool deleted;   /**< By the Delete key. */
} ui_list_action;

/** Returns the rows in view. For each, call ui_list_row and put labels or widgets in the result. */
ui_row_range ui_list_begin(ui_context *ui, pixel_rect rect, const ui_list_spec *list);
pixel_rect ui_list_row(ui_context *ui, size_t row);
ui_list_action ui_list_end(ui_context *ui);

/* Text fields */

/** The most that a field holds, with the final NUL. */
enum { UI_TEXT_BYTES = 4096 };

typedef struct {
    const char *name;
    const char *text; /**< Shown while the field lacks the focus, and where editing starts. */
    const char *placeholder;
    const char *unit; /**< Shown after the text. */
    bool is_value;    /**< It is usually replaced, so the first click selects it all. */
} ui_field_spec;

typedef struct {
    const char *text; /**< What the field holds. Never NULL; it lasts until the next pass. */
    bool editing;     /**< It has the focus, and letters are not shortcuts. */
    bool changed;
    bool committed; /**< By Enter, or by losing the focus in any way but Esc. */
    bool cancelled; /**< By Esc. */
} ui_edit;

/** In a dialog, Enter and Esc go on to the dialog, and the field keeps the focus. */
ui_edit ui_text_field(ui_context *ui, pixel_rect rect, const ui_field_spec *field);
