#include "app/cli/table.h"

#include "app/project/defaults.h"

#include <libavutil/avstring.h>
#include <libavutil/macros.h>
#include <string.h>

/* clang-format off */
const command_spec command_table[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"view", "[FILE]", "show the microphone live, or show and play a file or a project",
        .most_files = 1,
        .examples = {"tonefall --preset voice",
                     "tonefall song.flac --with-mic --project lesson.tonefall",
                     "sox song.flac -t wav - | tonefall -"}},
    [COMMAND_RENDER] = {"render", "FILE... -o OUT", "draw a picture (.png) or a video (.mp4)",
        1, SIZE_MAX, 2, {FORMAT_PNG, FORMAT_MP4},
        {"tonefall render song.flac -o song.png",
         "tonefall render song.flac --start 1:05 --duration 20 -o solo.mp4",
         "tonefall render *.flac --theme light -o pictures/"}},
    [COMMAND_EXPORT] = {"export", "FILE... -o OUT", "write the transform's numbers (.npy or .csv)",
        1, SIZE_MAX, 2, {FORMAT_NPY, FORMAT_CSV},
        {"tonefall export song.flac --db -o song.npy",
         "tonefall export *.flac --fmin C1 --bins 84 --bins-per-octave 12 -o features/"}},
    [COMMAND_PITCH] = {"pitch", "FILE... [-o OUT]", "follow one voice's pitch (.csv or .mid)",
        1, SIZE_MAX, 2, {FORMAT_CSV, FORMAT_MID},
        {"tonefall pitch solo.wav --a4 auto", "tonefall pitch solo.wav -o solo.mid"}},
    [COMMAND_NOTES] = {"notes", "FILE... [-o OUT]", "write down every note (.csv or .mid)",
        1, SIZE_MAX, 2, {FORMAT_CSV, FORMAT_MID},
        {"tonefall notes piano.flac", "tonefall notes piano.flac -o piano.mid"}},
    [COMMAND_CHORDS] = {"chords", "FILE... [-o OUT]", "name the chords (.csv or .lab)",
        1, SIZE_MAX, 2, {FORMAT_CSV, FORMAT_LAB},
        {"tonefall chords song.flac", "tonefall chords *.flac --format lab -o chords/"}},
    [COMMAND_BEATS] = {"beats", "FILE... [-o OUT]", "find beats and bars (.csv), or tempo, metre and key (--json)",
        1, SIZE_MAX, 2, {FORMAT_CSV, FORMAT_JSON},
        {"tonefall beats song.flac", "tonefall beats song.flac --json"}},
    [COMMAND_MEASURE] = {"measure", "FILE... [-o OUT]", "measure one voice, note by note (.csv or --json)",
        1, SIZE_MAX, 2, {FORMAT_CSV, FORMAT_JSON},
        {"tonefall measure scale.wav", "tonefall measure take.wav --target song.mid --part Alto --json"}},
    [COMMAND_AUDIO] = {"audio", "FILE... -o OUT", "write sound, filtered, slowed or shifted (.wav or .flac)",
        1, SIZE_MAX, 2, {FORMAT_WAV, FORMAT_FLAC},
        {"tonefall audio song.flac --keep ..,..C3 -o bass.wav",
         "tonefall audio song.flac --speed 0.5 --shift -2 -o slow.flac"}},
    [COMMAND_MARKS] = {"marks", "FILE... [-o OUT]", "write the marks of a project, or convert a marks file",
        1, SIZE_MAX, 3, {FORMAT_CSV, FORMAT_AUDACITY, FORMAT_RAVEN},
        {"tonefall marks lesson.tonefall", "tonefall marks labels.txt --format raven -o table.txt"}},
    [COMMAND_DEVICES] = {"devices", "", "list audio and OpenCL devices", .most_files = 0},
    [COMMAND_SELFTEST] = {"selftest", "", "check every device against the definition",
        .most_files = 0},
    [COMMAND_BENCH] = {"bench", "[FILE]", "time each back end and device", .most_files = 1},
};

#define VALUE_OWNER options
#define FIELD VALUE_FIELD
#define WORDS VALUE_WORDS
#define SWITCH VALUE_SWITCH_ROW
#define ROW(option) [(option) - SETTING_COUNT]

static const value_spec request_table[OPTION_COUNT - SETTING_COUNT] = {
    ROW(OPTION_OUTPUT) = {"output", SECTION_OUTPUT, IN_BATCHES, VALUE_FILE, FIELD(output), "OUT",
        "the file to write; a folder for many files; - for standard output",
        .letter = 'o', .flag_only = true},
    ROW(OPTION_FORMAT) = {"format", SECTION_OUTPUT, IN_BATCHES, VALUE_WORD, FIELD(format), "NAME",
        "what to write, where the output's name does not say",
        WORDS("png", "mp4", "npy", "csv", "mid", "lab", "json", "wav", "flac", "audacity", "raven")},
    ROW(OPTION_SKIP_EXISTING) = {SWITCH("skip-existing", SECTION_OUTPUT, IN_BATCHES, skip_existing,
        "pass over files whose output is already there")},
    ROW(OPTION_FPS) = {"fps", SECTION_OUTPUT, IN_RENDER, VALUE_NUMBER, FIELD(fps), "N",
        "a video's frames per second; 29.97 means 30000/1001, and likewise 23.976 and 59.94",
        .least = 1, .most = 240, .initial = "30"},
    ROW(OPTION_DB) = {SWITCH("db", SECTION_OUTPUT, IN_EXPORT, db,
        "write decibels; 0 is a full-scale sine")},
    ROW(OPTION_COMPLEX) = {SWITCH("complex", SECTION_OUTPUT, IN_EXPORT, complex_values,
        "write complex values")},
    ROW(OPTION_SCALE) = {"scale", SECTION_OUTPUT, IN_EXPORT, VALUE_WORD, FIELD(scale), "NAME",
        "whose scaling the numbers have", WORDS("amplitude", "librosa"), .initial = "amplitude"},
    ROW(OPTION_AXES) = {SWITCH("axes", SECTION_OUTPUT, IN_EXPORT, axes,
        "in a .npy, add the arrays of frequencies and times after the values"),
        .lists_opposite = true, .initial = "yes"},
    ROW(OPTION_JSON) = {SWITCH("json", SECTION_OUTPUT, IN_BEATS | IN_MEASURE | IN_DEVICES | IN_BENCH,
        json, "write JSON"), .own_section_in = IN_BEATS | IN_MEASURE},
    ROW(OPTION_QUANTISE) = {SWITCH("quantise", SECTION_OUTPUT, IN_NOTES, quantise,
        "in a .mid, move the notes to parts of a beat, for a notation program")},
    ROW(OPTION_GRID) = {"grid", SECTION_OUTPUT, IN_NOTES, VALUE_WHOLE, FIELD(beat_grid), "N",
        "with --quantise, divide every beat in N parts: 2 for eighths, 4 for sixteenths",
        .least = 1, .most = 12},

    ROW(OPTION_TRACK) = {"track", SECTION_AUDIO, IN_SOUND, VALUE_WHOLE, FIELD(track), "N",
        "which audio track of a file that has several", .least = 1, .most = 1000},
    ROW(OPTION_RATE) = {"rate", SECTION_AUDIO, IN_SOUND, VALUE_WHOLE, FIELD(sample_rate), "HZ",
        "resample a file to this rate first",
        .least = CQT_MIN_SAMPLE_RATE, .most = CQT_MAX_SAMPLE_RATE},
    ROW(OPTION_START) = {"start", SECTION_AUDIO, IN_SOUND, VALUE_TIME, FIELD(start_seconds), "TIME",
        "where in the file to begin", .most = VALUE_MAX_SECONDS},
    ROW(OPTION_DURATION) = {"duration", SECTION_AUDIO, IN_SOUND, VALUE_TIME, FIELD(duration_seconds),
        "TIME", "how much of the file to take", .least = 0.0001, .most = VALUE_MAX_SECONDS},
    ROW(OPTION_COMPARE) = {"compare", SECTION_AUDIO, IN_PICTURES, VALUE_FILE, FIELD(compare), "FILE",
        .help = "add a track from this file, drawn over the first in another colour"},
    ROW(OPTION_WITH_MIC) = {SWITCH("with-mic", SECTION_AUDIO, IN_VIEW, with_mic,
        "add a track from the microphone, recorded as the file plays")},
    ROW(OPTION_DEMO) = {SWITCH("demo", SECTION_AUDIO, IN_VIEW, demo, "show a built-in signal")},
    ROW(OPTION_MARKS) = {"marks", SECTION_AUDIO, IN_PICTURES | IN_MARKS, VALUE_FILE, FIELD(marks),
        "FILE", .help = "add marks from our CSV, Audacity's labels or Raven's selection table"},
    ROW(OPTION_TARGET) = {"target", SECTION_NOTES, IN_PICTURES | IN_MEASURE, VALUE_FILE,
        FIELD(target), "FILE", .help = "what should be sung: a MIDI file or a recording"},
    ROW(OPTION_PART) = {"part", SECTION_NOTES, IN_PICTURES | IN_MEASURE, VALUE_NAME, FIELD(part),
        "N|NAME", .help = "which of the target's parts, from 1"},
    ROW(OPTION_KEEP) = {"keep", SECTION_LISTENING, IN_VIEW | IN_AUDIO, VALUE_LIST, FIELD(keep), "BOX",
        "hear only this box, such as 1:20..1:32,E1..C3; a bound left out is open; may be repeated",
        .flag_only = true},
    ROW(OPTION_REMOVE) = {"remove", SECTION_LISTENING, IN_VIEW | IN_AUDIO, VALUE_LIST, FIELD(remove),
        "BOX", "hear all but this box; may be repeated", .flag_only = true},

    ROW(OPTION_PROJECT) = {"project", SECTION_WINDOW, IN_VIEW, VALUE_FILE, FIELD(project), "FILE",
        "keep the work in this .tonefall project, creating it if need be", .flag_only = true},
    ROW(OPTION_RECORD) = {"record", SECTION_WINDOW, IN_VIEW, VALUE_FILE, FIELD(record), "FILE",
        .help = "save what is heard, as .wav or .flac"},
    ROW(OPTION_SCREENSHOT) = {"screenshot", SECTION_WINDOW, IN_VIEW, VALUE_FILE, FIELD(screenshot),
        "FILE", .help = "at exit, save what was last shown as a PNG"},
    ROW(OPTION_QUIT_AFTER) = {"quit-after", SECTION_WINDOW, IN_VIEW, VALUE_TIME,
        FIELD(quit_after_seconds), "TIME", "exit this long after the first frame",
        .most = VALUE_MAX_SECONDS},

    ROW(OPTION_BACKEND) = {"backend", SECTION_COMPUTING, IN_ENGINES | IN_SOUND, VALUE_WORD,
        FIELD(backend), "NAME", "where the transform runs (pitch always runs on the CPU)",
        WORDS("auto", "cpu", "opencl"), .initial = "auto"},
    ROW(OPTION_DEVICE) = {"device", SECTION_COMPUTING, IN_ENGINES | IN_TRANSCRIPTIONS, VALUE_DEVICES,
        FIELD(devices), "DEVICE", "an OpenCL device, by index or part of its name; 0,1 shares a batch",
        .most = VALUE_MAX_DEVICES},
    ROW(OPTION_THREADS) = {"threads", SECTION_COMPUTING, IN_ENGINES | IN_SOUND, VALUE_WHOLE,
        FIELD(threads), "N", "CPU threads; 0 is one per core", .most = CQT_MAX_THREADS,
        .initial = "0"},
    ROW(OPTION_INTEROP) = {"interop", SECTION_COMPUTING, IN_PICTURES, VALUE_WORD, FIELD(interop),
        "MODE", "how OpenCL's results reach OpenGL", WORDS("auto", "share", "copy"),
        .initial = "auto"},
    ROW(OPTION_SHADER_DIR) = {"shader-dir", SECTION_COMPUTING, IN_PICTURES, VALUE_FOLDER,
        FIELD(shader_dir), "DIR", .help = "load the shaders from here, and again when they change"},
    ROW(OPTION_STATS) = {"stats", SECTION_COMPUTING, IN_SOUND, VALUE_FILE, FIELD(stats), "FILE",
        .help = "at exit, write counts and times as JSON"},

    ROW(OPTION_CONFIG) = {"config", SECTION_GENERAL, IN_ALL, VALUE_FILE, FIELD(config), "FILE",
        "read this instead of ~/.config/tonefall/config.ini", .flag_only = true},
    ROW(OPTION_VERBOSE) = {SWITCH("verbose", SECTION_GENERAL, IN_ALL, verbose,
        "print plans, times and the libraries' own messages"), .letter = 'v'},
    ROW(OPTION_HELP) = {"help", SECTION_GENERAL, IN_ALL, VALUE_SWITCH, FIELD(help), NULL,
        "print the command's options", .letter = 'h', .flag_only = true},
    ROW(OPTION_VERSION) = {"version", SECTION_GENERAL, IN_ALL, VALUE_SWITCH, FIELD(version), NULL,
        "print the version", .flag_only = true},
};
/* clang-format on */

const value_spec *option_spec(option_id option) {
    return option < SETTING_COUNT ? &setting_table[option] : &request_table[option - SETTING_COUNT];
}

const char *option_default(command_id command, option_id option) {
    if (option == OPTION_OUTPUT) { /* Text goes to standard output. */
        const command_spec *spec = &command_table[command];
        return spec->format_count > 0 && !format_is_binary(spec->formats[0]) ? "-" : NULL;
    }
    return option < SETTING_COUNT ? default_value(command, option) : option_spec(option)->initial;
}

option_id option_in_help_order(size_t place) {
    for (value_section section = 0; section < SECTION_COUNT; section++) {
        for (option_id option = 0; option < OPTION_COUNT; option++) {
            if (option_spec(option)->section == section && place-- == 0) {
                return option;
            }
        }
    }
    return OPTION_VERSION;
}

const char *option_heading(option_id option) {
    static const char *const headings[SECTION_COUNT] = {"Output", "Audio",     "Transform",
                                                        "Notes",  "Listening", "Picture",
                                                        "Window", "Computing", "General"};
    return headings[option_spec(option)->section];
}

const char *format_ending(output_format format) {
    return format == FORMAT_AUDACITY || format == FORMAT_RAVEN
               ? "txt"
               : option_spec(OPTION_FORMAT)->words[format];
}

bool format_is_binary(output_format format) {
    return format <= FORMAT_NPY || format == FORMAT_MID || format == FORMAT_WAV ||
           format == FORMAT_FLAC;
}

short_string command_formats(command_id command, bool as_endings) {
    const command_spec *spec = &command_table[command];
    short_string names[FF_ARRAY_ELEMS(spec->formats)];
    const char *choices[FF_ARRAY_ELEMS(names) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < spec->format_count; i++) {
        names[count] = as_endings
                           ? string_of(".%s", format_ending(spec->formats[i]))
                           : string_of("%s", option_spec(OPTION_FORMAT)->words[spec->formats[i]]);
        if (count == 0 || strcmp(names[count].text, choices[count - 1]) != 0) {
            choices[count] = names[count].text;
            count++;
        }
    }
    return string_of_choices(choices);
}

bool option_find(const char *name, option_id *option, bool *negated) {
    for (*option = 0; *option < OPTION_COUNT; ++*option) {
        const value_spec *spec = option_spec(*option);
        *negated = spec->opposite && strcmp(name, spec->opposite) == 0;
        if (*negated || strcmp(name, spec->name) == 0) {
            return true;
        }
    }
    return false;
}

const char *option_suggest(const char *typed) {
    const char *names[2 * OPTION_COUNT + 1] = {0};
    size_t count = 0;
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        names[count++] = option_spec(option)->name;
        if (option_spec(option)->opposite) {
            names[count++] = option_spec(option)->opposite;
        }
    }
    return text_closest(typed, names);
}

const char *command_title(command_id command) {
    return command == COMMAND_VIEW ? "the viewer" : command_table[command].name;
}

bool command_find(const char *name, command_id *command) {
    for (command_id each = 0; each < COMMAND_COUNT; each++) {
        if (av_strcasecmp(name, command_table[each].name) == 0) {
            *command = each;
            return true;
        }
    }
    return false;
}

const char *command_suggest(const char *typed) {
    const char *names[COMMAND_COUNT + 1] = {0};
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        names[command] = command_table[command].name;
    }
    return text_closest(typed, names);
}
