/** The messages that ALSA, JACK and PortAudio print of their own accord. */
#pragma once

/** Stops them for good. Call it while the process has only one thread. */
void stderr_filter_install(void);
