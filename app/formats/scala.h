/** Temperaments by name, and scales from Scala's .scl files. */
#pragma once

#include <tonefall/temperament.h>

enum { SCALA_MAX_MEGABYTES = 16 };

/** What --temperament and --tonic ask for: one of cqt_temperament_names in any letter case, or
 *  else the path of a Scala file. Empty is equal temperament. Errors name the file. */
cqt_temperament *temperament_open(const char *name_or_path, int tonic, cqt_error *error);

/** `text` is UTF-8 whose lines end in "\n". An error names the line. */
cqt_temperament *scala_parse(const char *text, int tonic, cqt_error *error);
