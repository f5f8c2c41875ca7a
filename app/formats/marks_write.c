#include "app/formats/marks.h"

#include "app/platform/report.h"
#include "app/platform/text.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SECONDS_DECIMALS = 9, HZ_DECIMALS = 6, AUDACITY_DECIMALS = 6 };

typedef struct {
    output *out;
    size_t flattened; /**< Texts that lost a tab or a line break. */
    char guarded[EVENT_MAX_TEXT_BYTES + 2];
    char quoted[2 * EVENT_MAX_TEXT_BYTES + 4];
} marks_writer;

bool marks_text_is_guarded(const char *text) {
    text += strspn(text, "'");
    return *text && strchr("=+-@", *text);
}

/** With `most` decimals, less any zeros at the end beyond the first `least`, in every locale. */
static short_string fixed(double value, int least, int most) {
    const double scale = pow(10, most);
    const long long units = llround(value * scale), unit = llround(scale);
    short_string made = string_of("%lld.%0*lld", units / unit, most, units % unit);
    char *end = made.text + strlen(made.text);
    for (; most > least && end[-1] == '0'; most--) {
        end--;
    }
    *(most > 0 ? end : end - 1) = '\0';
    return made;
}

static void write_numbers(output *out, double first, double second, int least, int most,
                          char separator) {
    output_printf(out, NULL, "%s%c%s", fixed(first, least, most).text, separator,
                  fixed(second, least, most).text);
}

static void write_csv(marks_writer *writer, const timed_event *mark) {
    write_numbers(writer->out, mark->start_seconds, mark->end_seconds, 0, SECONDS_DECIMALS, ',');
    output_write(writer->out, ",", 1, NULL);
    if (event_has_pitch(mark)) {
        write_numbers(writer->out, mark->low_hz, mark->high_hz, 0, HZ_DECIMALS, ',');
    } else {
        output_write(writer->out, ",", 1, NULL);
    }
    const char *text = writer->guarded;
    size_t size = (size_t)snprintf(writer->guarded, sizeof writer->guarded, "%s%s",
                                   marks_text_is_guarded(mark->text) ? "'" : "", mark->text);
    if (strpbrk(text, ",;\"\t\r\n") || (size > 0 && (text[0] == ' ' || text[size - 1] == ' '))) {
        size = csv_write(writer->quoted, sizeof writer->quoted, text, size);
        text = writer->quoted;
    }
    output_printf(writer->out, NULL, ",%.*s\n", (int)size, text);
}

/** Ends a row of Audacity's or Raven's, which have no quoting. */
static void write_last_cell(marks_writer *writer, const char *text) {
    static const char BREAKS[] = "\t\r\n";
    writer->flattened += strpbrk(text, BREAKS) != NULL;
    output_write(writer->out, "\t", 1, NULL);
    while (*text) {
        const size_t size = strcspn(text, BREAKS);
        output_write(writer->out, text, size, NULL);
        output_write(writer->out, " ", text[size] != '\0', NULL);
        text += size + strspn(text + size, BREAKS);
    }
    output_write(writer->out, "\n", 1, NULL);
}

static void write_audacity(marks_writer *writer, const timed_event *mark) {
    enum { DECIMALS = AUDACITY_DECIMALS };
    write_numbers(writer->out, mark->start_seconds, mark->end_seconds, DECIMALS, DECIMALS, '\t');
    write_last_cell(writer, mark->text);
    if (event_has_pitch(mark)) {
        const bool open = mark->high_hz == EVENT_MAX_HZ;
        output_printf(writer->out, NULL, "\\\t%s\t%s\n",
                      fixed(mark->low_hz, DECIMALS, DECIMALS).text,
                      open ? "-1.000000" : fixed(mark->high_hz, DECIMALS, DECIMALS).text);
    }
}

static void write_raven(marks_writer *writer, const timed_event *mark, size_t number) {
    output_printf(writer->out, NULL, "%zu\tSpectrogram 1\t1\t", number);
    write_numbers(writer->out, mark->start_seconds, mark->end_seconds, 1, SECONDS_DECIMALS, '\t');
    output_write(writer->out, "\t", 1, NULL);
    write_numbers(writer->out, mark->low_hz, mark->high_hz, 1, HZ_DECIMALS, '\t');
    write_last_cell(writer, mark->text);
}

bool marks_write(const event_list *marks, marks_format format, output *out, cqt_error *error) {
    static const char *const headers[] = {
        [MARKS_CSV] = "start,end,low_hz,high_hz,text\n",
        [MARKS_AUDACITY] = "",
        [MARKS_RAVEN] = ("Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\t"
                         "High Freq (Hz)\tAnnotation\n")};
    marks_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        return cqt_out_of_memory(error);
    }
    writer->out = out;
    output_printf(out, NULL, "%s", headers[format]);
    const event_span all = event_list_all(marks);
    for (size_t i = 0; i < all.count && output_check(out, NULL); i++) {
        if (format == MARKS_CSV) {
            write_csv(writer, &all.events[i]);
        } else if (format == MARKS_AUDACITY) {
            write_audacity(writer, &all.events[i]);
        } else {
            write_raven(writer, &all.events[i], i + 1);
        }
    }
    if (writer->flattened > 0) {
        report_warning("this format has no tabs or line breaks in texts, so they became spaces in "
                       "%zu of the marks",
                       writer->flattened);
    }
    free(writer);
    return output_check(out, error);
}
