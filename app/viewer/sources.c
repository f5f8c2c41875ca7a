#include "app/viewer/sources.h"

#include "app/formats/decoder.h"
#include "app/picture/caption.h"
#include "app/platform/clock.h"
#include "app/platform/signals.h"
#include "app/sound/device/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/** A named device that has not answered by then is left to report from within the window. */
static const double DEVICE_WAIT_SECONDS = 1, DEVICE_POLL_SECONDS = 0.005;

/** Each new guess at a file's length needs a new overview, so it must differ by this much. */
static const double GUESS_TOLERANCE = 0.05;

static loader *load(const char *path, loader_options how, cqt_error *error) {
    how.rests_on_signal = true;
    loader *loaded = loader_start(path, &how, error);
    if (!loaded) {
        cqt_fail(error, error->code, "%s: %s", decoder_name(path), error->message);
    }
    return loaded;
}

loader *sources_load(const char *path, cqt_error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) { /* Opening a pipe would wait. */
        cqt_fail(error, CQT_ERROR_IO, "%s is not a file", path);
        return NULL;
    }
    return load(path, (loader_options){0}, error);
}

static bool remember_path(view_sources *sources, const char *path, cqt_error *error) {
    free(sources->file_path);
    sources->file_path = path ? strdup(path) : NULL;
    return !path || sources->file_path || cqt_out_of_memory(error);
}

bool sources_open_files(view_sources *sources, const viewer_request *request, cqt_error *error) {
    sources->request = request;
    sources->start_seconds = request->start_seconds;
    if (!request->file) {
        return true;
    }
    const char *path = request->file;
    const bool needs_timeline = request->compare || request->with_mic ||
                                request->start_seconds > 0 || request->duration_seconds > 0;
    if (strcmp(path, "-") == 0 && !needs_timeline) {
        const loader_options how = {request->decoding,
                                    .keep_seconds = request->settings.history_seconds};
        return (sources->pipe = load(path, how, error));
    }
    const loader_options how = {.decoding = request->decoding};
    return (sources->file = load(path, how, error)) && remember_path(sources, path, error) &&
           (!request->compare || (sources->compared = load(request->compare, how, error)));
}

static bool start_input(view_sources *sources, bool demo, cqt_error *error) {
    const viewer_request *request = sources->request;
    const capture_options how = {
        demo, request->settings.input_device[0] ? request->settings.input_device : NULL,
        request->settings.channel, .keep_seconds = request->settings.history_seconds};
    return (sources->input = capture_create(sources->sound, &how, error));
}

static bool start_overdub(view_sources *sources, cqt_error *error) {
    const unsigned rate = take_format(loader_take(sources->file)).sample_rate;
    return (sources->dub = overdub_create(sources->input, sources->output, rate, error));
}

static bool awaits_named_device(const view_sources *sources) {
    const viewer_request *request = sources->request;
    return (request->settings.input_device[0] && sources->input &&
            capture_read_status(sources->input).device.state == SOUND_OPENING) ||
           (request->settings.output_device[0] &&
            player_read_status(sources->output).device.state == SOUND_OPENING);
}

bool sources_open_sound(view_sources *sources, cqt_error *error) {
    const viewer_request *request = sources->request;
    const bool listens = !request->file || request->with_mic;
    if (!(sources->sound = sound_system_create(error)) ||
        !(sources->output = player_create(
              sources->sound,
              request->settings.output_device[0] ? request->settings.output_device : NULL,
              error)) ||
        (listens && !start_input(sources, request->demo, error)) ||
        (request->with_mic && !start_overdub(sources, error))) {
        return false;
    }
    const double deadline_seconds = clock_seconds() + DEVICE_WAIT_SECONDS;
    while (awaits_named_device(sources) && clock_seconds() < deadline_seconds &&
           !signals_stop_requested()) {
        clock_sleep(DEVICE_POLL_SECONDS);
    }
    return sources_check_devices(sources, error);
}

void sources_close(view_sources *sources) {
    if (sources->dub) { /* The player may be reading its take. */
        player_set_take(sources->output, NULL);
    }
    overdub_destroy(sources->dub);
    player_destroy(sources->output);
    capture_destroy(sources->input);
    sound_system_destroy(sources->sound);
    loader_destroy(sources->compared);
    loader_destroy(sources->file);
    loader_destroy(sources->pipe);
    free(sources->file_path);
}

bool sources_show_input(const view_sources *sources) {
    return sources->input && !sources->file;
}

bool sources_show_named_file(const view_sources *sources) {
    return sources->file && strcmp(sources->file_path, "-") != 0;
}

static loader *shown_loader(const view_sources *sources) {
    return sources->file || sources->input ? sources->file : sources->pipe;
}

take *sources_main(const view_sources *sources) {
    if (sources_show_input(sources)) {
        return capture_take(sources->input);
    }
    return shown_loader(sources) ? loader_take(shown_loader(sources)) : NULL;
}

take *sources_second(const view_sources *sources) {
    if (sources->dub) {
        return overdub_take(sources->dub);
    }
    return sources->file && sources->compared ? loader_take(sources->compared) : NULL;
}

take *sources_heard(const view_sources *sources) {
    return sources->input ? capture_take(sources->input) : sources_main(sources);
}

short_string sources_name(const view_sources *sources) {
    if (sources_show_input(sources)) {
        const capture_status status = capture_read_status(sources->input);
        return string_of("%s", status.demo ? "Demo" : status.device.device);
    }
    return string_of("%s", caption_name(sources->file ? sources->file_path : "-"));
}

static double loader_progress(const loader *file) {
    const take_extent extent = file ? take_measure(loader_take(file)) : (take_extent){0};
    if (!extent.growing) {
        return 1;
    }
    /* The extra sample keeps a load that has outrun its guess from looking done. */
    const int64_t expected = loader_expected_samples(file);
    return expected > 0 ? (double)extent.kept.end / (double)(expected + 1) : 0;
}

double sources_progress(const view_sources *sources) {
    return sources->file ? fmin(loader_progress(sources->file), loader_progress(sources->compared))
                         : 1;
}

/** Sets `loading` if the length is still a guess. */
static double loader_length_seconds(const loader *file, bool *loading) {
    if (!file) {
        return 0;
    }
    const take_extent extent = take_measure(loader_take(file));
    *loading = *loading || extent.growing;
    return fmax((double)loader_expected_samples(file), (double)extent.kept.end) /
           take_format(loader_take(file)).sample_rate;
}

static double files_length_seconds(view_sources *sources) {
    const viewer_request *request = sources->request;
    bool loading = false;
    double length_seconds = loader_length_seconds(sources->file, &loading);
    length_seconds = fmax(length_seconds, loader_length_seconds(sources->compared, &loading));
    if (loading) { /* A guess that falls short must not push the first view aside. */
        length_seconds =
            fmax(length_seconds, sources->start_seconds + fmax(request->duration_seconds,
                                                               request->settings.span_seconds));
    }
    if (!loading ||
        fabs(length_seconds - sources->length_seconds) > GUESS_TOLERANCE * length_seconds) {
        sources->length_seconds = length_seconds;
    }
    return sources->length_seconds;
}

take *sources_observe(view_sources *sources, view_facts *facts) {
    take *audio = sources_main(sources);
    facts->kind = SOURCE_LIVE;
    if (!audio) {
        return NULL;
    }
    const take_extent extent = take_measure(audio);
    const player_status playback = player_read_status(sources->output);
    facts->format = take_format(audio);
    facts->playing = playback.playing;
    facts->playhead_seconds = playback.playhead_seconds;
    facts->layered = sources_second(sources) != NULL;
    if (sources->dub) {
        facts->sings = true;
        facts->head_seconds = overdub_head_seconds(sources->dub);
        facts->sung_seconds =
            (double)take_measure(overdub_take(sources->dub)).kept.end / facts->format.sample_rate;
    }
    if (sources->file) {
        facts->time = (scene_interval){0, files_length_seconds(sources)};
    } else {
        facts->time = (scene_interval){(double)extent.kept.first / facts->format.sample_rate,
                                       (double)extent.kept.end / facts->format.sample_rate};
    }
    if (sources->file || (!sources->input && !extent.growing)) {
        facts->kind = SOURCE_FILE;
    }
    return audio;
}

bool sources_check_loading(view_sources *sources, cqt_error *error) {
    const loader *const loaders[] = {sources->file, sources->compared, sources->pipe};
    for (size_t i = 0; i < sizeof loaders / sizeof(const loader *) && !sources->load_failure_told;
         i++) {
        if (loaders[i] && !loader_check(loaders[i], error)) {
            sources->load_failure_told = true;
            return false;
        }
    }
    return true;
}

static bool check_device(sound_status status, cqt_error *error) {
    return status.state != SOUND_FAILED || cqt_fail(error, CQT_ERROR_DEVICE, "%s", status.sentence);
}

bool sources_check_devices(const view_sources *sources, cqt_error *error) {
    return (!sources->input || check_device(capture_read_status(sources->input).device, error)) &&
           check_device(player_read_status(sources->output).device, error);
}

bool sources_check_start(const view_sources *sources, cqt_error *error) {
    bool loading = false;
    const double length_seconds = loader_length_seconds(sources->file, &loading);
    return loading || sources->start_seconds == 0 || sources->start_seconds < length_seconds ||
           cqt_fail(error, CQT_ERROR_RANGE, "--start %g is past the end of %s, which lasts %.3f s",
                    sources->start_seconds, decoder_name(sources->file_path), length_seconds);
}

bool sources_show_file(view_sources *sources, loader *file, const char *path, cqt_error *error) {
    player_set_take(sources->output, NULL);
    overdub_destroy(sources->dub);
    sources->dub = NULL;
    loader_destroy(sources->file);
    sources->file = file;
    sources->length_seconds = sources->start_seconds = 0;
    sources->load_failure_told = false;
    return remember_path(sources, path, error) &&
           (!file || !sources->request->with_mic || start_overdub(sources, error));
}

void sources_review(view_sources *sources, bool reviewing) {
    if (sources->dub) {
        overdub_arm(sources->dub, !reviewing);
        player_set_take(sources->output,
                        reviewing ? overdub_take(sources->dub) : sources_main(sources));
    }
}

int sources_count_other_inputs(const view_sources *sources) {
    sound_device_list list;
    sound_system_devices(sources->sound, 0, &list, NULL);
    const bool demo = sources->input && capture_read_status(sources->input).demo;
    return catalog_count_inputs(&list, sources->request->settings.channel) - !demo;
}

bool sources_change_input(view_sources *sources, bool demo, cqt_error *error) {
    if (!sources->input) {
        return start_input(sources, demo, error);
    }
    (demo ? capture_use_demo : capture_next_input)(sources->input);
    return true;
}
