/* Frames on a GPU: a matrix product of folded audio and kernels, staged through local memory.
 * Each work-item sums four frames by four bins, real and imaginary. */
#ifdef TILED

/* Rows are padded so that work-items storing one frame's taps hit different banks. */
enum { ROW_QUADS = TILE_FRAMES / 4 + 1, BIN_QUADS = GROUP_BINS / 4 };

/* Samples `tap` after and before `position`. */
static float2 read_pair(global const float *levels, global const float *delays, long position,
                        int delay_taps, int tap) {
    global const float *centre = levels + (int)(position >> POSITION_BITS);
    if (!delay_taps) {
        return (float2)(centre[tap], centre[-tap]);
    }
    centre += 1 - delay_taps / 2;
    float2 pair = 0.0f;
    for (int i = 0; i < delay_taps; i++) {
        pair += delay_tap(delays, position, i) * (float2)(centre[i + tap], centre[i - tap]);
    }
    return pair;
}

static void write_value(global float *out, int complex_values, int bin, float re, float im) {
    if (complex_values) {
        vstore2((float2)(re, im), bin, out);
    } else {
        out[bin] = native_sqrt(re * re + im * im);
    }
}

kernel __attribute__((reqd_work_group_size(TILE_ITEMS, 1, 1))) void
frames(global const float *levels, global const float4 *kernels, global const bin_group *groups,
       global const float *delays, frames_launch launch, global float *out) {
    local float4 sums[TAP_BLOCK][ROW_QUADS], differences[TAP_BLOCK][ROW_QUADS];
    local float4 cosines[TAP_BLOCK * BIN_QUADS], sines[TAP_BLOCK * BIN_QUADS];
    const bin_group group = groups[launch.first_group + get_group_id(1)];
    const int item = get_local_id(0), first = get_group_id(0) * TILE_FRAMES;
    const int last = (int)launch.run.count - 1;
    const int bin_quad = item % BIN_QUADS, frame_quad = item / BIN_QUADS;

    float4 re[4] = {0.0f, 0.0f, 0.0f, 0.0f}, im[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int from = 0; from < group.taps; from += TAP_BLOCK) {
        const int tap = item % TAP_BLOCK;
#pragma unroll
        for (int pass = 0; pass < TILE_FRAMES / 4 * TAP_BLOCK / TILE_ITEMS; pass++) {
            const int quad = item / TAP_BLOCK + pass * (TILE_ITEMS / TAP_BLOCK);
            float2 pairs[4];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                const long position =
                    launch.run.first + min(first + 4 * quad + i, last) * launch.run.step;
                pairs[i] = read_pair(levels, delays, position, launch.delay_taps, from + tap);
            }
            const float8 all = (float8)(pairs[0], pairs[1], pairs[2], pairs[3]);
            sums[tap][quad] = all.even + all.odd;
            differences[tap][quad] = all.even - all.odd;
        }
        cosines[item] = kernels[group.cosines / 4 + from * BIN_QUADS + item];
        sines[item] = kernels[group.sines / 4 + from * BIN_QUADS + item];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < TAP_BLOCK; i++) {
            const float4 sum = sums[i][frame_quad], cosine = cosines[i * BIN_QUADS + bin_quad];
            const float4 gap = differences[i][frame_quad], sine = sines[i * BIN_QUADS + bin_quad];
            re[0] += sum.x * cosine, re[1] += sum.y * cosine;
            re[2] += sum.z * cosine, re[3] += sum.w * cosine;
            im[0] += gap.x * sine, im[1] += gap.y * sine;
            im[2] += gap.z * sine, im[3] += gap.w * sine;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int frame = first + 4 * frame_quad + i;
        const float res[4] = {re[i].x, re[i].y, re[i].z, re[i].w};
        const float ims[4] = {im[i].x, im[i].y, im[i].z, im[i].w};
#pragma unroll
        for (int j = 0; j < 4; j++) {
            if (frame <= last && 4 * bin_quad + j < group.bins) {
                write_value(out + launch.out + frame * launch.stride, launch.complex_values,
                            group.first_bin + 4 * bin_quad + j, res[j], ims[j]);
            }
        }
    }
}

#endif
