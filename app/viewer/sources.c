#include "app/viewer/sources.h"

#include "app/platform/clock.h"
#include "app/platform/signals.h"
#include "app/sound/device/catalog.h"

#include <math.h>
#include <string.h>
#include <time.h>

/** A named device that has not answered by then is left to report from within the window. */
static const double DEVICE_WAIT_SECONDS = 1, DEVICE_POLL_SECONDS = 0.005;

/** Each new guess at a file's length needs a new overview, so it must differ by this much. */
static const double GUESS_TOLERANCE = 0.05;

static const char *typed_device(const user_settings *settings, setting_id id) {
    const value_origin origin = settings->origin[id];
    return origin == ORIGIN_FLAG || origin == ORIGIN_CONFIG
               ? settings_text(settings, id, &(short_string){""})
               : NULL;
}

bool sources_open(view_sources *sources, const user_settings *settings, cqt_error *error) {
    const char *device = typed_device(settings, SETTING_OUTPUT_DEVICE);
    sources->applied = *settings;
    if (!device) {
        sources->applied.output_device[0] = '\0';
    }
    return (sources->sound = sound_system_create(error)) &&
           (sources->speaker = player_create(sources->sound, device, error));
}

void sources_close(view_sources *sources) {
    if (sources->speaker) {
        sources_leave_project(sources);
    }
    player_destroy(sources->speaker);
    capture_destroy(sources->input);
    sound_system_destroy(sources->sound);
}

bool sources_listen(view_sources *sources, const user_settings *settings, bool demo,
                    cqt_error *error) {
    if (sources->input) {
        if (demo || capture_read_status(sources->input).demo) {
            (demo ? capture_use_demo : capture_next_input)(sources->input);
        }
        return true;
    }
    const capture_options how = {demo, typed_device(settings, SETTING_INPUT), settings->channel,
                                 .keep_seconds = settings->history_seconds};
    sources->heard_device = false;
    sources->input = capture_create(sources->sound, &how, error);
    if (sources->input && !demo && !how.device && settings->input_device[0]) {
        capture_use_input(sources->input, settings->input_device);
    }
    return sources->input != NULL;
}

void sources_stop_listening(view_sources *sources) {
    if (sources->input) {
        capture_stop(sources->input);
    }
    capture_destroy(sources->input);
    sources->input = NULL;
}

static bool awaits_named_device(const view_sources *sources) {
    return (typed_device(&sources->applied, SETTING_INPUT) && sources->input &&
            capture_read_status(sources->input).device.state == SOUND_OPENING) ||
           (typed_device(&sources->applied, SETTING_OUTPUT_DEVICE) &&
            player_read_status(sources->speaker).device.state == SOUND_OPENING);
}

bool sources_await_devices(const view_sources *sources, cqt_error *error) {
    const double deadline_seconds = clock_seconds() + DEVICE_WAIT_SECONDS;
    while (awaits_named_device(sources) && clock_seconds() < deadline_seconds &&
           !signals_stop_requested()) {
        clock_sleep(DEVICE_POLL_SECONDS);
    }
    return sources_check_devices(sources, error);
}

static bool check_device(sound_status status, cqt_error *error) {
    return status.state != SOUND_FAILED || cqt_fail(error, CQT_ERROR_DEVICE, "%s", status.sentence);
}

bool sources_check_devices(const view_sources *sources, cqt_error *error) {
    return (!sources->input || check_device(capture_read_status(sources->input).device, error)) &&
           check_device(player_read_status(sources->speaker).device, error);
}

int sources_count_other_inputs(const view_sources *sources) {
    sound_device_list list;
    sound_system_devices(sources->sound, 0, &list, NULL);
    const bool demo = sources->input && capture_read_status(sources->input).demo;
    return catalog_count_inputs(&list, sources->applied.channel) - !demo;
}

take *sources_main(const project *work) {
    const project_track *main = project_audio(work, 0);
    return main ? main->sound->audio : NULL;
}

/** "Singing, 26 Dec 14:05": what tells this week's take from last week's. */
static track_id add_recorded_track(project *work, const char *role, const char *what, take *audio,
                                   cqt_error *error) {
    struct tm now;
    char when[64];
    localtime_r(&(time_t){time(NULL)}, &now);
    strftime(when, sizeof when, "%b %H:%M", &now);
    track_audio *sound = track_audio_of_take(audio, error);
    const short_string name = string_of("%s, %d %s", what, now.tm_mday, when);
    const track_id id =
        sound ? project_add_track(work, track_of_audio(role, name.text, sound), error) : 0;
    track_audio_destroy(sound);
    return id;
}

bool sources_start_singing(view_sources *sources, view_state *state, cqt_error *error) {
    take *main = sources_main(state->work);
    if (!main) {
        return cqt_fail(error, CQT_ERROR_IO, "there is nothing to sing along with");
    }
    take *laid = take_create((audio_format){take_format(main).sample_rate, 2}, 0, error);
    sources->dub = laid && sources_listen(sources, &state->settings, false, error)
                       ? overdub_create(sources->input, sources->speaker, laid, error)
                       : NULL;
    sources->sung_track =
        sources->dub ? add_recorded_track(state->work, ROLE_SINGING, "Singing", laid, error) : 0;
    take_destroy(laid);
    if (!sources->sung_track) {
        sources_stop_singing(sources);
    }
    return sources->sung_track != 0;
}

void sources_stop_singing(view_sources *sources) {
    if (sources->dub) {
        take *laid = take_retain(overdub_take(sources->dub));
        overdub_destroy(sources->dub);
        take_finish(laid);
        take_destroy(laid);
    }
    sources->dub = NULL;
    sources->sung_track = 0;
    sources->review = NULL;
}

static void give_to_player(view_sources *sources, take *audio) {
    if (audio != sources->playing) {
        (audio && sources->playing ? player_replace_take : player_set_take)(sources->speaker,
                                                                            audio);
        take_destroy(sources->playing);
        sources->playing = audio ? take_retain(audio) : NULL;
    }
}

void sources_leave_project(view_sources *sources) {
    give_to_player(sources, NULL);
    sources_stop_singing(sources);
    timeline_release(&sources->line);
    sources->input_is_main = false;
    sources->length_seconds = sources->least_seconds = 0;
}

static void follow_settings(view_sources *sources, const user_settings *settings) {
    if (strcmp(settings->output_device, sources->applied.output_device) != 0) {
        player_use_output(sources->speaker, settings->output_device);
    }
    if (sources->input && strcmp(settings->input_device, sources->applied.input_device) != 0) {
        capture_use_input(sources->input, settings->input_device);
    }
    sources->applied = *settings;
}

static bool follow_input(view_sources *sources, project *work, cqt_error *error) {
    take *live = sources->input ? capture_take(sources->input) : NULL;
    if (!live) {
        return true;
    }
    const capture_status status = capture_read_status(sources->input);
    sources->heard_device |= !status.demo && status.device.state == SOUND_RUNNING;
    if (!sources->input_is_main || project_audio(work, 0)) {
        return true;
    }
    const bool added =
        add_recorded_track(work, ROLE_LIVE, status.demo ? "Demo" : "Take", live, error);
    project_forget_history(work);
    return added;
}

void sources_follow_review(view_sources *sources, view_state *state) {
    state->reviewing &= sources->dub != NULL;
    if (sources->dub && state->reviewing != (sources->review != NULL)) {
        overdub_arm(sources->dub, !state->reviewing);
        sources->review = state->reviewing ? overdub_take(sources->dub) : NULL;
    }
    give_to_player(sources, sources->review ? sources->review : sources->line.heard);
}

bool sources_follow(view_sources *sources, view_state *state, cqt_error *error) {
    project *work = state->work;
    for (size_t i = 0; i < work->track_count; i++) {
        if (work->tracks[i].sound) {
            track_audio_open(work->tracks[i].sound, (loader_options){.rests_on_signal = true});
            track_audio_poll(work->tracks[i].sound, false);
        }
    }
    if (sources->dub && !project_find(work, sources->sung_track)) {
        sources_stop_singing(sources);
    }
    follow_settings(sources, &state->settings);
    if (!follow_input(sources, work, error) ||
        !timeline_update(&sources->line, work, sources->sung_track, error)) {
        return false;
    }
    sources_follow_review(sources, state);
    return true;
}

short_string sources_name(const view_sources *sources, const project *work) {
    if (sources->input_is_main) {
        const capture_status status = capture_read_status(sources->input);
        return string_of("%s", status.demo ? "Demo" : status.device.device);
    }
    return project_audio(work, 0) ? project_audio(work, 0)->name : (short_string){""};
}

/** Without any audio, the events are still there to see. */
static double events_seconds(const project *work) {
    double seconds = 0;
    for (size_t i = 0; i < work->track_count; i++) {
        const event_span all = event_list_all(work->tracks[i].events);
        seconds = fmax(seconds, all.count > 0 ? all.events[all.count - 1].end_seconds + 1 : 0);
    }
    return seconds;
}

static double files_length_seconds(view_sources *sources, const project *work) {
    const bool loading = timeline_progress(work) < 1;
    double length_seconds = timeline_seconds(work);
    /* A guess that falls short, or a file that is missing, must not push the first view aside. */
    if (loading || !sources_main(work)) {
        length_seconds =
            fmax(length_seconds, fmax(sources->least_seconds, loading ? 0 : events_seconds(work)));
    }
    if (!loading ||
        fabs(length_seconds - sources->length_seconds) > GUESS_TOLERANCE * length_seconds) {
        sources->length_seconds = length_seconds;
    }
    return sources->length_seconds;
}

void sources_observe(view_sources *sources, const project *work, view_facts *facts) {
    take *main = sources_main(work);
    const player_status playback = player_read_status(sources->speaker);
    const take_extent extent = main ? take_measure(main) : (take_extent){0};
    const bool limited = main && take_is_limited(main);
    facts->kind = (limited ? extent.growing : sources->input_is_main) ? SOURCE_LIVE : SOURCE_FILE;
    facts->format = main                  ? take_format(main)
                    : sources->line.heard ? take_format(sources->line.heard)
                                          : (audio_format){0};
    facts->playing = playback.playing;
    facts->playhead_seconds = playback.playhead_seconds;
    facts->layered = sources->line.shown[1] != NULL;
    facts->recording_track =
        limited && extent.growing ? project_audio(work, 0)->id : sources->sung_track;
    if (sources->dub) {
        take *laid = overdub_take(sources->dub);
        facts->sings = true;
        facts->head_seconds = overdub_head_seconds(sources->dub);
        facts->sung_seconds = (double)take_measure(laid).kept.end / take_format(laid).sample_rate;
    }
    const double rate = facts->format.sample_rate;
    facts->time.start_seconds = limited ? (double)extent.kept.first / rate : 0;
    facts->time.end_seconds = facts->kind == SOURCE_FILE ? files_length_seconds(sources, work)
                              : main                     ? (double)extent.kept.end / rate
                                                         : 0;
}
