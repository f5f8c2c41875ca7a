#include "app/cli/values.h"

#include "app/formats/numbers.h"

#include <libavutil/avstring.h>
#include <string.h>

/* C-1 to B10, the notes that have a name. */
enum { LOWEST_NOTE = 0, HIGHEST_NOTE = 143 };

static bool within(const option_spec *spec, double value) {
    return value >= spec->least && value <= spec->most;
}

static bool read_word(const char *const *words, const char *text, unsigned *index) {
    for (*index = 0; words[*index]; ++*index) {
        if (av_strcasecmp(text, words[*index]) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_switch(const char *text, bool *on) {
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    unsigned index;
    const bool found = read_word(words, text, &index);
    *on = index % 2;
    return found;
}

static bool read_whole(const option_spec *spec, const char *text, unsigned *whole) {
    double value;
    if (!parse_whole(text, &value) || !within(spec, value)) {
        return false;
    }
    *whole = (unsigned)value;
    return true;
}

static bool read_frequency(const option_spec *spec, const char *text, frequency *pitch) {
    *pitch = (frequency){0};
    pitch->is_note = cqt_note_parse(text, &pitch->note, NULL);
    return pitch->is_note ? pitch->note >= LOWEST_NOTE && pitch->note <= HIGHEST_NOTE
                          : parse_number(text, &pitch->hz) && within(spec, pitch->hz);
}

static bool read_size(const option_spec *spec, const char *text, pixel_size *size) {
    double width, height;
    if (!parse_size(text, &width, &height) || !within(spec, width) || !within(spec, height)) {
        return false;
    }
    *size = (pixel_size){(int)width, (int)height};
    return width * height <= OPTIONS_MAX_MEGAPIXELS * 1e6;
}

static bool read_channel(const option_spec *spec, const char *text, channel_choice *choice) {
    unsigned kind;
    const bool named = read_word(spec->words, text, &kind);
    *choice = (channel_choice){.kind = named ? (channel_kind)kind : CHANNEL_NUMBERED};
    return named || read_whole(spec, text, &choice->number);
}

static bool read_tuning(const option_spec *spec, const char *text, options *opts) {
    unsigned word;
    opts->a4_auto = read_word(spec->words, text, &word);
    opts->naming.a4_hz = CQT_STANDARD_A4_HZ;
    return opts->a4_auto ||
           (parse_number(text, &opts->naming.a4_hz) && within(spec, opts->naming.a4_hz));
}

static bool read_transposition(const option_spec *spec, const char *text, int *semitones) {
    double value;
    if (parse_whole(text, &value) && within(spec, value)) {
        *semitones = (int)value;
        return true;
    }
    /* An instrument in B flat sounds B flat when it reads C. */
    cqt_key key, major;
    if (!cqt_key_parse(text, &key, NULL) || !cqt_key_parse("C", &major, NULL)) {
        return false;
    }
    *semitones = cqt_pitch_class(-key.tonic);
    return key.degrees == major.degrees;
}

static bool read_devices(const char *text, device_list *devices) {
    *devices = (device_list){0};
    do {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        size_t kept = length;
        while (kept > 0 && text[kept - 1] == ' ') {
            kept--;
        }
        if (kept == 0 || kept >= sizeof *devices->names || devices->count == OPTIONS_MAX_DEVICES) {
            return false;
        }
        memcpy(devices->names[devices->count++], text, kept);
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool read_field(options *opts, const option_spec *spec, const char *text) {
    void *const field = (char *)opts + spec->offset;
    switch (spec->kind) {
    case VALUE_SWITCH:
        return read_switch(text, field);
    case VALUE_WORD:
        return read_word(spec->words, text, field);
    case VALUE_WHOLE:
        return read_whole(spec, text, field);
    case VALUE_NUMBER:
        return parse_number(text, field) && within(spec, *(double *)field);
    case VALUE_TIME:
        return parse_time(text, field) && within(spec, *(double *)field);
    case VALUE_FREQUENCY:
        return read_frequency(spec, text, field);
    case VALUE_SIZE:
        return read_size(spec, text, field);
    case VALUE_TEXT:
    case VALUE_NAME:
    case VALUE_FILE:
    case VALUE_FOLDER:
        *(const char **)field = text;
        return *text || spec->kind == VALUE_TEXT;
    case VALUE_CHANNEL:
        return read_channel(spec, text, field);
    case VALUE_TUNING:
        return read_tuning(spec, text, opts);
    case VALUE_TRANSPOSITION:
        return read_transposition(spec, text, field);
    case VALUE_KEY:
        opts->key_name = text;
        return cqt_key_parse(text, &opts->key, NULL);
    case VALUE_DEVICES:
        return read_devices(text, field);
    }
    return false;
}

bool value_read(options *opts, option_id option, const char *text, cqt_error *error) {
    const option_spec *spec = &option_table[option];
    if (read_field(opts, spec, text)) {
        return true;
    }
    const char *meant = spec->words ? text_closest(text, spec->words) : NULL;
    const bool takes_fractions = spec->kind == VALUE_NUMBER || spec->kind == VALUE_TIME ||
                                 spec->kind == VALUE_FREQUENCY || spec->kind == VALUE_TUNING;
    short_string hint = {""};
    if (meant) {
        hint = string_of("; did you mean %s?", meant);
    } else if (takes_fractions && strchr(text, ',')) {
        hint = string_of("; write decimals with a point, and no commas");
    }
    return cqt_fail(error, CQT_ERROR_ARGUMENT, "must be %s, not '%.80s'%s", value_limits(spec).text,
                    text, hint.text);
}

void value_invert(options *opts, option_id option) {
    bool *on = (bool *)((char *)opts + option_table[option].offset);
    *on = !*on;
}

static short_string frequency_text(const frequency *pitch) {
    return pitch->is_note ? string_of("%s", cqt_note_name(pitch->note, NULL, CQT_ASCII).text)
                          : string_of_number(pitch->hz);
}

static short_string devices_text(const device_list *devices) {
    short_string made = {""};
    for (size_t i = 0; i < devices->count; i++) {
        av_strlcatf(made.text, sizeof made.text, "%s%s", i ? "," : "", devices->names[i]);
    }
    return made;
}

static short_string field_text(const options *opts, const option_spec *spec, const void *field) {
    switch (spec->kind) {
    case VALUE_SWITCH:
        return string_of("%s", *(const bool *)field ? "yes" : "no");
    case VALUE_WORD:
        return string_of("%s", spec->words[*(const unsigned *)field]);
    case VALUE_WHOLE:
        return string_of("%u", *(const unsigned *)field);
    case VALUE_FREQUENCY:
        return frequency_text(field);
    case VALUE_SIZE:
        return string_of("%dx%d", opts->size.width, opts->size.height);
    case VALUE_CHANNEL:
        return opts->channel.kind == CHANNEL_NUMBERED
                   ? string_of("%u", opts->channel.number)
                   : string_of("%s", spec->words[opts->channel.kind]);
    case VALUE_TUNING:
        return opts->a4_auto ? string_of("%s", spec->words[0])
                             : string_of_number(opts->naming.a4_hz);
    case VALUE_TRANSPOSITION:
        return string_of("%d", opts->naming.transpose_semitones);
    case VALUE_DEVICES:
        return devices_text(field);
    default:
        return string_of_number(*(const double *)field);
    }
}

const char *value_text(const options *opts, option_id option, short_string *buffer) {
    const option_spec *spec = &option_table[option];
    const void *const field = (const char *)opts + spec->offset;
    if (value_is_text(spec->kind) || spec->kind == VALUE_KEY) {
        return *(const char *const *)field;
    }
    *buffer = field_text(opts, spec, field);
    const bool zero_for_none = spec->least > 0 && strcmp(buffer->text, "0") == 0;
    return zero_for_none || !*buffer->text ? NULL : buffer->text;
}

short_string value_cited(const options *opts, option_id option) {
    const option_spec *spec = &option_table[option];
    short_string buffer;
    const char *text = value_text(opts, option, &buffer);
    text = text ? text : "";
    if (opts->origin[option] == ORIGIN_CONFIG) {
        return string_of("%s = %.80s in the config", spec->name, text);
    }
    const char *whose = options_given(opts, option) ? "" : "the default ";
    return spec->kind == VALUE_SWITCH ? string_of("%s--%s", whose, spec->name)
                                      : string_of("%s--%s %.80s", whose, spec->name, text);
}

bool value_is_text(value_kind kind) {
    return kind == VALUE_TEXT || kind == VALUE_NAME || kind == VALUE_FILE || kind == VALUE_FOLDER;
}

short_string value_limits(const option_spec *spec) {
    const short_string range = string_of("from %s to %s", string_of_number(spec->least).text,
                                         string_of_number(spec->most).text);
    switch (spec->kind) {
    case VALUE_SWITCH:
        return string_of("yes or no");
    case VALUE_WORD:
        return string_of_choices(spec->words);
    case VALUE_WHOLE:
        return string_of("a whole number %s", range.text);
    case VALUE_NUMBER:
        return string_of("a number %s", range.text);
    case VALUE_TIME:
        return string_of("seconds %s, m:ss or h:mm:ss", range.text);
    case VALUE_FREQUENCY:
        return string_of("Hz %s, or a note such as A0, F#2 or Bb3", range.text);
    case VALUE_SIZE:
        return string_of("WxH, each %s, and at most %d megapixels", range.text,
                         OPTIONS_MAX_MEGAPIXELS);
    case VALUE_TEXT:
        return string_of("any text");
    case VALUE_NAME:
        return string_of("an index or a name");
    case VALUE_FILE:
        return string_of("a file's name");
    case VALUE_FOLDER:
        return string_of("a folder's name");
    case VALUE_CHANNEL:
        return string_of("a number %s, or %s", range.text, string_of_choices(spec->words).text);
    case VALUE_TUNING:
        return string_of("Hz %s, or auto", range.text);
    case VALUE_TRANSPOSITION:
        return string_of("a key such as %s, or semitones %s", string_of_choices(spec->words).text,
                         range.text);
    case VALUE_KEY:
        return string_of("a key such as 'D minor', 'Bb major' or 'G dorian'");
    case VALUE_DEVICES:
        return string_of("up to %d indexes or names, with commas between", OPTIONS_MAX_DEVICES);
    }
    return range;
}
