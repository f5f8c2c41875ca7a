/* The commands that are no feature's, in the order of the help and of each menu. */
#include "app/viewer/actions.h"
#include "app/viewer/adjust.h"
#include "app/viewer/marks.h"
#include "app/viewer/tracks.h"
#include "app/viewer/ui/feature.h"
#include "app/viewer/viewer_internal.h"

static bool has_audio(const viewer *v) {
    return view_has_audio(&v->state);
}

static bool is_file(const viewer *v) {
    return has_audio(v) && v->state.facts.kind == SOURCE_FILE;
}

static bool is_following(const viewer *v) {
    return v->state.following;
}

static bool is_listening(const viewer *v) {
    return v->state.facts.playing && v->state.reviewing == v->state.facts.sings;
}

static bool has_selection(const viewer *v) {
    return view_has_selection(&v->state);
}

static bool is_slowed(const viewer *v) {
    return v->state.settings.speed != 1;
}

static bool has_harmonics(const viewer *v) {
    return v->state.harmonics;
}

static bool sings(const viewer *v) {
    return v->state.facts.sings;
}

static bool drags_track(const viewer *v) {
    return v->state.drags_track;
}

static bool can_undo(const viewer *v) {
    return project_undo_label(v->state.work) != NULL;
}

static bool can_redo(const viewer *v) {
    return project_redo_label(v->state.work) != NULL;
}

static bool has_marks(const viewer *v) {
    return event_list_all(project_events(v->state.work, ROLE_MARKS)).count > 0;
}

static bool has_chosen_mark(const viewer *v) {
    return marks_chosen(&v->state) != NULL;
}

static bool has_other_tracks(const viewer *v) {
    return project_audio(v->state.work, 1) != NULL;
}

static bool has_troubled_track(const viewer *v) {
    return session_troubled_track(v->state.work) != NULL;
}

static bool selects_passage(const viewer *v) {
    return v->state.next_drag == NEXT_DRAG_SELECTS;
}

static bool selects_box(const viewer *v) {
    return v->state.next_drag == NEXT_DRAG_BOXES;
}

static bool exports_whole(const viewer *v) {
    return !exports_use_selection(v);
}

static const char *input_label(const viewer *v) {
    const bool listens = (v->sources.input_is_main || v->sources.dub) && v->sources.input &&
                         !capture_read_status(v->sources.input).demo;
    return listens ? "Listen to the next input" : "Listen to the microphone";
}

#define IN_WORKSPACE(function, kind)                                                               \
    static bool function(const viewer *v) {                                                        \
        return v->state.settings.workspace == (kind);                                              \
    }
IN_WORKSPACE(explores, WORKSPACE_EXPLORE)
IN_WORKSPACE(is_for_singing, WORKSPACE_SING)
IN_WORKSPACE(transcribes, WORKSPACE_TRANSCRIBE)
IN_WORKSPACE(tunes, WORKSPACE_TUNE)

#define SOUND_ENDINGS "wav flac mp3 ogg opus m4a aac aiff aif wma wv mp4 mkv webm mov mid midi kar"
#define TO_OPEN(heading, what, endings)                                                            \
    .chooser = &(const chooser_request) {                                                          \
        heading, .kind = (what), .extensions = (endings)                                           \
    }
#define TO_SAVE(heading, what, ending, endings)                                                    \
    .chooser = &(const chooser_request) {                                                          \
        heading, .save = true, .name = (ending), .kind = (what), .extensions = (endings)           \
    }

static const char FILES[] = "Files and inputs", PLAY[] = "Play", MARKS[] = "Marks and undo",
                  TRACKS[] = "Tracks", MOVE[] = "Move", READ[] = "Read", ANALYSE[] = "Analysis",
                  LOOK[] = "Look", WINDOW[] = "Window";

/* clang-format off */
static const view_command COMMANDS[] = {
    {"open", FILES, "Open a sound or a project", "File", "Open…", {"Ctrl+O", "Drop a file"},
     .act = session_open, TO_OPEN("Open", "Sound and projects", SOUND_ENDINGS " tonefall")},
    {"drop", .help = "Drop", .act = session_drop},
    {"input", FILES, "Listen to the next input", "File", "Listen to the microphone", {"I"},
     .act = session_next_input, .label_now = input_label},
    {"demo", FILES, "Play the demo", "File", "Play the demo", {"E"}, .act = session_demo},
    {"save-project", FILES, "Save the project", "File", "Save project", {"Ctrl+Shift+S"},
     .starts_group = true, .act = session_save},
    {"save-project-as", FILES, "Save the project under another name", "File", "Save project as…",
     .act = session_save_as, TO_SAVE("Save project", "Projects", ".tonefall", "tonefall")},
    {"answer", .help = "Answer", .act = session_answer},
    {"export-selection", FILES, "Let Export write only the selection", "File/Export", "Of the selection",
     .act = exports_choose_extent, .keeps_menu = true, .is_on = exports_use_selection, .is_enabled = has_selection},
    {"export-whole", FILES, "Let Export write all of the sound", "File/Export", "Of the whole",
     .act = exports_choose_extent, .text = "whole", .keeps_menu = true, .is_on = exports_whole},
    {"export-sound", FILES, "Export the selection, or all, as it is heard", "File/Export", "Sound as heard…",
     .starts_group = true, .act = exports_sound, .is_enabled = has_audio, TO_SAVE("Export sound", "Sound", ".wav", "wav flac")},
    {"export-picture", FILES, "Export a clean picture", "File/Export", "Picture…",
     .act = exports_picture, .is_enabled = has_audio, TO_SAVE("Export a picture", "Pictures", ".png", "png")},
    {"export-video", FILES, "Export a video", "File/Export", "Video…",
     .act = exports_video, .is_enabled = has_audio, TO_SAVE("Export a video", "Videos", ".mp4", "mp4")},
    {"export-numbers", FILES, "Export the transform's numbers", "File/Export", "Numbers…",
     .act = exports_numbers, .is_enabled = has_audio, TO_SAVE("Export numbers", "Numbers", ".npy", "npy csv")},
    {"cancel-export", FILES, "Cancel the export", NULL, "Cancel the export",
     .act = exports_cancel, .is_enabled = exports_are_running},
    {"save-wav", FILES, "Save the selection or take as WAV, as recorded", "File", "Save sound as WAV", {"W", "Ctrl+S"},
     .starts_group = true, .act = exports_quick_sound, .text = "wav"},
    {"save-flac", FILES, "Save it as FLAC", "File", "Save sound as FLAC", {"Shift+W"},
     .act = exports_quick_sound, .text = "flac"},
    {"save-picture", FILES, "Save the picture", "File", "Save a screenshot", {"F12", "Ctrl+P"},
     .act = exports_screenshot},
    {"copy-command", FILES, "Copy this view's render command", "File", "Copy the render command",
     {"Ctrl+C"}, .act = copy_render_command},
    {"quit", FILES, "Quit", "File", "Quit", {"Q", "Ctrl+Q"}, .starts_group = true, .act = session_quit},

    {"undo", MARKS, "Undo", "Edit", "Undo", {"Ctrl+Z"}, .repeats = true,
     .run = action_undo, .is_enabled = can_undo},
    {"redo", MARKS, "Redo", "Edit", "Redo", {"Ctrl+Shift+Z", "Ctrl+Y"}, .repeats = true,
     .run = action_redo, .is_enabled = can_redo},
    {"mark", MARKS, "Mark the selection, or this moment", "Marks", "Add a mark", {"U", "Ctrl+M"},
     .run = marks_add},
    {"next-mark", MARKS, "Next / previous mark", "Marks", "Next mark", {"."}, ",", true,
     .run = marks_step, .is_enabled = has_marks},
    {"loop-mark", MARKS, "Loop the mark", "Marks", "Loop the mark", {"Shift+L"},
     .run = marks_loop, .is_enabled = has_marks},
    {"rename-mark", MARKS, "Change the mark's text", "Marks", "Change the mark's text",
     {"F2", "Double click"}, .act = interface_rename_mark, .is_enabled = has_chosen_mark},
    {"delete-mark", MARKS, "Delete the mark", "Marks", "Delete the mark", {"Delete", "Backspace"},
     .run = marks_delete, .is_enabled = has_marks},
    {"delete-marks", MARKS, "Delete all marks", "Marks", "Delete all marks",
     .run = marks_delete_all, .is_enabled = has_marks},
    {"drag-mark", MARKS, "Move it, or resize it by an edge", .keys = {"Drag a mark"}},
    {"choose-mark", .help = "Choose a mark", .run = marks_choose},
    {"move-mark", .help = "Move the mark", .run = marks_move},
    {"set-mark-text", .help = "Change the mark's text", .run = marks_set_text},
    {"import-marks", MARKS, "Import marks", "Marks", "Import marks…", .starts_group = true,
     .run = marks_import, TO_OPEN("Import marks", "Marks", "csv txt tsv")},
    {"export-marks", MARKS, "Export marks as CSV, or for Audacity (.txt)", "Marks", "Export marks…",
     .act = exports_marks, .is_enabled = has_marks, TO_SAVE("Export marks", "Marks", "-marks.csv", "csv txt")},
    {"export-raven", MARKS, "Export marks as Raven's selection table", "Marks", "Export marks for Raven…",
     .act = exports_raven, .is_enabled = has_marks, TO_SAVE("Export marks", "Tables", ".selections.txt", "txt")},

    {"add-track", TRACKS, "Add a track to compare", "Tracks", "Add a track to compare…", {"Ctrl+Shift+O"},
     .act = session_add_track, .is_enabled = has_audio, TO_OPEN("Add a track", "Sound", SOUND_ENDINGS)},
    {"sing-along", TRACKS, "Sing along on a new track, or stop", "Tracks", "Sing along", {"Ctrl+R"},
     .act = session_sing_along, .is_on = sings, .is_enabled = is_file},
    {"next-track", TRACKS, "Choose the next / previous track", "Tracks", "Choose the next track",
     {"Ctrl+T"}, "Ctrl+Shift+T", .starts_group = true, .run = tracks_choose, .is_enabled = has_other_tracks},
    {"show-track", TRACKS, "Hide or show it", "Tracks", "Hide or show the track", {"Ctrl+H"},
     .run = tracks_show},
    {"hear-track", TRACKS, "Mute or hear it", "Tracks", "Mute or hear the track", {"Ctrl+U"},
     .run = tracks_hear},
    {"nudge-track", TRACKS, "Move it later / earlier", "Tracks", "Move the track later",
     {"Alt+Right"}, "Alt+Left", true, .run = tracks_nudge},
    {"drag-track", TRACKS, "Move it in time", "Tracks", "Move the track by dragging",
     {"Ctrl+Shift+Drag"}, .run = tracks_drag, .is_on = drags_track},
    {"move-track", .help = "Move the track", .run = tracks_move},
    {"remove-track", TRACKS, "Remove it", "Tracks", "Remove the track", {"Ctrl+Delete"},
     .run = tracks_remove, .is_enabled = has_other_tracks},
    {"find-track", TRACKS, "Point to a missing or changed file", "Tracks", "Find a missing file…",
     .act = session_find_track, .is_enabled = has_troubled_track, TO_OPEN("Find the file", "Sound", SOUND_ENDINGS)},

    {"pause", PLAY, "Pause or play; freeze or go live", "Play", "Play or pause", {"Space"},
     .run = action_pause},
    {"listen", PLAY, "Listen to what is in view", "Play", "Listen", {"Enter"},
     .run = action_listen, .is_on = is_listening},
    {"now", PLAY, "Back to now, or to the playhead", "Play", "Back to now", {"N"},
     .run = action_now, .is_on = is_following},
    {"loop", PLAY, "Loop what is in view, or stop looping", "Play", "Loop", {"L"},
     .run = action_loop, .is_on = has_selection},
    {"play-loop", .help = "Loop the selection or what is in view, or stop looping",
     .run = action_loop, .text = "play", .is_on = has_selection},
    {"speed", PLAY, "Speed: 100%, 75%, 50%", "Play", "Next speed", {"X"}, "Shift+X",
     .run = adjust_speed, .is_on = is_slowed},
    {"seek", PLAY, "Move the playhead", .keys = {"Click"}},
    {"select", PLAY, "Select a passage to loop, mark or save", "Edit", "Select a passage", {"Shift+Drag", "Right drag"},
     .starts_group = true, .run = action_select, .is_on = selects_passage, .is_enabled = has_audio},
    {"select-box", PLAY, "Select a box in time and pitch", "Edit", "Select a box", {"Ctrl+Drag"},
     .run = action_select, .text = "box", .is_on = selects_box, .is_enabled = has_audio},
    {"deselect", PLAY, "Clear the selection", "Edit", "Select nothing",
     .run = action_deselect, .is_enabled = has_selection},
    {"strike", PLAY, "Hear a note", .keys = {"Click a key"}},

    {"explore", WINDOW, "Workspace: Explore", "View", "Explore", {"Ctrl+1"},
     .run = adjust_workspace, .text = "explore", .is_on = explores},
    {"sing", WINDOW, "Workspace: Sing", "View", "Sing", {"Ctrl+2"},
     .run = adjust_workspace, .text = "sing", .is_on = is_for_singing},
    {"transcribe", WINDOW, "Workspace: Transcribe", "View", "Transcribe", {"Ctrl+3"},
     .run = adjust_workspace, .text = "transcribe", .is_on = transcribes},
    {"tune", WINDOW, "Workspace: Tune", "View", "Tune", {"Ctrl+4"},
     .run = adjust_workspace, .text = "tune", .is_on = tunes},
    {"full-screen", WINDOW, "Full screen", "View", "Full screen", {"F11"}, .starts_group = true,
     .toggles = "fullscreen"},
    {"dismiss", WINDOW, "Leave a mark, loop or full screen", .keys = {"Esc"}, .run = action_dismiss},
    {"set", .help = "Change a setting", .run = adjust_set},

    {"wheel-time", MOVE, "Zoom time at the pointer", .keys = {"Wheel"}},
    {"wheel-pitch", MOVE, "Zoom pitch at the pointer", .keys = {"Ctrl+Wheel"}},
    {"drag", MOVE, "Pan", .keys = {"Drag"}},
    {"pan-sideways", MOVE, "Pan right / left", NULL, "Pan right", {"Right"}, "Left", true,
     .run = action_pan_sideways},
    {"pan-upward", MOVE, "Pan up / down", NULL, "Pan up", {"Up"}, "Down", true,
     .run = action_pan_upward},
    {"page", MOVE, "A screen later / earlier", NULL, "A screen later", {"PgDn"}, "PgUp", true,
     .run = action_page},
    {"end", MOVE, "To the end / start", "Play", "Go to the end", {"End"}, "Home",
     .starts_group = true, .run = action_end},
    {"zoom-in", MOVE, "Zoom in on time", "View", "Zoom in", {"+", "=", "Ctrl+Right"},
     .repeats = true, .starts_group = true, .run = action_zoom_in},
    {"zoom-out", MOVE, "Zoom out of time", "View", "Zoom out", {"-", "Ctrl+Left"},
     .repeats = true, .run = action_zoom_out},
    {"zoom-pitch", MOVE, "Zoom pitch in / out", "View", "Zoom in on pitch", {"Ctrl+Up"}, "Ctrl+Down",
     true, .run = action_zoom_pitch},
    {"fit", MOVE, "Fit everything", "View", "Fit everything", {"F"}, .run = action_fit},

    {"sharpen", READ, "Sharpen partials to thin lines", "View/Show", "Sharpened partials", {"S"},
     .starts_group = true, .toggles = "sharpen"},
    {"tuner", READ, "Tuner", "View/Show", "Tuner", {"T"}, .toggles = "tuner"},
    {"trace", READ, "Pitch trace", "View/Show", "Pitch trace", {"P"}, .toggles = "pitch"},
    {"chroma", READ, "Chroma ring", "View/Show", "Chroma ring", {"O"}, .toggles = "chroma"},
    {"harmonics", READ, "Harmonic ruler at the pointer", "View/Show", "Harmonic ruler", {"H"},
     .run = action_harmonics, .is_on = has_harmonics},
    {"peak-hold", READ, "Peak hold", "View/Show", "Held peaks", {"K"}, .toggles = "peak-hold"},
    {"names", READ, "Note names, sharps or flats", "View/Look", "Next note names", {"J"}, "Shift+J",
     .run = adjust_note_names},
    {"transpose", READ, "Names for B♭, E♭, F instruments", "View/Look", "Next transposition", {"Z"},
     "Shift+Z", .run = adjust_transpose},

    {"preset", ANALYSE, "Next preset", "View/Analysis", "Next preset", {"Y"}, "Shift+Y",
     .run = adjust_preset},
    {"resolution", ANALYSE, "More / fewer bins", "View/Analysis", "More bins", {"B"}, "Shift+B",
     .run = adjust_resolution},
    {"gamma", ANALYSE, "Sharper time / sharper bass", "View/Analysis", "Sharper time", {"G"}, "Shift+G",
     .run = adjust_gamma},
    {"range", ANALYSE, "Range: all, piano, voice, bass", "View/Analysis", "Next range", {"R"}, "Shift+R",
     .run = adjust_range},
    {"channel", ANALYSE, "Next channel", "View/Analysis", "Next channel", {"M"}, "Shift+M",
     .run = adjust_channel},

    {"floor", LOOK, "Raise / lower the floor", NULL, "Raise the floor", {"]"}, "[", true,
     .run = adjust_floor},
    {"ceiling", LOOK, "Raise / lower the ceiling", NULL, "Raise the ceiling", {"}"}, "{", true,
     .run = adjust_ceiling},
    {"auto-level", LOOK, "Automatic levels", "View/Look", "Automatic levels", {"A"},
     .toggles = "auto-level"},
    {"colormap", LOOK, "Next colour map", "View/Look", "Next colours", {"C"}, "Shift+C",
     .run = adjust_colormap},
    {"layout", LOOK, "Time across or down", "View/Look", "Time across or down", {"V"},
     .run = adjust_layout},
    {"theme", LOOK, "Dark or light", "View/Look", "Dark or light", {"D"}, .run = adjust_theme},
};
/* clang-format on */

const command_rows core_commands = COMMAND_ROWS(COMMANDS);
