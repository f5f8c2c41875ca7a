#include "app/cli/arguments.h"

#include "app/cli/rules.h"
#include "app/cli/table.h"

#include <getopt.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What getopt_long returns: an operand, and any long flag, which is then found by its name. */
enum { GOT_OPERAND = 1, GOT_LONG_FLAG = 256 };

static const char SEE_HELP[] = "see tonefall --help";

typedef struct {
    struct option long_flags[2 * OPTION_COUNT + 1];
    char letters[2 * OPTION_COUNT];
} getopt_spec;

typedef struct {
    option_id option;
    const char *value;
} flag;

/** The command line, sorted. Flags wait here until the command, and so its defaults, are known. */
typedef struct {
    flag *flags;
    const char **operands;
    size_t flag_count, operand_count;
    bool may_start_with_command; /**< False if the first operand came after "--". */
} sorted_words;

static void describe_flags(getopt_spec *described) {
    *described = (getopt_spec){.letters = "-:"};
    struct option *next = described->long_flags;
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const value_spec *spec = option_spec(option);
        const int takes = spec->kind == VALUE_SWITCH ? no_argument : required_argument;
        *next++ = (struct option){spec->name, takes, NULL, GOT_LONG_FLAG};
        if (spec->opposite) {
            *next++ = (struct option){spec->opposite, takes, NULL, GOT_LONG_FLAG};
        }
        if (spec->letter) {
            av_strlcatf(described->letters, sizeof described->letters, "%c%s", spec->letter,
                        takes == no_argument ? "" : ":");
        }
    }
}

static bool find_letter(int letter, option_id *option) {
    for (*option = 0; *option < OPTION_COUNT; ++*option) {
        if (letter && option_spec(*option)->letter == letter) {
            return true;
        }
    }
    return false;
}

/** Makes a flag of what getopt_long returned for `word`. Names must be typed in full, though
 *  getopt_long takes any prefix: a new option must never change what a script means. */
static bool identify_flag(const char *word, int got, flag *found, cqt_error *error) {
    const bool is_long = av_strstart(word, "--", NULL);
    const short_string typed = string_of("%.*s", (int)strcspn(word, "="), word);
    const char *name = typed.text + (is_long ? 2 : 1);
    bool negated = false;
    const bool known = is_long ? option_find(name, &found->option, &negated)
                               : find_letter(got == ':' ? optopt : got, &found->option);
    if (!known) {
        const char *meant = option_suggest(name);
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "unknown option %s; %s", typed.text,
                        meant ? string_of("did you mean --%s?", meant).text : SEE_HELP);
    }
    const value_spec *spec = option_spec(found->option);
    if (spec->kind == VALUE_SWITCH) {
        found->value = negated ? "no" : "yes";
        return got != '?' || cqt_fail(error, CQT_ERROR_ARGUMENT, "%s takes no value", typed.text);
    }
    found->value = optarg;
    const bool took_next_flag = got != ':' && !strchr(word, '=') && av_strstart(optarg, "--", NULL);
    return (got != ':' && !took_next_flag) ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "%s needs a value: %s", typed.text,
                    value_limits(spec).text);
}

static bool sort_words(int argc, char *const argv[], sorted_words *words, cqt_error *error) {
    getopt_spec described;
    describe_flags(&described);
    optind = 0;
    for (int at = 1; at < argc; at = optind) {
        const int got = getopt_long(argc, argv, described.letters, described.long_flags, NULL);
        if (got == -1) {
            break;
        }
        if (got == GOT_OPERAND) {
            words->may_start_with_command = true;
            words->operands[words->operand_count++] = optarg;
            continue;
        }
        flag found;
        if (!identify_flag(argv[at], got, &found, error)) {
            return false;
        }
        words->flags[words->flag_count++] = found;
    }
    for (int at = optind ? optind : 1; at < argc; at++) {
        words->operands[words->operand_count++] = argv[at];
    }
    return true;
}

/** A first word that is no command is the viewer's file, unless it is missing and looks like a
 *  command, or has files after it. */
static bool choose_command(const sorted_words *words, arguments *parsed, cqt_error *error) {
    const char *first = words->may_start_with_command ? words->operands[0] : NULL;
    command_id command = COMMAND_VIEW;
    parsed->command_named = first && command_find(first, &command);
    parsed->opts = options_default(command);
    parsed->opts.files = words->operands + parsed->command_named;
    parsed->opts.file_count = words->operand_count - parsed->command_named;
    if (parsed->command_named || !first || strpbrk(first, "./") || access(first, F_OK) == 0) {
        return true;
    }
    const char *meant = strcmp(first, "help") == 0 ? "--help" : command_suggest(first);
    const short_string hint =
        meant ? string_of("did you mean %s?", meant) : string_of("%s", SEE_HELP);
    return (!meant && words->operand_count == 1) ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "unknown command %s; %s", first, hint.text);
}

static bool refuse_for_command(const value_spec *spec, command_id command, cqt_error *error) {
    const char *served[COMMAND_COUNT + 1] = {0};
    size_t count = 0;
    for (command_id each = 0; each < COMMAND_COUNT; each++) {
        if (value_serves(spec, each)) {
            served[count++] = command_title(each);
        }
    }
    return cqt_fail(error, CQT_ERROR_ARGUMENT, "--%s is for %s, not for %s", spec->name,
                    string_of_choices(served).text, command_title(command));
}

static bool apply_flags(const sorted_words *words, options *opts, cqt_error *error) {
    const flag *const end = words->flags + words->flag_count;
    for (const flag *each = words->flags; each < end; each++) {
        opts->help |= each->option == OPTION_HELP;
        opts->version |= each->option == OPTION_VERSION;
    }
    for (const flag *each = words->flags; each < end && !opts->help && !opts->version; each++) {
        const value_spec *spec = option_spec(each->option);
        if (!value_serves(spec, opts->command)) {
            return refuse_for_command(spec, opts->command, error);
        }
        if (!options_read(opts, each->option, each->value, ORIGIN_FLAG, error)) {
            return cqt_fail(error, error->code, "--%s %s", spec->name, error->message);
        }
    }
    return true;
}

bool arguments_parse(int argc, char *const argv[], arguments *parsed, cqt_error *error) {
    /* Letters can share a word, so there may be as many flags as bytes. */
    size_t most_flags = 1;
    for (int i = 0; i < argc; i++) {
        most_flags += argv[i][0] == '-' ? strlen(argv[i]) : 0;
    }
    *parsed = (arguments){.operands = calloc((size_t)argc + 1, sizeof *parsed->operands)};
    sorted_words words = {.flags = calloc(most_flags, sizeof(flag)), .operands = parsed->operands};
    options *opts = &parsed->opts;
    const bool read = words.flags && words.operands ? sort_words(argc, argv, &words, error) &&
                                                          choose_command(&words, parsed, error) &&
                                                          apply_flags(&words, opts, error)
                                                    : cqt_out_of_memory(error);
    free(words.flags);
    return read && (opts->help || opts->version ||
                    (config_load(opts, &parsed->strings, error) && rules_apply(opts, error)));
}

void arguments_free(arguments *parsed) {
    config_strings_free(&parsed->strings);
    free(parsed->operands);
}
