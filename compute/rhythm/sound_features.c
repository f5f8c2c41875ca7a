#include "compute/memory.h"
#include "compute/rhythm/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOWEST_NOTE = 27,
    BANDS = 6,
    BAND_ROWS = 15, /* A row is a semitone. */
    ROWS = BANDS * BAND_ROWS,
    CHROMA_FIRST_ROW = 21,
    CHROMA_END_ROW = 69,
    BLOCK_FRAMES = 512,
    SPREAD_SECONDS = 3,
};

/* Places in a frame's `sound`. The first three have a value for each band. */
enum { FLUX = 0, RISE = BANDS, LEVEL = 2 * BANDS, CHANGE = 3 * BANDS };

#define SILENCE_DB (-140.0F)
#define RANGE_DB 60.0F     /* What lies further under the recent peak counts as silence. */
#define PEAK_FALL_DB 0.06F /* In a frame. */
#define DB_TO_EXPONENT 0.1151293F

typedef struct {
    float previous_db[ROWS], peak_db;
    beat_frame *frames;
    chroma_frame *chroma;
} sound_reader;

static float larger(float a, float b) {
    return a > b ? a : b;
}

void spread_maximum(float *values, size_t count) {
    const size_t second = BEAT_FRAMES_PER_SECOND, slots = 2 * SPREAD_SECONDS + 1;
    float recent[2 * SPREAD_SECONDS + 1] = {0};
    for (size_t ahead = 0; ahead * second < count + SPREAD_SECONDS * second; ahead++) {
        float greatest = 0;
        for (size_t i = ahead * second; i < smaller_size(count, (ahead + 1) * second); i++) {
            greatest = larger(greatest, values[i]);
        }
        recent[ahead % slots] = greatest;
        if (ahead < SPREAD_SECONDS) {
            continue;
        }
        for (size_t slot = 0; slot < slots; slot++) {
            greatest = larger(greatest, recent[slot]);
        }
        const size_t first = (ahead - SPREAD_SECONDS) * second;
        for (size_t i = first; i < smaller_size(count, first + second); i++) {
            values[i] = greatest;
        }
    }
}

float chroma_change(const chroma_frame *chroma, size_t count, size_t at, size_t span) {
    chroma_frame sides[2] = {0};
    for (size_t i = at > span ? at - span : 0; i < smaller_size(count, at + span); i++) {
        for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
            sides[i >= at].classes[c] += chroma[i].classes[c];
        }
    }
    double both = 0, before = 0, after = 0;
    for (int c = 0; c < CQT_PITCH_CLASSES; c++) {
        both += (double)sides[0].classes[c] * sides[1].classes[c];
        before += (double)sides[0].classes[c] * sides[0].classes[c];
        after += (double)sides[1].classes[c] * sides[1].classes[c];
    }
    return after > 0 ? (float)(1 - both / (sqrt(before * after) + 1e-30)) : 0;
}

/** Leaves rises and levels as amplitudes, to be scaled once the loudness around them is known. */
static void read_column(sound_reader *reader, size_t index, const float *db) {
    for (int row = 0; row < ROWS; row++) {
        reader->peak_db = larger(reader->peak_db, db[row]);
    }
    const float floor_db = larger(SILENCE_DB, reader->peak_db - RANGE_DB);
    reader->peak_db -= PEAK_FALL_DB;
    float *sound = reader->frames[index].sound;
    for (int row = 0; row < ROWS; row++) {
        if (db[row] > floor_db) {
            const float before_db = larger(floor_db, reader->previous_db[row]);
            const float amplitude = expf(DB_TO_EXPONENT * db[row]);
            const float rise_db = larger(0, db[row] - before_db);
            const int band = row / BAND_ROWS;
            sound[FLUX + band] += rise_db / (8 * BAND_ROWS);
            sound[RISE + band] += amplitude * (1 - expf(-DB_TO_EXPONENT * rise_db));
            sound[LEVEL + band] += amplitude;
            if (row >= CHROMA_FIRST_ROW && row < CHROMA_END_ROW) {
                reader->chroma[index].classes[row % CQT_PITCH_CLASSES] += amplitude;
            }
        }
    }
    memcpy(reader->previous_db, db, sizeof reader->previous_db);
}

static bool read_columns(sound_reader *reader, cqt_engine *engine, const cqt_source *source,
                         double sample_rate, size_t count, cqt_error *error) {
    const double frame_samples = sample_rate / BEAT_FRAMES_PER_SECOND;
    const cqt_grid grid = {.origin_sample = -frame_samples / 2,
                           .samples_per_column = frame_samples,
                           .low_hz = cqt_note_to_hz(LOWEST_NOTE - 0.5, 0),
                           .high_hz = cqt_note_to_hz(LOWEST_NOTE + ROWS - 0.5, 0),
                           .rows = ROWS};
    for (size_t first = 0; first < count; first += BLOCK_FRAMES) {
        const size_t columns = smaller_size(BLOCK_FRAMES, count - first);
        cqt_patch *patch = cqt_paint(engine, source, &grid, (int64_t)first, columns, error);
        const float *db = patch ? cqt_patch_values(patch, error) : NULL;
        for (size_t i = 0; db && i < columns; i++) {
            read_column(reader, first + i, db + i * ROWS);
        }
        cqt_patch_destroy(patch);
        if (!db) {
            return false;
        }
    }
    return true;
}

static void scale_frames(const sound_reader *reader, float *loudest, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (int band = 0; band < BANDS; band++) {
            loudest[i] = larger(loudest[i], reader->frames[i].sound[LEVEL + band]);
        }
    }
    spread_maximum(loudest, count);
    for (size_t i = 0; i < count; i++) {
        float *sound = reader->frames[i].sound;
        for (int band = 0; loudest[i] > 0 && band < BANDS; band++) {
            sound[FLUX + band] = sqrtf(sound[FLUX + band]);
            sound[RISE + band] = 2 * sqrtf(sound[RISE + band] / loudest[i]);
            sound[LEVEL + band] = sqrtf(sound[LEVEL + band] / loudest[i]);
        }
        sound[CHANGE] = sqrtf(larger(0, chroma_change(reader->chroma, count, i, 12)));
        sound[CHANGE + 1] = sqrtf(larger(0, chroma_change(reader->chroma, count, i, 45)));
    }
}

bool beat_sound_starts(const beat_frame *frame) {
    for (int band = 0; band < BANDS; band++) {
        if (frame->sound[RISE + band] > 0.8F && frame->sound[FLUX + band] > 0.7F) {
            return true;
        }
    }
    return false;
}

bool beat_sound_features(const cqt_source *source, double sample_rate, beat_frame *frames,
                         size_t count, cqt_error *error) {
    const double top_hz = cqt_note_to_hz(LOWEST_NOTE + ROWS - 0.75, 0);
    const cqt_params params = {.sample_rate = sample_rate,
                               .fmin_hz = cqt_note_to_hz(LOWEST_NOTE, 0),
                               .fmax_hz = top_hz < 0.45 * sample_rate ? top_hz : 0,
                               .bins_per_octave = 24,
                               .gamma_hz = 15};
    sound_reader reader = {.peak_db = SILENCE_DB, .frames = frames};
    for (int row = 0; row < ROWS; row++) {
        reader.previous_db[row] = SILENCE_DB;
    }
    reader.chroma = calloc(count + 1, sizeof *reader.chroma);
    float *loudest = calloc(count + 1, sizeof *loudest);
    const cqt_device_options options = {.backend = CQT_BACKEND_CPU, .threads = 1};
    const bool allocated = (reader.chroma && loudest) || cqt_out_of_memory(error);
    cqt_plan *plan = allocated ? cqt_plan_create(&params, error) : NULL;
    cqt_device *device = plan ? cqt_device_open(&options, error) : NULL;
    cqt_engine *engine = device ? cqt_engine_create(device, plan, error) : NULL;
    const bool done = engine && read_columns(&reader, engine, source, sample_rate, count, error);
    if (done) {
        scale_frames(&reader, loudest, count);
    }
    cqt_engine_destroy(engine);
    cqt_device_close(device);
    cqt_plan_destroy(plan);
    free(loudest);
    free(reader.chroma);
    return done;
}
