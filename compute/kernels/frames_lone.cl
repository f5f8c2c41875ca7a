/* Frames on a processor, or on any device too small for tiles: each work-item sums a few frames
 * of one group by itself, a whole group to a vector. */
#ifndef TILED

static inline float16 read_block(global const float *samples, const float *taps, int delay_taps) {
    if (!delay_taps) {
        return vload16(0, samples);
    }
    float16 block = 0.0f;
    for (int i = 0; i < delay_taps; i++) {
        block += taps[i] * vload16(0, samples + i + 1 - delay_taps / 2);
    }
    return block;
}

/* One part at a time, as the sums of both together outnumber AVX2's registers. */
static inline void add_block(float16 totals[LONE_FRAMES], const float16 folded[LONE_FRAMES],
                             global const float16 *kernels) {
#pragma unroll 1
    for (int i = 0; i < TAP_BLOCK; i++) {
#pragma unroll
        for (int frame = 0; frame < LONE_FRAMES; frame++) {
            totals[frame] += ((const float *)&folded[frame])[i] * kernels[i];
        }
    }
}

static inline void write_group(global float *out, int complex_values, int bins, float16 re,
                               float16 im) {
    if (!complex_values && bins == GROUP_BINS) {
        vstore16(sqrt(re * re + im * im), 0, out);
        return;
    }
    if (bins == GROUP_BINS) {
        const float16 low = (float16)(re.lo, im.lo), high = (float16)(re.hi, im.hi);
        vstore16(low.s08192a3b4c5d6e7f, 0, out);
        vstore16(high.s08192a3b4c5d6e7f, 1, out);
        return;
    }
    float first[GROUP_BINS], second[GROUP_BINS];
    vstore16(complex_values ? re : sqrt(re * re + im * im), 0, first);
    vstore16(im, 0, second);
    for (int bin = 0; bin < bins; bin++) {
        if (complex_values) {
            vstore2((float2)(first[bin], second[bin]), bin, out);
        } else {
            out[bin] = first[bin];
        }
    }
}

kernel void frames(global const float *levels, global const float16 *kernels,
                   global const bin_group *groups, global const float *delays,
                   global const frames_job *jobs, int job_count, int complex_values,
                   global float *out) {
    const frames_job job = find_job(jobs, job_count, get_global_id(0));
    if (get_global_id(1) >= job.groups) {
        return;
    }
    const bin_group group = groups[job.first_group + get_global_id(1)];
    const int first = (get_global_id(0) - job.first_tile) * LONE_FRAMES;
    const int last = (int)job.run.count - 1;
    int centres[LONE_FRAMES];
    float taps[LONE_FRAMES][MAX_DELAY_TAPS];
    float16 re[LONE_FRAMES], im[LONE_FRAMES], earlier[2][LONE_FRAMES];
#pragma unroll
    for (int frame = 0; frame < LONE_FRAMES; frame++) {
        const long position = job.run.first + min(first + frame, last) * job.run.step;
        centres[frame] = (int)(position >> POSITION_BITS);
        for (int i = 0; i < job.delay_taps; i++) {
            taps[frame][i] = delay_tap(delays, position, i);
        }
        re[frame] = im[frame] = earlier[0][frame] = earlier[1][frame] = 0.0f;
    }
    for (int from = 0; from < group.taps; from += TAP_BLOCK) {
        if (from && from % SUM_TAPS == 0) {
#pragma unroll
            for (int frame = 0; frame < LONE_FRAMES; frame++) {
                earlier[0][frame] += re[frame];
                earlier[1][frame] += im[frame];
                re[frame] = im[frame] = 0.0f;
            }
        }
        float16 sums[LONE_FRAMES], differences[LONE_FRAMES];
#pragma unroll
        for (int frame = 0; frame < LONE_FRAMES; frame++) {
            global const float *centre = levels + centres[frame];
            const float16 late = read_block(centre + from, taps[frame], job.delay_taps);
            const float16 early =
                read_block(centre - from - 15, taps[frame], job.delay_taps).sfedcba9876543210;
            sums[frame] = late + early;
            differences[frame] = late - early;
        }
        add_block(re, sums, kernels + group.cosines / GROUP_BINS + from);
        add_block(im, differences, kernels + group.sines / GROUP_BINS + from);
    }
    out += job.out + group.first_bin * (complex_values ? 2 : 1);
#pragma unroll
    for (int frame = 0; frame < LONE_FRAMES; frame++) {
        if (first + frame <= last) {
            write_group(out + (first + frame) * job.stride, complex_values, group.bins,
                        earlier[0][frame] + re[frame], earlier[1][frame] + im[frame]);
        }
    }
}

#endif
