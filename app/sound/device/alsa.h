/** This process's copy of ALSA's configuration. For the sound system's thread only. */
#pragma once

#include <tonefall.h>

/** Reads it, and makes it safe for PortAudio to start on. */
bool alsa_load(cqt_error *error);

/** So that it is read afresh, with the cards that have come since. */
void alsa_unload(void);

/** Whether this ALSA device is the default device of PulseAudio or PipeWire. */
bool alsa_leads_to_server(const char *name);

/** The ALSA name under which the sound server's device with this id can now be opened, or NULL.
 *  It holds until the next call. */
const char *alsa_route(const char *id);
