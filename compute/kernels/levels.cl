/* A chunk's levels. Work past the end of one falls in its slack. */

#ifdef TILED
typedef float item_samples;
#define ITEM_SAMPLES 1
#define every_other(samples) (*(samples))
#define put(value, samples) (*(samples) = (value))
#else
typedef float16 item_samples;
#define ITEM_SAMPLES LONE_SAMPLES
#define every_other(samples) (float16)(vload16(0, samples).even, vload16(1, samples).even)
#define put(value, samples) vstore16(value, 0, samples)
#endif

/* Level 0 holds audio from `start` to `end`; the rest becomes silence. */
kernel void clean(global float *levels, int count, int start, int end) {
    const int first = get_global_id(0) * ITEM_SAMPLES;
    if (first < count) {
#pragma unroll
        for (int i = 0; i < ITEM_SAMPLES; i++) {
            const float given = levels[first + i];
            const float sample = first + i >= start && first + i < end ? clean_sample(given) : 0.0f;
#ifdef TILED
            /* A GPU is held back by its memory here, and nearly all samples are fine as they are.
             */
            if (as_int(sample) == as_int(given)) {
                continue;
            }
#endif
            levels[first + i] = sample;
        }
    }
}

/* Makes `count` samples at `to` from those about `from`. */
kernel void decimate(global float *levels, int count, int from, int to, constant float *half_band,
                     int taps) {
    const int first = get_global_id(0) * ITEM_SAMPLES;
    if (first < count) {
        global const float *centre = levels + from + 2 * first;
        item_samples sum = 0.5f * every_other(centre);
        for (int tap = 0; tap < taps / 2; tap++) {
            const int distance = taps - 1 - 2 * tap;
            sum +=
                half_band[tap] * (every_other(centre - distance) + every_other(centre + distance));
        }
        put(sum, levels + to + first);
    }
}
