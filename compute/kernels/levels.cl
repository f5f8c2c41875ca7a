/* A chunk's levels. Work past the end of one falls in its slack. */

#ifdef TILED
typedef float item_samples;
#define every_other(samples) (*(samples))
#define put(value, samples) (*(samples) = (value))
#else
typedef float16 item_samples;
#define every_other(samples) (float16)(vload16(0, samples).even, vload16(1, samples).even)
#define put(value, samples) vstore16(value, 0, samples)
#endif

/* Of the `count` samples from `due`, those from `start` to `end` are audio; the rest become
 * silence. */
kernel void clean(global float *levels, int due, int count, int start, int end) {
    const int first = due + get_global_id(0) * ITEM_SAMPLES;
    if (first < due + count) {
#pragma unroll
        for (int i = 0; i < ITEM_SAMPLES; i++) {
            const float given = levels[first + i];
            const float sample = first + i >= start && first + i < end ? clean_sample(given) : 0.0f;
#ifdef TILED
            /* Memory holds a GPU back here, and nearly all samples are fine as they are. */
            if (as_int(sample) == as_int(given)) {
                continue;
            }
#endif
            levels[first + i] = sample;
        }
    }
}

static void halve(global float *levels, level_job job, int first, constant float *half_band,
                  int taps) {
    global const float *centre = levels + job.from + 2 * first;
    item_samples sum = 0.5f * every_other(centre);
    for (int tap = 0; tap < taps / 2; tap++) {
        const int distance = taps - 1 - 2 * tap;
        sum += half_band[tap] * (every_other(centre - distance) + every_other(centre + distance));
    }
    put(sum, levels + job.to + first);
}

kernel void decimate(global float *levels, level_job job, constant float *half_band, int taps) {
    const int first = get_global_id(0) * ITEM_SAMPLES;
    if (first < job.count) {
        halve(levels, job, first, half_band, taps);
    }
}

/* Every level with a single work-group, for when launches would cost more than the work. */
kernel void decimate_all(global float *levels, level_jobs jobs, constant float *half_band,
                         int taps) {
    for (int level = 0; level < jobs.count; level++) {
        const level_job job = jobs.levels[level];
        for (int item = get_local_id(0); item * ITEM_SAMPLES < job.count;
             item += get_local_size(0)) {
            halve(levels, job, item * ITEM_SAMPLES, half_band, taps);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
