#include "app/sound/filter/box_text.h"

#include <glib.h>
#include <string.h>

static const value_spec TIME = {.kind = VALUE_TIME, .most = VALUE_MAX_SECONDS};
static const value_spec PITCH = {.kind = VALUE_FREQUENCY, .most = EVENT_MAX_HZ};

/** Leaves `value` as it is for a bound that is left out. */
static bool parse_bound(char *text, const value_spec *spec, double a4_hz, double *value,
                        cqt_error *error) {
    if (!*g_strstrip(text)) {
        return true;
    }
    cqt_error fault;
    frequency pitch;
    if (!value_read(spec, spec == &TIME ? (void *)value : &pitch, text, &fault)) {
        return cqt_fail(error, fault.code, "a %s %s", spec == &TIME ? "time" : "pitch",
                        fault.message);
    }
    if (spec == &PITCH) {
        *value = pitch.is_note ? cqt_note_to_hz(pitch.note, a4_hz) : pitch.hz;
    }
    return true;
}

static bool parse_range(char *text, char *dots, const value_spec *spec, double a4_hz, double *from,
                        double *to, cqt_error *error) {
    *dots = '\0';
    return parse_bound(text, spec, a4_hz, from, error) &&
           parse_bound(dots + 2, spec, a4_hz, to, error) &&
           (*from < *to || cqt_fail(error, CQT_ERROR_ARGUMENT, "the second %s than the first",
                                    spec == &TIME ? "time must be later" : "pitch must be higher"));
}

static bool parse_box(const char *typed, double a4_hz, timed_event *box, cqt_error *error) {
    short_string copy = string_of("%s", typed);
    char *comma = strchr(copy.text, ','), *time_dots = strstr(copy.text, "..");
    char *pitch_dots = comma ? strstr(comma, "..") : NULL;
    if (!pitch_dots || time_dots == pitch_dots || strlen(typed) != strlen(copy.text)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "a box is TIME..TIME,PITCH..PITCH, such as 1:20..1:32,E1..C3 or ..,..C3");
    }
    *comma = '\0';
    *box = (timed_event){.end_seconds = EVENT_MAX_SECONDS, .high_hz = EVENT_MAX_HZ};
    return parse_range(copy.text, time_dots, &TIME, a4_hz, &box->start_seconds, &box->end_seconds,
                       error) &&
           parse_range(comma + 1, pitch_dots, &PITCH, a4_hz, &box->low_hz, &box->high_hz, error);
}

event_list *box_list_parse(const text_list *texts, const char *option, double a4_hz,
                           cqt_error *error) {
    timed_event boxes[VALUE_MAX_ITEMS];
    for (size_t i = 0; i < texts->count; i++) {
        cqt_error fault;
        if (!parse_box(texts->items[i], a4_hz, &boxes[i], &fault)) {
            cqt_fail(error, CQT_ERROR_ARGUMENT, "%s '%s': %s", option, texts->items[i],
                     fault.message);
            return NULL;
        }
    }
    return event_list_of(boxes, texts->count, error);
}
