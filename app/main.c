/* Tonefall shows sound as musicians hear it. Calls go down this list, never up:
 *
 *   app/main.c       reads the options and runs one command
 *   app/commands/    one file for each command, and the batch that most of them share
 *   app/cli/         arguments and config in; settings and a request out
 *   app/viewer/      the window: its main loop, commands, menus and features
 *   app/picture/     PNG and video, drawn with no display
 *   app/practice/    a singer's notes, measured against a target
 *   app/analysis/    takes and settings in; tiles, readouts, notes, chords and a scene out
 *   app/sound/       microphone and speaker, through PortAudio; filters
 *   app/project/     settings, takes, tracks, undo and the project file
 *   app/formats/     audio, MIDI, marks, tables and scales, as files
 *   app/platform/    threads, clocks, signals, folders, atomic files, the window
 *   render/          a scene in, pixels out, through OpenGL and shaders/; widgets
 *   compute/         libtonefall: the transform and its inverse, pitch, notes, chords and beats
 *
 * Two folders are separate programs: app/reference/, which the build runs to write the man page and
 * the completions, and app/chooser/, the desktop's file chooser.
 */
#include "app/cli/arguments.h"
#include "app/cli/help.h"
#include "app/commands/commands.h"
#include "app/platform/memory.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/sound/device/stderr_filter.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void warn_of_settings(const options *opts) {
    const short_string caveat = settings_caveat(&opts->settings);
    if (caveat.text[0]) {
        report_warning("%s", caveat.text);
    }
}

static int run(const arguments *parsed) {
    static int (*const commands[COMMAND_COUNT])(const options *) = {
        [COMMAND_VIEW] = command_view,       [COMMAND_RENDER] = command_render,
        [COMMAND_EXPORT] = command_export,   [COMMAND_PITCH] = command_pitch,
        [COMMAND_DEVICES] = command_devices, [COMMAND_SELFTEST] = command_selftest,
        [COMMAND_BENCH] = command_bench,     [COMMAND_NOTES] = command_notes,
        [COMMAND_CHORDS] = command_chords,   [COMMAND_BEATS] = command_beats,
        [COMMAND_MEASURE] = command_measure, [COMMAND_AUDIO] = command_audio,
        [COMMAND_MARKS] = command_marks,
    };
    const options *opts = &parsed->opts;
    if (opts->help && parsed->command_named) {
        help_write_command(stdout, opts->command);
    } else if (opts->help) {
        help_write_overview(stdout);
    } else if (opts->version) {
        puts("tonefall " TONEFALL_VERSION);
    } else {
        report_set_verbose(opts->verbose);
        if (!opts->verbose) {
            stderr_filter_install();
        }
        config_announce(opts);
        warn_of_settings(opts);
        memory_share_heaps();
        signals_install();
        return commands[opts->command](opts);
    }
    return STATUS_DONE;
}

/** If a standard stream was closed, the next file opened would take its number, and with it the
 *  messages. Its place is held by a descriptor that fails as a closed one does. */
static void hold_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int argc, char *argv[]) {
    hold_standard_streams();
    /* A message is then one write, which those of parallel runs cannot break into. */
    setvbuf(stderr, NULL, _IOLBF, 0);

    arguments parsed;
    cqt_error error;
    int status;
    if (arguments_parse(argc, argv, &parsed, &error)) {
        status = run(&parsed);
    } else {
        report_error(&error);
        status = error.code == CQT_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
    }
    arguments_free(&parsed);
    report_progress_end();

    if (status == STATUS_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        report_note("cannot write to standard output: %s", strerror(errno));
        status = STATUS_FAILED;
    }
    if (status != STATUS_DONE) {
        signals_pass_on();
    }
    return status;
}
