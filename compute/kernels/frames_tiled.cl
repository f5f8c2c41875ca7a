/* Frames on a GPU: a matrix product of folded audio and kernels, staged through local memory.
 * A work-group has a layer for each group of the band, and they share the folding. Each
 * work-item sums four frames by four bins, real and imaginary. */
#ifdef TILED

/* Rows are padded so that work-items storing one frame's taps hit different banks. */
enum { ROW_QUADS = TILE_FRAMES / 4 + 1, BIN_QUADS = GROUP_BINS / 4 };

/* Samples `tap` after and before a frame's centre. */
static float2 read_pair(global const float *centre, local const float *taps, int delay_taps,
                        int tap) {
    if (!delay_taps) {
        return (float2)(centre[tap], centre[-tap]);
    }
    centre += 1 - delay_taps / 2;
    float2 pair = 0.0f;
    for (int i = 0; i < delay_taps; i++) {
        pair += taps[i] * (float2)(centre[i + tap], centre[i - tap]);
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

kernel void frames(global const float *levels, global const float4 *kernels,
                   global const bin_group *groups, global const float *delays,
                   global const frames_job *jobs, int job_count, int complex_values,
                   global float *out) {
    local float4 sums[TAP_BLOCK][ROW_QUADS], differences[TAP_BLOCK][ROW_QUADS];
    local float4 cosines[BAND_GROUPS][TILE_ITEMS], sines[BAND_GROUPS][TILE_ITEMS];
    local float taps[TILE_FRAMES][MAX_DELAY_TAPS];
    local int centres[TILE_FRAMES];
    const int item = get_local_id(0), layer = get_local_id(1), layers = get_local_size(1);
    const frames_job job = find_job(jobs, job_count, get_group_id(0));
    const int first = (get_group_id(0) - job.first_tile) * TILE_FRAMES;
    const int last = (int)job.run.count - 1, longest = groups[job.first_group].taps;
    const int bin_quad = item % BIN_QUADS, frame_quad = item / BIN_QUADS;
    const bin_group none = {0};
    const bin_group group = layer < job.groups ? groups[job.first_group + layer] : none;

    const long position = job.run.first + min(first + item, last) * job.run.step;
    if (layer == 0) {
        centres[item] = (int)(position >> POSITION_BITS);
    }
    for (int i = layer; i < job.delay_taps; i += layers) {
        taps[item][i] = delay_tap(delays, position, i);
    }

    float4 re[4] = {0.0f, 0.0f, 0.0f, 0.0f}, im[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    float4 earlier[8];
    for (int from = 0; from < longest; from += TAP_BLOCK) {
        if (from && from % SUM_TAPS == 0) {
            const float4 latest[8] = {re[0], re[1], re[2], re[3], im[0], im[1], im[2], im[3]};
            /* Left as a loop, this keeps `earlier`, which few plans need, out of the registers. */
#pragma unroll 1
            for (int i = 0; i < 8; i++) {
                earlier[i] = from == SUM_TAPS ? latest[i] : earlier[i] + latest[i];
            }
            re[0] = re[1] = re[2] = re[3] = im[0] = im[1] = im[2] = im[3] = 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (from < group.taps) {
            cosines[layer][item] = kernels[group.cosines / 4 + from * BIN_QUADS + item];
            sines[layer][item] = kernels[group.sines / 4 + from * BIN_QUADS + item];
        }
        for (int part = layer * TILE_ITEMS + item; part < TILE_FRAMES / 4 * TAP_BLOCK;
             part += layers * TILE_ITEMS) {
            const int tap = part % TAP_BLOCK, quad = part / TAP_BLOCK;
            float2 pairs[4];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                pairs[i] = read_pair(levels + centres[4 * quad + i], taps[4 * quad + i],
                                     job.delay_taps, from + tap);
            }
            const float8 all = (float8)(pairs[0], pairs[1], pairs[2], pairs[3]);
            sums[tap][quad] = all.even + all.odd;
            differences[tap][quad] = all.even - all.odd;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (from < group.taps) {
#pragma unroll
            for (int i = 0; i < TAP_BLOCK; i++) {
                const float4 sum = sums[i][frame_quad], gap = differences[i][frame_quad];
                const float4 cosine = cosines[layer][i * BIN_QUADS + bin_quad];
                const float4 sine = sines[layer][i * BIN_QUADS + bin_quad];
                re[0] += sum.x * cosine, re[1] += sum.y * cosine;
                re[2] += sum.z * cosine, re[3] += sum.w * cosine;
                im[0] += gap.x * sine, im[1] += gap.y * sine;
                im[2] += gap.z * sine, im[3] += gap.w * sine;
            }
        }
    }

#pragma unroll
    for (int i = 0; i < 4; i++) {
        if (longest > SUM_TAPS) {
            re[i] += earlier[i];
            im[i] += earlier[4 + i];
        }
        const int frame = first + 4 * frame_quad + i;
        const float res[4] = {re[i].x, re[i].y, re[i].z, re[i].w};
        const float ims[4] = {im[i].x, im[i].y, im[i].z, im[i].w};
#pragma unroll
        for (int j = 0; j < 4; j++) {
            if (frame <= last && 4 * bin_quad + j < group.bins) {
                write_value(out + job.out + frame * job.stride, complex_values,
                            group.first_bin + 4 * bin_quad + j, res[j], ims[j]);
            }
        }
    }
}

#endif
