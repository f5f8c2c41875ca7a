#include "app/analysis/music_track.h"

#include "app/analysis/beat_search.h"
#include "app/platform/job.h"
#include "app/project/note_edits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A file is searched within this of the view, then three times as far, and so on. */
#define FIRST_REACH_SECONDS 12.0

/* A live take is searched from some way back, and the start of each search is thrown away. */
#define LIVE_BACK_SECONDS 20.0
#define LIVE_KEPT_SECONDS 10.0
#define LIVE_BEATS_EVERY_SECONDS 1.0
#define LIVE_CHORDS_EVERY_SECONDS 0.25

#define NOTES_SHARE 0.85 /* Of the time that analysis takes. */

/** One run of the analysis, with its own copy of all that it reads. */
typedef struct music_search {
    background_job *task, *self;
    take_channel audio;
    cqt_source whole;
    double sample_rate;
    cqt_note_list notes, candidates;
    event_list *beat_edits;
    scene_interval time;
    double from_seconds; /**< What was found before this stays. */
    bool finds_beats;
    int64_t first_sample, samples;

    beat_list beats; /**< The old ones, and then the new. */
    cqt_chords *chords;
    cqt_key key;
} music_search;

static void search_destroy(music_search *search) {
    if (search) {
        job_destroy(search->task);
        take_destroy(search->audio.audio);
        cqt_notes_free(&search->notes);
        cqt_notes_free(&search->candidates);
        event_list_destroy(search->beat_edits);
        free(search->beats.beats);
        cqt_chords_destroy(search->chords);
        free(search);
    }
}

static bool read_stretch(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const music_search *search = context;
    return job_report(search->self, (double)first / (double)search->samples, error) &&
           search->whole.read(search->whole.context, search->first_sample + first, count, out,
                              error);
}

static bool search_beats(music_search *search, cqt_error *error) {
    const double origin = search->time.start_seconds;
    search->first_sample = llround(origin * search->sample_rate);
    search->samples =
        llround(search->time.end_seconds * search->sample_rate) - search->first_sample;
    const cqt_source source = {.read = read_stretch, .context = search, .samples = search->samples};
    beat_list found = {0}, *list = &search->beats;
    if (!beat_search(&source, search->sample_rate, origin, search->candidates, &found, error)) {
        return false;
    }
    cqt_beat *beats = reallocarray(list->beats, list->count + found.count + 1, sizeof *beats);
    if (beats) {
        list->beats = beats;
        list->count = search->from_seconds > 0
                          ? beats_between(beats_of(*list), 0, search->from_seconds).end
                          : 0;
        const double least = list->count ? beats[list->count - 1].seconds + 0.2 : 0;
        beats_append(list, beats_of(found), fmax(least, search->from_seconds - 0.1));
    }
    free(found.beats);
    return beats || cqt_out_of_memory(error);
}

static bool run_search(background_job *self, void *context, cqt_error *error) {
    music_search *search = context;
    const cqt_note_list notes = search->notes;
    beat_list corrected = {0};
    search->self = self;
    if ((search->finds_beats && !search_beats(search, error)) ||
        !beats_corrected(search->beat_edits, beats_of(search->beats), &corrected, error)) {
        return false;
    }
    size_t first = 0;
    while (first < notes.count && notes.notes[first].end_seconds < search->time.start_seconds) {
        first++;
    }
    search->key = cqt_find_key(notes.notes, notes.count);
    search->chords = cqt_find_chords(first ? notes.notes + first : notes.notes, notes.count - first,
                                     beats_of(corrected), search->time.end_seconds, error);
    free(corrected.beats);
    return search->chords != NULL;
}

static bool start_search(music_track *track, const note_track *notes, const project *work,
                         music_search wanted, cqt_error *error) {
    music_search *search = malloc(sizeof *search);
    if (!search) {
        return cqt_out_of_memory(error);
    }
    *search = wanted;
    search->audio = track->subject.source;
    take_retain(search->audio.audio);
    search->whole = take_source(&search->audio);
    search->sample_rate = take_format(search->audio.audio).sample_rate;
    event_list *edits = work ? project_events(work, ROLE_BEATS) : NULL;
    search->beat_edits = edits ? event_list_retain(edits) : NULL;
    if (!cqt_notes_append(&search->notes, notes->notes.notes, notes->notes.count, error) ||
        (search->finds_beats && !note_finder_copy(notes->finder, &search->candidates, error)) ||
        !beat_list_copy(beats_of(track->found_beats), &search->beats, error) ||
        !(search->task = job_start(run_search, search, error))) {
        search_destroy(search);
        return false;
    }
    track->search = search;
    track->note_revision = notes->revision;
    track->chords_outdated = false;
    return true;
}

static double take_seconds(const music_track *track) {
    take *audio = track->subject.source.audio;
    return (double)take_measure(audio).kept.end / take_format(audio).sample_rate;
}

/** The first whole second that the take still has. */
static double take_start_seconds(const music_track *track) {
    take *audio = track->subject.source.audio;
    return ceil((double)take_measure(audio).kept.first / take_format(audio).sample_rate);
}

static bool grows_live(const music_track *track) {
    return track->subject.live && take_measure(track->subject.source.audio).growing;
}

/** The widest stretch around the view whose notes are known. It may be empty. */
static scene_interval known_around(const note_track *notes, scene_interval view, double seconds) {
    scene_interval known = {0};
    for (int step = 0; known.start_seconds > 0 || known.end_seconds < seconds; step++) {
        const double reach = FIRST_REACH_SECONDS * pow(3, step);
        const scene_interval wider = {fmax(0, floor(fmin(view.start_seconds, seconds) - reach)),
                                      fmin(seconds, fmax(0, view.end_seconds) + reach)};
        if (!note_track_covers(notes, wider)) {
            break;
        }
        known = wider;
    }
    return known;
}

/** A live take is searched at its edge, and once throughout if the first search came late. */
static bool plan_live_search(const music_track *track, const note_track *notes,
                             music_search *plan) {
    const double seconds = take_seconds(track), first = take_start_seconds(track);
    const scene_interval heard = track->heard;
    const bool behind = seconds > heard.end_seconds + LIVE_BACK_SECONDS;
    const double from = fmax(first, floor(seconds - LIVE_BACK_SECONDS));
    const bool fills_in = !behind && heard.start_seconds > first &&
                          note_track_covers(notes, (scene_interval){first, seconds - 1});
    *plan = (music_search){
        .time = {fills_in ? first : from, seconds},
        .from_seconds = behind || fills_in || from <= heard.start_seconds
                            ? 0
                            : fmin(heard.end_seconds, seconds - LIVE_KEPT_SECONDS),
        .finds_beats = fills_in || seconds > heard.end_seconds + LIVE_BEATS_EVERY_SECONDS};
    return (plan->finds_beats || seconds > track->chords_end_seconds + LIVE_CHORDS_EVERY_SECONDS) &&
           note_track_covers(notes, (scene_interval){from, fmax(from, seconds - 1)});
}

/** Says whether a search is due, and what it covers. */
static bool plan_search(const music_track *track, const note_track *notes, scene_interval view,
                        music_search *plan) {
    const double seconds = take_seconds(track);
    const scene_interval heard = track->heard;
    const bool notes_changed = track->note_revision != notes->revision;
    *plan = (music_search){.time = {heard.start_seconds, track->chords_end_seconds}};
    if (!notes->finder) {
        return false;
    }
    if (track->chords_outdated && heard.end_seconds > 0) {
        return true;
    }
    if (grows_live(track)) {
        return plan_live_search(track, notes, plan);
    }
    const scene_interval known = known_around(notes, view, seconds);
    const double grown =
        (known.end_seconds - known.start_seconds) / (heard.end_seconds - heard.start_seconds + 1);
    const bool sees_unheard = fmax(view.start_seconds, 0) < heard.start_seconds ||
                              fmin(view.end_seconds, seconds) > heard.end_seconds;
    const bool wider =
        known.start_seconds < heard.start_seconds || known.end_seconds > heard.end_seconds;
    if (known.end_seconds > 0 && wider &&
        (grown > 2 || sees_unheard || note_track_is_complete(notes))) {
        *plan = (music_search){.time = known, .finds_beats = true};
        return true;
    }
    return notes_changed && heard.end_seconds > 0 && note_track_is_complete(notes);
}

static bool take_result(music_track *track, cqt_error *error) {
    music_search *search = track->search;
    chord_list fresh = {0}, joined = {0};

    const bool done = job_check(search->task, error) &&
                      chords_overlay(*search->chords, (cqt_chords){0}, &fresh, error);
    size_t first = 0;
    while (first < fresh.count && fresh.spans[first].end_seconds <= search->from_seconds) {
        first++;
    }
    if (done && first < fresh.count) {
        fresh.spans[first].start_seconds =
            fmax(fresh.spans[first].start_seconds, search->from_seconds);
    }
    const cqt_chords old =
        search->from_seconds > 0 ? chords_of(track->found_chords) : (cqt_chords){0};
    const bool taken =
        done &&
        chords_overlay(old, (cqt_chords){fresh.spans + first, fresh.count - first}, &joined, error);
    if (taken) {
        free(track->found_chords.spans);
        free(track->found_beats.beats);
        track->found_chords = joined;
        track->found_beats = search->beats;
        search->beats = (beat_list){0};
        track->found_key = search->key;
        track->chords_end_seconds = search->time.end_seconds;
    }
    if (taken && search->finds_beats) {
        track->heard = (scene_interval){search->from_seconds > 0 ? track->heard.start_seconds
                                                                 : search->time.start_seconds,
                                        search->time.end_seconds};
    }
    free(fresh.spans);
    search_destroy(search);
    track->search = NULL;
    return taken;
}

static bool correct(music_track *track, const project *work, cqt_error *error) {
    free(track->beats.beats);
    free(track->chords.spans);
    track->beats = (beat_list){0};
    track->chords = (chord_list){0};
    track->revision++;
    return beats_corrected(work ? project_events(work, ROLE_BEATS) : NULL,
                           beats_of(track->found_beats), &track->beats, error) &&
           chords_corrected(work ? project_events(work, ROLE_CHORDS) : NULL,
                            chords_of(track->found_chords), &track->chords, error);
}

/** Whether the project's beats, chords or notes have changed since the last call. */
static bool notice_edits(music_track *track, const project *work) {
    const char *const roles[] = {ROLE_BEATS, ROLE_CHORDS, ROLE_ADDED_NOTES, ROLE_REMOVED_NOTES};
    bool changed = false;
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        const project_track *edits = work ? project_find_role(work, roles[i]) : NULL;
        const uint64_t revision = edits ? edits->revision + 1 : 0;
        if (revision != track->edit_revisions[i]) {
            changed = true;
            track->chords_outdated |= strcmp(roles[i], ROLE_CHORDS) != 0;
        }
        track->edit_revisions[i] = revision;
    }
    return changed;
}

bool music_track_update(music_track *track, const note_track *notes, const project *work,
                        scene_interval view, cqt_error *error) {
    const take_channel old = track->subject.source, now = notes->subject.source;
    if (old.audio != now.audio || old.channel.kind != now.channel.kind ||
        old.channel.number != now.channel.number || track->subject.a4_hz != notes->subject.a4_hz) {
        music_track_free(track);
        track->subject = notes->subject;
        if (track->subject.source.audio) {
            take_retain(track->subject.source.audio);
        }
    }
    if (!track->subject.source.audio) {
        return true;
    }
    track->chords_outdated |= track->confidence != notes->confidence;
    track->confidence = notes->confidence;
    const bool found = track->search && job_is_done(track->search->task);
    bool done = !found || take_result(track, error);
    if (notice_edits(track, work) || found) {
        done = done && correct(track, work, error);
    }
    music_search plan;
    if (done && !track->search && !track->failed && plan_search(track, notes, view, &plan)) {
        done = start_search(track, notes, work, plan, error);
    }
    track->failed |= !done;
    return done;
}

void music_track_free(music_track *track) {
    search_destroy(track->search);
    take_destroy(track->subject.source.audio);
    free(track->beats.beats);
    free(track->chords.spans);
    free(track->found_beats.beats);
    free(track->found_chords.spans);
    const uint64_t revision = track->revision;
    memset(track, 0, sizeof *track);
    track->revision = revision + 1;
}

bool music_track_is_ready(const music_track *track, const note_track *notes) {
    music_search plan;
    return !track->subject.source.audio || track->failed ||
           (grows_live(track) && track->heard.end_seconds > 0) ||
           (!track->search && note_track_is_complete(notes) &&
            !plan_search(track, notes, (scene_interval){0}, &plan));
}

double music_track_progress(const music_track *track, const note_track *notes) {
    const music_search *search = track->search;
    const bool whole = track->heard.end_seconds > 0 && track->heard.start_seconds == 0 &&
                       track->heard.end_seconds >= take_seconds(track);
    if (!notes->finder || whole || music_track_is_ready(track, notes)) {
        return 1;
    }
    const bool last = search && search->finds_beats && note_track_is_complete(notes);
    return NOTES_SHARE * note_finder_progress(notes->finder) +
           (last ? (1 - NOTES_SHARE) * 0.95 * job_progress(search->task) : 0);
}

bool music_is_wanted(const user_settings *settings) {
    return settings->beats || settings->chords || settings->bar_axis;
}

cqt_key music_key_of(const user_settings *settings, const project *work, cqt_key found) {
    cqt_key key = settings->key;
    const int semitones = settings->naming.transpose_semitones;
    if (semitones) {
        key.tonic = cqt_pitch_class(key.tonic - semitones);
        key.flats = cqt_pitch_class(7 * (key.tonic + (cqt_key_is_minor(key) ? 3 : 0))) > 6;
    }
    return key_corrected(work, key.degrees ? key : found);
}

void music_track_show(const music_track *track, const user_settings *settings, const project *work,
                      scene_music *music) {
    *music = (scene_music){.shows_beats = settings->beats,
                           .shows_chords = settings->chords,
                           .bar_axis = settings->bar_axis,
                           .beats = beats_of(track->beats),
                           .chords = chords_of(track->chords),
                           .key = music_key_of(settings, work, track->found_key)};
}
