#include "app/viewer/keymap.h"

#include "app/viewer/actions.h"
#include "app/viewer/adjust.h"

#include <assert.h>
#include <libavutil/avstring.h>
#include <string.h>

#define SWITCH(field) .switch_offset = offsetof(view_state, field)

static const char PLAY[] = "Play", MOVE[] = "Move", READ[] = "Read", ANALYSE[] = "Analysis",
                  LOOK[] = "Look", SAVE[] = "Inputs and saving", WINDOW[] = "Window";

/* clang-format off */
static const view_command COMMANDS[] = {
    {"pause", PLAY, "Pause or play; freeze or go live", .keys = {"Space"},
     .run = action_pause, .button = {1, 9, ICON_PAUSE, "Pause"}},
    {"listen", PLAY, "Listen to what is in view", .keys = {"Enter"},
     .run = action_listen, .button = {2, 7, ICON_SPEAKER, "Listen"}},
    {"now", PLAY, "Back to now, or to the playhead", .keys = {"N"},
     .run = action_now, .button = {3, 7, ICON_NOW, "Now"}},
    {"loop", PLAY, "Loop what is in view, or stop looping", .keys = {"L"},
     .run = action_loop, .button = {4, 5, ICON_LOOP, "Loop"}},
    {"speed", PLAY, "Speed: 100%, 75%, 50%", .keys = {"X"}, .reverse_key = "Shift+X",
     .run = adjust_speed, .button = {5, 6, ICON_NONE, "100%"}},
    {"seek", PLAY, "Move the playhead", .keys = {"Click"}},
    {"select", PLAY, "Select a passage to loop or save", .keys = {"Shift+Drag"}},
    {"strike", PLAY, "Hear a note", .keys = {"Click a key"}},

    {"wheel-time", MOVE, "Zoom time at the pointer", .keys = {"Wheel"}},
    {"wheel-pitch", MOVE, "Zoom pitch at the pointer", .keys = {"Ctrl+Wheel"}},
    {"drag", MOVE, "Pan", .keys = {"Drag"}},
    {"pan-sideways", MOVE, "Pan right / left", .keys = {"Right"}, .reverse_key = "Left",
     .repeats = true, .run = action_pan_sideways},
    {"pan-upward", MOVE, "Pan up / down", .keys = {"Up"}, .reverse_key = "Down",
     .repeats = true, .run = action_pan_upward},
    {"page", MOVE, "A screen later / earlier", .keys = {"PgDn"}, .reverse_key = "PgUp",
     .repeats = true, .run = action_page},
    {"end", MOVE, "To the end / start", .keys = {"End"}, .reverse_key = "Home",
     .run = action_end},
    {"zoom-in", MOVE, "Zoom in on time", .keys = {"+", "=", "Ctrl+Right"},
     .repeats = true, .run = action_zoom_in, .button = {12, 2, ICON_ZOOM_IN, NULL}},
    {"zoom-out", MOVE, "Zoom out of time", .keys = {"-", "Ctrl+Left"},
     .repeats = true, .run = action_zoom_out, .button = {11, 2, ICON_ZOOM_OUT, NULL}},
    {"zoom-pitch", MOVE, "Zoom pitch in / out", .keys = {"Ctrl+Up"}, .reverse_key = "Ctrl+Down",
     .repeats = true, .run = action_zoom_pitch},
    {"fit", MOVE, "Fit everything", .keys = {"F"},
     .run = action_fit, .button = {13, 4, ICON_FIT, "Fit"}},

    {"sharpen", READ, "Sharpen partials to thin lines", .keys = {"S"},
     SWITCH(settings.sharpen), .button = {21, 6, ICON_SHARPEN, "Sharpen"}},
    {"tuner", READ, "Tuner", .keys = {"T"},
     SWITCH(settings.tuner), .button = {22, 6, ICON_TUNER, "Tuner"}},
    {"trace", READ, "Pitch trace", .keys = {"P"},
     SWITCH(settings.pitch_trace), .button = {23, 5, ICON_TRACE, "Pitch"}},
    {"chroma", READ, "Chroma ring", .keys = {"O"},
     SWITCH(settings.chroma), .button = {24, 3, ICON_CHROMA, "Chroma"}},
    {"harmonics", READ, "Harmonic ruler at the pointer", .keys = {"H"},
     SWITCH(harmonics), .button = {25, 2, ICON_HARMONICS, "Harmonics"}},
    {"peak-hold", READ, "Peak hold", .keys = {"K"}, SWITCH(settings.peak_hold)},
    {"names", READ, "Note names, sharps or flats", .keys = {"J"}, .reverse_key = "Shift+J",
     .run = adjust_note_names},
    {"transpose", READ, "Names for B♭, E♭, F instruments", .keys = {"Z"}, .reverse_key = "Shift+Z",
     .run = adjust_transpose},

    {"preset", ANALYSE, "Next preset", .keys = {"Y"}, .reverse_key = "Shift+Y",
     .run = adjust_preset, .button = {31, 3, ICON_NONE, "music"}},
    {"resolution", ANALYSE, "More / fewer bins", .keys = {"B"}, .reverse_key = "Shift+B",
     .run = adjust_resolution},
    {"gamma", ANALYSE, "Sharper time / sharper bass", .keys = {"G"}, .reverse_key = "Shift+G",
     .run = adjust_gamma},
    {"range", ANALYSE, "Range: all, piano, voice, bass", .keys = {"R"}, .reverse_key = "Shift+R",
     .run = adjust_range},
    {"channel", ANALYSE, "Next channel", .keys = {"M"}, .reverse_key = "Shift+M",
     .run = adjust_channel},

    {"floor", LOOK, "Raise / lower the floor", .keys = {"]"}, .reverse_key = "[",
     .repeats = true, .run = adjust_floor},
    {"ceiling", LOOK, "Raise / lower the ceiling", .keys = {"}"}, .reverse_key = "{",
     .repeats = true, .run = adjust_ceiling},
    {"auto-level", LOOK, "Automatic levels", .keys = {"A"},
     SWITCH(settings.auto_level), .button = {32, 2, ICON_LEVELS, "Auto level"}},
    {"colormap", LOOK, "Next colour map", .keys = {"C"}, .reverse_key = "Shift+C",
     .run = adjust_colormap, .button = {33, 1, ICON_COLORS, "Colours"}},
    {"layout", LOOK, "Time across or down", .keys = {"V"},
     .run = adjust_layout, .button = {34, 1, ICON_LAYOUT, "Layout"}},
    {"theme", LOOK, "Dark or light", .keys = {"D"}, .run = adjust_theme},

    {"open", SAVE, "Open it", .keys = {"Drop a file"}},
    {"input", SAVE, "Listen to the next input", .keys = {"I"},
     .effects = EFFECT_NEXT_INPUT, .button = {41, 4, ICON_MICROPHONE, "Input"}},
    {"demo", SAVE, "Play the demo", .keys = {"E"}, .effects = EFFECT_DEMO},
    {"save-wav", SAVE, "Save the selection or take as WAV", .keys = {"W", "Ctrl+S"},
     .effects = EFFECT_SAVE_WAV, .button = {42, 4, ICON_SAVE, "Save"}},
    {"save-flac", SAVE, "Save it as FLAC", .keys = {"Shift+W"}, .effects = EFFECT_SAVE_FLAC},
    {"save-picture", SAVE, "Save the picture", .keys = {"F12", "Ctrl+P"},
     .effects = EFFECT_SAVE_PICTURE, .button = {43, 3, ICON_CAMERA, "Picture"}},
    {"copy-command", SAVE, "Copy this view's render command", .keys = {"Ctrl+C"},
     .effects = EFFECT_COPY_COMMAND},

    {"full-screen", WINDOW, "Full screen", .keys = {"F11"}, SWITCH(settings.fullscreen),
     .effects = EFFECT_FULL_SCREEN, .button = {51, 1, ICON_FULL_SCREEN, NULL}},
    {"help", WINDOW, "Help", .keys = {"F1", "?"},
     .run = action_help, .button = {52, 8, ICON_HELP, "Help"}},
    {"dismiss", WINDOW, "Leave help, loop or full screen", .keys = {"Esc"}, .run = action_dismiss},
    {"quit", WINDOW, "Quit", .keys = {"Q", "Ctrl+Q"}, .effects = EFFECT_QUIT},
};
/* clang-format on */

enum { COMMAND_TOTAL = sizeof COMMANDS / sizeof *COMMANDS };
static_assert((int)COMMAND_TOTAL <= (int)KEYMAP_MAX_COMMANDS, "raise KEYMAP_MAX_COMMANDS");

size_t keymap_count(void) {
    return COMMAND_TOTAL;
}

const view_command *keymap_at(size_t index) {
    return &COMMANDS[index];
}

static bool same(const char *text, const char *other) {
    return text && strcmp(text, other) == 0;
}

size_t keymap_index(const char *name) {
    size_t index = 0;
    while (index < COMMAND_TOTAL - 1 && !same(COMMANDS[index].name, name)) {
        index++;
    }
    assert(same(COMMANDS[index].name, name));
    return index;
}

const view_command *keymap_find_key(const char *key, int *step) {
    for (const view_command *command = COMMANDS; command < COMMANDS + COMMAND_TOTAL; command++) {
        *step = same(command->reverse_key, key) ? -1 : 1;
        for (int i = 0; i < KEYMAP_MAX_KEYS; i++) {
            if (*step < 0 || same(command->keys[i], key)) {
                return command;
            }
        }
    }
    return NULL;
}

view_effects keymap_run(const view_command *command, view_state *state, int step) {
    if (command->switch_offset) {
        bool *on = (bool *)((char *)state + command->switch_offset);
        *on = !*on;
        view_say(state, "%s: %s", command->text, *on ? "on" : "off");
    }
    return command->effects | (command->run ? command->run(state, step) : 0);
}

bool keymap_is_on(const view_command *command, const view_state *state) {
    return command->switch_offset && *(const bool *)((const char *)state + command->switch_offset);
}

void keymap_describe_keys(const view_command *command, char text[KEYMAP_KEYS_BYTES]) {
    text[0] = '\0';
    for (int i = 0; i < KEYMAP_MAX_KEYS && command->keys[i]; i++) {
        av_strlcatf(text, KEYMAP_KEYS_BYTES, "%s%s", i > 0 ? ", " : "", command->keys[i]);
    }
    if (command->reverse_key) {
        av_strlcatf(text, KEYMAP_KEYS_BYTES, " / %s", command->reverse_key);
    }
}
