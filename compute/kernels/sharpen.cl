/* CQT_SHARPENED, from `count` complex values and as many again that lie a sample later. */
kernel void sharpen(global const float2 *values, int count, global const float *traits, int bins,
                    float bins_per_neper, global float *out) {
    const int index = get_global_id(0), bin = index % bins;
    if (index >= count) {
        return;
    }
    float power = 0.0f;
    for (int other = max(bin - 1, 0); other <= min(bin + 1, bins - 1); other++) {
        const float2 now = values[index + other - bin], next = values[count + index + other - bin];
        const partial found =
            find_partial(now.x, now.y, next.x, next.y, traits + other, bins, bins_per_neper);
        power = greater(power, power_moved(found.power, found.offset, bin - other));
    }
    out[index] = sqrt(power);
}
