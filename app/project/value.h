/** A named value that people set: its description, and its way from text into a field and back. */
#pragma once

#include "app/platform/text.h"

#include <tonefall.h>

/** The kinds of work that the program does. Each uses some of the values, with its own defaults. */
typedef enum {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_EXPORT,
    COMMAND_PITCH,
    COMMAND_NOTES,
    COMMAND_CHORDS,
    COMMAND_BEATS,
    COMMAND_MEASURE,
    COMMAND_AUDIO,
    COMMAND_MARKS,
    COMMAND_DEVICES,
    COMMAND_SELFTEST,
    COMMAND_BENCH,
    COMMAND_COUNT,
} command_id;

/** Sets of them. */
enum {
    IN_VIEW = 1 << COMMAND_VIEW,
    IN_RENDER = 1 << COMMAND_RENDER,
    IN_EXPORT = 1 << COMMAND_EXPORT,
    IN_PITCH = 1 << COMMAND_PITCH,
    IN_NOTES = 1 << COMMAND_NOTES,
    IN_CHORDS = 1 << COMMAND_CHORDS,
    IN_BEATS = 1 << COMMAND_BEATS,
    IN_MEASURE = 1 << COMMAND_MEASURE,
    IN_AUDIO = 1 << COMMAND_AUDIO,
    IN_MARKS = 1 << COMMAND_MARKS,
    IN_DEVICES = 1 << COMMAND_DEVICES,
    IN_SELFTEST = 1 << COMMAND_SELFTEST,
    IN_BENCH = 1 << COMMAND_BENCH,
    IN_PICTURES = IN_VIEW | IN_RENDER,
    IN_TRANSFORMS = IN_PICTURES | IN_EXPORT,
    IN_FRAMES = IN_TRANSFORMS | IN_PITCH,
    IN_NAMING = IN_FRAMES | IN_NOTES | IN_MEASURE,
    IN_TRANSCRIPTIONS = IN_NOTES | IN_CHORDS | IN_BEATS,
    IN_SOUND = IN_NAMING | IN_TRANSCRIPTIONS | IN_AUDIO,
    IN_BATCHES = (IN_SOUND & ~IN_VIEW) | IN_MARKS,
    IN_ENGINES = IN_TRANSFORMS | IN_SELFTEST | IN_BENCH,
    IN_ALL = (1 << COMMAND_COUNT) - 1,
};

/** Where a value came from. Each one here beats those before it. */
typedef enum {
    ORIGIN_DEFAULT,
    ORIGIN_REMEMBERED, /**< From the last time that the window was used. */
    ORIGIN_CONFIG_PRESET,
    ORIGIN_CONFIG,
    ORIGIN_PROJECT,
    ORIGIN_FLAG_PRESET,
    ORIGIN_FLAG,
    ORIGIN_WINDOW,
} value_origin;

/** A frequency, or a note, whose frequency follows the tuning. All zeros is neither. */
typedef struct {
    double hz;
    bool is_note;
    int note;
} frequency;

enum {
    VALUE_MAX_DEVICES = 16,
    VALUE_MAX_DEVICE_NAME_BYTES = 127,
    VALUE_MAX_ITEMS = 64,
    VALUE_MAX_MEGAPIXELS = 1000,
    VALUE_MAX_SECONDS = 1000 * 3600,
};

typedef struct {
    char names[VALUE_MAX_DEVICES][VALUE_MAX_DEVICE_NAME_BYTES + 1];
    size_t count;
} device_list;

typedef struct {
    const char *items[VALUE_MAX_ITEMS];
    size_t count;
} text_list;

/** How text is read, and so the type of the field. */
typedef enum {
    VALUE_SWITCH,        /**< bool */
    VALUE_WORD,          /**< An enum, counted along `words`. */
    VALUE_WHOLE,         /**< unsigned */
    VALUE_NUMBER,        /**< double */
    VALUE_TIME,          /**< double, in seconds */
    VALUE_FREQUENCY,     /**< frequency */
    VALUE_PITCH_CLASS,   /**< int */
    VALUE_SIZE,          /**< pixel_size */
    VALUE_TEXT,          /**< An array of char, cut to fit. It alone may be empty. */
    VALUE_NAME,          /**< Likewise. */
    VALUE_FILE,          /**< const char *, which keeps the pointer that was read. */
    VALUE_FOLDER,        /**< Likewise. */
    VALUE_LIST,          /**< text_list, to which each reading adds its pointer. */
    VALUE_CHANNEL,       /**< channel_choice */
    VALUE_DEVICES,       /**< device_list */
    VALUE_TRANSPOSITION, /**< int, in semitones */
    VALUE_TUNING,        /**< This and the next know their fields of user_settings. */
    VALUE_KEY,
} value_kind;

/** The headings of the help, in order. */
typedef enum {
    SECTION_OUTPUT,
    SECTION_AUDIO,
    SECTION_TRANSFORM,
    SECTION_NOTES,
    SECTION_LISTENING,
    SECTION_PICTURE,
    SECTION_WINDOW,
    SECTION_COMPUTING,
    SECTION_GENERAL,
    SECTION_COUNT,
} value_section;

/** Where the window keeps a setting. */
enum { KEPT_IN_PROJECT = 1, KEPT_AS_PREFERENCE = 2, KEPT_IN_BOTH = 3 };

typedef struct {
    const char *name;
    value_section section;
    unsigned commands;
    value_kind kind;
    size_t offset, size;     /**< Of its field in its owner. */
    const char *placeholder; /**< Stands for its value in the help. NULL for a switch. */
    const char *help;

    char letter;
    const char *opposite;     /**< The name that turns a switch off. */
    bool lists_opposite;      /**< Whether the help spells that name out. */
    double least, most;       /**< Limits of a number. */
    const char *const *words; /**< Values that are words, ending with NULL. */
    const char *initial;      /**< The default, as it would be typed. */
    bool flag_only;           /**< Not a key of the config. */
    /** The commands whose kind of result it would change, and which therefore take it from a config
     *  only in their own section. */
    unsigned own_section_in;

    unsigned kept;
    const char *label, *unit; /**< In the window. */
} value_spec;

/* For the rows of a table, which defines VALUE_OWNER as the struct that it describes. */
#define VALUE_FIELD(name) offsetof(VALUE_OWNER, name), sizeof((VALUE_OWNER *)0)->name
#define VALUE_WORDS(...)                                                                           \
    .words = (const char *const[]) {                                                               \
        __VA_ARGS__, NULL                                                                          \
    }
#define VALUE_SWITCH_ROW(name, section, commands, field, help)                                     \
    name, section, commands, VALUE_SWITCH, VALUE_FIELD(field), NULL, help, .opposite = "no-" name

bool value_serves(const value_spec *spec, command_id command);

/** An error reads on from the value's name, as in "must be a number from 0 to 9, not 'x'", and
 *  leaves the field unusable. */
bool value_read(const value_spec *spec, void *owner, const char *text, cqt_error *error);

/** Gives the field the value of `text`, which is known to be good, or with NULL all zeros. */
void value_reset(const value_spec *spec, void *owner, const char *text);

/** Turns a switch the other way. */
void value_invert(const value_spec *spec, void *owner);

/** The value as it would be typed, or NULL for one that is absent. It may lie in `buffer`. */
const char *value_text(const value_spec *spec, const void *owner, short_string *buffer);

/** For a message: "--fmax 30000", or "fmax = 30000 in the config". */
short_string value_cited(const value_spec *spec, const void *owner, value_origin origin);

/** Whether this kind of value is the user's own text, to be kept as it is. */
bool value_is_text(value_kind kind);

/** What it accepts, such as "a whole number from 1 to 1200". */
short_string value_limits(const value_spec *spec);
