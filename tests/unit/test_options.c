#include "app/cli/arguments.h"
#include "app/cli/table.h"
#include "app/project/defaults.h"
#include "app/viewer/render_command.h"
#include "tests/unit/fuzz.h"
#include "tests/unit/support.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wordexp.h>

typedef struct {
    wordexp_t words;
    arguments parsed;
    cqt_error error;
    bool accepted;
} attempt;

/** Parses a line as a shell would split it, with a config file that holds `config`. */
static attempt *try_line(const char *line, const char *config) {
    attempt *tried = calloc(1, sizeof *tried);
    const int file = memfd_create("config", 0);
    assert_true(dprintf(file, "%s", config) >= 0);
    char text[4096];
    snprintf(text, sizeof text, "tonefall --config /proc/self/fd/%d %s", file, line);
    assert_int_equal(wordexp(text, &tried->words, WRDE_NOCMD), 0);
    tried->accepted = arguments_parse((int)tried->words.we_wordc, tried->words.we_wordv,
                                      &tried->parsed, &tried->error);
    close(file);
    return tried;
}

static void forget(attempt *tried) {
    arguments_free(&tried->parsed);
    wordfree(&tried->words);
    free(tried);
}

static const char *shown(const options *opts, option_id option, short_string *buffer) {
    const char *text = options_text(opts, option, buffer);
    return text ? text : "none";
}

static void expect(const char *line, const char *config, option_id option, const char *value) {
    attempt *tried = try_line(line, config);
    short_string buffer;
    const char *got =
        tried->accepted ? shown(&tried->parsed.opts, option, &buffer) : tried->error.message;
    if (strcmp(got, value) != 0) {
        fail_msg("%s, with '%s': %s is %s, not %s", line, config, option_spec(option)->name, got,
                 value);
    }
    forget(tried);
}

static void refuse(const char *line, const char *config, const char *because) {
    attempt *tried = try_line(line, config);
    if (tried->accepted || !strstr(tried->error.message, because)) {
        fail_msg("%s, with '%s': got '%s', not '%s'", line, config, tried->error.message, because);
    }
    assert_int_equal(tried->error.code, CQT_ERROR_ARGUMENT);
    forget(tried);
}

#define EXPORT "export a.wav -o a.npy "
#define RENDER "render a.wav -o a.png "

static void defaults_follow_the_command(void **state) {
    (void)state;
    expect(EXPORT, "", SETTING_GAMMA, "0");
    expect(EXPORT, "", SETTING_SHARPEN, "no");
    expect(RENDER, "", SETTING_SHARPEN, "no");
    expect("", "", SETTING_SHARPEN, "yes");
    expect("--bare", "", SETTING_SHARPEN, "no");
    expect(RENDER "--bare --sharpen", "", SETTING_SHARPEN, "yes");
    expect("--fmin 0.1", "", SETTING_GAMMA, "0.01875");
    expect("--fmin C0", "", SETTING_GAMMA, "3");
    expect("--fmin 0.1 --gamma 3", "", SETTING_GAMMA, "3");
    expect("a.wav", "", SETTING_LAYOUT, "across");
    expect("-- render", "", SETTING_LAYOUT, "across");
    expect("--key 'D minor'", "", SETTING_FLATS, "yes");
    expect("--key 'D minor' --sharps", "", SETTING_FLATS, "no");
    expect("pitch a.wav", "", OPTION_OUTPUT, "-");
}

static void the_output_decides_the_format(void **state) {
    (void)state;
    expect("render a.wav -o A.MP4", "format = png", OPTION_FORMAT, "mp4");
    expect("export a.wav -o -", "", OPTION_FORMAT, "npy");
    expect("export a.wav -o a.txt --format csv", "", OPTION_FORMAT, "csv");
    expect("export a.wav b.wav -o v1.0/", "format = csv", OPTION_FORMAT, "csv");
    expect("render a.wav b.wav -o out", "format = csv", OPTION_FORMAT, "png");
    expect("beats a.wav --json", "", OPTION_FORMAT, "json");
    expect("marks a.csv -o b.txt", "", OPTION_FORMAT, "audacity");
    expect("marks a.csv -o b.selections.txt", "", OPTION_FORMAT, "raven");
    expect("marks a.csv -o b.txt --format raven", "", OPTION_FORMAT, "raven");
    refuse("beats a.wav --json --format csv", "", "cannot go with");
    refuse("render a.wav -o a.jpg", "", "render writes .png or .mp4");
    refuse(EXPORT "--format csv", "", "--format csv cannot go with -o a.npy");
    refuse(RENDER "b.wav", "", "need a folder");
    refuse("render a.wav", "", "needs an output");
}

static void stronger_origins_win(void **state) {
    (void)state;
    expect("--hop 1 --hop 2", "hop = 3", SETTING_HOP, "2");
    expect("", "[view]\nhop = 2\n[tonefall]\nhop = 3\n[render]\nhop = 4", SETTING_HOP, "2");
    expect("", "fmin = 50\npreset = voice", SETTING_FMIN, "50");
    expect("--preset voice", "fmin = 50", SETTING_FMIN, preset_value(PRESET_VOICE, SETTING_FMIN));
    expect("--fmin 50 --preset voice", "", SETTING_FMIN, "50");
    expect("--fmax 900", "bins = 12", SETTING_BINS, "none");
    expect("--bins 12 --preset voice", "", SETTING_FMAX, "none");
    expect("--fmin 9000", "fmax = 900", SETTING_FMAX, "none");
    expect("--backend cpu", "device = 0", OPTION_DEVICE, "none");
    expect("--device 0", "backend = cpu", OPTION_BACKEND, "auto");
    expect("--floor -50", "auto-level = yes", SETTING_AUTO_LEVEL, "no");
    expect("--no-bare", "bare = yes", SETTING_BARE, "no");
    expect(EXPORT "--complex", "db = yes", OPTION_DB, "no");
}

static void a_config_serves_only_where_it_makes_sense(void **state) {
    (void)state;
    expect(EXPORT, "colormap = gray\nsharpen = yes", SETTING_SHARPEN, "no");
    expect(EXPORT, "chroma = yes", SETTING_CHROMA, "no");
    expect(EXPORT, "[export]\nchroma = yes", SETTING_CHROMA, "yes");
    expect("pitch a.wav", "fmin = 100", SETTING_FMIN, "A0");
    expect("pitch a.wav", "[pitch]\nfmin = 100", SETTING_FMIN, "100");
    expect("", "with-mic = yes\nstart = 5", OPTION_WITH_MIC, "no");
    expect("", "device = 1,0", OPTION_DEVICE, "1");
    expect(RENDER, "no-sharpen = false\nfps = 60", SETTING_SHARPEN, "yes");
}

static void a_config_may_be_written_any_way(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "\ufeffbins-per-octave=36",
        "\ufeff# mine\r\n\r\n[ VIEW ]\r\nBins-Per-Octave = 36\r\n",
        "hop = 1\n\t  bins_per_octave\t=  36  \n",
        "hop = 1\rbins per octave: 36\r",
        "--bins-per-octave = \"36\" # fine",
        "bins-per-octave = 36 # fine",
        "\u00a0bins-per-octave\u00a0=\u00a036\u00a0",
        "bins-per-octave = 36 ; fine",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        expect("", spellings[i], SETTING_BINS_PER_OCTAVE, "36");
    }
    expect("", "title = \"Bach ; live\"", SETTING_TITLE, "Bach ; live");
    expect("", "title = 'Bach ; it's # 2' ; mine", SETTING_TITLE, "Bach ; it's # 2");
    expect("", "title = Bach; live ; mine", SETTING_TITLE, "Bach; live");
    expect("", "fmin = f#2 # low", SETTING_FMIN, "F#2");
    expect("", "title = 'Round Midnight #2", SETTING_TITLE, "'Round Midnight #2");
    expect("", string_of("# %0230d\nhop = 7", 0).text, SETTING_HOP, "7");
}

static void config_errors_name_their_line(void **state) {
    (void)state;
    refuse("", "\r\n# x\r\ncolourmap = gray", "line 3: unknown key 'colourmap'; did you mean");
    refuse("--hop 1", "\nhop = 0\nhop = x", "line 2: hop must be a whole number from 1");
    refuse(EXPORT, "colormap = grey", "line 1: colormap must be");
    refuse("", "hop = 1\nsharpen\nhop = x", "line 2: expected a key");
    refuse("", "[veiw]\nhop = 1", "line 2: this key is in [veiw]");
    refuse("", "help = yes", "line 1: help can be given only on the command line");
    refuse("", string_of("\ntitle = %0230d", 0).text, "line 2: longer than");
    refuse("--config /dev/zero", "", "too large");
}

static void wrong_usage_names_its_cause(void **state) {
    (void)state;
    refuse("--colourmap gray", "", "unknown option --colourmap; did you mean --colormap?");
    refuse("--full", "", "did you mean --fullscreen?");
    refuse("-fmin 5", "", "unknown option -fmin; did you mean --fmin?");
    refuse("-verbose", "", "did you mean --verbose?");
    refuse("--colormap grey", "", "did you mean gray?");
    refuse("--gamma 1,5", "", "with a point");
    refuse("rendr a.wav", "", "unknown command rendr; did you mean render?");
    refuse("draw a.wav", "", "unknown command draw; see tonefall --help");
    refuse("--fmax 10", "", "--fmax 10 is below the default --fmin A0");
    refuse("--bare=yes", "", "--bare takes no value");
    refuse("--screenshot --demo", "", "--screenshot needs a value");
    refuse("pitch a.wav -o", "", "-o needs a value");
    refuse(EXPORT "--colormap gray", "", "is for the viewer or render, not for export");
    refuse("--bins 12 --fmax 900", "", "--fmax 900 cannot go with --bins 12");
    refuse("--fmin C4 --fmax 100", "", "--fmax 100 is below --fmin C4");
    refuse("--floor -5", "ceiling = -10", "must be below ceiling = -10 in the config");
    refuse("--with-mic", "", "needs a file");
    refuse("--demo a.wav", "", "cannot go with a file");
    refuse("a.wav b.wav", "", "one too many");
    refuse("render - --compare - -o a.png", "", "only once");
    refuse("export a.wav -o a.npy --chroma --bins-per-octave 6", "", "12 or more");
    refuse("--device 0,1", "", "only for render and export");
}

static void expect_plan(const char *line, double rate, double fmin_hz, const char *failure) {
    attempt *tried = try_line(line, "");
    cqt_plan *plan = settings_plan(&tried->parsed.opts.settings, rate, &tried->error);
    assert_true(tried->accepted && !plan == !!failure);
    if (!failure) {
        assert_near(cqt_plan_params(plan)->fmin_hz, fmin_hz, 1e-3);
    } else if (!strstr(tried->error.message, failure)) {
        fail_msg("%s: %s", line, tried->error.message);
    }
    cqt_plan_destroy(plan);
    forget(tried);
}

static void a_range_that_does_not_fit_names_its_flag(void **state) {
    (void)state;
    expect_plan("", 100, 27.5, NULL);
    expect_plan("--fmin A4 --a4 415 --transpose Bb", 8000, 415, NULL);
    expect_plan("--fmin 400 --a4 415 --preset voice", 2000, 400, NULL);
    expect_plan("--fmax 30000", 44100, 0, "--fmax 30000 is above what 44100 Hz audio holds");
    expect_plan("--bins 900", 44100, 0, "--bins 900 reaches above");
    expect_plan("--fmin 5000 --fmax 6000", 8000, 0, "--fmin 5000 leaves no bin");
    expect_plan("--fmin 0.1 --gamma 0 --filter-scale 100", 44100, 0, "window");
}

/** The render command for `line` must bring render to the same picture. */
static void assert_recipe_holds(const char *line) {
    attempt *viewed = try_line(line, "theme = light");
    assert_true(viewed->accepted);
    const options *opts = &viewed->parsed.opts;
    char *command = render_command_write(&(render_recipe){
        opts->settings, true, false, opts->files[0], "-it's.png", opts->compare,
        .start_seconds = opts->start_seconds, .duration_seconds = opts->duration_seconds});
    /* The command shuts out the user's config, so it is tried with an empty one. */
    const char *const no_config = " --config /dev/null";
    assert_non_null(strstr(command, no_config));
    memset(strstr(command, no_config), ' ', strlen(no_config));
    attempt *drawn = try_line(command + strlen("tonefall"), "");
    if (!drawn->accepted) {
        fail_msg("%s: %s", command, drawn->error.message);
    }
    assert_int_equal(options_given(&drawn->parsed.opts, SETTING_FLATS),
                     options_given(&viewed->parsed.opts, SETTING_FLATS));
    assert_false(drawn->parsed.opts.settings.tuner || drawn->parsed.opts.settings.chroma);
    assert_string_equal(drawn->parsed.opts.output, "./-it's.png");
    assert_string_equal(drawn->parsed.opts.files[0], viewed->parsed.opts.files[0]);
    assert_near(drawn->parsed.opts.start_seconds, opts->start_seconds, 0);
    assert_near(drawn->parsed.opts.duration_seconds, opts->duration_seconds, 0);
    assert_int_equal(!drawn->parsed.opts.compare, !opts->compare);
    for (option_id option = 0; option < SETTING_COUNT; option++) {
        short_string buffers[2];
        if (value_serves(option_spec(option), COMMAND_RENDER) && option != SETTING_PRESET &&
            option != SETTING_TUNER && option != SETTING_CHROMA) {
            assert_string_equal(shown(&drawn->parsed.opts, option, &buffers[0]),
                                shown(&viewed->parsed.opts, option, &buffers[1]));
        }
    }
    free(command);
    forget(drawn);
    forget(viewed);
}

static void the_render_command_gives_the_same_view(void **state) {
    (void)state;
    assert_recipe_holds("a.wav");
    assert_recipe_holds("a.wav --key 'D minor' --flats");
    assert_recipe_holds("- --tuner --chroma");
    assert_recipe_holds("a.wav --with-mic --preset bass --a4 auto --channel 2 --transpose Eb");
    assert_recipe_holds("a.wav --bare --sharpen --key 'D minor' --sharps --fmin F#2 --title ''");
    assert_recipe_holds("a.wav --bare --start 59:01.25 --duration 0.002 --auto-level --floor -70");
    assert_recipe_holds("'$(echo) `echo` \"\\*;'\\''~.wav' --title='--x !y' --compare '-b c'");
}

static void check_outcome(bool accepted, const options *opts, const cqt_error *error) {
    if (!accepted) {
        assert_true(error->code != CQT_OK && *error->message);
    } else if (!opts->help && !opts->version) {
        assert_true(opts->settings.floor_db < opts->settings.ceiling_db);
        assert_false(opts->settings.bins && options_given(opts, SETTING_FMAX));
        assert_in_range(opts->settings.hop_samples, 1, CQT_MAX_HOP_SAMPLES);
        assert_in_range(opts->file_count, command_table[opts->command].least_files,
                        command_table[opts->command].most_files);
    }
}

static void fuzzed_command_lines_give_options_or_an_error(void **state) {
    (void)state;
    static const char *const samples[] = {"render",
                                          "export",
                                          "pitch",
                                          "a.wav",
                                          "-",
                                          "--",
                                          "-ox.png",
                                          "-vo-",
                                          "--bins=12",
                                          "--fmax=C7",
                                          "--floor=-60",
                                          "--ceiling=-70",
                                          "--preset=voice",
                                          "--device=0,1",
                                          "--hop",
                                          "64",
                                          "--no-sharpen",
                                          "--complex",
                                          "--size=64x48",
                                          "--key=Bb",
                                          "--a4=auto",
                                          NULL};
    uint64_t seed = 3;
    size_t accepted_count = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char words[6][512] = {"tonefall"};
        char *argv[7] = {words[0]};
        const size_t count = 1 + random_index(&seed, 6);
        for (size_t i = 1; i < count; i++) {
            fuzz_text(&seed, samples, argv[i] = words[i], sizeof words[i]);
        }
        arguments parsed;
        cqt_error error = {0};
        const bool accepted = arguments_parse((int)count, argv, &parsed, &error);
        check_outcome(accepted, &parsed.opts, &error);
        accepted_count += accepted;
        arguments_free(&parsed);
    }
    assert_in_range(accepted_count, 2000, 18000);
}

static void fuzzed_configs_give_options_or_an_error(void **state) {
    (void)state;
    static const char *const samples[] = {"[view]\n",
                                          "hop = 64\r\n",
                                          "# x\n",
                                          "title = \"a b\"\n",
                                          "key = D minor # x\n",
                                          "no-bare: on\n",
                                          "bins=12\n",
                                          "fmax = C7\n",
                                          "floor = -60 ; x\n",
                                          "device = 0,1\n",
                                          NULL};
    uint64_t seed = 4;
    size_t accepted_count = 0;
    for (int trial = 0; trial < 4000; trial++) {
        char config[2048] = "", line[512];
        for (size_t lines = 1 + random_index(&seed, 3); lines > 0; lines--) {
            fuzz_text(&seed, samples, line, sizeof line);
            av_strlcat(config, line, sizeof config);
        }
        attempt *tried = try_line("", config);
        check_outcome(tried->accepted, &tried->parsed.opts, &tried->error);
        assert_true(tried->accepted || strstr(tried->error.message, ", line ") ||
                    strstr(tried->error.message, " in the config"));
        accepted_count += tried->accepted;
        forget(tried);
    }
    assert_in_range(accepted_count, 400, 3600);
}

int main(void) {
    setenv("XDG_CONFIG_HOME", "/dev/null", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_follow_the_command),
        cmocka_unit_test(the_output_decides_the_format),
        cmocka_unit_test(stronger_origins_win),
        cmocka_unit_test(a_config_serves_only_where_it_makes_sense),
        cmocka_unit_test(a_config_may_be_written_any_way),
        cmocka_unit_test(config_errors_name_their_line),
        cmocka_unit_test(wrong_usage_names_its_cause),
        cmocka_unit_test(a_range_that_does_not_fit_names_its_flag),
        cmocka_unit_test(the_render_command_gives_the_same_view),
        cmocka_unit_test(fuzzed_command_lines_give_options_or_an_error),
        cmocka_unit_test(fuzzed_configs_give_options_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
