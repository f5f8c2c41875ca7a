/** The notes of a contour. The segmenter labels by semitones, so it cuts a note that lies or drifts
 *  between two of them. Such pieces are joined again here. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tonefall/measure.h>

#define HOP_SECONDS 0.005

#define STRIKE_SECONDS 0.05
#define STEADY_LEVEL 0.75F
#define SWING_SECONDS 0.2 /* Half a cycle of the slowest vibrato. */
#define SETTLED_SECONDS 0.3
#define SAME_NOTE_CENTS 60.0
#define SMALLEST_STEP_CENTS 30.0
#define GLIDE_SECONDS 0.2
#define GLIDE_CENTS_PER_SECOND 500.0
#define SCOOP_SECONDS 0.14
#define SCOOP_CENTS 350.0
#define UNSTEADY_CENTS_PER_SECOND 200.0

/* Fewer swings might be a melody, and count as vibrato only if the whole measures as such. */
enum { CERTAIN_SWINGS = 5 };
#define USUAL_VIBRATO_HZ 3.9
#define LEAST_CYCLES 1.7

size_t cqt_contour_hop_samples(double sample_rate) {
    return (size_t)fmax(1, fmin(CQT_MAX_SAMPLE_RATE, round(HOP_SECONDS * sample_rate)));
}

static bool read_memory(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)error;
    const cqt_audio *audio = context;
    memcpy(out, audio->samples + first, count * sizeof *out);
    return true;
}

bool cqt_contour_track(const float *samples, size_t count, double sample_rate, cqt_contour *contour,
                       cqt_error *error) {
    if (!contour || (count && !samples)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "no audio to track");
    }
    *contour = (cqt_contour){0};
    cqt_tracker *tracker = cqt_tracker_create(sample_rate, error);
    if (!tracker) {
        return false;
    }
    cqt_audio audio = {samples, count, 0};
    const cqt_source source = {.read = read_memory, .context = &audio, .samples = (int64_t)count};
    const size_t hop = cqt_contour_hop_samples(sample_rate), steps = count / hop + 1;
    cqt_pitch *pitches = calloc(steps, sizeof *pitches);
    const bool done = pitches ? cqt_track(tracker, &source, 0, hop, steps, pitches, error)
                              : cqt_out_of_memory(error);
    cqt_tracker_destroy(tracker);
    if (!done) {
        free(pitches);
        return false;
    }
    *contour = (cqt_contour){pitches, steps, 0, (double)hop / sample_rate};
    return true;
}

void cqt_contour_release(cqt_contour *contour) {
    if (contour) {
        free(contour->pitches);
        *contour = (cqt_contour){0};
    }
}

typedef struct {
    cqt_note_event *items;
    size_t count, capacity;
} piece_list;

static bool add_piece(piece_list *pieces, cqt_note_event piece, double origin, cqt_error *error) {
    if (pieces->count == pieces->capacity) {
        const size_t capacity = 64 + 2 * pieces->capacity;
        cqt_note_event *items = realloc(pieces->items, capacity * sizeof *items);
        if (!items) {
            return cqt_out_of_memory(error);
        }
        *pieces = (piece_list){items, pieces->count, capacity};
    }
    piece.start_seconds += origin;
    piece.end_seconds += origin;
    pieces->items[pieces->count++] = piece;
    return true;
}

static bool find_pieces(cqt_contour contour, double a4_hz, piece_list *pieces, cqt_error *error) {
    cqt_segmenter *segmenter = cqt_segmenter_create(contour.step_seconds, a4_hz, error);
    bool fine = segmenter != NULL;
    cqt_note_event piece;
    for (size_t i = 0; fine && i < contour.count; i++) {
        fine = !cqt_segmenter_push(segmenter, contour.pitches[i], &piece) ||
               add_piece(pieces, piece, contour.start_seconds, error);
    }
    while (fine && cqt_segmenter_finish(segmenter, &piece)) {
        fine = add_piece(pieces, piece, contour.start_seconds, error);
    }
    cqt_segmenter_destroy(segmenter);
    return fine;
}

static bool level_is_steady(cqt_contour contour, double seconds) {
    const double step = (seconds - contour.start_seconds) / contour.step_seconds;
    const double reach = STRIKE_SECONDS / contour.step_seconds;
    float lowest = INFINITY, highest = 0;
    for (size_t i = (size_t)fmax(0, step - reach); i < contour.count && (double)i < step + reach;
         i++) {
        const cqt_pitch pitch = contour.pitches[i];
        lowest = fminf(lowest, pitch.amplitude * pitch.confidence);
        highest = fmaxf(highest, pitch.amplitude * pitch.confidence);
    }
    return lowest > STEADY_LEVEL * highest;
}

/** Whether one piece passes into the next without being struck anew. */
static bool is_slur(const cqt_note_event *piece, cqt_contour contour) {
    return piece[1].start_seconds - piece[0].end_seconds < 1.5 * contour.step_seconds &&
           (piece[1].note != piece[0].note || level_is_steady(contour, piece->end_seconds));
}

/** How many pieces from this one on are one note whose vibrato swings between two labels. */
static size_t count_swings(const cqt_note_event *pieces, size_t count, cqt_contour contour) {
    size_t taken = 1;
    while (taken < count && is_slur(&pieces[taken - 1], contour) &&
           abs(pieces[taken].note - pieces[taken - 1].note) == 1) {
        const cqt_note_event *inner = &pieces[taken - 1];
        if (taken > 1 && (pieces[taken].note != inner[-1].note ||
                          inner->end_seconds - inner->start_seconds > SWING_SECONDS)) {
            break;
        }
        taken++;
    }
    if (taken >= CERTAIN_SWINGS || taken < 3) {
        return taken < 3 ? 1 : taken;
    }
    cqt_measurement whole = {0};
    cqt_measure_span(contour, pieces->start_seconds, pieces[taken - 1].end_seconds, &whole, NULL);
    const double cycles = whole.vibrato_hz * (whole.held_end_seconds - whole.held_start_seconds);
    return whole.vibrato_hz >= USUAL_VIBRATO_HZ && cycles >= LEAST_CYCLES ? taken : 1;
}

static double length_of(const cqt_measurement *note) {
    return note->end_seconds - note->start_seconds;
}

/** Where the note's line lies at `seconds`, in cents from an arbitrary pitch. */
static double cents_at(const cqt_measurement *note, double seconds) {
    const double middle = (note->held_start_seconds + note->held_end_seconds) / 2;
    const bool settled = length_of(note) >= SETTLED_SECONDS &&
                         fabs(note->drift_cents_per_second) < UNSTEADY_CENTS_PER_SECOND;
    const double drift = settled ? note->drift_cents_per_second : 0;
    return 1200 * log2(note->hz) + drift * (seconds - middle);
}

/** Whether a short piece is on its way to a longer neighbour, or from it. At the `edge` of a phrase
 *  any unsteady one is, as vibrato may hide which way it goes. */
static bool is_glide(const cqt_measurement *piece, const cqt_measurement *note, double rise,
                     bool edge) {
    const double drift = piece->drift_cents_per_second * copysign(1, rise);
    const double unsteady = note->vibrato_hz > 0 ? 0 : UNSTEADY_CENTS_PER_SECOND;
    return length_of(piece) < GLIDE_SECONDS && length_of(note) > 2 * length_of(piece) &&
           (drift > GLIDE_CENTS_PER_SECOND || (edge && length_of(piece) < SCOOP_SECONDS &&
                                               fabs(rise) < SCOOP_CENTS && fabs(drift) > unsteady));
}

static bool are_one_note(const cqt_measurement *a, const cqt_measurement *b, bool opens,
                         bool closes) {
    const double rise = cents_at(b, a->end_seconds) - cents_at(a, a->end_seconds);
    const double swing = fmax(a->vibrato_cents, b->vibrato_cents);
    const double shorter = fmin(length_of(a), length_of(b));
    if (shorter >= SETTLED_SECONDS) {
        return fabs(rise) < fmin(SAME_NOTE_CENTS, SMALLEST_STEP_CENTS + swing / 2);
    }
    return fabs(rise) < SAME_NOTE_CENTS + (shorter < SWING_SECONDS ? swing / 2 : 0) ||
           is_glide(a, b, rise, opens) || is_glide(b, a, rise, closes);
}

static bool join_pieces(cqt_contour contour, const piece_list *pieces, cqt_measurements *found,
                        cqt_error *error) {
    size_t phrase = 0; /* The first of the notes that are slurred to the present one. */
    for (size_t i = 0, taken; i < pieces->count; i += taken) {
        const cqt_note_event *piece = &pieces->items[i];
        taken = count_swings(piece, pieces->count - i, contour);
        const cqt_note_event *last = &piece[taken - 1];
        const bool closes = i + taken == pieces->count || !is_slur(last, contour);
        cqt_measurement *note = &found->notes[found->count];
        bool fine = cqt_measure_span(contour, piece->start_seconds, last->end_seconds, note, error);
        while (fine && note->hz > 0 && found->count > phrase &&
               are_one_note(note - 1, note, found->count == phrase + 1, closes)) {
            note = &found->notes[--found->count];
            fine = cqt_measure_span(contour, note->start_seconds, last->end_seconds, note, error);
        }
        if (!fine) {
            return false;
        }
        found->count += note->hz > 0;
        phrase = closes ? found->count : phrase;
    }
    return true;
}

bool cqt_measure_notes(cqt_contour contour, double a4_hz, cqt_measurements *found,
                       cqt_error *error) {
    if (!found || (contour.count && !contour.pitches)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "no contour to measure");
    }
    *found = (cqt_measurements){0};
    piece_list pieces = {0};
    bool done = find_pieces(contour, a4_hz, &pieces, error);
    if (done) {
        found->notes = calloc(pieces.count + 1, sizeof *found->notes);
        done =
            found->notes ? join_pieces(contour, &pieces, found, error) : cqt_out_of_memory(error);
    }
    free(pieces.items);
    if (!done) {
        cqt_measurements_release(found);
    }
    return done;
}

void cqt_measurements_release(cqt_measurements *found) {
    if (found) {
        free(found->notes);
        *found = (cqt_measurements){0};
    }
}
