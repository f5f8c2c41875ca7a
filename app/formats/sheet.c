#include "app/formats/sheet.h"

#include "app/formats/numbers.h"

#include <csv.h>
#include <libavutil/avstring.h>
#include <libavutil/macros.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16, GROUP_DIGITS = 3, MAX_NUMBER_BYTES = 64 };

static const char DIGITS[] = "0123456789";

typedef struct {
    const sheet *table;
    sheet_visitor *visit;
    void *context;
    sheet_row row;
    char *bytes; /**< Holds the row's cells, which together are no longer than the text. */
    size_t used, inner_breaks;
    int last_break;
    bool stopped, unclosed;
} row_reader;

static void on_cell(void *cell, size_t size, void *context) {
    row_reader *reader = context;
    if (reader->row.count < SHEET_MAX_COLUMNS) {
        char *copy = reader->bytes + reader->used;
        reader->row.cells[reader->row.count++] = memcpy(copy, size ? cell : "", size);
        copy[size] = '\0';
        reader->used += size + 1;
        reader->row.filled = size ? reader->row.count : reader->row.filled;
        for (const char *at = copy; (at = strchr(at, '\n')); at++) {
            reader->inner_breaks++;
        }
    }
}

static void on_row(int line_break, void *context) {
    row_reader *reader = context;
    sheet_row *row = &reader->row;
    reader->unclosed |= reader->table->quoting == QUOTES_LOOSE && reader->inner_breaks > 0;
    if (reader->stopped || reader->unclosed) {
        row->count = reader->used = 0;
        return;
    }
    reader->stopped = row->filled > 0 && !reader->visit(reader->context, row);
    const bool ends_crlf = row->count == 0 && reader->last_break == '\r' && line_break == '\n';
    row->line += reader->inner_breaks + !ends_crlf;
    reader->last_break = line_break;
    row->count = row->filled = reader->used = reader->inner_breaks = 0;
}

bool sheet_visit(const sheet *table, sheet_visitor *visit, void *context, cqt_error *error) {
    row_reader reader = {table, visit, context, .row.line = 1, .bytes = malloc(table->size + 2)};
    if (!reader.bytes) {
        return cqt_out_of_memory(error);
    }
    struct csv_parser parser;
    csv_init(&parser,
             CSV_REPALL_NL | CSV_STRICT_FINI | (table->quoting == QUOTES_STRICT ? CSV_STRICT : 0));
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_quote(&parser, table->quoting == QUOTES_PLAIN ? '\0' : '"');
    csv_set_blk_size(&parser, table->size + 2); /* It grows by this step alone. */
    bool parsed = true;
    for (size_t at = 0; at < table->size && parsed && !reader.stopped; at += PIECE_BYTES) {
        const size_t size = FFMIN(table->size - at, PIECE_BYTES);
        parsed = csv_parse(&parser, table->text + at, size, on_cell, on_row, &reader) == size;
    }
    parsed = parsed && csv_fini(&parser, on_cell, on_row, &reader) == 0 && !reader.unclosed;
    const bool out_of_memory = csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    free(reader.bytes);
    if (parsed || reader.stopped) {
        return !reader.stopped;
    }
    return out_of_memory
               ? cqt_out_of_memory(error)
               : cqt_fail(error, CQT_ERROR_IO, "line %zu: a quote is not closed", reader.row.line);
}

const char *sheet_cell(const sheet_row *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

/** Signs that a spreadsheet put the quotes into a text with tabs. */
typedef struct {
    const sheet *table;
    bool needed, comma_seen, spans_rows;
} quote_evidence;

static bool weigh_quotes(void *context, const sheet_row *row) {
    quote_evidence *seen = context;
    for (size_t i = 0; i < row->filled; i++) {
        const char *cell = row->cells[i];
        seen->needed |= strpbrk(cell, "\"\t\r\n") != NULL;
        seen->spans_rows |= strchr(cell, '\t') && strpbrk(cell, "\r\n");
        if (!seen->comma_seen && strchr(cell, ',')) { /* Excel quotes every cell with a comma. */
            seen->comma_seen = true;
            seen->needed |= strstr(seen->table->text, string_of("\"%s\"", cell).text) != NULL;
        }
    }
    return true;
}

sheet sheet_of(const char *text, size_t size, char separator) {
    sheet table = {text, size, separator, QUOTES_STRICT};
    if (!memchr(text, '"', size)) {
        return table;
    }
    const bool first_column = text[0] == '"' || strstr(text, "\n\"") || strstr(text, "\r\"");
    quote_evidence seen = {&table, .needed = first_column};
    const bool strict = sheet_visit(&table, weigh_quotes, &seen, NULL);
    if (separator != '\t') {
        table.quoting = strict ? QUOTES_STRICT : QUOTES_LOOSE;
    } else if (!strict || !seen.needed || seen.spans_rows) {
        table.quoting = QUOTES_PLAIN;
    }
    return table;
}

char sheet_doubtful_mark(const char *cell) {
    const size_t digits = strspn(cell, DIGITS);
    const char *mark = cell + digits;
    const bool doubtful = digits >= 1 && digits <= GROUP_DIGITS && cell[0] != '0' &&
                          (*mark == '.' || *mark == ',') &&
                          strspn(mark + 1, DIGITS) == GROUP_DIGITS && !mark[1 + GROUP_DIGITS];
    return (char)(doubtful ? *mark : '\0');
}

char sheet_decimal_mark(const char *cell) {
    const char *last = NULL;
    for (const char *at = cell; (at = strpbrk(at, ".,")); at++) {
        last = at;
    }
    const bool decimal = last && strchr(cell, *last) == last && !sheet_doubtful_mark(cell);
    return (char)(decimal ? *last : '\0');
}

/** The length of the separator of thousands at `text`, or 0. */
static size_t group_separator_bytes(const char *text) {
    static const char *const separators[] = {".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(separators); i++) {
        const char *rest;
        if (av_strstart(text, separators[i], &rest) && strspn(rest, DIGITS) == GROUP_DIGITS) {
            return (size_t)(rest - text);
        }
    }
    return 0;
}

bool sheet_number(const char *cell, bool grouped, double *value) {
    char mark = sheet_decimal_mark(cell);
    if (!mark && !grouped) {
        mark = sheet_doubtful_mark(cell);
    }
    char plain[MAX_NUMBER_BYTES];
    size_t length = 0;
    bool whole_part = true;
    while (*cell && length + 1 < sizeof plain) {
        const bool may_group = whole_part && length > 0 && *cell != mark && !av_isdigit(*cell);
        const size_t skipped = may_group ? group_separator_bytes(cell) : 0;
        cell += skipped;
        whole_part &= *cell != mark;
        plain[length++] = (char)(*cell == mark ? '.' : *cell);
        cell++;
    }
    plain[length] = '\0';
    return !*cell && parse_time(plain, value);
}
