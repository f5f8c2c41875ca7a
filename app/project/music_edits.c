#include "app/project/music_edits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define JOIN_SECONDS 0.2 /* A found beat this near to the corrected time is one of its beats. */
#define LEAST_BEAT_SECONDS 0.01

enum { MOST_BAR_BEATS = 1000, TEMPO_BEATS = 8 };

static void append_span(chord_list *list, cqt_chord_span span) {
    cqt_chord_span *last = list->count ? &list->spans[list->count - 1] : NULL;
    span.start_seconds = last ? fmax(span.start_seconds, last->end_seconds) : span.start_seconds;
    if (span.end_seconds <= span.start_seconds) {
        return;
    }
    if (last && last->end_seconds == span.start_seconds &&
        last->chord.quality == span.chord.quality && last->chord.root == span.chord.root &&
        last->chord.bass == span.chord.bass) {
        last->end_seconds = span.end_seconds;
    } else {
        list->spans[list->count++] = span;
    }
}

bool chords_overlay(cqt_chords under, cqt_chords over, chord_list *out, cqt_error *error) {
    *out = (chord_list){calloc(under.count + 2 * over.count + 1, sizeof *out->spans), 0};
    if (!out->spans) {
        return cqt_out_of_memory(error);
    }
    size_t next = 0;
    for (size_t i = 0; i <= over.count; i++) {
        const double until = i < over.count ? over.spans[i].start_seconds : INFINITY;
        for (; next < under.count && under.spans[next].start_seconds < until; next++) {
            cqt_chord_span span = under.spans[next];
            span.end_seconds = fmin(span.end_seconds, until);
            append_span(out, span);
            if (under.spans[next].end_seconds > until) {
                break;
            }
        }
        if (i < over.count) {
            append_span(out, over.spans[i]);
        }
    }
    return true;
}

bool chords_corrected(const event_list *edits, cqt_chords found, chord_list *out,
                      cqt_error *error) {
    const event_span all = event_list_all(edits);
    const double end_seconds = found.count ? found.spans[found.count - 1].end_seconds : INFINITY;
    chord_list named = {calloc(all.count + 1, sizeof *named.spans), 0};
    for (size_t i = 0; named.spans && i < all.count; i++) {
        cqt_chord_span span = {
            all.events[i].start_seconds, fmin(all.events[i].end_seconds, end_seconds), {0}};
        if (cqt_chord_parse(all.events[i].text, &span.chord, NULL)) {
            append_span(&named, span);
        }
    }
    const bool done = named.spans ? chords_overlay(found, chords_of(named), out, error)
                                  : cqt_out_of_memory(error);
    free(named.spans);
    return done;
}

/** `time`, widened to hold this stretch. */
static scene_interval widened(scene_interval time, double start_seconds, double end_seconds) {
    return (scene_interval){fmin(time.start_seconds, start_seconds),
                            fmax(time.end_seconds, end_seconds)};
}

static scene_interval corrected_time(event_span edits) {
    scene_interval time = {INFINITY, -INFINITY};
    for (size_t i = 0; i < edits.count; i++) {
        time = widened(time, edits.events[i].start_seconds, edits.events[i].end_seconds);
    }
    return time;
}

/** How many of the found beats go to each of the list's last ones; 0 if that is not known. */
static double found_per_beat(cqt_beats list, cqt_beats found) {
    if (list.count < 2 || found.count < 2) {
        return 0;
    }
    const size_t steps = list.count > TEMPO_BEATS ? TEMPO_BEATS : list.count - 1;
    const cqt_beat *last = &list.beats[list.count - 1];
    return (cqt_beats_position(found, last->seconds) -
            cqt_beats_position(found, (last - steps)->seconds)) /
           (double)steps;
}

/** Adds the found beats that come after the corrected time. */
static void carry_on(beat_list *list, cqt_beats found, double end_seconds) {
    const cqt_beats corrected = beats_of(*list);
    const double rate = found_per_beat(corrected, found);
    const double step = fabs(rate - 2) < 0.2 ? 2 : fabs(rate - 0.5) < 0.05 ? 0.5 : 1;
    const cqt_beat last = corrected.count ? corrected.beats[corrected.count - 1] : (cqt_beat){0};
    const double position = round(2 * cqt_beats_position(found, last.seconds)) / 2;
    const size_t nearest = rate > 0 ? beats_nearest(found, last.seconds) : 0;
    if (fabs(rate - step) > 0.2 * step || position < 0 ||
        (step == 1 && position == (double)nearest && found.beats[nearest].number == last.number)) {
        beats_append(list, found, end_seconds + JOIN_SECONDS);
        return;
    }
    const unsigned per_bar = beats_metre(corrected, (beat_range){0, corrected.count});
    for (size_t i = 1; position + (double)i * step <= (double)found.count - 1; i++) {
        const double seconds = cqt_beats_seconds(found, position + (double)i * step);
        if (seconds > end_seconds + LEAST_BEAT_SECONDS) {
            const unsigned before = list->beats[list->count - 1].number;
            list->beats[list->count++] = (cqt_beat){seconds, before < per_bar ? before + 1 : 1};
        }
    }
}

bool beats_corrected(const event_list *edits, cqt_beats found, beat_list *out, cqt_error *error) {
    const event_span all = event_list_all(edits);
    if (!all.count) {
        return beat_list_copy(found, out, error);
    }
    *out = (beat_list){calloc(all.count + 3 * found.count, sizeof *out->beats), 0};
    if (!out->beats) {
        return cqt_out_of_memory(error);
    }
    const scene_interval time = corrected_time(all);
    const size_t before = beats_between(found, 0, time.start_seconds - JOIN_SECONDS).end;
    beats_append(out, (cqt_beats){found.beats, before}, 0);
    for (size_t i = 0; i < all.count; i++) {
        const double seconds = all.events[i].start_seconds;
        const unsigned long number = strtoul(all.events[i].text, NULL, 10);
        if (all.events[i].end_seconds == seconds &&
            (!out->count || seconds > out->beats[out->count - 1].seconds + LEAST_BEAT_SECONDS)) {
            out->beats[out->count++] =
                (cqt_beat){seconds, number && number < MOST_BAR_BEATS ? (unsigned)number : 1};
        }
    }
    carry_on(out, found, time.end_seconds);
    return true;
}

cqt_key key_corrected(const project *work, cqt_key found) {
    const event_span all = event_list_all(work ? project_events(work, ROLE_KEY) : NULL);
    cqt_key key;
    return all.count && cqt_key_parse(all.events[0].text, &key, NULL) ? key : found;
}

/** The events of `list` that `other` lacks. */
static event_list *difference(const event_list *list, const event_list *other, cqt_error *error) {
    event_list *lacking = event_list_create(error);
    const event_span all = event_list_all(list);
    for (size_t i = 0; lacking && i < all.count; i++) {
        if (!event_list_find(other, &all.events[i]) &&
            !event_list_add(lacking, all.events[i], error)) {
            event_list_destroy(lacking);
            return NULL;
        }
    }
    if (lacking) {
        event_list_sort(lacking);
    }
    return lacking;
}

/** Makes the track hold `events`, keeping for undo only what changes. */
static bool set_events(project *work, const char *role, event_list *events, cqt_error *error) {
    event_list_sort(events);
    const event_list *old = project_events(work, role);
    event_list *removed = difference(old, events, error);
    event_list *added = removed ? difference(events, old, error) : NULL;
    const bool done = added && (event_list_all(removed).count + event_list_all(added).count == 0 ||
                                project_edit_events(work, role, removed, added, error));
    event_list_destroy(added);
    event_list_destroy(removed);
    return done;
}

static double rounded(double seconds) {
    return round(1e4 * seconds) / 1e4;
}

static scene_interval with_beats(scene_interval time, cqt_beats beats) {
    return beats.count ? widened(time, rounded(beats.beats[0].seconds),
                                 rounded(beats.beats[beats.count - 1].seconds))
                       : time;
}

bool project_set_beats(project *work, cqt_beats old, cqt_beats beats, cqt_error *error) {
    const scene_interval time = with_beats(
        with_beats(corrected_time(event_list_all(project_events(work, ROLE_BEATS))), old), beats);
    const timed_event span = {time.start_seconds, time.end_seconds, .text = "corrected"};
    event_list *events = event_list_create(error);
    bool done =
        events && (time.end_seconds <= time.start_seconds || event_list_add(events, span, error));
    for (size_t i = 0; done && i < beats.count; i++) {
        const double seconds = rounded(beats.beats[i].seconds);
        char number[12];
        snprintf(number, sizeof number, "%u", beats.beats[i].number);
        done = event_list_add(
            events, (timed_event){.start_seconds = seconds, .end_seconds = seconds, .text = number},
            error);
    }
    done = done && set_events(work, ROLE_BEATS, events, error);
    event_list_destroy(events);
    return done;
}

bool project_set_key(project *work, cqt_key key, cqt_error *error) {
    const cqt_name name = cqt_key_name(key, CQT_ASCII);
    event_list *events = event_list_of(&(timed_event){.text = name.text}, key.degrees != 0, error);
    const bool done = events && set_events(work, ROLE_KEY, events, error);
    event_list_destroy(events);
    return done;
}

bool project_name_chord(project *work, cqt_chord_span span, cqt_key key, cqt_error *error) {
    chord_list old = {0}, all = {0};
    event_list *events = event_list_create(error);
    bool done = events &&
                chords_corrected(project_events(work, ROLE_CHORDS), (cqt_chords){0}, &old, error) &&
                chords_overlay(chords_of(old), (cqt_chords){&span, 1}, &all, error);
    for (size_t i = 0; done && i < all.count; i++) {
        const cqt_name label = cqt_chord_label(all.spans[i].chord, key);
        done = event_list_add(events,
                              (timed_event){.start_seconds = all.spans[i].start_seconds,
                                            .end_seconds = all.spans[i].end_seconds,
                                            .text = label.text},
                              error);
    }
    done = done && set_events(work, ROLE_CHORDS, events, error);
    event_list_destroy(events);
    free(all.spans);
    free(old.spans);
    return done;
}
