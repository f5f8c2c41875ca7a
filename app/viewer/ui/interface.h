/** The window's menus, toolbar, side panel and dialogs. They read a plain description of the viewer
 *  and answer with commands, so they need no window and change nothing themselves. */
#pragma once

#include "app/viewer/session.h"
#include "app/viewer/ui/command_search.h"
#include "app/viewer/ui/settings_rows.h"

enum { INTERFACE_MAX_COMMANDS = 256, INTERFACE_MAX_PAGES = 6 };

/** A row of the command table, as things now stand. */
typedef struct {
    const char *name; /**< NULL for a gesture, which only the help lists. */
    const char *text; /**< Its argument, such as a recent file's path. May be NULL. */
    const char *label;
    const char *menu;           /**< Such as "File" or "File/Export". NULL for none. */
    const char *key, *keys;     /**< The first, for a menu, and all of them. */
    const char *section, *help; /**< For the help, which lists those that have keys. */
    bool on, disabled;
    bool starts_group, keeps_menu;
    bool reversed; /**< It goes the other way: to the previous one instead of the next. */
} interface_command;

typedef struct {
    unsigned id;
    const char *name, *detail;
    rgba_color color; /**< All zeros for none. */
    bool shown, heard, missing, dragged, chosen;
    double offset_seconds;
} interface_track;

typedef struct {
    ui_screen screen;
    const interface_command *commands;
    size_t command_count;
    settings_facts settings;
    const char *play_label; /**< What "pause" would do: Freeze, Resume, Pause, Play or Sing. */
    double speed;           /**< As it is heard, which a loop may be raising. */
    bool is_live;

    const interface_track *tracks; /**< The main one first. */
    size_t track_count;
    event_span marks;
    const timed_event *chosen_mark; /**< One of `marks`, or NULL. */
    pixel_rect chosen_mark_rect;    /**< Where it is in the picture. */
    pixel_rect waterfall;

    const view_question *question; /**< May be NULL. */
    const char *exported_name;     /**< While a file is being exported. */
    double exported_share;
    bool quits_after_export;
    const char *offered_project; /**< The path of a project that has the open file, or NULL. */
    pixel_rect banner, banner_button;
    bool sound_is_missing; /**< That is what the banner says, and not that there is no input. */

    /** The panel's other pages, and what fills one of them. */
    const char *page_names[INTERFACE_MAX_PAGES];
    size_t page_count;
    void (*describe_page)(viewer *v, size_t page, ui_context *ui);
    viewer *owner;

    command_queue *queue; /**< Receives what the user asks for. */
} interface_facts;

typedef enum { TAB_SETTINGS, TAB_TRACKS, TAB_MARKS, TAB_COUNT } panel_tab;

/** What is open. All zeros is the bars alone. Commands may change it between passes. */
typedef struct {
    bool panel, help, welcome;
    bool offer_declined;
    size_t tab;               /**< A panel_tab, or past those a page. */
    const value_spec *sought; /**< A setting that the panel is to scroll to. */
    size_t help_topic;
    command_search search;
    enum { RENAMING_NONE, RENAMING_STARTS, RENAMING } renaming; /**< The chosen mark, in place. */
} interface_state;

typedef struct {
    int top, right;
} interface_margins;

/** The pixels that the picture must leave free. */
interface_margins interface_margins_of(const interface_state *state, const ui_screen *screen,
                                       bool bare);

/** Describes it all, between ui_begin and ui_end.
 */
void interface_describe(ui_context *ui, interface_state *state, const interface_facts *facts);
