#include "app/formats/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { DIGITS = 7, SMALLEST_PLAIN_EXPONENT = -4 };
static const long TOO_MANY_DIGITS = 10000000;

/** `value` times ten to the `power`, rounded to a whole number. */
static long scaled(double value, int power) {
    static const double small[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    static const double large[] = {1, 1e8, 1e16, 1e24, 1e32, 1e40, 1e48};
    const double factor = small[abs(power) % 8] * large[abs(power) / 8];
    return lrint(power >= 0 ? value * factor : value / factor);
}

static char *copy(char *text, const char *digits, int count) {
    for (int i = 0; i < count; i++) {
        *text++ = digits[i];
    }
    return text;
}

char *decimal_write(char *text, float value) {
    if (signbit(value)) {
        *text++ = '-';
    }
    if (value == 0) {
        return copy(text, "0", 1);
    }
    /* 1233 / 4096 is log10(2): the exponent comes out right, or one too small. */
    int exponent = (ilogbf(value) * 1233 + 64 * 4096) / 4096 - 64;
    long whole = scaled(fabsf(value), DIGITS - 1 - exponent);
    if (whole >= TOO_MANY_DIGITS) {
        exponent++;
        whole = scaled(fabsf(value), DIGITS - 1 - exponent);
    }
    char digits[DIGITS];
    for (unsigned i = DIGITS, rest = (unsigned)whole; i-- > 0; rest /= 10) {
        digits[i] = (char)('0' + rest % 10);
    }
    int count = DIGITS;
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }

    const bool plain = exponent >= SMALLEST_PLAIN_EXPONENT && exponent < DIGITS;
    if (plain && exponent < 0) {
        return copy(copy(text, "0.000", 1 - exponent), digits, count);
    }
    const int before_point = plain ? exponent + 1 : 1;
    text = copy(text, digits, before_point);
    if (count > before_point) {
        text = copy(copy(text, ".", 1), digits + before_point, count - before_point);
    }
    const char power[] = {'e', exponent < 0 ? '-' : '+', (char)('0' + abs(exponent) / 10),
                          (char)('0' + abs(exponent) % 10)};
    return plain ? text : copy(text, power, sizeof power);
}
