/** The one description of the command line. The flags, the config's keys, the help, the man page,
 *  the completions and the option table of docs/command-line.md all come from it. */
#pragma once

#include "app/cli/options.h"

/** Sets of commands. */
enum {
    IN_VIEW = 1 << COMMAND_VIEW,
    IN_RENDER = 1 << COMMAND_RENDER,
    IN_EXPORT = 1 << COMMAND_EXPORT,
    IN_PITCH = 1 << COMMAND_PITCH,
    IN_DEVICES = 1 << COMMAND_DEVICES,
    IN_SELFTEST = 1 << COMMAND_SELFTEST,
    IN_BENCH = 1 << COMMAND_BENCH,
    IN_PICTURES = IN_VIEW | IN_RENDER,
    IN_TRANSFORMS = IN_PICTURES | IN_EXPORT,
    IN_BATCHES = IN_RENDER | IN_EXPORT | IN_PITCH,
    IN_AUDIO = IN_VIEW | IN_BATCHES,
    IN_ENGINES = IN_TRANSFORMS | IN_SELFTEST | IN_BENCH,
    IN_ALL = (1 << COMMAND_COUNT) - 1,
};

typedef struct {
    const char *name, *operands, *summary;
    size_t least_files, most_files;
    /** What a command that takes -o writes, the default first. */
    output_format formats[2];
    const char *examples[4]; /**< Ends with NULL. */
} command_spec;

/** How an option's text is read, and so the type of its field. */
typedef enum {
    VALUE_SWITCH,    /**< bool */
    VALUE_WORD,      /**< An enum, counted along `words`. */
    VALUE_WHOLE,     /**< unsigned */
    VALUE_NUMBER,    /**< double */
    VALUE_TIME,      /**< double, in seconds */
    VALUE_FREQUENCY, /**< frequency */
    VALUE_SIZE,      /**< pixel_size */
    VALUE_TEXT,      /**< const char *, as are the next three. It alone may be empty. */
    VALUE_NAME,
    VALUE_FILE,
    VALUE_FOLDER,
    VALUE_CHANNEL, /**< This and the rest serve one option each, and know its fields. */
    VALUE_TUNING,
    VALUE_TRANSPOSITION,
    VALUE_KEY,
    VALUE_DEVICES,
} value_kind;

typedef struct {
    const char *name;
    unsigned commands;
    value_kind kind;
    size_t offset, size;     /**< Of its field in `options`. */
    const char *placeholder; /**< Stands for its value in the help. NULL for a switch. */
    const char *help;

    const char *heading; /**< Starts a section of the help. */
    char letter;
    const char *opposite;     /**< The flag that turns a switch off. */
    bool lists_opposite;      /**< Whether the help spells that flag out. */
    double least, most;       /**< Limits of a number. */
    const char *const *words; /**< Values that are words, ending with NULL. */
    const char *initial;      /**< The default, as it would be typed. */
    bool flag_only;           /**< Not a key of the config. */
    /** It would change the kind of result that export gives, so export takes it from a config
     *  only in an [export] section. */
    bool meant_for_pictures;
} option_spec;

extern const command_spec command_table[COMMAND_COUNT];
extern const option_spec option_table[OPTION_COUNT];

bool option_serves(const option_spec *spec, command_id command);

/** The heading of the section that holds this option. */
const char *option_heading(option_id option);

/** Finds an option by its name, or by its `opposite`, which sets `negated`. */
bool option_find(const char *name, option_id *option, bool *negated);

/** The name of an option that `typed` may be a slip for, or NULL. */
const char *option_suggest(const char *typed);

/** How a sentence names it: "the viewer", "render". */
const char *command_title(command_id command);

/** Ignores letter case. */
bool command_find(const char *name, command_id *command);
const char *command_suggest(const char *typed);
