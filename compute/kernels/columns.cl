/* From frames to pixels: pool, finish, draw. `rows` is how many a column's pool has. */

/* Adds bins `low` up to `high` of a band's frame to a column. */
static void pool_frame(global const float *frame, int next, int low, int high,
                       global const float *traits, int bins, float bins_per_neper,
                       global float *pooled) {
    if (next) {
        global const float *later = frame + 2 * next;
        INDEPENDENT for (int i = low; i < high; i++) {
            const float re = frame[2 * i], im = frame[2 * i + 1];
            pool_partial(pooled + i, bins, re * re + im * im,
                         find_partial(re, im, later[2 * i], later[2 * i + 1], traits + i, bins,
                                      bins_per_neper));
        }
    } else {
        INDEPENDENT for (int i = low; i < high; i++) {
            const float re = frame[2 * i], im = frame[2 * i + 1];
            pooled[i] = greater(pooled[i], re * re + im * im);
        }
    }
}

/* A layer for each band, with a work-item for each ITEM_BINS of each column. */
kernel void pool(global const float *values, global const pool_job *jobs, int columns,
                 global const float *traits, int bins, float bins_per_neper, global float *pools,
                 int rows) {
    const pool_job job = jobs[get_global_id(1)];
    const int column = get_global_id(0) / (BAND_BINS / ITEM_BINS);
    const int low = get_global_id(0) % (BAND_BINS / ITEM_BINS) * ITEM_BINS;
    const int high = min(low + ITEM_BINS, job.bins);
    if (column >= columns) {
        return;
    }
    values += 2 * job.values;
    traits += job.first_bin;
    global const float *halves = traits + TRAIT_HALF * bins;
    global float *pooled = pools + column * rows * bins + job.first_bin;
    const long start = column * job.run.per_column - job.run.skipped;
    const long end = start + job.run.per_column;
    long frame = max(start, 0L);
    /* Higher bins have more complete frames, so the bins drop out from the lowest up. */
    for (int bin = low; bin < high; bin++) {
        const long complete = count_complete(&job.run, halves[bin]);
        for (; frame < min(min(end, complete), job.run.frames.count); frame++) {
            pool_frame(values + 2 * frame * job.bins, job.next, bin, high, traits, bins,
                       bins_per_neper, pooled);
        }
        if (complete >= end || job.run.edge == NO_EDGE) {
            break;
        }
        if (job.run.held.count) {
            const long held = job.run.frames.count + count_held(&job.run, halves[bin]) - 1;
            pool_frame(values + 2 * held * job.bins, job.next, bin, bin + 1, traits, bins,
                       bins_per_neper, pooled);
        }
    }
}

kernel void finish(global float *pools, int rows, int bins, int columns) {
    const int bin = get_global_id(0) % bins, column = get_global_id(0) / bins;
    if (column < columns) {
        global float *pooled = pools + column * rows * bins + bin;
        pooled[0] = power_to_db(pooled[0]);
        if (rows > 1) {
            pooled[POOL_LINE * bins] = power_to_db(pooled[POOL_LINE * bins]);
            finish_line(pooled, bins, bin);
        }
    }
}

static float sharp_pixel(global const float *pooled, int bins, row_bins row, float row_height,
                         float hair_bins) {
    float value = haze_pixel(pooled, bins, row.place);
    for (int bin = row.low; bin < row.high; bin++) {
        const float reach = line_reach(pooled + bin, bins, row_height, hair_bins);
        value = greater(value, line_pixel(pooled + bin, bins, reach, row.place, row_height));
    }
    return value;
}

/* A work-item for each pixel of `columns` columns, which start at `first` in the patch. Copied
 * pixels come from `shift` columns further on in `earlier`. */
kernel void draw(global const float *pools, int rows, int bins, int columns,
                 global const row_bins *map, int height, float row_height, float hair_bins,
                 global float *patch, int first, global const float *earlier, int shift) {
    const int column = get_global_id(0) / height, pixel = get_global_id(0) + first * height;
    if (column >= columns) {
        return;
    }
    global const float *pooled = pools + column * rows * bins;
    const row_bins row = map[pixel % height];
    if (first + column < row.copied) {
        patch[pixel] = earlier[pixel + shift * height];
    } else {
        patch[pixel] = rows > 1 ? sharp_pixel(pooled, bins, row, row_height, hair_bins)
                                : plain_pixel(pooled, row);
    }
}
