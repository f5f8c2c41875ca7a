/* From frames to pixels: pool, finish, draw. `rows` is how many a column's pool has. */

static void pool_value(global const float2 *value, int next, global const float *traits, int bins,
                       float bins_per_neper, global float *pooled) {
    const float2 now = value[0], later = value[next];
    const float power = now.x * now.x + now.y * now.y;
    if (next) {
        pool_partial(pooled, bins, power,
                     find_partial(now.x, now.y, later.x, later.y, traits, bins, bins_per_neper));
    } else {
        pooled[0] = greater(pooled[0], power);
    }
}

/* A work-item for each bin of each column. */
kernel void pool(global const float2 *values, global const pool_job *jobs, int columns,
                 global const float *traits, int bins, float bins_per_neper, global float *pools,
                 int rows) {
    const int bin = get_global_id(0) % bins, column = get_global_id(0) / bins;
    if (column >= columns) {
        return;
    }
    while (jobs->first_bin + jobs->bins <= bin) {
        jobs++;
    }
    const pool_job job = *jobs;
    values += job.values + bin - job.first_bin;
    traits += bin;
    global float *pooled = pools + column * rows * bins + bin;
    const long complete = count_complete(&job.run, traits[TRAIT_HALF * bins]);
    const long start = column * job.run.per_column - job.run.skipped;
    const long end = start + job.run.per_column, usable = min(complete, job.run.frames.count);
    for (long frame = max(start, 0L); frame < min(end, usable); frame++) {
        pool_value(values + frame * job.bins, job.next, traits, bins, bins_per_neper, pooled);
    }
    if (job.run.held.count && complete < end) {
        const long frame =
            job.run.frames.count + count_held(&job.run, traits[TRAIT_HALF * bins]) - 1;
        pool_value(values + frame * job.bins, job.next, traits, bins, bins_per_neper, pooled);
    }
}

static float power_to_db(float power) {
    return greater(10.0f * log10(greater(power, 1e-21f)), SILENCE_DB);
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
