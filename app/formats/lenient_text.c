#include "app/formats/lenient_text.h"

#include "app/formats/encoding.h"

#include <glib.h>
#include <stdlib.h>

char *text_decode(char *bytes, size_t size) {
    short_string guessed;
    char *converted = encoding_to_utf8(bytes, size, &guessed, NULL);
    char *text = g_utf8_make_valid(converted ? converted : bytes, converted ? -1 : (gssize)size);
    free(converted);
    char *to = text;
    for (const char *from = text; *from; from++) {
        from += from[0] == '\r' && from[1] == '\n';
        *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    *to = 0;
    return text;
}
