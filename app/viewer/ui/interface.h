/** The window's menus, toolbar, side panel and dialogs. They read a plain description of the viewer
 *  and answer with commands, so they need no window and change nothing themselves. */
#pragma once

#include "app/viewer/ui/command_search.h"
#include "app/viewer/ui/settings_rows.h"
#include "render/event.h"

enum { INTERFACE_MAX_COMMANDS = SEARCH_MAX_ENTRIES };

/** A command with its arguments. What it points to lasts only while it is being sent. */
typedef struct {
    const char *name;
    const char *text;
    setting_id setting;
    unsigned track;
    double number;
    const timed_event *mark;
    bool reversed;  /**< By the right button: the previous one instead of the next. */
    bool continues; /**< Part of a drag, to be undone together with the one before. */
} interface_request;

/** A row of the command table, as things now stand. */
typedef struct {
    const char *name; /**< NULL for a gesture, which only the help lists. */
    const char *text; /**< Its argument, such as a recent file's path. May be NULL. */
    const char *label;
    const char *menu; /**< Such as "File" or "File/Export". NULL for none. */
    const char *keys;
    const char *section, *help; /**< For the help, which lists those that have keys. */
    bool on, disabled;
    bool starts_group;
} interface_command;

typedef struct {
    unsigned id;
    const char *name, *detail;
    rgba_color color; /**< All zeros for none. */
    bool is_audio, shown, heard, removable;
    bool missing;
    double offset_seconds;
} interface_track;

typedef struct {
    ui_screen screen;
    const interface_command *commands;
    size_t command_count;
    settings_facts settings;
    const char *play_label; /**< What "pause" would do: Freeze, Resume, Pause, Play or Sing. */
    bool is_live;

    const interface_track *tracks;
    size_t track_count;
    event_span marks;
    const timed_event *chosen_mark; /**< One of `marks`, or NULL. */
    pixel_rect chosen_mark_rect;    /**< Where it is in the picture. */
    pixel_rect waterfall;

    void (*send)(void *context, const interface_request *request);
    void *context;
} interface_facts;

typedef enum { TAB_SETTINGS, TAB_TRACKS, TAB_MARKS, TAB_COUNT } panel_tab;

/** What is open. All zeros is the bars alone. Commands may change it between passes. */
typedef struct {
    bool panel, help, welcome;
    size_t tab; /**< A panel_tab. */
    command_search search;
    enum { RENAMING_NONE, RENAMING_STARTS, RENAMING } renaming; /**< The chosen mark, in place. */
} interface_state;

typedef struct {
    int top, right;
} interface_margins;

/** The pixels that the picture must leave free. */
interface_margins interface_margins_of(const interface_state *state, const ui_screen *screen,
                                       bool bare);

/** Describes it all, between ui_begin and ui_end. Another dialog may follow if none is open here.
 */
void interface_describe(ui_context *ui, interface_state *state, const interface_facts *facts);
