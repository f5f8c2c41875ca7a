/* The commands of practice. */
#include "app/project/note_edits.h"
#include "app/viewer/notes/notes.h"
#include "app/viewer/notice.h"
#include "app/viewer/playback.h"
#include "app/viewer/practice/practice_view.h"

#include <stdio.h>
#include <string.h>

enum { DRONE_OCTAVE_NOTE = 48 };

static bool remove_role(project *work, const char *role, cqt_error *error) {
    const project_track *track = project_find_role(work, role);
    return !track || project_remove_track(work, track->id, error);
}

bool practice_set_part(project *work, const char *part, cqt_error *error) {
    return remove_role(work, ROLE_TARGET_PART, error) &&
           project_replace_event(work, ROLE_TARGET_PART, NULL, &(timed_event){.text = part}, error);
}

static bool set_role(project *work, project_track track, const char *role, cqt_error *error) {
    snprintf(track.role, sizeof track.role, "%s", role);
    return project_change_track(work, track, error);
}

/** The main track stays, as a plain file. */
static bool drop_target(project *work, cqt_error *error) {
    bool fine =
        remove_role(work, ROLE_TARGET_NOTES, error) && remove_role(work, ROLE_TARGET_PART, error);
    for (const project_track *track; fine && (track = project_find_role(work, ROLE_TARGET));) {
        fine = track == project_audio(work, 0) ? set_role(work, *track, ROLE_FILE, error)
                                               : project_remove_track(work, track->id, error);
    }
    return fine;
}

void practice_show_page(viewer *v, const command_args *args) {
    (void)args;
    view_queue(&v->state, "show-page", (command_args){.text = practice_feature.page_name});
}

/** For a change of the target, which the view then follows. */
static void tell(viewer *v, bool done, const char *outcome, const cqt_error *error) {
    if (done) {
        v->state.follows_range = true;
        v->practice->wants_page = true;
        view_say(&v->state, "%s", outcome);
    } else {
        notice_failure(&v->state, error);
    }
}

/** Over a recording, the target is what that is judged against. With only the microphone or a song
 *  open, it is opened and sung along with. */
static void choose_target(viewer *v, const command_args *args) {
    project *work = v->state.work;
    const project_track *main = project_audio(work, 0);
    if (!main || v->state.facts.kind == SOURCE_LIVE || main == roles_target(work)) {
        v->practice->next_target = path_absolute(args->text);
        session_open(v, args);
        return;
    }
    cqt_error error;
    const bool done = drop_target(work, &error) &&
                      inputs_add_file(work, ROLE_TARGET, args->text, (decoder_options){0}, &error);
    tell(v, done, string_of("The target is %s", inputs_name(args->text)).text, &error);
}

static void use_melody(viewer *v, const command_args *args) {
    (void)args;
    project *work = v->state.work;
    cqt_error error;
    if (project_audio(work, 0) && v->state.facts.kind == SOURCE_FILE &&
        !roles_is_song(project_audio(work, 0))) {
        const bool done = drop_target(work, &error) &&
                          set_role(work, *project_audio(work, 0), ROLE_TARGET, &error);
        tell(v, done, "The target is this recording's melody", &error);
    }
}

/** Notes that are picked later add to those before, so that a line can be gathered in passages. */
static void use_notes(viewer *v, const command_args *args) {
    (void)args;
    if (!notes_view_chosen(v).count) {
        view_set(&v->state, SETTING_NOTES, "yes");
        view_say(
            &v->state,
            "Pick your notes in the piano roll: click, Shift+Click for more, or Ctrl+Drag a box. "
            "Then choose this again");
        return;
    }
    cqt_error error;
    size_t count = 0;
    event_list *picked = note_events(notes_view_chosen(v), v->state.layout.naming.a4_hz, &error);
    const bool done =
        picked && project_merge_events(v->state.work, ROLE_TARGET_NOTES, picked, &count, &error);
    event_list_destroy(picked);
    viewer_drive_player(v, playback_deselect(&v->state)); /* The box that picked them. */
    tell(v, done, string_of("Added %zu note%s to the target", count, count == 1 ? "" : "s").text,
         &error);
}

static void clear_target(viewer *v, const command_args *args) {
    (void)args;
    cqt_error error;
    tell(v, drop_target(v->state.work, &error), "No target", &error);
}

/** `text` is as --part has it. Without it, the next one is chosen. */
static void choose_part(viewer *v, const command_args *args) {
    size_t part;
    const song *music = practice_song(v->practice->session, &part);
    cqt_error error;
    if (!music) {
        view_say(&v->state, "Only a MIDI target has parts");
        return;
    }
    part = (part + (args->step < 0 ? music->part_count - 1 : 1)) % music->part_count;
    const bool done = (!args->text || song_find_part(music, args->text, &part, &error)) &&
                      practice_set_part(v->state.work, string_of("%zu", part + 1).text, &error);
    tell(v, done, string_of("Part %zu: %s", part + 1, music->parts[part].name).text, &error);
}

static void export_page(viewer *v, const command_args *args) {
    const scene_selection kept = v->state.selection;
    v->state.selection = (scene_selection){0}; /* A looped note is not what the page is of. */
    exports_run(v, COMMAND_RENDER, "render", args->text, (const char *[]){"--page", NULL});
    v->state.selection = kept;
}

static void toggle_drone_note(viewer *v, const command_args *args) {
    if (args->number >= 0 && args->number < SCENE_NOTES) {
        bool *sounding = &v->practice->drone[(size_t)args->number];
        *sounding = !*sounding;
    }
}

static void toggle_drone(viewer *v, const command_args *args) {
    (void)args;
    const user_settings *settings = &v->state.settings;
    const bool starts = !practice_has_drone(v);
    const bool keyed = settings->key.degrees && !settings_given(settings, SETTING_TONIC);
    const int tonic =
        keyed ? settings->key.tonic - settings->naming.transpose_semitones : settings->tonic;
    const int note = DRONE_OCTAVE_NOTE + cqt_pitch_class(tonic);
    memset(v->practice->drone, 0, sizeof v->practice->drone);
    v->practice->drone[note] = starts;
    view_say(&v->state,
             starts ? "Drone on %s. Shift and a click on a key adds or ends a note" : "Drone off",
             cqt_note_name(note, &settings->naming, CQT_UTF8).text);
}

static void toggle_metronome(viewer *v, const command_args *args) {
    (void)args;
    v->practice->metronome = !v->practice->metronome;
    const bool with_song = practice_sound(v->practice->session)->beats != NULL;
    view_say(&v->state, "Metronome %s",
             !v->practice->metronome ? "off"
             : with_song             ? "on, while the song plays"
                                     : "on");
}

static bool has_metronome(const viewer *v) {
    return v->practice->metronome;
}

static bool is_file(const viewer *v) {
    return view_has_audio(&v->state) && v->state.facts.kind == SOURCE_FILE;
}

static bool is_recording(const viewer *v) {
    return is_file(v) && !roles_is_song(project_audio(v->state.work, 0));
}

static bool can_clear_target(const viewer *v) {
    return project_find_role(v->state.work, ROLE_TARGET) ||
           project_find_role(v->state.work, ROLE_TARGET_NOTES);
}

static bool has_parts(const viewer *v) {
    return practice_song(v->practice->session, &(size_t){0}) != NULL;
}

static bool has_results(const viewer *v) {
    return practice_assessment(v->practice->session)->summary.notes > 0;
}

static bool can_sing_note(const viewer *v) {
    return practice_loops_note(v) && v->state.facts.sings;
}

static bool has_singer(const viewer *v) {
    return roles_singer(v->state.work) != NULL;
}

static const char PRACTICE[] = "Practice";

/* clang-format off */
const view_command practice_commands[PRACTICE_COMMANDS] = {
    {"measure", PRACTICE, "Measure each note", PRACTICE, "Measure each note", {"Shift+V"},
     .toggles = "measure"},
    {"choose-target", PRACTICE, "Choose what should be sung", PRACTICE, "Choose a target…", {"Ctrl+G"},
     .starts_group = true, .act = choose_target,
     .chooser = &(const chooser_request){"Choose a target", .kind = "MIDI files and sound",
                                         .extensions = "mid midi kar wav flac mp3 ogg opus m4a aiff mp4"}},
    {"use-melody", PRACTICE, "Make this recording's melody the target", PRACTICE,
     "Use this melody as the target", .act = use_melody, .is_enabled = is_recording},
    {"use-notes", PRACTICE, "Add the picked notes to the target", PRACTICE,
     "Use the picked notes as the target", .act = use_notes, .is_enabled = is_recording},
    {"choose-part", PRACTICE, "The target's next part", PRACTICE, "Next part",
     .act = choose_part, .is_enabled = has_parts},
    {"clear-target", PRACTICE, "Do without the target", PRACTICE, "No target",
     .act = clear_target, .is_enabled = can_clear_target},
    {"sing-again", PRACTICE, "A new attempt, from the start", PRACTICE, "New attempt", {"Ctrl+Shift+R"},
     .starts_group = true, .act = practice_sing_again, .is_enabled = is_file},
    {"list-notes", PRACTICE, "The score, and the notes to work on", PRACTICE, "Notes to work on",
     .act = practice_show_page},
    {"loop-note", PRACTICE, "Loop the worst note, then the next", PRACTICE, "Loop the next worst note",
     {"Ctrl+L"}, .act = practice_loop_note, .is_enabled = has_results},
    {"sing-note", PRACTICE, "Sing the looped note once more, and hear the result", .act = practice_sing_note, .is_enabled = can_sing_note},
    {"end-note-loop", PRACTICE, "End the note's loop", .act = practice_end_loop, .is_enabled = practice_loops_note},
    {"export-page", PRACTICE, "Export a page for the pupil", "File/Export", "Page for the pupil…",
     .act = export_page, .is_enabled = has_singer,
     .chooser = &(const chooser_request){"Export a page", .save = true, .name = "-page.png",
                                         .kind = "Pictures", .extensions = "png"}},
    {"align-takes", PRACTICE, "Lay the newest take over the first", PRACTICE, "Align the two takes",
     {"Ctrl+Shift+A"}, .starts_group = true, .act = practice_align, .is_enabled = practice_has_two_takes},
    {"switch-take", PRACTICE, "Switch which take is heard", PRACTICE, "Hear the other take", {"2"},
     .act = practice_switch_take, .is_enabled = practice_has_two_takes},
    {"drone", PRACTICE, "A drone on the tonic, or end the drone", PRACTICE, "Drone", {"Ctrl+D"},
     .starts_group = true, .act = toggle_drone, .is_on = practice_has_drone},
    {"drone-key", PRACTICE, "Add it to the drone, or end it", .keys = {"Shift+Click a key"}},
    {"show-attempt", .help = "Show an attempt", .act = practice_show_attempt},
    {"drone-note", .help = "Drone", .act = toggle_drone_note},
    {"metronome", PRACTICE, "Metronome", PRACTICE, "Metronome", {"Shift+T"},
     .act = toggle_metronome, .is_on = has_metronome},
};
/* clang-format on */
