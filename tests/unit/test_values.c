#include "app/cli/table.h"
#include "app/formats/numbers.h"
#include "app/project/defaults.h"
#include "tests/unit/fuzz.h"
#include "tests/unit/support.h"

#include <regex.h>
#include <string.h>

static void each_value_reads_as_meant(void **state) {
    (void)state;
    static const struct {
        option_id option;
        const char *typed, *meant;
    } cases[] = {
        {SETTING_GAMMA, ".5", "0.5"},         {SETTING_GAMMA, "+1e3", "1000"},
        {SETTING_GAMMA, "-0", "0"},           {SETTING_FLOOR, "-72.5", "-72.5"},
        {SETTING_HOP, "010", "10"},           {OPTION_START, "1:30", "90"},
        {OPTION_START, "90:00", "5400"},      {OPTION_START, "1:02:03.5", "3723.5"},
        {SETTING_FMIN, "bb3", "A#3"},         {SETTING_FMIN, "b3", "B3"},
        {SETTING_FMIN, "E1", "E1"},           {SETTING_FMIN, "1E1", "10"},
        {SETTING_SIZE, "65535X1", "65535x1"}, {SETTING_COLORMAP, "GRAY", "gray"},
        {SETTING_CHANNEL, "Side", "side"},    {SETTING_CHANNEL, "64", "64"},
        {SETTING_A4, "Auto", "auto"},         {SETTING_A4, "415.3", "415.3"},
        {SETTING_TRANSPOSE, "B-flat", "2"},   {SETTING_TRANSPOSE, "Eb", "9"},
        {SETTING_TRANSPOSE, "f", "7"},        {SETTING_TRANSPOSE, "-12", "-12"},
        {OPTION_DEVICE, "0, Xe 2", "0,Xe 2"}, {SETTING_BARE, "On", "yes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options opts = options_default(COMMAND_VIEW);
        short_string buffer;
        assert_true(options_read(&opts, cases[i].option, cases[i].typed, ORIGIN_FLAG, NULL));
        assert_string_equal(options_text(&opts, cases[i].option, &buffer), cases[i].meant);
    }
}

static void assert_refused(option_id option, const char *text) {
    options opts = options_default(COMMAND_VIEW);
    cqt_error error;
    if (options_read(&opts, option, text, ORIGIN_FLAG, &error)) {
        fail_msg("--%s took '%s'", option_spec(option)->name, text);
    }
    assert_int_equal(error.code, CQT_ERROR_ARGUMENT);
}

static void no_option_takes_a_broken_number(void **state) {
    (void)state;
    static const char *const broken[] = {
        "",   " ",  "nan", "inf",  "-inf", "1e999", "1e30", "-1e9", "4294967297", "-",   ".",
        "1.", "1e", "1e+", "0x10", "1,5",  " 1",    "1 ",   "12a",  "1..2",       "--1", "1:",
    };
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const value_kind kind = option_spec(option)->kind;
        for (size_t i = 0; i < sizeof broken / sizeof *broken; i++) {
            if (!value_is_text(kind) && kind != VALUE_DEVICES) {
                assert_refused(option, broken[i]);
            }
        }
    }
}

static void near_misses_are_refused(void **state) {
    (void)state;
    static const char *const misses[OPTION_COUNT][9] = {
        [OPTION_START] = {":30", "1:5", "1:60", "1:60:00", "1:2:03", "-0:30", "1:01e1", "1.5:00"},
        [SETTING_SIZE] = {"640", "640x", "x480", "0x480", "65536x1", "65535x65535", "1x1x1"},
        [SETTING_FMIN] = {"A", "A#", "H2", "A11", "0", "-27.5"},
        [SETTING_HOP] = {"0", "1.5", "1e2", "16777217"},
        [OPTION_DURATION] = {"0"},
        [SETTING_CHANNEL] = {"0", "65"},
        [SETTING_TRANSPOSE] = {"D minor", "37"},
        [OPTION_DEVICE] = {"", "0,", ",1", "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"},
        [OPTION_OUTPUT] = {""},
    };
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        for (const char *const *text = misses[option]; *text; text++) {
            assert_refused(option, *text);
        }
    }
}

static void every_default_and_preset_is_valid(void **state) {
    (void)state;
    options opts = options_default(COMMAND_VIEW);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const value_spec *spec = option_spec(option);
        assert_true(spec->name && spec->help && spec->commands);
        assert_true(spec->kind != VALUE_WORD || spec->size == sizeof(unsigned));
        for (command_id command = 0; command < COMMAND_COUNT; command++) {
            const char *text = option_default(command, option);
            assert_true(!text || options_read(&opts, option, text, ORIGIN_FLAG, NULL));
        }
        for (preset_id preset = 0; preset < PRESET_COUNT; preset++) {
            const char *text = option < SETTING_COUNT ? preset_value(preset, option) : NULL;
            assert_true(!text || options_read(&opts, option, text, ORIGIN_FLAG, NULL));
        }
    }
}

static void words_line_up_with_their_enums(void **state) {
    (void)state;
    assert_null(settings_word(SETTING_COLORMAP, COLORMAP_COUNT));
    assert_null(settings_word(SETTING_LAYOUT, LAYOUT_COUNT));
    assert_null(settings_word(SETTING_THEME, THEME_COUNT));
    assert_null(option_spec(OPTION_INTEROP)->words[INTEROP_COUNT]);
    assert_null(settings_word(SETTING_PRESET, PRESET_COUNT));
    assert_null(settings_word(SETTING_CHANNEL, CHANNEL_NUMBERED));
    assert_string_equal(settings_word(SETTING_COLORMAP, COLORMAP_GRAY), "gray");
    assert_string_equal(option_spec(OPTION_INTEROP)->words[INTEROP_SHARE], "share");
    assert_string_equal(option_spec(OPTION_BACKEND)->words[CQT_BACKEND_OPENCL], "opencl");
    assert_string_equal(settings_word(SETTING_NOTE_NAMES, CQT_NAMES_GERMAN), "german");
    assert_string_equal(option_spec(OPTION_FORMAT)->words[FORMAT_MID], "mid");
}

static const char *const SAMPLES[] = {
    "48",   "-72.5",   "1e3",  "0.25", "1:30", "1:02:03.5", "640x480", "A0",  "F#2", "Cb-1",
    "B#10", "D minor", "auto", "gray", "left", "0,1",       "yes",     "440", NULL,
};

static bool is_size(const char *text, double *width) {
    double height;
    return parse_size(text, width, &height);
}

static void fuzzed_numbers_follow_their_grammar(void **state) {
    (void)state;
#define NUMBER "[+-]?([0-9]+|[0-9]*\\.[0-9]+)([eE][+-]?[0-9]+)?"
    static const struct {
        bool (*parse)(const char *text, double *value);
        const char *grammar;
    } parsers[] = {
        {parse_number, "^" NUMBER "$"},
        {parse_whole, "^[+-]?[0-9]+$"},
        {parse_time, "^(" NUMBER "|[0-9]+(:[0-5][0-9]){1,2}(\\.[0-9]+)?)$"},
        {is_size, "^[0-9]+[xX][0-9]+$"},
    };
    regex_t may_overflow;
    assert_int_equal(regcomp(&may_overflow, "[eE]\\+?[0-9]{3}|.{30}", REG_EXTENDED), 0);
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof parsers / sizeof *parsers; i++) {
        regex_t grammar;
        assert_int_equal(regcomp(&grammar, parsers[i].grammar, REG_EXTENDED), 0);
        for (int trial = 0; trial < 10000; trial++) {
            char text[512];
            double value;
            fuzz_text(&seed, SAMPLES, text, sizeof text);
            const bool parsed = parsers[i].parse(text, &value);
            const bool valid = regexec(&grammar, text, 0, NULL, 0) == 0;
            if (parsed != valid && (parsed || regexec(&may_overflow, text, 0, NULL, 0) != 0)) {
                fail_msg("'%s' against %s", text, parsers[i].grammar);
            }
        }
        regfree(&grammar);
    }
    regfree(&may_overflow);
}

static void fuzzed_values_survive_being_written_and_read(void **state) {
    (void)state;
    const options defaults = options_default(COMMAND_VIEW);
    uint64_t seed = 2;
    size_t accepted = 0;
    for (int trial = 0; trial < 100000; trial++) {
        const option_id option = (option_id)random_index(&seed, OPTION_COUNT);
        char text[512];
        fuzz_text(&seed, SAMPLES, text, sizeof text);
        options first = defaults, second = defaults;
        if (options_read(&first, option, text, ORIGIN_FLAG, NULL)) {
            short_string buffers[2];
            const char *written = options_text(&first, option, &buffers[0]);
            if (!written || !options_read(&second, option, written, ORIGIN_FLAG, NULL)) {
                fail_msg("--%s '%s' did not come back", option_spec(option)->name, text);
            }
            assert_string_equal(options_text(&second, option, &buffers[1]), written);
            accepted++;
        }
    }
    assert_true(accepted > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_value_reads_as_meant),
        cmocka_unit_test(no_option_takes_a_broken_number),
        cmocka_unit_test(near_misses_are_refused),
        cmocka_unit_test(every_default_and_preset_is_valid),
        cmocka_unit_test(words_line_up_with_their_enums),
        cmocka_unit_test(fuzzed_numbers_follow_their_grammar),
        cmocka_unit_test(fuzzed_values_survive_being_written_and_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
