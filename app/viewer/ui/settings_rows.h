/** The side panel's settings: a row for each one that has a label in the table. */
#pragma once

#include "app/project/settings.h"
#include "app/sound/device/system.h"
#include "render/widgets/widgets.h"

typedef struct {
    const user_settings *settings;
    const sound_choice_list *devices; /**< One list for each sound_direction. */
    unsigned channels;                /**< Of the audio. */
    double level_db;                  /**< Of the input; NAN while none is heard. */
    double floor_db, ceiling_db;      /**< As drawn, which automatic levels decide. */
} settings_facts;

typedef struct {
    setting_id id;                 /**< SETTING_COUNT if the user changed none. */
    char text[SETTING_TEXT_BYTES]; /**< As it would be typed. Empty for the default. */
    bool from_file;                /**< The user wants to choose a file for it. */
} setting_change;

bool settings_has_row(setting_id id);

/** Fills the current panel, and gives `sought` the focus unless it is NULL. */
setting_change settings_rows(ui_context *ui, const settings_facts *facts, const value_spec *sought);

/** What the window calls one of a setting's words: "Do re mi" for "solfege". */
short_string settings_word_label(const char *word);
