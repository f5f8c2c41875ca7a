#include "app/viewer/ui/key_help.h"
#include "app/viewer/ui/parts.h"

#include <math.h>
#include <string.h>

/** In points. A lower window has lower bars, and a very low one only the menus. */
enum { MENU_ROW = 34, TOOLBAR = 44, LOW_MENU_ROW = 28, LOW_TOOLBAR = 34, PANEL = 324 };
enum { LOW_WINDOW = 500, LEAST_FOR_TOOLBAR = 300, LEAST_FOR_MENUS = 140, LEAST_PICTURE = 260 };

static int menu_row_pixels(const ui_screen *screen) {
    const double height = screen->height / screen->scale;
    const double points = height < LOW_WINDOW ? LOW_MENU_ROW : MENU_ROW;
    return height < LEAST_FOR_MENUS ? 0 : (int)lround(points * screen->scale);
}

interface_margins interface_margins_of(const interface_state *state, const ui_screen *screen,
                                       bool bare) {
    const double width = screen->width / screen->scale, height = screen->height / screen->scale;
    const double toolbar = height < LOW_WINDOW ? LOW_TOOLBAR : TOOLBAR;
    const int tools = height < LEAST_FOR_TOOLBAR ? 0 : (int)lround(toolbar * screen->scale);
    /* A window too narrow for both has the panel over the picture. */
    const bool beside = state->panel && width >= PANEL + LEAST_PICTURE;
    return (interface_margins){bare ? 0 : menu_row_pixels(screen) + tools,
                               beside && !bare ? (int)lround(PANEL * screen->scale) : 0};
}

const interface_command *find_command(const interface_pass *pass, const char *name) {
    for (size_t i = 0; i < pass->facts->command_count; i++) {
        const interface_command *command = &pass->facts->commands[i];
        if (command->name && strcmp(command->name, name) == 0) {
            return command;
        }
    }
    return NULL;
}

void send_request(const interface_pass *pass, const char *name, command_args args) {
    command_queue_add(pass->facts->queue, name, args);
}

void send_command(const interface_pass *pass, const interface_command *command) {
    send_request(pass, command->name,
                 (command_args){command->reversed ? -1 : 1, .text = command->text});
}

void send_setting(const interface_pass *pass, setting_id id, const char *text) {
    send_request(pass, "set", (command_args){.text = *text ? text : NULL, .setting = id});
}

bool command_button(const interface_pass *pass, pixel_rect rect, const char *name,
                    ui_button_spec button) {
    const interface_command *command = rect_is_empty(rect) ? NULL : find_command(pass, name);
    if (!command) {
        return false;
    }
    button.name = button.name ? button.name : name;
    button.disabled = command->disabled;
    button.on = command->on;
    const bool clicked = ui_button(pass->ui, rect, &button);
    if (clicked) {
        send_request(pass, name, (command_args){.step = ui_was_secondary(pass->ui) ? -1 : 1});
    }
    ui_tooltip(pass->ui, command->help ? command->help : command->label, command->keys);
    return clicked;
}

static void describe_help(const interface_pass *pass) {
    const interface_facts *facts = pass->facts;
    help_row rows[INTERFACE_MAX_COMMANDS];
    bool listed[INTERFACE_MAX_COMMANDS] = {false};
    size_t count = 0;
    for (size_t first = 0; first < facts->command_count; first++) {
        const char *section = facts->commands[first].section;
        for (size_t i = first; section && i < facts->command_count; i++) {
            const interface_command *command = &facts->commands[i];
            if (!listed[i] && command->keys && *command->keys && command->section &&
                strcmp(command->section, section) == 0) {
                listed[i] = true;
                rows[count++] = (help_row){section, command->keys,
                                           command->help ? command->help : command->label};
            }
        }
    }
    pass->state->help =
        !key_help_run(pass->ui, &facts->screen, rows, count, &pass->state->help_topic);
}

/** The commands that need no argument, and then the settings. */
static void describe_search(const interface_pass *pass) {
    search_entry entries[SEARCH_MAX_ENTRIES];
    size_t rows[SEARCH_MAX_ENTRIES], count = 0;
    for (size_t i = 0; i < pass->facts->command_count; i++) {
        const interface_command *command = &pass->facts->commands[i];
        const char *place = command->menu ? command->menu : command->section;
        if (command->name && command->label && place) {
            const char *slash = strchr(place, '/');
            rows[count] = i;
            entries[count++] =
                (search_entry){command->label, command->key, slash ? slash + 1 : place,
                               command->help, command->disabled};
        }
    }
    const size_t first_setting = count;
    for (setting_id id = 0; id < SETTING_COUNT && count < SEARCH_MAX_ENTRIES; id++) {
        if (settings_has_row(id)) {
            rows[count] = id;
            entries[count++] = (search_entry){setting_table[id].label, NULL, "Settings",
                                              .words = setting_table[id].help};
        }
    }
    const size_t chosen = command_search_run(pass->ui, &pass->state->search, entries, count);
    if (chosen < first_setting) {
        send_command(pass, &pass->facts->commands[rows[chosen]]);
    } else if (chosen < count) {
        send_request(pass, "show-setting", (command_args){.setting = (setting_id)rows[chosen]});
    }
}

static void describe_question(const interface_pass *pass) {
    const view_question *question = pass->facts->question;
    const char *labels[QUESTION_MAX_ANSWERS] = {NULL};
    ui_dialog_begin(pass->ui, question->title.text, question->title.text,
                    question->answer_count > 3 ? 520 : 440);
    ui_paragraph(pass->ui, question->text, ui_theme(pass->ui)->text);
    int chosen = -1;
    for (size_t i = 0; i < question->answer_count; i++) {
        labels[i] = question->answers[i].label;
        chosen = ui_take_key(pass->ui, question->answers[i].key) ? (int)i : chosen;
    }
    chosen = max_int(chosen, ui_dialog_buttons(pass->ui, labels, question->answer_count));
    if (ui_dialog_end(pass->ui) || chosen >= 0) {
        send_request(
            pass, "answer",
            (command_args){.number = chosen >= 0 ? question->answers[chosen].kind : ANSWER_CANCEL});
    }
}

void interface_describe(ui_context *ui, interface_state *state, const interface_facts *facts) {
    const interface_pass pass = {ui, state, facts};
    const bool bare = facts->settings.settings->bare;
    pixel_rect rest = {0, 0, facts->screen.width, facts->screen.height};
    pixel_rect bars =
        rect_cut(&rest, SIDE_TOP, interface_margins_of(state, &facts->screen, bare).top);
    describe_banner_buttons(&pass);
    if (state->welcome && !bare) {
        describe_welcome(&pass);
    }
    describe_notice(&pass);
    describe_renaming(&pass);
    if (state->panel) {
        describe_panel(&pass, rect_cut(&rest, SIDE_RIGHT, ui_px(ui, PANEL)));
    }
    /* The bars come last in the order of Tab, as the menus have keys of their own. */
    ui_scope(ui, SCOPE_BARS);
    if (!rect_is_empty(bars)) {
        ui_surface(ui, bars, UI_SURFACE_CLEAR);
        ui_box(ui, rect_cut(&bars, SIDE_BOTTOM, ui_px(ui, 1)), 0, ui_theme(ui)->rule);
        describe_menu_row(&pass, rect_cut(&bars, SIDE_TOP, menu_row_pixels(&facts->screen)));
        describe_toolbar(&pass, bars);
    }
    if (facts->question && facts->question->answer_count > 0) {
        state->help = state->search.open = false;
        describe_question(&pass);
    } else if (state->search.open) {
        describe_search(&pass);
    } else if (state->help) {
        describe_help(&pass);
    }
}
