#include "app/project/settings.h"

#include "app/platform/paths.h"
#include "app/project/defaults.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

bool settings_given(const user_settings *settings, setting_id id) {
    return settings->origin[id] != ORIGIN_DEFAULT;
}

bool settings_set(user_settings *settings, setting_id id, const char *text, value_origin origin,
                  cqt_error *error) {
    user_settings changed = *settings;
    defaults_restore(&changed, id);
    /* A Scala file is remembered, and must be found again from another folder. */
    const bool is_scale_file = id == SETTING_TEMPERAMENT && text && text[0] != '/' &&
                               strpbrk(text, "./") && access(text, F_OK) == 0;
    if (text && !value_read(&setting_table[id], &changed,
                            is_scale_file ? path_absolute(text).text : text, error)) {
        return false;
    }
    /* No title differs from an empty one only in not having been given. */
    changed.origin[id] = text || id != SETTING_TITLE ? origin : ORIGIN_DEFAULT;
    *settings = changed;
    return true;
}

const char *settings_text(const user_settings *settings, setting_id id, short_string *buffer) {
    return id == SETTING_TITLE ? settings_title(settings, NULL)
                               : value_text(&setting_table[id], settings, buffer);
}

bool settings_agree(const user_settings *a, const user_settings *b, setting_id id) {
    const value_spec *spec = &setting_table[id];
    if (spec->kind != VALUE_TUNING && spec->kind != VALUE_TEXT &&
        memcmp((const char *)a + spec->offset, (const char *)b + spec->offset, spec->size) == 0) {
        return true;
    }
    short_string buffers[2];
    const char *first = settings_text(a, id, &buffers[0]),
               *second = settings_text(b, id, &buffers[1]);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

short_string settings_cited(const user_settings *settings, setting_id id) {
    return value_cited(&setting_table[id], settings, settings->origin[id]);
}

const char *settings_word(setting_id id, int value) {
    return setting_table[id].words[value];
}

const char *settings_title(const user_settings *settings, const char *otherwise) {
    return settings_given(settings, SETTING_TITLE) ? settings->title : otherwise;
}

/** Drops the weaker of two settings that clash. */
static bool drop_weaker(user_settings *settings, setting_id a, setting_id b, const char *relation,
                        cqt_error *error) {
    const setting_id weaker = settings->origin[a] < settings->origin[b] ? a : b;
    if (settings->origin[a] == settings->origin[b] || !settings_given(settings, weaker)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s %s %s", settings_cited(settings, a).text,
                        relation, settings_cited(settings, b).text);
    }
    defaults_restore(settings, weaker);
    return true;
}

static bool reconcile_range(user_settings *settings, cqt_error *error) {
    cqt_params params = settings_params(settings, 0);
    if (params.bins > 0 && params.fmax_hz > 0 &&
        !drop_weaker(settings, SETTING_FMAX, SETTING_BINS, "cannot go with", error)) {
        return false;
    }
    params = settings_params(settings, 0);
    return params.fmax_hz == 0 || params.fmax_hz >= params.fmin_hz ||
           drop_weaker(settings, SETTING_FMAX, SETTING_FMIN, "is below", error);
}

static bool reconcile_levels(user_settings *settings, cqt_error *error) {
    const value_origin *origin = settings->origin;
    if (origin[SETTING_FLOOR] > origin[SETTING_AUTO_LEVEL] ||
        origin[SETTING_CEILING] > origin[SETTING_AUTO_LEVEL]) {
        settings->auto_level = false;
    }
    return settings->floor_db < settings->ceiling_db ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "%s must be below %s",
                    settings_cited(settings, SETTING_FLOOR).text,
                    settings_cited(settings, SETTING_CEILING).text);
}

bool settings_reconcile(user_settings *settings, cqt_error *error) {
    if (!reconcile_range(settings, error) || !reconcile_levels(settings, error)) {
        return false;
    }
    defaults_adapt(settings);
    return true;
}

bool settings_overlay(user_settings *settings, const user_settings *other, cqt_error *error) {
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        short_string buffer;
        if (other->origin[id] > settings->origin[id]) {
            settings_set(settings, id, settings_text(other, id, &buffer), other->origin[id], NULL);
        }
    }
    return settings_reconcile(settings, error);
}

static double frequency_hz(frequency pitch, const user_settings *settings) {
    return pitch.is_note ? cqt_note_to_hz(pitch.note, settings->naming.a4_hz) : pitch.hz;
}

cqt_params settings_params(const user_settings *settings, double sample_rate) {
    return (cqt_params){
        .sample_rate = sample_rate,
        .fmin_hz = frequency_hz(settings->fmin, settings),
        .fmax_hz = frequency_hz(settings->fmax, settings),
        .bins = settings->bins,
        .bins_per_octave = settings->bins_per_octave,
        .hop_samples = settings->hop_samples,
        .gamma_hz = settings->gamma_hz,
        .filter_scale = settings->filter_scale,
    };
}

short_string settings_caveat(const user_settings *settings) {
    const cqt_params params = settings_params(settings, 0);
    const double step = exp2(2.0 / params.bins_per_octave), alpha = (step - 1) / (step + 1);
    /* A window shorter than a cycle also takes in the tone's negative frequency. */
    if (alpha * params.fmin_hz + params.gamma_hz <= params.filter_scale * params.fmin_hz) {
        return (short_string){""};
    }
    if (params.filter_scale <= alpha) {
        return string_of(
            "%s makes every window shorter than a cycle, so levels read up to 6 dB high",
            settings_cited(settings, SETTING_FILTER_SCALE).text);
    }
    return string_of("with %s, windows below %.3g Hz are shorter than a cycle, so sound there is "
                     "smeared and reads up to 6 dB high; lower it",
                     settings_cited(settings, SETTING_GAMMA).text,
                     params.gamma_hz / (params.filter_scale - alpha));
}
