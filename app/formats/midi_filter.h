/** Copies a MIDI file into the plain form that libsmf needs. That library aborts on damage and on
 *  running status after a system message, and loses tracks after a foreign chunk or a long text. */
#pragma once

#include <glib.h>
#include <tonefall.h>

enum { MIDI_DAMPER = 64 };

/** Where the header starts, or -1 if these first bytes are not those of a MIDI file. */
ptrdiff_t midi_header_offset(const uint8_t *bytes, size_t size);

/** A format 1 file of the notes, programs, damper pedal, texts, tempos and time signatures, each
 * with its own status byte. */
GByteArray *midi_filter(const uint8_t *bytes, size_t size, cqt_error *error);
