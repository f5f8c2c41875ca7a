/** Solos or mutes notes with their overtones, with no delay, by weighting short spectra. */
#pragma once

#include "app/sound/playback/hearing.h"

typedef struct note_filter note_filter;

/** `input`'s context and `how` must outlive the filter. */
note_filter *note_filter_create(audio_reader input, const hearing *how, cqt_error *error);
void note_filter_destroy(note_filter *filter);

audio_reader note_filter_output(note_filter *filter);
