/** Text that people typed, or that came from their files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/** A short text that can be returned by value. What does not fit is cut off. */
typedef struct {
    char text[256];
} short_string;

short_string string_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** With a capital and a full stop. */
short_string sentence_of(const char *text);

/** "a, b and c", and "a, b or c", from a list that ends with NULL. */
short_string string_of_list(const char *const *words, const char *conjunction);
short_string string_of_choices(const char *const *words);

/** The length of the UTF-8 character at `text` if a terminal can safely show it, else 0. */
size_t text_printable_bytes(const char *text);

bool text_is_utf8(const char *text);

/** Copies as many whole UTF-8 characters as fit, and a zero byte. */
void text_copy(char *to, const char *from, size_t capacity);

/** The word, of a list that ends with NULL, that `typed` is a slip for; NULL if none is close. */
const char *text_closest(const char *typed, const char *const *words);
