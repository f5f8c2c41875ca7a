#include "app/sound/playback/song_audio.h"

#include "app/formats/midi_reader.h"
#include "app/platform/signals.h"
#include "app/sound/playback/synth.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_RATE = 44100, BLOCK_SAMPLES = 8192, MOST_VOICES = 64 };

#define NOTE_GAIN 0.16
#define TAIL_SECONDS 1.0

struct song_audio {
    song *music;
    unsigned sample_rate;
    int64_t position;
    size_t next_note, voice_count;
    synth_note voices[MOST_VOICES];
    atomic_bool interrupted;
    float stereo[2 * BLOCK_SAMPLES], mono[BLOCK_SAMPLES];
};

song_audio *song_audio_open(const char *path, const decoder_options *choices, cqt_error *error) {
    song_audio *audio = calloc(1, sizeof *audio);
    if (!audio) {
        cqt_out_of_memory(error);
        return NULL;
    }
    audio->sample_rate = choices->sample_rate ? choices->sample_rate : USUAL_RATE;
    audio->music = song_read(path, error);
    if (!audio->music) {
        free(audio);
        return NULL;
    }
    return audio;
}

void song_audio_close(song_audio *audio) {
    if (audio) {
        song_destroy(audio->music);
        free(audio);
    }
}

audio_format song_audio_format(const song_audio *audio) {
    return (audio_format){.sample_rate = audio->sample_rate, .channels = 2};
}

int64_t song_audio_samples(const song_audio *audio) {
    return llround((audio->music->seconds + TAIL_SECONDS) * audio->sample_rate);
}

static void start_voice(song_audio *audio, const song_note *note) {
    if (audio->voice_count == MOST_VOICES) { /* The oldest gives way. */
        memmove(audio->voices, audio->voices + 1, --audio->voice_count * sizeof *audio->voices);
    }
    audio->voices[audio->voice_count++] =
        (synth_note){.timbre = synth_timbre_of(SYNTH_PIANO),
                     .hz = cqt_note_to_hz(note->note, 0),
                     .start_seconds = note->start_seconds,
                     .seconds = note->damped_seconds - note->start_seconds,
                     .gain = NOTE_GAIN * note->velocity / 127};
}

bool song_audio_read(song_audio *audio, decoded_audio *piece, cqt_error *error) {
    if (audio->interrupted || signals_stop_requested()) {
        return cqt_fail(error, CQT_ERROR_IO, "interrupted");
    }
    const int64_t left = song_audio_samples(audio) - audio->position;
    const size_t count = (size_t)(left < BLOCK_SAMPLES ? left : BLOCK_SAMPLES);
    const double end_seconds = (double)(audio->position + (int64_t)count) / audio->sample_rate;
    const song *music = audio->music;
    while (audio->next_note < music->note_count &&
           music->notes[audio->next_note].start_seconds < end_seconds) {
        start_voice(audio, &music->notes[audio->next_note++]);
    }
    memset(audio->stereo, 0, sizeof audio->stereo);
    size_t kept = 0;
    for (size_t i = 0; i < audio->voice_count; i++) {
        synth_add(&audio->voices[i], audio->sample_rate, audio->position, count, audio->stereo);
        audio->voices[kept] = audio->voices[i];
        kept += synth_end_seconds(&audio->voices[i]) > end_seconds;
    }
    audio->voice_count = kept;
    for (size_t i = 0; i < count; i++) {
        audio->mono[i] = audio->stereo[2 * i];
    }
    audio->position += (int64_t)count;
    *piece = (decoded_audio){.samples = audio->stereo, .mono = audio->mono, .count = count};
    return true;
}

void song_audio_interrupt(song_audio *audio) {
    audio->interrupted = true;
}
