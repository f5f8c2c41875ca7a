#include "app/cli/config.h"

#include "app/cli/table.h"
#include "app/platform/paths.h"
#include "app/platform/report.h"

#include <errno.h>
#include <ini.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf", NO_BREAK_SPACE[] = "\xc2\xa0";

typedef struct {
    const char *rest;
    short_string text; /**< The line that inih is reading, as it was before inih cut it up. */
    const char *buffer;
    int line, failed_line;
    cqt_error failure;
    options *opts;
    config_strings *strings;
    bool from_own_section[OPTION_COUNT];
} config_reader;

/** Copies a line without its indentation, which inih would take for the continuation of a value,
 *  and with plain spaces for the no-break ones of a web page. Fails if it does not fit. */
static bool copy_line(const char *from, const char *end, char *line, size_t capacity) {
    size_t length = 0;
    while (from < end) {
        const char byte = (char)(av_strstart(from, NO_BREAK_SPACE, &from) ? ' ' : *from++);
        const bool blank = av_isspace(byte), full = length + 1 == capacity;
        if (length == 0 && (byte == '#' || byte == ';')) {
            break; /* A comment may have any length. */
        }
        if (full && !blank) {
            return false;
        }
        if (!full && (length > 0 || !blank)) {
            line[length++] = byte;
        }
    }
    line[length] = '\0';
    return true;
}

/** Hands inih one line at a time, counting them. */
static char *next_line(char *line, int capacity, void *context) {
    config_reader *reader = context;
    if (!*reader->rest || reader->failed_line) {
        return NULL;
    }
    reader->line++;
    const char *start = reader->rest, *end = start + strcspn(start, "\r\n");
    reader->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    /* Some versions of inih read a full buffer as a line that was cut off. */
    if (!copy_line(start, end, line, (size_t)capacity - 1)) {
        reader->failed_line = reader->line;
        cqt_fail(&reader->failure, CQT_ERROR_ARGUMENT, "longer than %d bytes", capacity - 2);
        return NULL;
    }
    reader->text = string_of("%s", line);
    reader->buffer = line;
    return line;
}

/** "Bins per_octave" and "--bins-per-octave" both give "bins-per-octave". */
static short_string plain_name(const char *typed) {
    static const char joints[] = " \t_-";
    short_string name = {""};
    for (size_t length = 0; length + 2 < sizeof name.text; typed++) {
        const size_t gap = strspn(typed, joints);
        typed += gap;
        if (!*typed) {
            break;
        }
        if (gap && length) {
            name.text[length++] = '-';
        }
        name.text[length++] = (char)av_tolower(*typed);
    }
    return name;
}

/** A copy without its quotes, or without a comment after it. Free text may contain a "#". */
static char *plain_value(const char *typed, value_kind kind) {
    const bool quoted = *typed == '"' || *typed == '\'';
    for (const char *closing = typed; quoted && (closing = strchr(closing + 1, *typed));) {
        const char after = closing[1 + strspn(closing + 1, " \t")];
        if (!after || after == '#' || after == ';') {
            return strndup(typed + 1, (size_t)(closing - typed - 1));
        }
    }
    size_t length = 0;
    for (size_t i = 0; typed[i]; i++) {
        if (i > length && (typed[i] == ';' || (typed[i] == '#' && !value_is_text(kind)))) {
            break;
        }
        length = av_isspace(typed[i]) ? length : i + 1;
    }
    return strndup(typed, length);
}

static bool find_key(const char *key, option_id *option, bool *negated, cqt_error *error) {
    const short_string name = plain_name(key);
    if (!option_find(name.text, option, negated)) {
        const char *meant = option_suggest(name.text);
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "unknown key '%s'%s", key,
                        meant ? string_of("; did you mean %s?", meant).text : "");
    }
    return !option_spec(*option)->flag_only ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "%s can be given only on the command line", key);
}

/** Decides whether a key of this section is for the running command, and beats what it has. */
static bool place_key(config_reader *reader, const char *section, option_id option, bool *wanted) {
    const value_spec *spec = option_spec(option);
    const command_id running = reader->opts->command;
    const short_string name = plain_name(section);
    command_id addressed;
    if (command_find(name.text, &addressed)) {
        *wanted = addressed == running;
        reader->from_own_section[option] |= *wanted;
    } else if (!*name.text || strcmp(name.text, "tonefall") == 0) {
        *wanted = !reader->from_own_section[option] && !(spec->own_section_in >> running & 1);
    } else {
        return cqt_fail(&reader->failure, CQT_ERROR_ARGUMENT,
                        "this key is in [%s]; a section is a command's name, such as [view]",
                        section);
    }
    *wanted = *wanted && value_serves(spec, running) &&
              options_origin(reader->opts, option) < ORIGIN_FLAG;
    return true;
}

static bool read_key(config_reader *reader, const char *section, const char *key,
                     const char *typed) {
    cqt_error *error = &reader->failure;
    option_id option;
    bool negated, wanted = false;
    if (!find_key(key, &option, &negated, error) || !place_key(reader, section, option, &wanted)) {
        return false;
    }
    char *value = plain_value(typed, option_spec(option)->kind);
    if (!value) {
        return cqt_out_of_memory(error);
    }
    options ignored = {.command = COMMAND_VIEW};
    options *target = wanted ? reader->opts : &ignored;
    const bool read = options_read(target, option, value, ORIGIN_CONFIG, error);
    if (read && negated) {
        options_invert(target, option);
    }
    free(wanted ? reader->strings->values[option] : value);
    if (wanted) {
        reader->strings->values[option] = value;
    }
    return read || cqt_fail(error, error->code, "%s %s", key, error->message);
}

static int on_key(void *context, const char *section, const char *key, const char *value) {
    config_reader *reader = context;
    /* inih ends a value at " ;" even between quotes, so it is taken from the whole line. */
    const char *whole = *value ? reader->text.text + (value - reader->buffer) : value;
    if (!read_key(reader, section, key, whole)) {
        reader->failed_line = reader->line;
    }
    return !reader->failed_line;
}

bool config_parse(const char *text, size_t size, options *opts, config_strings *strings,
                  cqt_error *error) {
    if (size > CONFIG_MAX_BYTES) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s is too large: a config may have %d bytes",
                        opts->config, CONFIG_MAX_BYTES);
    }
    if (memchr(text, '\0', size)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s is not plain text; save it as UTF-8",
                        opts->config);
    }
    config_reader reader = {.rest = text, .opts = opts, .strings = strings};
    av_strstart(text, BYTE_ORDER_MARK, &reader.rest);
    const int first_bad_line = ini_parse_stream(next_line, &reader, on_key, &reader);
    if (first_bad_line && first_bad_line != reader.failed_line) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "%s, line %d: expected a key and its value, as in 'sharpen = yes'",
                        opts->config, first_bad_line);
    }
    return !reader.failed_line ||
           cqt_fail(error, reader.failure.code, "%s, line %d: %s", opts->config, reader.failed_line,
                    reader.failure.message);
}

static bool fail_to_read(const char *path, cqt_error *error) {
    return cqt_fail(error, CQT_ERROR_IO, "cannot read the config %s: %s", path, strerror(errno));
}

bool config_load(options *opts, config_strings *strings, cqt_error *error) {
    if (!opts->config) {
        opts->config = strings->path = paths_user_config();
    }
    if (!opts->config) {
        return true;
    }
    FILE *file = fopen(opts->config, "rbe");
    if (!file) {
        return fail_to_read(opts->config, error);
    }
    /* One byte past the limit shows that a file is too large. */
    char *text = calloc(CONFIG_MAX_BYTES + 2, 1);
    const size_t size = text ? fread(text, 1, CONFIG_MAX_BYTES + 1, file) : 0;
    const bool loaded = text && !ferror(file) ? config_parse(text, size, opts, strings, error)
                                              : fail_to_read(opts->config, error);
    free(text);
    fclose(file);
    return loaded;
}

void config_announce(const options *opts) {
    if (opts->config) {
        report_verbose("read the config %s", opts->config);
    }
    if (!((IN_SOUND & ~IN_PICTURES) >> opts->command & 1) || options_given(opts, OPTION_CONFIG)) {
        return;
    }
    short_string keys = {""};
    for (size_t place = 0; place < OPTION_COUNT; place++) {
        const option_id option = option_in_help_order(place);
        const bool changes_numbers = option_spec(option)->section <= SECTION_LISTENING &&
                                     option != OPTION_FORMAT && option != OPTION_SKIP_EXISTING;
        if (changes_numbers && options_origin(opts, option) == ORIGIN_CONFIG) {
            av_strlcatf(keys.text, sizeof keys.text, "%s%s", *keys.text ? ", " : "",
                        option_spec(option)->name);
        }
    }
    if (*keys.text) {
        report_note("using %s from %s", keys.text, opts->config);
    }
}

void config_strings_free(config_strings *strings) {
    free(strings->path);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        free(strings->values[option]);
    }
}
