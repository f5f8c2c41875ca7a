/* Listening in the window: its commands, and keeping the player and the picture in step. */
#include "app/formats/numbers.h"
#include "app/sound/filter/box_text.h"
#include "app/sound/playback/playhead.h"
#include "app/viewer/listening/listening.h"

#include <tonefall/harmony.h>

#include <libavutil/avstring.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SPEED_STEP = 0.05;

/** `text` is "up" or "down". */
static int direction_of(const command_args *args) {
    return strcmp(args->text, "up") == 0 ? 1 : -1;
}

static view_effects step_speed(view_state *state, const command_args *args) {
    const user_settings *settings = &state->settings;
    const int step = direction_of(args);
    /* Tape's slowest speeds go by half an octave. */
    const bool slow = settings->speed * exp2(step / 2.0) < HEARING_MIN_SPEED - 1e-9 &&
                      settings->tape && settings->speed < HEARING_MIN_SPEED + 1e-9;
    const double speed = slow ? settings->speed * exp2(step / 2.0)
                              : (round(settings->speed / SPEED_STEP) + step) * SPEED_STEP;
    const double slowest = settings->tape ? HEARING_MIN_TAPE_SPEED : HEARING_MIN_SPEED;
    view_set(state, SETTING_SPEED,
             string_of("%.4g", clamp(speed, slowest, HEARING_MAX_SPEED)).text);
    view_say(state, "Speed %.3g%%%s", 100 * settings->speed, settings->tape ? "" : ", same pitch");
    return 0;
}

static short_string describe_shift(double semitones) {
    const double size = fabs(semitones);
    const char *way = semitones > 0 ? "higher" : "lower";
    if (size < 1) {
        return size == 0 ? string_of("Pitch as recorded")
                         : string_of("%.4g\u00a2 %s", 100 * size, way);
    }
    return string_of("%.4g semitone%s %s", size, size == 1 ? "" : "s", way);
}

static view_effects step_shift(view_state *state, const command_args *args) {
    const double shift = clamp(state->settings.shift_semitones + direction_of(args),
                               -HEARING_MAX_SHIFT_SEMITONES, HEARING_MAX_SHIFT_SEMITONES);
    view_set(state, SETTING_SHIFT, string_of("%.6g", shift).text);
    view_say(state, "%s", describe_shift(shift).text);
    return 0;
}

static view_effects play_as_recorded(view_state *state, const command_args *args) {
    (void)args;
    view_set(state, SETTING_SPEED, "1");
    view_set(state, SETTING_SHIFT, "0");
    view_say(state, "Speed and pitch as recorded");
    return 0;
}

/** `text` is a word of --channel. */
static view_effects hear_channel(view_state *state, const command_args *args) {
    if (view_set(state, SETTING_CHANNEL, args->text)) {
        const channel_choice channel = state->settings.channel;
        view_set(state, SETTING_HEAR_CHANNEL, channel.kind == CHANNEL_MIX ? "no" : "yes");
        view_say(state, "%s", listening_channel_name(channel).text);
    }
    return 0;
}

static bool has_channels(const viewer *v) {
    return v->state.facts.format.channels > 1;
}

static bool hears_all(const viewer *v) {
    return v->heard.channel.kind == CHANNEL_MIX;
}

static bool hears_left(const viewer *v) {
    return v->heard.channel.kind == CHANNEL_LEFT;
}

static bool hears_right(const viewer *v) {
    return v->heard.channel.kind == CHANNEL_RIGHT;
}

static bool hears_side(const viewer *v) {
    return v->heard.channel.kind == CHANNEL_SIDE;
}

static bool has_audio(const viewer *v) {
    return view_has_audio(&v->state);
}

static bool has_bass_only(const viewer *v) {
    return boxes_bass(&v->state, HEARING_KEEP);
}

static bool has_no_bass(const viewer *v) {
    return boxes_bass(&v->state, HEARING_REMOVE);
}

static bool has_solo(const viewer *v) {
    return hearing_has(&v->heard, HEARING_SOLO);
}

static bool has_muted(const viewer *v) {
    return hearing_has(&v->heard, HEARING_MUTE);
}

static bool draws_kept(const viewer *v) {
    return v->listening->draws && v->listening->drawn_list == HEARING_KEEP;
}

static bool draws_removed(const viewer *v) {
    return v->listening->draws && v->listening->drawn_list == HEARING_REMOVE;
}

static bool has_chosen_box(const viewer *v) {
    return boxes_chosen(v) != NULL;
}

static bool has_box(const viewer *v) {
    return has_chosen_box(v) || selection_is_box(&v->state);
}

static bool is_sustaining(const viewer *v) {
    return v->listening->sustain != SUSTAIN_NONE;
}

static const char HEAR[] = "Hear", CHANNEL[] = "Hear/Channel";

/* clang-format off */
static const view_command COMMANDS[] = {
    {"keep-box", HEAR, "Draw boxes to hear; keep a selected one", HEAR, "Hear a box", {"Shift+K"},
     .act = boxes_add, .text = "keep", .is_on = draws_kept, .is_enabled = has_audio},
    {"remove-box", HEAR, "Draw boxes to silence, or a selected one", HEAR, "Silence a box", {"Shift+D"},
     .act = boxes_add, .text = "remove", .is_on = draws_removed, .is_enabled = has_audio},
    {"draw-box", HEAR, "Add a box to hear; with Shift, to silence", .keys = {"Alt+Drag"}},
    {"invert-box", HEAR, "Hear the box, or all but it", HEAR, "Invert the box", {"Shift+I"},
     .act = boxes_invert, .is_enabled = has_box},
    {"place-box", .help = "Place the box", .act = boxes_place},
    {"delete-box", HEAR, "Delete the box that was clicked", HEAR, "Delete the box",
     .act = boxes_place, .is_enabled = has_chosen_box},
    {"bass-only", HEAR, "Hear only the bass", HEAR, "Bass only", {"Shift+A"},
     .starts_group = true, .run = boxes_toggle_bass, .text = "keep", .is_on = has_bass_only, .is_enabled = has_audio},
    {"no-bass", HEAR, "Hear all but the bass", HEAR, "No bass", {"Shift+N"},
     .run = boxes_toggle_bass, .text = "remove", .is_on = has_no_bass, .is_enabled = has_audio},
    {"solo", HEAR, "Solo the chosen notes, or selected trace", HEAR, "Solo the notes", {"Shift+S"},
     .act = solo_chosen, .text = "solo", .is_on = has_solo, .is_enabled = has_audio},
    {"mute-notes", HEAR, "Mute the chosen notes, or selected trace", HEAR, "Mute the notes",
     {"Shift+U"}, .act = solo_chosen, .text = "mute", .is_on = has_muted, .is_enabled = has_audio},
    {"hear-everything", HEAR, "Hear everything again", HEAR, "Hear everything", {"Shift+E"},
     .act = boxes_hear_everything},
    {"hear-all-channels", HEAR, "Hear all channels", CHANNEL, "All channels",
     .run = hear_channel, .text = "mix", .is_on = hears_all},
    {"hear-left", HEAR, "Hear only the left channel", CHANNEL, "Left channel",
     .run = hear_channel, .text = "left", .is_on = hears_left, .is_enabled = has_channels},
    {"hear-right", HEAR, "Hear only the right channel", CHANNEL, "Right channel",
     .run = hear_channel, .text = "right", .is_on = hears_right, .is_enabled = has_channels},
    {"hear-side", HEAR, "Take out a centred voice", CHANNEL, "Side: no centre",
     .run = hear_channel, .text = "side", .is_on = hears_side, .is_enabled = has_channels},
    {"sustain", HEAR, "Sustain the moment at the playhead", HEAR, "Sustain this moment", {"Shift+H"},
     .starts_group = true, .act = hold_toggle, .is_on = is_sustaining,
     .is_enabled = has_audio},
    {"hold", HEAR, "Sustain the moment under the pointer", .keys = {"Hold"}},
    {"slower", HEAR, "Slower", HEAR, "Slower", {"<"}, .repeats = true, .starts_group = true,
     .run = step_speed, .text = "down"},
    {"faster", HEAR, "Faster", HEAR, "Faster", {">"}, .repeats = true, .run = step_speed, .text = "up"},
    {"lower", HEAR, "A semitone lower", HEAR, "A semitone lower", {"("}, .repeats = true,
     .run = step_shift, .text = "down"},
    {"higher", HEAR, "A semitone higher", HEAR, "A semitone higher", {")"}, .repeats = true,
     .run = step_shift, .text = "up"},
    {"tape", HEAR, "Tape: pitch follows speed", HEAR, "Tape: pitch follows speed",
     .toggles = "tape"},
    {"names-follow", HEAR, "Note names follow the shift", HEAR, "Note names follow the shift",
     .toggles = "names-follow"},
    {"as-recorded", HEAR, "Speed and pitch as recorded", HEAR, "Speed and pitch as recorded",
     .run = play_as_recorded},
};
/* clang-format on */

static event_list *requested_boxes(const viewer *v, hearing_list list, cqt_error *error) {
    const text_list *texts = list == HEARING_KEEP ? v->request->keep : v->request->remove;
    return box_list_parse(texts ? texts : &(text_list){0},
                          list == HEARING_KEEP ? "--keep" : "--remove",
                          v->state.settings.naming.a4_hz, error);
}

static bool start(viewer *v, cqt_error *error) {
    const user_settings *settings = &v->state.settings;
    v->heard = (hearing){.speed = settings->speed, .tape = settings->tape};
    if (!(v->listening = calloc(1, sizeof *v->listening))) {
        return cqt_out_of_memory(error);
    }
    for (hearing_list list = HEARING_KEEP; list <= HEARING_REMOVE; list++) {
        if (!(v->heard.lists[list] = requested_boxes(v, list, error))) {
            return false;
        }
    }
    return hearing_check(&v->heard, error);
}

static void stop(viewer *v) {
    hearing_release(&v->heard);
    if (v->listening) {
        event_list_destroy(v->listening->kept);
        event_list_destroy(v->listening->kept_track);
    }
    free(v->listening);
}

/** The first project gets the boxes of the command line, which `start` left in `heard`. */
static void begin(viewer *v) {
    listening_view *own = v->listening;
    cqt_error error;
    for (hearing_list list = HEARING_KEEP; !own->begun && list <= HEARING_REMOVE; list++) {
        if (hearing_has(&v->heard, list) &&
            !project_merge_events(v->state.work, LISTENING_ROLES[list], v->heard.lists[list],
                                  &(size_t){0}, &error)) {
            view_complain(&v->state, &error);
        }
    }
    project_forget_history(v->state.work);
    *own = (listening_view){.kept = own->kept, .kept_track = own->kept_track, .begun = true};
}

/** The kept boxes, and the selection if it is a box. The list lasts while they stay the same. */
static event_list *kept_boxes(viewer *v) {
    listening_view *own = v->listening;
    const scene_selection now = v->state.selection, then = own->kept_selection;
    event_list *track = listening_events(&v->state, HEARING_KEEP);
    if (!selection_is_box(&v->state)) {
        return track;
    }
    if (track != own->kept_track || now.start_seconds != then.start_seconds ||
        now.end_seconds != then.end_seconds || now.low_hz != then.low_hz ||
        now.high_hz != then.high_hz) {
        const timed_event box = selection_box(&v->state);
        event_list *added = event_list_of(&box, 1, NULL);
        event_list_destroy(own->kept);
        event_list_destroy(own->kept_track);
        own->kept = event_list_edited(track, NULL, added, NULL);
        own->kept_track = track ? event_list_retain(track) : NULL;
        own->kept_selection = now;
        event_list_destroy(added);
    }
    return own->kept;
}

static hearing hearing_now(viewer *v) {
    const user_settings *settings = &v->state.settings;
    if (v->state.reviewing) { /* The singing followed what was heard, and is played as it was. */
        return (hearing){.speed = fmax(settings->speed, HEARING_MIN_SPEED)};
    }
    /* I and Q are of no use to the ear, so a sideband is always what is heard. */
    const bool sideband = channel_reach_samples(settings->channel, CQT_MIN_SAMPLE_RATE) > 0;
    hearing how = {settings->speed, settings->shift_semitones, settings->tape,
                   .channel = settings->hear_channel || sideband ? settings->channel
                                                                 : (channel_choice){0}};
    for (hearing_list list = 0; list < HEARING_LISTS; list++) {
        how.lists[list] = list == HEARING_KEEP ? kept_boxes(v) : listening_events(&v->state, list);
    }
    return how;
}

/** Notes of the roll have a strength, and the pieces of a traced line have none. */
static short_string describe_notes(const event_list *list, const cqt_naming *naming) {
    const event_span all = event_list_all(list);
    for (size_t i = 0; i < all.count; i++) {
        if (all.events[i].strength == 0) {
            return string_of("the traced line");
        }
    }
    const int note = cqt_nearest_note(all.events->low_hz, naming->a4_hz).number;
    return all.count == 1 ? string_of("%s", cqt_note_name(note, naming, CQT_UTF8).text)
                          : string_of("%zu notes", all.count);
}

static void add_phrase(short_string *text, short_string phrase) {
    av_strlcatf(text->text, sizeof text->text, "%s%s", text->text[0] ? "  ·  " : "", phrase.text);
}

/** What differs from the recording, and has no caption of its own. */
static short_string summarise(const play_course *played, const view_state *state) {
    const hearing *how = &played->how;
    const double speed = how->speed;
    short_string text = string_of("%s", played->take_muted ? "Synthesiser only" : "");
    for (hearing_list list = HEARING_SOLO; list <= HEARING_MUTE; list++) {
        if (hearing_has(how, list)) {
            add_phrase(&text,
                       string_of("%s: %.32s", list == HEARING_SOLO ? "Solo" : "Muted",
                                 describe_notes(how->lists[list], &state->layout.naming).text));
        }
    }
    if (speed != 1) {
        add_phrase(&text, string_of("%s %.3g%%", how->tape ? "Tape at" : "Speed", 100 * speed));
    }
    if (how->shift_semitones != 0) {
        add_phrase(&text, describe_shift(how->shift_semitones));
    }
    if (how->channel.kind != CHANNEL_MIX &&
        channel_needs(how->channel) <= state->facts.format.channels) {
        add_phrase(&text, listening_channel_name(how->channel));
    }
    return text;
}

static bool update(viewer *v) {
    listening_view *own = v->listening;
    view_state *state = &v->state;
    player *speaker = v->sources.speaker;
    if (!own->begun) {
        return false;
    }
    if (!state->settings.tape && state->settings.speed < HEARING_MIN_SPEED) {
        view_set(state, SETTING_SPEED, string_of_number(HEARING_MIN_SPEED).text);
    }
    loop_follow(v);
    bool changed = hold_update(v);
    const hearing how = hearing_now(v), old = v->heard;
    changed |= !hearing_equal(&how, &old);
    hearing_retain(&how);
    hearing_release(&old);
    v->heard = how;
    player_set_hearing(speaker, &how);
    player_set_speed_step(speaker, state->settings.speed_step);
    player_sustain(speaker, own->sustain == SUSTAIN_NONE ? NAN : own->sustained_seconds);

    play_course played;
    player_copy_course(speaker, &played);
    const short_string summary = summarise(&played, state);
    course_release(&played);
    changed |= strcmp(summary.text, own->summary.text) != 0;
    own->summary = summary;
    return changed;
}

static bool handle(viewer *v, const input_event *event) {
    const view_drag *drag = &v->state.drag;
    if (event->kind == INPUT_RELEASE && drag->kind == DRAG_SELECT && drag->moved &&
        selection_is_box(&v->state)) {
        view_say(&v->state, "Only the box is heard. Shift+I inverts it");
    }
    return hold_handle(v, event) || box_gestures_handle(v, event);
}

static void shift_names(render_scene *scene, int semitones) {
    scene->naming.transpose_semitones += semitones;
    cqt_key *key = &scene->key;
    if (!key->degrees || semitones % CQT_PITCH_CLASSES == 0) {
        return;
    }
    /* The key is given as it is written, so it moves with the names. */
    key->tonic = cqt_pitch_class(key->tonic + semitones);
    key->flats = true; /* Of two ways to write a key, this takes the one with flats. */
    key->flats = cqt_key_sharps(*key) < 0;
    key->flat_degrees = key->flats ? key->degrees : 0;
    if (scene->naming.key.degrees) {
        scene->naming.key = *key;
        scene->naming.flats = key->flats;
    }
}

static void prepare_scene(viewer *v, render_scene *scene) {
    const hearing *how = &v->heard;
    const listening_view *own = v->listening;
    const listening_box active = box_gestures_active(v);
    const timed_event selected = selection_box(&v->state);
    scene->listening = (scene_listening){
        .kept = event_list_all(how->lists[HEARING_KEEP]),
        .removed = event_list_all(how->lists[HEARING_REMOVE]),
        .soloed = event_list_all(how->lists[HEARING_SOLO]),
        .muted = event_list_all(how->lists[HEARING_MUTE]),
        .active = active.found ? event_list_find(how->lists[active.list], &active.event) : NULL,
        .selected = selection_is_box(&v->state)
                        ? event_list_find(how->lists[HEARING_KEEP], &selected)
                        : NULL,
        .summary = scene->bare || v->state.following ? NULL : own->summary.text,
        .sustaining = own->sustain != SUSTAIN_NONE,
        .sustained_seconds = own->sustained_seconds,
    };
    if (own->sustain != SUSTAIN_NONE) {
        scene->spectrum.time_seconds = own->sustained_seconds;
    }
    if (v->state.settings.names_follow) {
        shift_names(scene, (int)lround(12 * log2(hearing_pitch_ratio(how))));
    }
    if (v->state.offered_shape == POINTER_ARROW) {
        v->state.offered_shape = box_gestures_shape(v);
    }
}

const viewer_feature listening_feature = {
    .commands = COMMAND_ROWS(COMMANDS),
    .start = start,
    .stop = stop,
    .begin = begin,
    .update = update,
    .handle = handle,
    .prepare_scene = prepare_scene,
    .page_name = "Hear",
    .page = listening_page,
};
