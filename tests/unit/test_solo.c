/* Soloing and muting notes with their overtones. */
#include "app/sound/filter/filtered_take.h"
#include "tests/unit/recordings.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 44100, SAMPLES = RATE, VOICES = 3, MIXES = 60 };

static const struct {
    const char *name;
    int note;
} NOTES[] = {
    {"piano-A0", 21},           {"piano-C1", 24},
    {"piano-Fs1", 30},          {"piano-Ds2", 39},
    {"piano-A2", 45},           {"piano-C4", 60},
    {"piano-A4", 69},           {"piano-Fs5", 78},
    {"piano-Ds6", 87},          {"piano-A7", 105},
    {"piano-vsco-C8", 108},     {"bass-electric-E1", 28},
    {"bass-electric-G1", 31},   {"bass-electric-As2", 46},
    {"cello-C2", 36},           {"cello-G2", 43},
    {"cello-D3", 50},           {"cello-A4", 69},
    {"violin-G3", 55},          {"violin-A4", 69},
    {"violin-E5", 76},          {"violin-C7", 96},
    {"flute-C4", 60},           {"flute-A5", 81},
    {"flute-E6", 88},           {"trumpet-F3", 53},
    {"trumpet-As4", 70},        {"trumpet-C6", 84},
    {"guitar-acoustic-E2", 40}, {"guitar-acoustic-A2", 45},
    {"guitar-acoustic-G3", 55}, {"guitar-acoustic-E4", 64},
    {"organ-C2", 36},           {"organ-Fs3", 54},
    {"organ-A5", 81},           {"tuba-F1", 29},
    {"tuba-As1", 34},           {"tuba-D3", 50},
    {"clarinet-D3", 50},        {"clarinet-F5", 77},
};
enum { NOTE_COUNT = sizeof NOTES / sizeof *NOTES };

/** The mix through these lists, which are released. Free it. */
static float *filter(const float *mix, hearing how) {
    take *audio = take_create((audio_format){RATE, 1}, 0, NULL);
    assert_true(take_append(audio, mix, SAMPLES, NULL));
    take_finish(audio);
    filtered_take *filtered = filtered_take_create(audio, &how, NULL);
    const audio_reader output = filtered_take_output(filtered);
    float *heard = malloc(sizeof(float[SAMPLES]));
    assert_true(output.read(output.context, 0, SAMPLES, heard, NULL));
    filtered_take_destroy(filtered);
    take_destroy(audio);
    hearing_release(&how);
    return heard;
}

static double distortion_db(const float *wanted, const float *heard) {
    double signal = 0, noise = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        signal += wanted[i] * wanted[i];
        noise += pow(wanted[i] - heard[i], 2);
    }
    return 10 * log10(signal / noise);
}

/** The recording's first second, at a power of 0.01. */
static float *read_note(size_t index) {
    char name[64];
    snprintf(name, sizeof name, "notes/%s.ogg", NOTES[index].name);
    float *samples = read_recording(name, SAMPLES, RATE);
    double energy = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        energy += samples[i] * samples[i];
    }
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i] *= (float)(0.1 / sqrt(energy / SAMPLES));
    }
    return samples;
}

static void one_of_three_real_notes_is_soloed(void **state) {
    (void)state;
    float *notes[NOTE_COUNT];
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        notes[i] = read_note(i);
    }
    double gains_db[2] = {0};
    uint64_t seed = 14;
    for (size_t trial = 0; trial < MIXES; trial++) {
        float *mix = calloc(SAMPLES, sizeof *mix);
        timed_event events[VOICES];
        size_t picked[VOICES];
        for (size_t v = 0; v < VOICES; v++) {
            do {
                picked[v] = (size_t)(random_unit(&seed) * NOTE_COUNT);
            } while (v > 0 && (NOTES[picked[v]].note == NOTES[picked[0]].note ||
                               NOTES[picked[v]].note == NOTES[picked[v - 1]].note));
            const double hz = cqt_note_to_hz(NOTES[picked[v]].note, 0);
            events[v] = (timed_event){0, 1, hz, hz, 0, 0, NULL};
            for (size_t i = 0; i < SAMPLES; i++) {
                mix[i] += notes[picked[v]][i];
            }
        }
        for (size_t others_known = 0; others_known < 2; others_known++) {
            hearing how = {.lists[HEARING_SOLO] = event_list_of(events, 1, NULL),
                           .lists[HEARING_NOTES] =
                               event_list_of(events, others_known * VOICES, NULL)};
            float *heard = filter(mix, how);
            const float *wanted = notes[picked[0]];
            gains_db[others_known] +=
                (distortion_db(wanted, heard) - distortion_db(wanted, mix)) / MIXES;
            free(heard);
        }
        free(mix);
    }
    print_message("mean gain: %.1f dB, or %.1f with the other notes unknown\n", gains_db[1],
                  gains_db[0]);
    assert_true(gains_db[1] >= 12 && gains_db[0] >= 10);
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        free(notes[i]);
    }
}

static void a_real_note_alone_is_muted(void **state) {
    (void)state;
    double depth_db = 0;
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        const double hz = cqt_note_to_hz(NOTES[i].note, 0);
        const timed_event event = {0, 1, hz, hz, 0, 0, NULL};
        float *note = read_note(i);
        float *solo =
            filter(note, (hearing){.lists[HEARING_SOLO] = event_list_of(&event, 1, NULL)});
        depth_db += distortion_db(note, solo) / NOTE_COUNT; /* Muting leaves what a solo lacks. */
        free(solo);
        free(note);
    }
    print_message("a muted note falls by %.1f dB\n", depth_db);
    assert_true(depth_db >= 20);
}

static double gliding_hz(double seconds) {
    return 300 * exp2(seconds * 0.4 + 0.04 * sin(2 * M_PI * 5 * seconds));
}

static double steady_hz(double seconds) {
    (void)seconds;
    return 220;
}

static double fifth_above_hz(double seconds) {
    return 1.5 * steady_hz(seconds);
}

/** Ten harmonics that fall as a sawtooth's do. Returns their pitch as a curve. */
static event_list *add_voice(double (*hz_at)(double), float *samples) {
    event_list *curve = event_list_create(NULL);
    double phase = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const double seconds = (double)i / RATE, hz = hz_at(seconds);
        phase += 2 * M_PI * hz / RATE;
        for (int k = 1; k <= 10; k++) {
            samples[i] += (float)(0.2 * sin(k * phase + k * hz_at(0)) / k);
        }
        if (i % (RATE / 100) == 0) {
            assert_true(event_list_add(
                curve, (timed_event){seconds, seconds + 0.01, hz, hz, 0, 0, NULL}, NULL));
        }
    }
    event_list_sort(curve);
    return curve;
}

static void separate(double (*chosen_hz)(double), double (*other_hz)(double), double least_db) {
    float *chosen = calloc(SAMPLES, sizeof *chosen), *mix = calloc(SAMPLES, sizeof *mix);
    event_list *curve = add_voice(chosen_hz, chosen), *other = add_voice(other_hz, mix);
    for (size_t i = 0; i < SAMPLES; i++) {
        mix[i] += chosen[i];
    }
    float *solo = filter(mix, (hearing){.lists[HEARING_SOLO] = event_list_retain(curve),
                                        .lists[HEARING_NOTES] = event_list_retain(other)});
    float *muted =
        filter(mix, (hearing){.lists[HEARING_MUTE] = curve, .lists[HEARING_NOTES] = other});
    assert_true(distortion_db(chosen, solo) > least_db);
    for (size_t i = 0; i < SAMPLES; i++) {
        assert_near(solo[i] + muted[i], mix[i], 1e-5);
    }
    free(muted);
    free(solo);
    free(mix);
    free(chosen);
}

static void a_moving_pitch_is_followed(void **state) {
    (void)state;
    separate(gliding_hz, steady_hz, 12);
}

static void shared_overtones_are_divided(void **state) {
    (void)state;
    separate(steady_hz, fifth_above_hz, 10);
    separate(fifth_above_hz, steady_hz, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_of_three_real_notes_is_soloed),
        cmocka_unit_test(a_real_note_alone_is_muted),
        cmocka_unit_test(a_moving_pitch_is_followed),
        cmocka_unit_test(shared_overtones_are_divided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
