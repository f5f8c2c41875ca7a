#include "app/viewer/ui/key_help.h"
#include "app/viewer/ui/parts.h"

#include <math.h>
#include <stdio.h>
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

void send_request(const interface_pass *pass, interface_request request) {
    pass->facts->send(pass->facts->context, &request);
}

void send_command(const interface_pass *pass, const interface_command *command) {
    send_request(pass, (interface_request){command->name, .text = command->text});
}

void send_setting(const interface_pass *pass, setting_id id, const char *text) {
    send_request(pass, (interface_request){"set", *text ? text : NULL, id,
                                           .continues = ui_is_dragging(pass->ui)});
}

void command_button(const interface_pass *pass, pixel_rect rect, const char *name,
                    ui_button_spec button) {
    const interface_command *command = find_command(pass, name);
    if (!command || rect_is_empty(rect)) {
        return;
    }
    button.name = name;
    button.disabled = command->disabled;
    button.on = command->on;
    if (ui_button(pass->ui, rect, &button)) {
        send_request(
            pass, (interface_request){name, command->text, .reversed = ui_was_secondary(pass->ui)});
    }
    ui_tooltip(pass->ui, command->help ? command->help : command->label, command->keys);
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
        !key_help_run(pass->ui, facts->screen.width / facts->screen.scale, rows, count);
}

static void describe_search(const interface_pass *pass) {
    search_entry entries[INTERFACE_MAX_COMMANDS];
    const interface_command *commands[INTERFACE_MAX_COMMANDS];
    size_t count = 0;
    for (size_t i = 0; i < pass->facts->command_count; i++) {
        const interface_command *command = &pass->facts->commands[i];
        const char *place = command->menu ? command->menu : command->section;
        if (command->name && command->label && place) {
            const char *slash = strchr(place, '/');
            commands[count] = command;
            entries[count++] =
                (search_entry){command->label, command->keys, slash ? slash + 1 : place,
                               command->help, command->disabled};
        }
    }
    const size_t chosen = command_search_run(pass->ui, &pass->state->search, entries, count);
    if (chosen != UI_NO_ROW) {
        send_command(pass, commands[chosen]);
    }
}

void interface_describe(ui_context *ui, interface_state *state, const interface_facts *facts) {
    const interface_pass pass = {ui, state, facts};
    const bool bare = facts->settings.settings->bare;
    pixel_rect rest = {0, 0, facts->screen.width, facts->screen.height};
    pixel_rect bars =
        rect_cut(&rest, SIDE_TOP, interface_margins_of(state, &facts->screen, bare).top);
    if (!rect_is_empty(bars)) {
        ui_surface(ui, bars, UI_SURFACE_CLEAR);
        ui_box(ui, rect_cut(&bars, SIDE_BOTTOM, ui_px(ui, 1)), 0, ui_theme(ui)->rule);
        describe_menu_row(&pass, rect_cut(&bars, SIDE_TOP, menu_row_pixels(&facts->screen)));
        describe_toolbar(&pass, bars);
    }
    if (state->welcome) {
        describe_welcome(&pass);
    }
    describe_renaming(&pass);
    if (state->panel) {
        describe_panel(&pass, rect_cut(&rest, SIDE_RIGHT, ui_px(ui, PANEL)));
    }
    if (state->search.open) {
        describe_search(&pass);
    } else if (state->help) {
        describe_help(&pass);
    }
}
