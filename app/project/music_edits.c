#include "app/project/music_edits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Found beats that go on for less than this beyond the project's are ones that were removed. */
#define UNSEEN_SECONDS 4.0
#define LEAST_BEAT_SECONDS 0.01

enum { MOST_BAR_BEATS = 1000 };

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

static void append_beats(beat_list *list, cqt_beats beats, double from_seconds, double to_seconds) {
    const beat_range range = beats_between(beats, from_seconds, to_seconds);
    for (size_t i = range.first; i < range.end; i++) {
        list->beats[list->count++] = beats.beats[i];
    }
}

bool beats_corrected(const event_list *edits, cqt_beats found, beat_list *out, cqt_error *error) {
    const event_span all = event_list_all(edits);
    if (!all.count) {
        return beat_list_copy(found, out, error);
    }
    *out = (beat_list){calloc(all.count + found.count, sizeof *out->beats), 0};
    if (!out->beats) {
        return cqt_out_of_memory(error);
    }
    const double first = all.events[0].start_seconds,
                 last = all.events[all.count - 1].start_seconds;
    const double margin = found.count > 1 ? 0.5 * 60 / cqt_beats_tempo(found) : UNSEEN_SECONDS;
    if (found.count && found.beats[0].seconds < first - UNSEEN_SECONDS) {
        append_beats(out, found, 0, first - margin);
    }
    for (size_t i = 0; i < all.count; i++) {
        const double seconds = all.events[i].start_seconds;
        const unsigned long number = strtoul(all.events[i].text, NULL, 10);
        if (!out->count || seconds > out->beats[out->count - 1].seconds + LEAST_BEAT_SECONDS) {
            out->beats[out->count++] =
                (cqt_beat){seconds, number && number < MOST_BAR_BEATS ? (unsigned)number : 1};
        }
    }
    if (found.count && found.beats[found.count - 1].seconds > last + UNSEEN_SECONDS) {
        append_beats(out, found, last + margin, INFINITY);
    }
    return true;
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

bool project_set_beats(project *work, cqt_beats beats, cqt_error *error) {
    event_list *events = event_list_create(error);
    bool done = events != NULL;
    for (size_t i = 0; done && i < beats.count; i++) {
        const double seconds = round(1e4 * beats.beats[i].seconds) / 1e4;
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
