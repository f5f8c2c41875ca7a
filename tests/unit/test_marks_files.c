#include "app/formats/marks.h"
#include "tests/unit/fuzz.h"
#include "tests/unit/scratch.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HEADER "start,end,low_hz,high_hz,text\n"
#define RAVEN                                                                                      \
    "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)"

static cqt_error failure;

static event_list *read_bytes(const char *bytes, size_t size) {
    FILE *file = fopen("in", "w");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    return marks_read("in", &failure);
}

/** Valid until the next call. */
static const char *written(const event_list *marks, marks_format format) {
    static char text[4096];
    output *out = output_open("out", OUTPUT_REPLACE, NULL);
    assert_true(marks_write(marks, format, out, NULL));
    text[output_read(out, 0, text, sizeof text - 1, NULL)] = '\0';
    output_close(out);
    return text;
}

static void assert_converts(const char *given, marks_format format, const char *expected) {
    event_list *marks = read_bytes(given, strlen(given));
    if (!marks) {
        fail_msg("%s: %s", given, failure.message);
    }
    assert_string_equal(written(marks, format), expected);
    event_list_destroy(marks);
}

static void every_way_of_saving_reads_the_same(void **state) {
    (void)state;
    static const char *const files[] = {
        HEADER "1.5,2.25,440,2878,é\n3,3,,,\n",
        "\xef\xbb\xbfLesson 3;;;;\r\n\r\nStart;End;Low_Hz;High_Hz;Text\r\n3;;;;\r\n"
        "1,5;2,25;440;2.878;é\r\n;;;;\r\n",
        "sep=,\rtext , extra, high_hz,low_hz,end,start\r é ,x,\"2,878\",440,0:02.25,1.5\r,,,,3,3",
        "\"start\",\"end\",\"low_hz\",\"high_hz\",\"text\"\n\"1,5\",\"2,25\",440,\"2 "
        "878,0\",é\n3,3",
        "1.500000\t2.250000\té\n\\\t440.000000\t2878.000000\n3.000000\t3.000000\t\n\\\t-1\t-1\n",
        "2024, spring\n1,5;2,25;é\n\\;440;2878\n3;3;\n",
        "\"1.5\"\t\"2.25\"\t\"é\"\n\"\\\"\t\"440\"\t\"2878\"\n\"3\"\t\"3\"\t\"\"\n",
        RAVEN "\tDelta Time (s)\tBegin File\tCall\r\n1\tWaveform 1\t1\t1.5\t2.25\t0\t9\t1\ta\té\r\n"
              "2\tWaveform 1\t1\t3\t3\t\t\t0\ta\t\r\n"
              "1\tSpectrogram 1\t1\t1.5\t2.25\t440\t2878\t1\ta\té\r\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        assert_converts(files[i], MARKS_CSV, files[0]);
    }
    assert_converts(files[0], MARKS_AUDACITY,
                    "1.500000\t2.250000\té\n\\\t440.000000\t2878.000000\n3.000000\t3.000000\t\n");
    assert_converts(files[0], MARKS_RAVEN,
                    RAVEN "\tAnnotation\n1\tSpectrogram 1\t1\t1.5\t2.25\t440.0\t2878.0\té\n"
                          "2\tSpectrogram 1\t1\t3.0\t3.0\t0.0\t0.0\t\n");
    assert_converts(RAVEN, MARKS_CSV, HEADER);
    assert_converts("7\tentry\n", MARKS_CSV, HEADER "7,7,,,entry\n");
}

static void windows_encodings_are_read(void **state) {
    (void)state;
    static const uint16_t wide[] = u"\ufeff1\t2\t日本語\r\n";
    event_list *marks = read_bytes((const char *)wide, sizeof wide - sizeof *wide);
    assert_string_equal(written(marks, MARKS_CSV), HEADER "1,2,,,日本語\n");
    event_list_destroy(marks);
    assert_converts("1;2;Fl\xf6te zu sp\xe4t\n", MARKS_CSV, HEADER "1,2,,,Flöte zu spät\n");
}

static void quotes_among_tabs_are_text_unless_a_spreadsheet_added_them(void **state) {
    (void)state;
    static const char *const kept[] = {
        "1.000000\t2.000000\t\"Hello\"\n3.000000\t4.000000\ta, b\n",
        "1.000000\t2.000000\t\"I have\n3.000000\t4.000000\ta dream\"\n",
        "1.000000\t2.000000\t\"No\" she said\n",
        "1.000000\t2.000000\t=A1\n\\\t500.000000\t-1.000000\n"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        assert_converts(kept[i], MARKS_AUDACITY, kept[i]);
    }
    assert_converts("1\t2\t\"12\"\" disc\"\n", MARKS_AUDACITY, "1.000000\t2.000000\t12\" disc\n");
    assert_converts("1\t2\t\"a, b\"\n", MARKS_AUDACITY, "1.000000\t2.000000\ta, b\n");
    assert_converts("1\t2\t\"a\r\nb\"\n", MARKS_AUDACITY, "1.000000\t2.000000\ta b\n");
}

static void any_text_comes_back_from_our_csv(void **state) {
    (void)state;
    assert_converts("1\t2\t=1+1\n3\t4\t'-x\n5\t6\t'tis\n", MARKS_CSV,
                    HEADER "1,2,,,'=1+1\n3,4,,,''-x\n5,6,,,'tis\n");
    static const char *const parts[] = {"'",  "=",  "+",  "-", "@",  "\"", ",",      ";",    " ",
                                        "\t", "\r", "\n", "a", "\\", "#",  "\ufeff", "שלום", "1"};
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        char text[64] = "";
        for (size_t left = random_index(&seed, 6), used = 0; left > 0; left--) {
            const char *part = parts[random_index(&seed, sizeof parts / sizeof *parts)];
            used += (size_t)snprintf(text + used, sizeof text - used, "%s", part);
        }
        const timed_event mark = {1.234, 154.387792767, 0, 4.049, .text = text};
        event_list *marks = event_list_of(&mark, 1, NULL);
        const char *file = written(marks, MARKS_CSV);
        event_list *again = read_bytes(file, strlen(file));
        assert_int_equal(event_list_all(again).count, 1);
        assert_string_equal(event_list_all(again).events->text, text);
        assert_int_equal(event_compare(event_list_all(again).events, &mark), 0);
        event_list_destroy(marks);
        event_list_destroy(again);
    }
}

static void faults_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"time,hz\nx,y\n", "is not a file of marks"},
        {HEADER "1,2,,,\"a\nb\"\r\n\r\nn/a,2\n", "line 5: the start, \"n/a\", is not a number"},
        {"n/a\t2\tx\n3\t4\ty\n", "line 1: the start"},
        {HEADER "2,1,,,x\n", "line 2: the "},
        {HEADER "1,2,440,,x\n", "line 2: the high frequency is missing"},
        {HEADER "1,5,2,5,,,x\n", "line 2: has 7 cells"},
        {"1,2,440,880,x\n", "no header"},
        {HEADER "1,2,,,\"x\n3,4,,,y\n", "line 2: a quote is not closed"},
        {HEADER "1,2,,,\"x\" y\n3,4,,,\"z\"\n", "line 2: a quote is not closed"},
        {HEADER "\"1,234\",2000,,,x\n", "decimals or thousands"},
        {"\\\t1\t2\n1\t2\tx\n", "no label above"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(read_bytes(cases[i][0], strlen(cases[i][0])));
        if (!strstr(failure.message, cases[i][1])) {
            fail_msg("%s: %s", cases[i][0], failure.message);
        }
    }
}

static void limits_are_enforced(void **state) {
    (void)state;
    FILE *file = fopen("many", "w");
    for (int i = 0; i <= EVENT_LIST_MAX_EVENTS; i++) {
        fputs("1\t2\n", file);
    }
    fclose(file);
    assert_null(marks_read("many", &failure));
    assert_non_null(strstr(failure.message, "more than 1000000 marks"));
    assert_int_equal(truncate("many", MARKS_MAX_FILE_MEGABYTES * 1000000L + 1), 0);
    assert_null(marks_read("many", &failure));
    assert_non_null(strstr(failure.message, "larger than 256 MB"));
}

static void near_misses_are_read_or_refused(void **state) {
    (void)state;
    static const char *const samples[] = {HEADER "1,2,3,4,\"a,b\"\n", "1,5\t2\tx\n\\\t1.234\t-1\n",
                                          RAVEN "\n1\tWaveform\t1\t1\t2\t3\t4\n", NULL};
    uint64_t seed = 2;
    for (int trial = 0; trial < 2000; trial++) {
        char text[256];
        fuzz_text(&seed, samples, text, sizeof text);
        failure = (cqt_error){0};
        event_list *marks = read_bytes(text, strlen(text));
        assert_true(marks || failure.message[0]);
        event_list_destroy(marks);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_of_saving_reads_the_same),
        scratch_test(windows_encodings_are_read),
        scratch_test(quotes_among_tabs_are_text_unless_a_spreadsheet_added_them),
        scratch_test(any_text_comes_back_from_our_csv),
        scratch_test(faults_are_named),
        scratch_test(limits_are_enforced),
        scratch_test(near_misses_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
