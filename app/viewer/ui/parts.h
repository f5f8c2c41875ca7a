/** The parts that interface.c puts together. */
#pragma once

#include "app/viewer/ui/interface.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/** These keep apart the buttons that several parts have for one command. */
enum { SCOPE_MARKS = 1, SCOPE_BARS };

typedef struct {
    ui_context *ui;
    interface_state *state;
    const interface_facts *facts;
} interface_pass;

/** The first row with this name; NULL if the table now has none. */
const interface_command *find_command(const interface_pass *pass, const char *name);

void send_request(const interface_pass *pass, const char *name, command_args args);
void send_command(const interface_pass *pass, const interface_command *command);
void send_setting(const interface_pass *pass, setting_id id, const char *text);

/** A button that runs a command, and is disabled when that is. Returns whether it was clicked. */
bool command_button(const interface_pass *pass, pixel_rect rect, const char *name,
                    ui_button_spec button);

/* bars.c */
void describe_menu_row(const interface_pass *pass, pixel_rect rect);
void describe_toolbar(const interface_pass *pass, pixel_rect rect);

/* panel.c */
void describe_panel(const interface_pass *pass, pixel_rect rect);
void describe_renaming(const interface_pass *pass);

/* cards.c */
void describe_banner_buttons(const interface_pass *pass);
void describe_notice(const interface_pass *pass);
void describe_welcome(const interface_pass *pass);
