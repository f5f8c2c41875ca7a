/* The two rows at the top: menus and workspaces, and the toolbar. */
#include "app/viewer/ui/parts.h"

#include <math.h>
#include <string.h>

enum { MAX_MENUS = 12, MAX_SUBMENUS = 24, TITLE_BYTES = 32 };

/** In points. The menus leave room for the workspaces and two icons. */
enum { WORKSPACES_WIDTH = 296, WORKSPACES_LEAST = 210, BESIDE_MENUS = 310 };

/** The command table as a tree. Each item's id is its row. */
typedef struct {
    ui_menu_item items[MAX_MENUS + MAX_SUBMENUS + INTERFACE_MAX_COMMANDS];
    size_t used;
    char titles[MAX_MENUS + MAX_SUBMENUS][TITLE_BYTES];
    size_t title_count;
} menu_tree;

/** The part of a command's path below `parent`, or NULL if it does not lie there. */
static const char *path_below(const interface_command *command, const char *parent, size_t bytes) {
    if (!command->menu || strncmp(command->menu, parent, bytes) != 0) {
        return NULL;
    }
    const char *rest = command->menu + bytes;
    if (bytes == 0 || !*rest) {
        return rest;
    }
    return *rest == '/' ? rest + 1 : NULL;
}

static bool has_submenu(const ui_menu_item *items, size_t count, const char *title, size_t bytes) {
    for (size_t i = 0; i < count; i++) {
        if (items[i].argument && strncmp(items[i].label, title, bytes) == 0 &&
            !items[i].label[bytes]) {
            return true;
        }
    }
    return false;
}

/** Lists the menu whose path is the first `bytes` of `path`. A submenu stands where its first
 *  command does, and its `argument` is the length of its own path. */
static void list_menu(menu_tree *tree, const interface_facts *facts, ui_menu_item *menu,
                      const char *path, size_t bytes) {
    ui_menu_item *items = &tree->items[tree->used];
    size_t count = 0;
    for (size_t i = 0; i < facts->command_count && tree->used + count < COUNT(tree->items); i++) {
        const interface_command *command = &facts->commands[i];
        const char *rest = path_below(command, path, bytes);
        const size_t length = rest ? strcspn(rest, "/") : 0;
        if (rest && length == 0) {
            items[count++] = (ui_menu_item){command->label,
                                            command->key,
                                            (int)i,
                                            .checked = command->on,
                                            .disabled = command->disabled,
                                            .starts_group = command->starts_group,
                                            .keeps_menu = command->keeps_menu};
        } else if (rest && length < TITLE_BYTES && tree->title_count < COUNT(tree->titles) &&
                   !has_submenu(items, count, rest, length)) {
            char *title = memcpy(tree->titles[tree->title_count++], rest, length);
            title[length] = '\0';
            items[count++] = (ui_menu_item){title, .id = (int)i,
                                            .argument = (int)(rest + length - command->menu),
                                            .starts_group = command->starts_group};
        }
    }
    tree->used += count;
    menu->items = items;
    menu->count = count;
    for (ui_menu_item *item = items; item < items + count; item++) {
        if (item->argument) {
            list_menu(tree, facts, item, facts->commands[item->id].menu, (size_t)item->argument);
        }
    }
}

/** Writes the menus in the bar's order. One that is not named here comes before Help. */
static void order_menus(const ui_menu_item *root, ui_menu_item menus[MAX_MENUS]) {
    static const char *const ORDER[] = {"File",   "Edit",  "View",  "Play",     "Hear", "Marks",
                                        "Tracks", "Notes", "Beats", "Practice", "",     "Help"};
    size_t count = 0;
    for (size_t place = 0; place < COUNT(ORDER); place++) {
        for (size_t i = 0; i < root->count && count < MAX_MENUS; i++) {
            size_t own = 0;
            while (own < COUNT(ORDER) && strcmp(ORDER[own], root->items[i].label) != 0) {
                own++;
            }
            if (own == place || (own == COUNT(ORDER) && !*ORDER[place])) {
                menus[count] = root->items[i];
                menus[count++].starts_group = false;
            }
        }
    }
}

/** In a window too narrow for them beside the workspaces, the last menus go into one. */
static void describe_menus(const interface_pass *pass, pixel_rect *rect, int spared) {
    menu_tree tree = {.used = 0};
    ui_menu_item root = {0}, menus[MAX_MENUS] = {{0}}, titles[MAX_MENUS];
    list_menu(&tree, pass->facts, &root, "", 0);
    order_menus(&root, menus);
    const size_t all = root.count < MAX_MENUS ? root.count : MAX_MENUS;
    size_t count = all;
    memcpy(titles, menus, sizeof titles);
    while (count > 1 && ui_menu_bar_width(pass->ui, titles, count) > rect->width - spared) {
        count--;
        titles[count - 1] = (ui_menu_item){count > 1 ? "More" : "Menu", .items = &menus[count - 1],
                                           .count = all - (count - 1)};
    }
    const ui_menu_item *chosen =
        ui_menu_bar(pass->ui, rect_cut(rect, SIDE_LEFT, ui_menu_bar_width(pass->ui, titles, count)),
                    titles, count);
    if (chosen) {
        send_command(pass, &pass->facts->commands[chosen->id]);
    }
}

static void describe_workspaces(const interface_pass *pass, pixel_rect rect, pixel_rect bar) {
    static const char *const LABELS[] = {"Explore", "Sing", "Transcribe", "Tune"};
    const int width = min_int(ui_px(pass->ui, WORKSPACES_WIDTH), rect.width);
    if (width < ui_px(pass->ui, WORKSPACES_LEAST)) {
        return;
    }
    const int middle = bar.x + (bar.width - width) / 2;
    rect = (pixel_rect){max_int(min_int(middle, rect_right(rect) - width), rect.x), rect.y, width,
                        rect.height};
    size_t chosen = pass->facts->settings.settings->workspace;
    if (ui_tabs(pass->ui, rect, LABELS, COUNT(LABELS), &chosen)) {
        send_setting(pass, SETTING_WORKSPACE, settings_word(SETTING_WORKSPACE, (int)chosen));
    }
}

void describe_menu_row(const interface_pass *pass, pixel_rect rect) {
    ui_context *ui = pass->ui;
    const pixel_rect bar = rect;
    rect = rect_inset(rect, ui_px(ui, 7), 0);
    rect_cut(&rect, SIDE_TOP, ui_px(ui, rect.height < ui_px(ui, 30) ? 3 : 6));
    describe_menus(pass, &rect, ui_px(ui, BESIDE_MENUS));
    const ui_button_spec panel = {.label = rect.width >= ui_px(ui, 390) ? "Settings" : NULL,
                                  .icon = ICON_PANEL,
                                  .kind = UI_BUTTON_FLAT};
    const ui_button_spec search = {.label = rect.width >= ui_px(ui, 520) ? "Search" : NULL,
                                   .icon = ICON_SEARCH,
                                   .kind = UI_BUTTON_FLAT};
    const pixel_rect panel_rect = rect_cut(&rect, SIDE_RIGHT, ui_button_width(ui, &panel));
    rect_cut(&rect, SIDE_RIGHT, ui_px(ui, 2));
    const pixel_rect search_rect = rect_cut(&rect, SIDE_RIGHT, ui_button_width(ui, &search));
    describe_workspaces(pass, rect_inset(rect, ui_px(ui, 6), 0), bar);
    command_button(pass, search_rect, "search", search);
    command_button(pass, panel_rect, "panel", panel);
}

/** Where a tool is of use: a bit for each workspace, and the kinds of source that lack it. */
enum {
    EXPLORE = 1 << WORKSPACE_EXPLORE,
    SING = 1 << WORKSPACE_SING,
    TRANSCRIBE = 1 << WORKSPACE_TRANSCRIBE,
    TUNE = 1 << WORKSPACE_TUNE,
    ALL = EXPLORE | SING | TRANSCRIBE | TUNE,
    NOT_LIVE = 1 << WORKSPACE_COUNT,
    NOT_FILE = 2 << WORKSPACE_COUNT,
};

typedef struct {
    const char *command, *label;
    icon_kind icon;
    unsigned priority;
    bool starts_group;
    unsigned uses;
} tool_row;

/* clang-format off */
static const tool_row TOOLS[] = {
    {"open", "Open", ICON_OPEN, 11, false, ALL},
    {"end", NULL, ICON_START, 7, true, ALL | NOT_LIVE},
    {"pause", "Pause", ICON_PAUSE, 16, false, ALL},
    {"listen", "Listen", ICON_SPEAKER, 12, false, ALL | NOT_FILE},
    {"now", "Now", ICON_NOW, 10, false, ALL | NOT_FILE},
    {"play-loop", "Loop", ICON_LOOP, 10, false, ALL & ~TUNE},
    {"speed", "100%", ICON_NONE, 8, false, ALL & ~TUNE},
    {"select", "Select", ICON_SELECT, 10, true, ALL & ~TUNE},
    {"mark", "Mark", ICON_MARK, 10, false, ALL & ~TUNE},
    {"keep-box", "Box", ICON_BOX, 10, true, EXPLORE | TRANSCRIBE | NOT_LIVE},
    {"bass-only", "Bass", ICON_NONE, 7, false, EXPLORE | TRANSCRIBE | NOT_LIVE},
    {"no-bass", "No bass", ICON_NONE, 7, false, EXPLORE | TRANSCRIBE | NOT_LIVE},
    {"solo", "Solo", ICON_NONE, 8, false, TRANSCRIBE},
    {"sing-along", "Sing along", ICON_MICROPHONE, 11, true, EXPLORE | SING | NOT_LIVE},
    {"listen", "Listen", ICON_SPEAKER, 7, false, SING | NOT_LIVE},
    {"choose-target", "Target…", ICON_NOTES, 10, false, SING},
    {"drone", "Drone", ICON_TUNER, 9, false, SING | TUNE},
    {"metronome", "Metronome", ICON_METRONOME, 9, false, SING | TUNE},
    {"zoom-out", NULL, ICON_ZOOM_OUT, 4, true, ALL & ~TUNE},
    {"zoom-in", NULL, ICON_ZOOM_IN, 4, false, ALL & ~TUNE},
    {"fit", "Fit", ICON_FIT, 3, false, EXPLORE | TRANSCRIBE},
    {"sharpen", "Sharpen", ICON_SHARPEN, 5, true, EXPLORE},
    {"tuner", "Tuner", ICON_TUNER, 6, false, EXPLORE},
    {"trace", "Pitch", ICON_TRACE, 6, false, EXPLORE},
    {"notes", "Notes", ICON_NOTES, 6, false, EXPLORE | TRANSCRIBE},
    {"hear-notes", "Hear notes", ICON_SPEAKER, 8, false, TRANSCRIBE},
    {"chroma", "Chroma", ICON_CHROMA, 2, false, EXPLORE},
    {"harmonics", "Harmonics", ICON_HARMONICS, 1, false, EXPLORE},
    {"preset", "Music", ICON_NONE, 3, true, EXPLORE},
    {"auto-level", "Auto level", ICON_LEVELS, 1, false, EXPLORE},
    {"colormap", "Colours", ICON_COLORS, 1, false, EXPLORE},
    {"layout", "Layout", ICON_LAYOUT, 1, false, EXPLORE},
    {"save-wav", "Save WAV", ICON_SAVE, 2, true, EXPLORE | SING},
    {"export-sound", "Export as heard…", ICON_SAVE, 2, true, TRANSCRIBE},
    {"save-picture", "Screenshot", ICON_CAMERA, 2, false, ALL & ~TUNE},
    {"full-screen", "Full screen", ICON_FULL_SCREEN, 0, false, ALL},
};
/* clang-format on */

static const char *const PLAY_LABELS[] = {"Freeze", "Resume", "Pause", "Play", "Sing", NULL};
static const char *const SPEED_LABELS[] = {"200%", "150%", "125%", "100%", "90%", "75%",
                                           "60%",  "50%",  "35%",  "25%",  "20%", NULL};
static const char *const SPEEDS[] = {"2",   "1.5", "1.25", "1",    "0.9", "0.75",
                                     "0.6", "0.5", "0.35", "0.25", "0.2"};
static const char *const PRESET_LABELS[] = {"Music", "Voice", "Bass", "Rhythm", NULL};

static bool is_for(const ui_tool *tool, const char *command) {
    return strcmp(tool->button.name, command) == 0;
}

static bool is_of_use(const interface_facts *facts, const tool_row *row) {
    return row->uses >> facts->settings.settings->workspace & 1 &&
           !(row->uses & (facts->is_live ? NOT_LIVE : NOT_FILE));
}

/** Gives the tools whose labels change their present ones. */
static void adapt_tool(const interface_pass *pass, ui_tool *tool, const short_string *speed) {
    const interface_facts *facts = pass->facts;
    const user_settings *settings = facts->settings.settings;
    if (is_for(tool, "pause")) {
        const bool stops =
            strcmp(facts->play_label, "Freeze") == 0 || strcmp(facts->play_label, "Pause") == 0;
        tool->button.label = facts->play_label;
        tool->button.icon = stops ? ICON_PAUSE : ICON_PLAY;
        tool->labels = PLAY_LABELS;
    } else if (is_for(tool, "speed") || is_for(tool, "preset")) {
        const bool is_speed = is_for(tool, "speed");
        tool->button = (ui_button_spec){tool->button.name,
                                        is_speed ? speed->text : PRESET_LABELS[settings->preset],
                                        .on = is_speed && facts->speed != 1, .drops = true};
        tool->labels = is_speed ? SPEED_LABELS : PRESET_LABELS;
    }
}

/** A button that shows a setting's value, and drops a menu of the usual ones. */
static void describe_value_tool(const interface_pass *pass, const ui_tool *tool, pixel_rect rect) {
    const bool is_speed = is_for(tool, "speed");
    ui_menu_item items[COUNT(SPEEDS)];
    size_t count = 0;
    for (; tool->labels[count]; count++) {
        items[count] =
            (ui_menu_item){tool->labels[count], .id = (int)count,
                           .checked = strcmp(tool->labels[count], tool->button.label) == 0};
    }
    const ui_menu_item *chosen = ui_menu_button(pass->ui, rect_inset(rect, 0, ui_px(pass->ui, 2)),
                                                &tool->button, items, count);
    ui_tooltip(pass->ui, is_speed ? "Speed" : "Settings that suit a kind of sound",
               find_command(pass, tool->button.name)->keys);
    if (chosen && is_speed) {
        send_setting(pass, SETTING_SPEED, SPEEDS[chosen->id]);
    } else if (chosen) {
        send_setting(pass, SETTING_PRESET, settings_word(SETTING_PRESET, chosen->id));
    }
}

void describe_toolbar(const interface_pass *pass, pixel_rect rect) {
    if (rect.height < ui_px(pass->ui, 20)) {
        return;
    }
    const short_string speed = string_of("%.0f%%", 100 * pass->facts->speed);
    ui_tool tools[COUNT(TOOLS)];
    pixel_rect places[COUNT(TOOLS)];
    size_t count = 0;
    bool starts_group = false;
    for (const tool_row *row = TOOLS; row < TOOLS + COUNT(TOOLS); row++) {
        starts_group |= row->starts_group;
        if (is_of_use(pass->facts, row) && find_command(pass, row->command)) {
            tools[count] = (ui_tool){{row->command, row->label, row->icon, .kind = UI_BUTTON_FLAT},
                                     .priority = row->priority,
                                     .starts_group = starts_group};
            adapt_tool(pass, &tools[count++], &speed);
            starts_group = false;
        }
    }
    ui_place_tools(pass->ui, rect_inset(rect, ui_px(pass->ui, 8), rect.height / 7), tools, count,
                   places);
    for (size_t i = 0; i < count; i++) {
        if (is_for(&tools[i], "end") && !rect_is_empty(places[i])) {
            if (ui_button(pass->ui, places[i], &tools[i].button)) {
                send_request(pass, "end", (command_args){.step = -1});
            }
            ui_tooltip(pass->ui, "To the start", "Home");
        } else if (!tools[i].button.drops) {
            if (command_button(pass, places[i], tools[i].button.name, tools[i].button) &&
                is_for(&tools[i], "mark")) {
                send_request(pass, "rename-mark", (command_args){0});
            }
        } else if (!rect_is_empty(places[i])) {
            describe_value_tool(pass, &tools[i], places[i]);
        }
    }
}
