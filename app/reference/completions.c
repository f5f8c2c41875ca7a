#include "app/reference/parts.h"

#include "app/cli/table.h"

static void write_words(FILE *out, const char *const *words) {
    for (size_t i = 0; words && words[i]; i++) {
        fprintf(out, "%s%s", i ? " " : "", words[i]);
    }
}

static void write_bash_flags(FILE *out, command_id command) {
    fprintf(out, "        [%s]='", command_table[command].name);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const value_spec *spec = option_spec(option);
        if (value_serves(spec, command)) {
            fprintf(out, " --%s", spec->name);
            if (spec->lists_opposite) {
                fprintf(out, " --%s", spec->opposite);
            }
        }
    }
    fputs("'\n", out);
}

static void write_bash_values(FILE *out, const value_spec *spec) {
    fputs(spec->kind == VALUE_FILE     ? "]='FILE"
          : spec->kind == VALUE_FOLDER ? "]='DIR"
                                       : "]='",
          out);
    write_words(out, spec->words);
    fputs("'\n", out);
}

void write_bash_tables(FILE *out) {
    fputs("    flags=(\n", out);
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        write_bash_flags(out, command);
    }
    fputs("    )\n    values=(\n", out);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const value_spec *spec = option_spec(option);
        if (spec->placeholder) {
            fprintf(out, "        [--%s", spec->name);
            write_bash_values(out, spec);
        }
        if (spec->placeholder && spec->letter) {
            fprintf(out, "        [-%c", spec->letter);
            write_bash_values(out, spec);
        }
    }
    fputs("    )\n", out);
}

/** One flag in the notation of zsh's _arguments. */
static void write_zsh_flag(FILE *out, const value_spec *spec, const char *name) {
    const char *joint = !spec->placeholder ? "" : name[1] ? "=" : "+";
    fprintf(out, "      \"%s%s%s[%s%s]", name[1] ? "--" : "-", name, joint,
            name == spec->opposite ? "the opposite of --" : "",
            name == spec->opposite ? spec->name : spec->help);
    if (spec->placeholder) {
        fprintf(out, ":%s:", spec->placeholder);
    }
    if (spec->words) {
        fputc('(', out);
        write_words(out, spec->words);
        fputc(')', out);
    } else if (spec->kind == VALUE_FILE || spec->kind == VALUE_FOLDER) {
        fputs(spec->kind == VALUE_FILE ? "_files" : "_files -/", out);
    }
    fputs("\"\n", out);
}

void write_zsh_tables(FILE *out) {
    fputs("subcommands=(\n", out);
    for (const command_spec *spec = command_table; spec < command_table + COMMAND_COUNT; spec++) {
        fprintf(out, "  \"%s:%s\"\n", spec->name, spec->summary);
    }
    fputs(")\ncase $words[2] in\n", out);
    /* Backwards, so that the viewer comes last and takes whatever is not a command. */
    for (command_id command = COMMAND_COUNT; command-- > 0;) {
        fprintf(out, "  %s)\n    flags=(\n",
                command == COMMAND_VIEW ? "*" : command_table[command].name);
        for (option_id option = 0; option < OPTION_COUNT; option++) {
            const value_spec *spec = option_spec(option);
            if (!value_serves(spec, command)) {
                continue;
            }
            write_zsh_flag(out, spec, spec->name);
            if (spec->lists_opposite) {
                write_zsh_flag(out, spec, spec->opposite);
            }
            if (spec->letter) {
                write_zsh_flag(out, spec, (const char[]){spec->letter, '\0'});
            }
        }
        fputs("    ) ;;\n", out);
    }
    fputs("esac\n", out);
}
