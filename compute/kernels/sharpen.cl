/* CQT_SHARPENED, with a layer of work-items for each frame. `values` holds the complex frames,
 * and then as many again that lie a sample later. */

/* Replaces each value with the power and the offset of its partial. */
kernel void measure(global float *values, global const float *traits, int bins,
                    float bins_per_neper) {
    const int first = get_global_id(0) * ITEM_BINS, end = min(first + ITEM_BINS, bins);
    global float *now = values + 2 * get_global_id(1) * bins;
    global const float *next = now + 2 * get_global_size(1) * bins;
    INDEPENDENT for (int bin = first; bin < end; bin++) {
        const partial found = find_partial(now[2 * bin], now[2 * bin + 1], next[2 * bin],
                                           next[2 * bin + 1], traits + bin, bins, bins_per_neper);
        now[2 * bin] = found.power;
        now[2 * bin + 1] = found.offset;
    }
}

kernel void sharpen(global const float2 *partials, int bins, global float *out) {
    const int bin = get_global_id(0), index = get_global_id(1) * bins + bin;
    if (bin < bins) {
        const float2 own = partials[index];
        const float2 below = bin > 0 ? partials[index - 1] : 0.0f;
        const float2 above = bin + 1 < bins ? partials[index + 1] : 0.0f;
        const float moved =
            greater(power_moved(below.x, below.y, 1), power_moved(above.x, above.y, -1));
        out[index] = sqrt(greater(moved, power_moved(own.x, own.y, 0)));
    }
}
