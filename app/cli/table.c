#include "app/cli/table.h"

#include "app/platform/text.h"

#include <libavutil/avstring.h>
#include <string.h>

/* clang-format off */
const command_spec command_table[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"view", "[FILE]", "show the microphone live, or show and play a file",
        .most_files = 1,
        .examples = {"tonefall --preset voice",
                     "tonefall song.flac --with-mic --key 'D minor'",
                     "sox song.flac -t wav - | tonefall -"}},
    [COMMAND_RENDER] = {"render", "FILE... -o OUT", "draw a picture (.png) or a video (.mp4)",
        1, SIZE_MAX, {FORMAT_PNG, FORMAT_MP4},
        {"tonefall render song.flac -o song.png",
         "tonefall render song.flac --start 1:05 --duration 20 -o solo.mp4",
         "tonefall render *.flac --theme light -o pictures/"}},
    [COMMAND_EXPORT] = {"export", "FILE... -o OUT", "write the transform's numbers (.npy or .csv)",
        1, SIZE_MAX, {FORMAT_NPY, FORMAT_CSV},
        {"tonefall export song.flac --db -o song.npy",
         "tonefall export *.flac --fmin C1 --bins 84 --bins-per-octave 12 -o features/"}},
    [COMMAND_PITCH] = {"pitch", "FILE... [-o OUT]", "follow one voice's pitch (.csv or .mid)",
        1, SIZE_MAX, {FORMAT_CSV, FORMAT_MID},
        {"tonefall pitch solo.wav --a4 auto", "tonefall pitch solo.wav -o solo.mid"}},
    [COMMAND_DEVICES] = {"devices", "", "list audio and OpenCL devices", .most_files = 0},
    [COMMAND_SELFTEST] = {"selftest", "", "check every device against the definition",
        .most_files = 0},
    [COMMAND_BENCH] = {"bench", "[FILE]", "time each back end and device", .most_files = 1},
};

#define FIELD(name) offsetof(options, name), sizeof((options *)0)->name
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define SWITCH(name, commands, field, help) \
    name, commands, VALUE_SWITCH, FIELD(field), NULL, help, .opposite = "no-" name

enum { MAX_SECONDS = 1000 * 3600, MAX_HZ = CQT_MAX_SAMPLE_RATE / 2, MAX_DB = 100 };

const option_spec option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", IN_BATCHES, VALUE_FILE, FIELD(output), "OUT",
        "the file to write; a folder for many files; - for standard output",
        .heading = "Output", .letter = 'o', .flag_only = true},
    [OPTION_FORMAT] = {"format", IN_BATCHES, VALUE_WORD, FIELD(format), "NAME",
        "what to write, where the output's name does not say",
        WORDS("png", "mp4", "npy", "csv", "mid")},
    [OPTION_SKIP_EXISTING] = {SWITCH("skip-existing", IN_BATCHES, skip_existing,
        "pass over files whose output is already there")},
    [OPTION_FPS] = {"fps", IN_RENDER, VALUE_NUMBER, FIELD(fps), "N",
        "a video's frames per second; 29.97 means 30000/1001, and likewise 23.976 and 59.94",
        .least = 1, .most = 240, .initial = "30"},
    [OPTION_DB] = {SWITCH("db", IN_EXPORT, db, "write decibels; 0 is a full-scale sine")},
    [OPTION_COMPLEX] = {SWITCH("complex", IN_EXPORT, complex_values, "write complex values")},
    [OPTION_SCALE] = {"scale", IN_EXPORT, VALUE_WORD, FIELD(scale), "NAME",
        "whose scaling the numbers have",
        WORDS("amplitude", "librosa"), .initial = "amplitude"},
    [OPTION_JSON] = {SWITCH("json", IN_DEVICES | IN_BENCH, json, "write JSON")},

    [OPTION_CHANNEL] = {"channel", IN_AUDIO, VALUE_CHANNEL, FIELD(channel), "WHICH",
        "the channel to analyse", .heading = "Audio",
        WORDS("mix", "left", "right", "side"), .least = 1, .most = AUDIO_MAX_CHANNELS,
        .initial = "mix"},
    [OPTION_START] = {"start", IN_AUDIO, VALUE_TIME, FIELD(start_seconds), "TIME",
        "where in the file to begin", .most = MAX_SECONDS},
    [OPTION_DURATION] = {"duration", IN_AUDIO, VALUE_TIME, FIELD(duration_seconds), "TIME",
        "how much of the file to take", .least = 0.0001, .most = MAX_SECONDS},
    [OPTION_COMPARE] = {"compare", IN_PICTURES, VALUE_FILE, FIELD(compare), "FILE",
        .help = "draw a second file over the first, in another colour"},
    [OPTION_WITH_MIC] = {SWITCH("with-mic", IN_VIEW, with_mic,
        "draw the microphone over the file as it plays")},
    [OPTION_DEMO] = {SWITCH("demo", IN_VIEW, demo, "show a built-in signal")},
    [OPTION_INPUT] = {"input", IN_VIEW, VALUE_NAME, FIELD(input_device), "DEVICE",
        .help = "the audio input, by index or part of its name"},
    [OPTION_OUTPUT_DEVICE] = {"output-device", IN_VIEW, VALUE_NAME, FIELD(output_device), "DEVICE",
        .help = "the audio output, by index or part of its name"},

    [OPTION_PRESET] = {"preset", IN_TRANSFORMS, VALUE_WORD, FIELD(preset), "NAME",
        "settings that suit a kind of sound", .heading = "Transform",
        WORDS("music", "voice", "bass", "rhythm")},
    [OPTION_FMIN] = {"fmin", IN_TRANSFORMS, VALUE_FREQUENCY, FIELD(fmin), "PITCH",
        "the lowest bin", .least = 0.1, .most = MAX_HZ, .initial = "A0"},
    [OPTION_FMAX] = {"fmax", IN_TRANSFORMS, VALUE_FREQUENCY, FIELD(fmax), "PITCH",
        "the top of the range, otherwise 20 kHz; the rate's limit if that is lower, or from --fmin 20000 up",
        .least = 0.1, .most = MAX_HZ},
    [OPTION_BINS] = {"bins", IN_TRANSFORMS, VALUE_WHOLE, FIELD(bins), "N",
        "how many bins, instead of --fmax", .least = 1, .most = CQT_MAX_BINS},
    [OPTION_BINS_PER_OCTAVE] = {"bins-per-octave", IN_TRANSFORMS, VALUE_WHOLE,
        FIELD(bins_per_octave), "N", "more gives sharper pitch, fewer sharper time",
        .least = 1, .most = CQT_MAX_BINS_PER_OCTAVE, .initial = "48"},
    [OPTION_HOP] = {"hop", IN_AUDIO, VALUE_WHOLE, FIELD(hop_samples), "N",
        "samples from one frame to the next",
        .least = 1, .most = CQT_MAX_HOP_SAMPLES, .initial = "256"},
    [OPTION_GAMMA] = {"gamma", IN_TRANSFORMS, VALUE_NUMBER, FIELD(gamma_hz), "HZ",
        "above 0, shortens the bass windows: sharper time, blunter bass",
        .most = 10000, .initial = "0"},
    [OPTION_FILTER_SCALE] = {"filter-scale", IN_TRANSFORMS, VALUE_NUMBER, FIELD(filter_scale), "X",
        "multiplies the length of every window", .least = 0.01, .most = 100, .initial = "1"},
    [OPTION_SHARPEN] = {SWITCH("sharpen", IN_TRANSFORMS, sharpen,
        "move energy to its true frequency; with --bare, only if asked"),
        .lists_opposite = true, .meant_for_pictures = true},

    [OPTION_A4] = {"a4", IN_AUDIO, VALUE_TUNING, FIELD(naming.a4_hz), "HZ|auto",
        "the tuning of every note name; auto estimates it", .heading = "Notes",
        WORDS("auto"), .least = 200, .most = 900, .initial = "440"},
    [OPTION_TRANSPOSE] = {"transpose", IN_AUDIO, VALUE_TRANSPOSITION,
        FIELD(naming.transpose_semitones), "KEY",
        "name notes as written for a transposing instrument",
        WORDS("C", "Bb", "Eb", "F"), .least = -36, .most = 36},
    [OPTION_FLATS] = {"flats", IN_AUDIO, VALUE_SWITCH, FIELD(naming.flats), NULL,
        "how to name the black keys; otherwise as --key does, or with sharps",
        .opposite = "sharps", .lists_opposite = true},
    [OPTION_NOTE_NAMES] = {"note-names", IN_AUDIO, VALUE_WORD, FIELD(naming.names), "SYSTEM",
        "the system of names", WORDS("letter", "solfege", "german"),
        .initial = "letter"},
    [OPTION_KEY] = {"key", IN_PICTURES | IN_PITCH, VALUE_KEY, FIELD(key_name), "KEY",
        .help = "shade a scale's notes and follow its spelling"},
    [OPTION_PITCH] = {SWITCH("pitch", IN_PICTURES, pitch_trace,
        "trace the pitch over the waterfall"), .lists_opposite = true},
    [OPTION_TUNER] = {SWITCH("tuner", IN_PICTURES, tuner, "show the tuner"),
        .lists_opposite = true},
    [OPTION_CHROMA] = {SWITCH("chroma", IN_TRANSFORMS, chroma,
        "the twelve pitch classes: a ring in pictures, the rows of an export"),
        .meant_for_pictures = true},

    [OPTION_SIZE] = {"size", IN_PICTURES, VALUE_SIZE, FIELD(size), "WxH",
        "the whole window or picture, in pixels", .heading = "Picture",
        .least = 1, .most = OPTIONS_MAX_SIDE_PIXELS, .initial = "1920x1080"},
    [OPTION_LAYOUT] = {"layout", IN_PICTURES, VALUE_WORD, FIELD(layout), "NAME",
        "which way time runs, otherwise down when live and across for files",
        WORDS("across", "down")},
    [OPTION_SPAN] = {"span", IN_PICTURES, VALUE_TIME, FIELD(span_seconds), "TIME",
        "how much time a moving picture shows", .least = 0.01, .most = MAX_SECONDS,
        .initial = "10"},
    [OPTION_FLOOR] = {"floor", IN_PICTURES, VALUE_NUMBER, FIELD(floor_db), "DB",
        "the level at the bottom of the colour map", .least = CQT_SILENCE_DB, .most = MAX_DB,
        .initial = "-75"},
    [OPTION_CEILING] = {"ceiling", IN_PICTURES, VALUE_NUMBER, FIELD(ceiling_db), "DB",
        "the level at its top", .least = CQT_SILENCE_DB, .most = MAX_DB, .initial = "-5"},
    [OPTION_AUTO_LEVEL] = {SWITCH("auto-level", IN_PICTURES, auto_level,
        "fit the floor and the ceiling to the sound")},
    [OPTION_COLORMAP] = {"colormap", IN_PICTURES, VALUE_WORD, FIELD(colormap), "NAME",
        "the waterfall's colours, unless two takes have one each",
        WORDS("magma", "viridis", "inferno", "gray", "print", "pitch"), .initial = "magma"},
    [OPTION_THEME] = {"theme", IN_PICTURES, VALUE_WORD, FIELD(theme), "NAME",
        "the colours around the waterfall", WORDS("dark", "light"), .initial = "dark"},
    [OPTION_TITLE] = {"title", IN_PICTURES, VALUE_TEXT, FIELD(title), "TEXT",
        .help = "the heading, instead of the file's name"},
    [OPTION_BARE] = {SWITCH("bare", IN_PICTURES, bare, "the waterfall alone, edge to edge")},
    [OPTION_UI_SCALE] = {"ui-scale", IN_PICTURES, VALUE_NUMBER, FIELD(ui_scale), "X",
        "the size of text and controls, otherwise to suit the monitor or picture",
        .least = 0.5, .most = 16},

    [OPTION_FULLSCREEN] = {SWITCH("fullscreen", IN_VIEW, fullscreen, "fill the screen"),
        .heading = "Window"},
    [OPTION_PEAK_HOLD] = {SWITCH("peak-hold", IN_VIEW, peak_hold, "hold the spectrum's peaks")},
    [OPTION_HISTORY] = {"history", IN_VIEW, VALUE_TIME, FIELD(history_seconds), "TIME",
        "how much live input is kept on disk for rewinding", .least = 1, .most = MAX_SECONDS,
        .initial = "2:00:00"},
    [OPTION_RECORD] = {"record", IN_VIEW, VALUE_FILE, FIELD(record), "FILE",
        .help = "save what is heard, as .wav or .flac"},
    [OPTION_SCREENSHOT] = {"screenshot", IN_VIEW, VALUE_FILE, FIELD(screenshot), "FILE",
        .help = "at exit, save what was last shown as a PNG"},
    [OPTION_QUIT_AFTER] = {"quit-after", IN_VIEW, VALUE_TIME, FIELD(quit_after_seconds), "TIME",
        "exit this long after the first frame", .most = MAX_SECONDS},

    [OPTION_BACKEND] = {"backend", IN_ENGINES | IN_PITCH, VALUE_WORD, FIELD(backend), "NAME",
        "where the transform runs (pitch always runs on the CPU)", .heading = "Computing",
        WORDS("auto", "cpu", "opencl"), .initial = "auto"},
    [OPTION_DEVICE] = {"device", IN_ENGINES, VALUE_DEVICES, FIELD(devices), "DEVICE",
        "an OpenCL device, by index or part of its name; 0,1 shares a batch",
        .most = OPTIONS_MAX_DEVICES},
    [OPTION_THREADS] = {"threads", IN_ENGINES | IN_PITCH, VALUE_WHOLE, FIELD(threads), "N",
        "CPU threads; 0 is one per core", .most = CQT_MAX_THREADS, .initial = "0"},
    [OPTION_INTEROP] = {"interop", IN_PICTURES, VALUE_WORD, FIELD(interop), "MODE",
        "how OpenCL's results reach OpenGL",
        WORDS("auto", "share", "copy"), .initial = "auto"},
    [OPTION_SHADER_DIR] = {"shader-dir", IN_PICTURES, VALUE_FOLDER, FIELD(shader_dir), "DIR",
        .help = "load the shaders from here, and again when they change"},
    [OPTION_STATS] = {"stats", IN_AUDIO, VALUE_FILE, FIELD(stats), "FILE",
        .help = "at exit, write counts and times as JSON"},

    [OPTION_CONFIG] = {"config", IN_ALL, VALUE_FILE, FIELD(config), "FILE",
        "read this instead of ~/.config/tonefall/config.ini", .heading = "General",
        .flag_only = true},
    [OPTION_VERBOSE] = {SWITCH("verbose", IN_ALL, verbose,
        "print plans, times and the libraries' own messages"), .letter = 'v'},
    [OPTION_HELP] = {"help", IN_ALL, VALUE_SWITCH, FIELD(help), NULL,
        "print the command's options", .letter = 'h', .flag_only = true},
    [OPTION_VERSION] = {"version", IN_ALL, VALUE_SWITCH, FIELD(version), NULL,
        "print the version", .flag_only = true},
};
/* clang-format on */

bool option_serves(const option_spec *spec, command_id command) {
    return spec->commands >> command & 1;
}

const char *option_heading(option_id option) {
    while (!option_table[option].heading) {
        option--;
    }
    return option_table[option].heading;
}

bool option_find(const char *name, option_id *option, bool *negated) {
    for (*option = 0; *option < OPTION_COUNT; ++*option) {
        const option_spec *spec = &option_table[*option];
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
        names[count++] = option_table[option].name;
        if (option_table[option].opposite) {
            names[count++] = option_table[option].opposite;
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
