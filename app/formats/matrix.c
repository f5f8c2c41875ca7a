#include "app/formats/matrix.h"

#include "app/formats/decimal.h"
#include "app/platform/spool.h"

#include <inttypes.h>
#include <libavutil/macros.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Every header is this long, so that the true one can replace the first. */
enum { NPY_HEADER_BYTES = 128, NPY_PREAMBLE_BYTES = 10 };
enum { BLOCK_BYTES = 1 << 16, TIME_BYTES = 32 };

#define NPY_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

struct matrix {
    output *out;
    matrix_shape shape;
    int64_t frames;
    spool held; /**< A .npy's values wait here if its header cannot be rewritten, as in a pipe. */
    char line[];
};

static size_t frame_floats(const matrix_shape *shape) {
    return shape->bins * (shape->complex_values ? 2 : 1);
}

static double frame_seconds(const matrix *table, int64_t frame) {
    const matrix_shape *shape = &table->shape;
    return (double)(shape->first_frame + frame) * (double)shape->hop_samples / shape->sample_rate;
}

/** Writes one for `rows` by `columns`, or for a plain list if `columns` is negative. */
static bool write_npy_header(output *out, const char *type, int64_t rows, int64_t columns,
                             cqt_error *error) {
    enum { TEXT_BYTES = NPY_HEADER_BYTES - NPY_PREAMBLE_BYTES };
    static const uint8_t preamble[NPY_PREAMBLE_BYTES] = {0x93, 'N', 'U', 'M',        'P',
                                                         'Y',  1,   0,   TEXT_BYTES, 0};
    char width[TIME_BYTES] = "", text[2 * NPY_HEADER_BYTES];
    if (columns >= 0) {
        snprintf(width, sizeof width, " %" PRId64, columns);
    }
    snprintf(text, sizeof text,
             "{'descr': '%c%s', 'fortran_order': %s, 'shape': (%" PRId64 ",%s), }", NPY_BYTE_ORDER,
             type, columns >= 0 ? "True" : "False", rows, width);
    return output_write(out, preamble, sizeof preamble, error) &&
           output_printf(out, error, "%-*s\n", TEXT_BYTES - 1, text);
}

static bool write_values_header(const matrix *table, cqt_error *error) {
    return write_npy_header(table->out, table->shape.complex_values ? "c8" : "f4",
                            (int64_t)table->shape.bins, table->frames, error);
}

static bool write_npy_axes(const matrix *table, cqt_error *error) {
    const matrix_shape *shape = &table->shape;
    if (shape->no_axes) {
        return true;
    }
    write_npy_header(table->out, "f8", (int64_t)shape->bins, -1, NULL);
    output_write(table->out, shape->hz, shape->bins * sizeof *shape->hz, NULL);
    write_npy_header(table->out, "f8", table->frames, -1, NULL);
    for (int64_t frame = 0; frame < table->frames; frame++) {
        output_write(table->out, &(double){frame_seconds(table, frame)}, sizeof(double), NULL);
    }
    return output_check(table->out, error);
}

static bool release_held(const matrix *table, cqt_error *error) {
    char block[BLOCK_BYTES];
    const int64_t total = table->frames * (int64_t)(frame_floats(&table->shape) * sizeof(float));
    for (int64_t offset = 0; offset < total; offset += BLOCK_BYTES) {
        const size_t size = (size_t)FFMIN(total - offset, BLOCK_BYTES);
        if (!spool_read(&table->held, offset, block, size, error) ||
            !output_write(table->out, block, size, error)) {
            return false;
        }
    }
    return true;
}

static bool write_csv_header(const matrix *table, cqt_error *error) {
    const matrix_shape *shape = &table->shape;
    output_printf(table->out, NULL, "time");
    for (size_t bin = 0; bin < shape->bins; bin++) {
        if (shape->names) {
            output_printf(table->out, NULL, ",%s", shape->names[bin].text);
        } else {
            output_printf(table->out, NULL, ",%.9g", shape->hz[bin]);
        }
    }
    return output_printf(table->out, error, "\n");
}

static bool write_csv_row(matrix *table, const float *values, int64_t frame, cqt_error *error) {
    char *end =
        table->line + snprintf(table->line, TIME_BYTES, "%.6f", frame_seconds(table, frame));
    for (size_t bin = 0; bin < table->shape.bins; bin++) {
        *end++ = ',';
        end = decimal_write(end, *values++);
        if (table->shape.complex_values) {
            *end++ = signbit(*values) ? '-' : '+';
            end = decimal_write(end, fabsf(*values++));
            *end++ = 'j';
        }
    }
    *end++ = '\n';
    return output_write(table->out, table->line, (size_t)(end - table->line), error);
}

matrix *matrix_create(output *out, const matrix_shape *shape, cqt_error *error) {
    matrix *table =
        malloc(sizeof *table + TIME_BYTES + frame_floats(shape) * (DECIMAL_MAX_BYTES + 1));
    if (!table) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *table = (matrix){.out = out, .shape = *shape, .held = {.descriptor = -1}};
    const bool begun = shape->csv             ? write_csv_header(table, error)
                       : output_seekable(out) ? write_values_header(table, error)
                                              : spool_open(&table->held, error);
    if (!begun) {
        matrix_destroy(table);
        return NULL;
    }
    return table;
}

void matrix_destroy(matrix *table) {
    if (table) {
        spool_close(&table->held);
        free(table);
    }
}

bool matrix_write(matrix *table, const float *values, size_t frames, cqt_error *error) {
    const size_t floats = frame_floats(&table->shape), frame_bytes = floats * sizeof *values;
    const int64_t first = table->frames;
    table->frames += (int64_t)frames;
    if (!table->shape.csv) {
        return output_seekable(table->out)
                   ? output_write(table->out, values, frames * frame_bytes, error)
                   : spool_write(&table->held, first * (int64_t)frame_bytes, values,
                                 frames * frame_bytes, error);
    }
    for (size_t i = 0; i < frames; i++) {
        if (!write_csv_row(table, values + i * floats, first + (int64_t)i, error)) {
            return false;
        }
    }
    return true;
}

bool matrix_finish(matrix *table, cqt_error *error) {
    if (table->shape.csv) {
        return true;
    }
    if (output_seekable(table->out)) {
        return write_npy_axes(table, error) && output_seek(table->out, 0, error) &&
               write_values_header(table, error);
    }
    return write_values_header(table, error) && release_held(table, error) &&
           write_npy_axes(table, error);
}
