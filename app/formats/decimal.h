/** Floats as text, ten times as fast as printf: a CSV of one song has tens of millions. */
#pragma once

enum { DECIMAL_MAX_BYTES = sizeof "-0.0001234567" };

/** Writes what "%.7g" would, with no zero byte, and returns the end. `value` is finite. */
char *decimal_write(char *text, float value);
