#include "app/project/value.h"

#include "app/formats/numbers.h"
#include "app/project/settings.h"

#include <libavutil/avstring.h>
#include <string.h>

/* C-1 to B10, the notes that have a name. */
enum { LOWEST_NOTE = 0, HIGHEST_NOTE = 143 };

static bool within(const value_spec *spec, double value) {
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

static bool read_whole(const value_spec *spec, const char *text, unsigned *whole) {
    double value;
    if (!parse_whole(text, &value) || !within(spec, value)) {
        return false;
    }
    *whole = (unsigned)value;
    return true;
}

static bool read_frequency(const value_spec *spec, const char *text, frequency *pitch) {
    *pitch = (frequency){0};
    pitch->is_note = cqt_note_parse(text, &pitch->note, NULL);
    return pitch->is_note ? pitch->note >= LOWEST_NOTE && pitch->note <= HIGHEST_NOTE
                          : parse_number(text, &pitch->hz) && within(spec, pitch->hz);
}

static bool read_size(const value_spec *spec, const char *text, pixel_size *size) {
    double width, height;
    if (!parse_size(text, &width, &height) || !within(spec, width) || !within(spec, height)) {
        return false;
    }
    *size = (pixel_size){(int)width, (int)height};
    return width * height <= VALUE_MAX_MEGAPIXELS * 1e6;
}

static bool read_channel(const value_spec *spec, const char *text, channel_choice *choice) {
    unsigned kind;
    const bool named = read_word(spec->words, text, &kind);
    *choice = (channel_choice){.kind = named ? (channel_kind)kind : CHANNEL_NUMBERED};
    return named || read_whole(spec, text, &choice->number);
}

static bool read_tuning(const value_spec *spec, const char *text, user_settings *settings) {
    unsigned word;
    settings->a4_auto = read_word(spec->words, text, &word);
    settings->naming.a4_hz = CQT_STANDARD_A4_HZ;
    return settings->a4_auto ||
           (parse_number(text, &settings->naming.a4_hz) && within(spec, settings->naming.a4_hz));
}

static bool read_transposition(const value_spec *spec, const char *text, int *semitones) {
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
        if (kept == 0 || kept >= sizeof *devices->names || devices->count == VALUE_MAX_DEVICES) {
            return false;
        }
        memcpy(devices->names[devices->count++], text, kept);
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool read_pitch_class(const char *text, int *pitch_class) {
    int note;
    if (!cqt_note_parse(text, &note, NULL) &&
        !cqt_note_parse(string_of("%s4", text).text, &note, NULL)) {
        return false;
    }
    *pitch_class = cqt_pitch_class(note);
    return true;
}

static bool read_item(const char *text, text_list *list) {
    if (!*text || list->count == VALUE_MAX_ITEMS) {
        return false;
    }
    list->items[list->count++] = text;
    return true;
}

static bool read_field(const value_spec *spec, void *owner, const char *text) {
    void *const field = (char *)owner + spec->offset;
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
    case VALUE_PITCH_CLASS:
        return read_pitch_class(text, field);
    case VALUE_TEXT:
    case VALUE_NAME:
        text_copy(field, text, spec->size);
        return *text || spec->kind == VALUE_TEXT;
    case VALUE_FILE:
    case VALUE_FOLDER:
        *(const char **)field = text;
        return *text;
    case VALUE_LIST:
        return read_item(text, field);
    case VALUE_CHANNEL:
        return read_channel(spec, text, field);
    case VALUE_TUNING:
        return read_tuning(spec, text, owner);
    case VALUE_TRANSPOSITION:
        return read_transposition(spec, text, field);
    case VALUE_KEY:
        text_copy(field, text, spec->size);
        return cqt_key_parse(text, &((user_settings *)owner)->key, NULL);
    case VALUE_DEVICES:
        return read_devices(text, field);
    }
    return false;
}

bool value_serves(const value_spec *spec, command_id command) {
    return spec->commands >> command & 1;
}

bool value_read(const value_spec *spec, void *owner, const char *text, cqt_error *error) {
    if (read_field(spec, owner, text)) {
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

void value_reset(const value_spec *spec, void *owner, const char *text) {
    memset((char *)owner + spec->offset, 0, spec->size);
    if (spec->kind == VALUE_KEY) {
        ((user_settings *)owner)->key = (cqt_key){0};
    }
    if (text) {
        read_field(spec, owner, text);
    }
}

void value_invert(const value_spec *spec, void *owner) {
    bool *on = (bool *)((char *)owner + spec->offset);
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

static short_string channel_text(const value_spec *spec, const channel_choice *choice) {
    return choice->kind == CHANNEL_NUMBERED ? string_of("%u", choice->number)
                                            : string_of("%s", spec->words[choice->kind]);
}

static short_string field_text(const value_spec *spec, const void *owner) {
    const void *const field = (const char *)owner + spec->offset;
    switch (spec->kind) {
    case VALUE_SWITCH:
        return string_of("%s", *(const bool *)field ? "yes" : "no");
    case VALUE_WORD:
        return string_of("%s", spec->words[*(const unsigned *)field]);
    case VALUE_WHOLE:
        return string_of("%u", *(const unsigned *)field);
    case VALUE_FREQUENCY:
        return frequency_text(field);
    case VALUE_PITCH_CLASS:
        return string_of("%s", cqt_class_name(*(const int *)field, NULL, CQT_ASCII).text);
    case VALUE_SIZE:
        return string_of("%dx%d", ((const pixel_size *)field)->width,
                         ((const pixel_size *)field)->height);
    case VALUE_CHANNEL:
        return channel_text(spec, field);
    case VALUE_TUNING:
        return ((const user_settings *)owner)->a4_auto ? string_of("%s", spec->words[0])
                                                       : string_of_number(*(const double *)field);
    case VALUE_TRANSPOSITION:
        return string_of("%d", *(const int *)field);
    case VALUE_DEVICES:
        return devices_text(field);
    default:
        return string_of_number(*(const double *)field);
    }
}

const char *value_text(const value_spec *spec, const void *owner, short_string *buffer) {
    const char *const field = (const char *)owner + spec->offset;
    if (spec->kind == VALUE_FILE || spec->kind == VALUE_FOLDER || spec->kind == VALUE_LIST) {
        return *(const char *const *)field;
    }
    if (value_is_text(spec->kind) || spec->kind == VALUE_KEY) {
        return *field || spec->kind == VALUE_TEXT ? field : NULL;
    }
    *buffer = field_text(spec, owner);
    const bool zero_for_none = spec->least > 0 && strcmp(buffer->text, "0") == 0;
    return zero_for_none || !*buffer->text ? NULL : buffer->text;
}

short_string value_cited(const value_spec *spec, const void *owner, value_origin origin) {
    short_string buffer;
    const char *text = value_text(spec, owner, &buffer);
    text = text ? text : "";
    if (origin == ORIGIN_CONFIG || origin == ORIGIN_PROJECT) {
        return string_of("%s = %.80s in the %s", spec->name, text,
                         origin == ORIGIN_CONFIG ? "config" : "project");
    }
    if (origin == ORIGIN_WINDOW || origin == ORIGIN_REMEMBERED) {
        return string_of("%s at %.80s", spec->label ? spec->label : spec->name, text);
    }
    const char *whose = origin == ORIGIN_DEFAULT ? "the default " : "";
    return spec->kind == VALUE_SWITCH ? string_of("%s--%s", whose, spec->name)
                                      : string_of("%s--%s %.80s", whose, spec->name, text);
}

bool value_is_text(value_kind kind) {
    return kind >= VALUE_TEXT && kind <= VALUE_LIST;
}

short_string value_limits(const value_spec *spec) {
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
                         VALUE_MAX_MEGAPIXELS);
    case VALUE_TEXT:
        return string_of("any text");
    case VALUE_NAME:
        return spec->words ? string_of_choices(spec->words) : string_of("an index or a name");
    case VALUE_PITCH_CLASS:
        return string_of("a note such as C, F# or Bb");
    case VALUE_LIST:
        return string_of("a %s, given at most %d times", spec->placeholder, VALUE_MAX_ITEMS);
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
        return string_of("up to %d indexes or names, with commas between", VALUE_MAX_DEVICES);
    }
    return range;
}
