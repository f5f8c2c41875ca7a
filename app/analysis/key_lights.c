#include "app/analysis/key_lights.h"

#include <math.h>
#include <string.h>

/** A note this far under the strongest is dark. */
static const float LIT_RANGE_DB = 20;
/** So is one this near to the floor, such as an echo; above that it brightens over LIT_RANGE_DB. */
static const float FAINT_DB = 20;
/** A peak counts if it is this many times stronger than the valleys beside it. They are sought at
 *  least this far away, which is beyond a note on the next key. */
static const float PROMINENCE = 3;
static const double VALLEY_SEMITONES = 1.75;
/** An overtone counts as this share of its fundamental at most. */
static const float OVERTONE_GAIN = 0.2F;
/** A pitch heard with this confidence is one voice. */
static const float CLEAR_CONFIDENCE = 0.8F;
/** A chord repeats itself too, at a root that nobody plays. A note that is played has a fundamental
 *  of this share of the strongest level, or else all but one of its first harmonics have this. */
static const float LEAST_FUNDAMENTAL = 0.05F, LEAST_HARMONIC = 0.03F;
enum { FIRST_HARMONICS = 7 };
/** How far the skirts of a partial reach, at an onset. */
static const double SKIRT_SEMITONES = 1.5;

/** A note or a peak under this share of the strongest level has stopped. */
static const float LEAST_HELD = 0.15F;
static const float DIMMEST_NOTE = 0.55F;
/** A note that lasts to the end of the audio ends a little short of it. */
static const double END_SLACK_SECONDS = 0.03;
/** A shorter flash is not seen. */
static const double LEAST_LIT_SECONDS = 0.12;

/** From a note to its overtones. */
static const int OVERTONE_SEMITONES[] = {12, 19, 24, 28, 31, 34, 36, 38, 40};
enum { OVERTONES = sizeof OVERTONE_SEMITONES / sizeof *OVERTONE_SEMITONES };

/** The weakest magnitude on one side of a peak: within reach, or on the way down from there. */
static float valley(const float *magnitudes, const cqt_params *params, ptrdiff_t bin,
                    ptrdiff_t step) {
    const double reach = VALLEY_SEMITONES * params->bins_per_octave / 12;
    float weakest = INFINITY;
    for (ptrdiff_t at = bin + step, gone = 1; at >= 0 && at < (ptrdiff_t)params->bins &&
                                              ((double)gone <= reach || magnitudes[at] <= weakest);
         at += step, gone++) {
        weakest = fminf(weakest, magnitudes[at]);
    }
    return isinf(weakest) ? 0 : weakest;
}

static bool is_peak(const float *magnitudes, const cqt_params *params, ptrdiff_t bin) {
    const float own = magnitudes[bin];
    return (bin == 0 || own > magnitudes[bin - 1]) &&
           (bin + 1 == (ptrdiff_t)params->bins || own >= magnitudes[bin + 1]) &&
           own > PROMINENCE *
                     fmaxf(valley(magnitudes, params, bin, -1), valley(magnitudes, params, bin, 1));
}

/** A note's peak, played down if it may be an overtone of a note that is not far weaker. */
static float own_magnitude(const float peaks[SCENE_NOTES], int note) {
    for (size_t i = OVERTONES; i-- > 0;) {
        const int fundamental = note - OVERTONE_SEMITONES[i];
        const float lower = fundamental >= 0 ? peaks[fundamental] : 0;
        if (lower > OVERTONE_GAIN * peaks[note]) {
            return OVERTONE_GAIN * fminf(lower, peaks[note]);
        }
    }
    return peaks[note];
}

sounding_notes notes_find(const float *magnitudes, const cqt_params *params, double a4_hz) {
    const double lowest = cqt_hz_to_note(params->fmin_hz, a4_hz);
    const ptrdiff_t bins = (ptrdiff_t)params->bins;
    sounding_notes sounding = {0};
    for (ptrdiff_t bin = 0; bin < bins; bin++) {
        const long note = lround(lowest + 12.0 * (double)bin / params->bins_per_octave);
        if (note < 0 || note >= SCENE_NOTES) {
            continue;
        }
        sounding.levels[note] = fmaxf(sounding.levels[note], magnitudes[bin]);
        if (is_peak(magnitudes, params, bin)) {
            sounding.peaks[note] = fmaxf(sounding.peaks[note], magnitudes[bin]);
        }
    }
    return sounding;
}

static float greatest(const float *magnitudes, size_t count) {
    float strongest = 0;
    for (size_t i = 0; i < count; i++) {
        strongest = fmaxf(strongest, magnitudes[i]);
    }
    return strongest;
}

/** Gives the note of `hz` the strongest of its partials, and darkens all on or beside them. */
static void gather_partials(const float levels[SCENE_NOTES], double hz, double a4_hz,
                            float notes[SCENE_NOTES]) {
    float strongest = 0;
    for (int note = 0; note < SCENE_NOTES; note++) {
        const double ratio = cqt_note_to_hz(note, a4_hz) / hz;
        if (fabs(12 * log2(ratio / fmax(1, round(ratio)))) < SKIRT_SEMITONES) {
            strongest = fmaxf(strongest, levels[note]);
            notes[note] = 0;
        }
    }
    notes[cqt_nearest_note(hz, a4_hz).number] = strongest;
}

static float level_at(const float levels[SCENE_NOTES], double hz, double a4_hz) {
    const int note = cqt_nearest_note(hz, a4_hz).number;
    return note < SCENE_NOTES ? levels[note] : 0;
}

static bool is_played(const float levels[SCENE_NOTES], double hz, double a4_hz) {
    const float strongest = greatest(levels, SCENE_NOTES);
    int missing = 0;
    for (int harmonic = 1; harmonic <= FIRST_HARMONICS; harmonic++) {
        missing += level_at(levels, harmonic * hz, a4_hz) <= LEAST_HARMONIC * strongest;
    }
    return missing <= 1 || level_at(levels, hz, a4_hz) > LEAST_FUNDAMENTAL * strongest;
}

static float unit(float value) {
    return fminf(1, fmaxf(0, value));
}

static void light(const float *magnitudes, size_t count, float floor_db, float *lights) {
    const float strongest = greatest(magnitudes, count);
    const float dark_db = fmaxf(floor_db + FAINT_DB, 20 * log10f(strongest) - LIT_RANGE_DB);
    for (size_t i = 0; i < count; i++) {
        lights[i] = unit((20 * log10f(magnitudes[i]) - dark_db) / LIT_RANGE_DB);
    }
}

/** The one note that stands out of the spectrum, or 0. */
static int lone_peak(const sounding_notes *sounding) {
    const float least = LEAST_HELD * greatest(sounding->levels, SCENE_NOTES);
    int found = 0, count = 0;
    for (int note = 0; note < SCENE_NOTES; note++) {
        if (sounding->peaks[note] > least && (!count || note > found + 1)) {
            found = note;
            count++;
        }
    }
    return count == 1 ? found : 0;
}

/** The quick reading. Returns the note that is clearly heard by itself, or 0. */
static int light_spectrum(const sounding_notes *sounding, cqt_pitch heard, render_scene *scene) {
    const double a4_hz = scene->naming.a4_hz;
    const float *levels = sounding->levels;
    float notes[SCENE_NOTES], classes[CQT_PITCH_CLASSES];
    for (int note = 0; note < SCENE_NOTES; note++) {
        notes[note] = own_magnitude(sounding->peaks, note);
    }
    const int melody = cqt_nearest_note(heard.hz, a4_hz).number;
    const bool pitched = melody > 0 && melody < SCENE_NOTES && is_played(levels, heard.hz, a4_hz);
    if (pitched && heard.confidence >= CLEAR_CONFIDENCE) {
        gather_partials(levels, heard.hz, a4_hz, notes);
    }
    cqt_chroma(notes, SCENE_NOTES, cqt_note_to_hz(0, a4_hz), CQT_PITCH_CLASSES, a4_hz, classes);
    light(notes, SCENE_NOTES, scene->floor_db, scene->key_lights);
    light(classes, CQT_PITCH_CLASSES, scene->floor_db, scene->chroma.levels);
    /* The tuner knows a melody from an overtone, and hears a fundamental that is missing. */
    if (pitched) {
        scene->key_lights[melody] = scene->chroma.levels[cqt_pitch_class(melody)] = 1;
    }
    return pitched && heard.confidence >= CLEAR_CONFIDENCE ? melody : 0;
}

/** The strongest of a note's first four partials. */
static float partials_level(const float levels[SCENE_NOTES], int note) {
    return fmaxf(fmaxf(levels[note], levels[note + 12]),
                 fmaxf(levels[note + 19], levels[note + 24]));
}

static void light_note(render_scene *scene, int note, float brightness) {
    float *chroma = &scene->chroma.levels[cqt_pitch_class(note)];
    scene->key_lights[note] = fmaxf(scene->key_lights[note], brightness);
    *chroma = fmaxf(*chroma, brightness);
}

/** Lists the notes that sound at the time of the spectrum, or were last heard to. */
static size_t list_sounding(const render_scene *scene, int sounding[CQT_HEARD_NOTES]) {
    const scene_notes *all = &scene->notes;
    const double time = fmin(scene->spectrum.time_seconds, all->edge_seconds);
    size_t count = 0;
    for (size_t i = 0; all->light_keys && i < all->count && all->notes[i].start_seconds <= time;
         i++) {
        const cqt_heard_note *note = &all->notes[i];
        if ((note->end_seconds + END_SLACK_SECONDS > time ||
             note->start_seconds + LEAST_LIT_SECONDS > time) &&
            count < CQT_HEARD_NOTES &&
            (unsigned)note->note - CQT_LOWEST_HEARD_NOTE < CQT_HEARD_NOTES) {
            sounding[count++] = note->note;
        }
    }
    return count;
}

/** Keeps those of the notes last heard at a live edge that have not stopped since. */
static size_t keep_held(const sounding_notes *sounding, float floor_db, int *notes, size_t count) {
    const float least = fmaxf(LEAST_HELD * greatest(sounding->levels, SCENE_NOTES),
                              powf(10, (floor_db + FAINT_DB) / 20));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (sounding->levels[notes[i]] > least) {
            notes[kept++] = notes[i];
        }
    }
    return kept;
}

/** The spectrum without the peaks that are overtones of these notes. */
static sounding_notes unexplained(sounding_notes sounding, const int *notes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < OVERTONES && notes[i] + OVERTONE_SEMITONES[j] < SCENE_NOTES; j++) {
            sounding.peaks[notes[i] + OVERTONE_SEMITONES[j]] = 0;
        }
    }
    return sounding;
}

void notes_light(const sounding_notes *sounding, cqt_pitch heard, render_scene *scene) {
    int notes[CQT_HEARD_NOTES];
    size_t count = list_sounding(scene, notes);
    const bool past_edge = scene->spectrum.time_seconds > scene->notes.edge_seconds;
    count = past_edge ? keep_held(sounding, scene->floor_db, notes, count) : count;
    const sounding_notes rest = unexplained(*sounding, notes, count);
    const int voice = light_spectrum(&rest, heard, scene);
    if (scene->notes.light_keys && !past_edge) {
        /* With no notes, a lone tone is still shown: one that glides, or lies beyond the piano. */
        const int tone = voice ? voice : lone_peak(sounding);
        const float brightness = count || !tone ? 0 : scene->key_lights[tone];
        memset(scene->key_lights, 0, sizeof scene->key_lights);
        memset(scene->chroma.levels, 0, sizeof scene->chroma.levels);
        light_note(scene, tone, brightness);
    }
    const float strongest = greatest(sounding->levels, SCENE_NOTES);
    for (size_t i = 0; i < count; i++) {
        const float db = 20 * log10f(partials_level(sounding->levels, notes[i]) / strongest);
        light_note(scene, notes[i],
                   DIMMEST_NOTE + (1 - DIMMEST_NOTE) * unit(1 + db / LIT_RANGE_DB));
    }
}
