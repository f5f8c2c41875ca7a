/** The parts of the man page, the manual and the completions that come from the options table. */
#pragma once

#include <stdio.h>

void write_man_commands(FILE *out);
void write_man_options(FILE *out);
void write_man_examples(FILE *out);

void write_markdown_options(FILE *out);
void write_markdown_presets(FILE *out);
void write_markdown_keys(FILE *out);

void write_bash_tables(FILE *out);
void write_zsh_tables(FILE *out);
