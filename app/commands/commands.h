/** The commands. Each reports its own errors and returns the program's exit status. */
#pragma once

#include "app/cli/options.h"

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

int command_view(const options *opts);
int command_render(const options *opts);
int command_export(const options *opts);
int command_pitch(const options *opts);
int command_notes(const options *opts);
int command_chords(const options *opts);
int command_beats(const options *opts);
int command_measure(const options *opts);
int command_audio(const options *opts);
int command_marks(const options *opts);
int command_devices(const options *opts);
int command_selftest(const options *opts);
int command_bench(const options *opts);
