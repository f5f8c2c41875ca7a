/** The note network on many frames at once: a work-item for each note of each frame.
 *
 *  A layer's values lie by frame, then channel, then note. Before frame 0 they are zero. Every sum
 *  is taken in network.c's order, with fused multiplication, so that the results are the same. */

#pragma OPENCL FP_CONTRACT OFF

#define UNROLL _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))

enum {
    FRAME_FLOATS = NETWORK_CHANNELS * NETWORK_NOTES,
    CHANNEL_GROUPS = NETWORK_CHANNELS / NETWORK_GROUP,
    HIDDEN_GROUPS = NETWORK_HIDDEN / NETWORK_GROUP,
};

/** Adds one input to each group's sums. The groups' weights lie `stride` apart. */
INLINE void accumulate(float4 *sums, int groups, global const float4 *weights, int stride,
                       float input) {
    UNROLL for (int group = 0; group < groups; group++) {
        sums[group] = fma(weights[group * stride], (float4)input, sums[group]);
    }
}

INLINE void load_channels(float4 *values, global const float *from, int stride) {
    UNROLL for (int group = 0; group < CHANNEL_GROUPS; group++) {
        global const float *first = from + group * NETWORK_GROUP * stride;
        values[group] = (float4)(first[0], first[stride], first[2 * stride], first[3 * stride]);
    }
}

INLINE void store_channels(const float4 *values, global float *to) {
    UNROLL for (int group = 0; group < CHANNEL_GROUPS; group++) {
        global float *first = to + group * NETWORK_GROUP * NETWORK_NOTES;
        first[0] = values[group].x;
        first[NETWORK_NOTES] = values[group].y;
        first[2 * NETWORK_NOTES] = values[group].z;
        first[3 * NETWORK_NOTES] = values[group].w;
    }
}

/* Every kernel takes the same arguments. `index` is a block's. */
#define LAYER_ARGUMENTS                                                                            \
    constant network_layers *layers, global const float4 *restrict weights,                        \
        global const float *restrict in, global float *restrict means, global float *restrict out, \
        int frames, int index

kernel void stem(LAYER_ARGUMENTS) {
    const int frame = get_global_id(0) / NETWORK_NOTES, note = get_global_id(0) % NETWORK_NOTES;
    if (frame >= frames) {
        return;
    }
    float4 sums[CHANNEL_GROUPS];
    load_channels(sums, (global const float *)weights + layers->pitch_biases + note,
                  NETWORK_BIAS_STRIDE);
    global const float4 *matrix = weights + layers->stem / NETWORK_GROUP;
    for (int read = frame + 1 - NETWORK_TAPS; read <= frame; read++) {
        for (int i = 0; i < NETWORK_STACKED; i++) {
            const int bin = NETWORK_BINS_PER_NOTE * note + layers->stacked[i];
            const bool inside = read >= 0 && bin >= 0 && bin < NETWORK_BINS;
            accumulate(sums, CHANNEL_GROUPS, matrix++, NETWORK_TAPS * NETWORK_STACKED,
                       inside ? in[read * NETWORK_BINS + bin] : 0);
        }
    }
    store_channels(sums, out + frame * FRAME_FLOATS + note);
}

/** A work-item for each channel of each frame: the mean of its positive part over all notes. */
kernel void average(LAYER_ARGUMENTS) {
    const int row = get_global_id(0);
    if (row >= frames * NETWORK_CHANNELS) {
        return;
    }
    float8 parts = 0;
    for (int i = 0; i < NETWORK_NOTES / NETWORK_MEAN_LANES; i++) {
        parts += fmax(vload8(i, in + row * NETWORK_NOTES), 0.0f);
    }
    const float sum =
        parts.s0 + parts.s1 + parts.s2 + parts.s3 + parts.s4 + parts.s5 + parts.s6 + parts.s7;
    means[row] = sum * (1.0f / NETWORK_NOTES);
}

INLINE void hidden_biases(float4 *sums, constant network_block *shape, global const float4 *weights,
                          global const float *means, int own) {
    UNROLL for (int group = 0; group < HIDDEN_GROUPS; group++) {
        sums[group] = 0;
    }
    for (int channel = 0; shape->shifts && own >= 0 && channel < NETWORK_CHANNELS; channel++) {
        accumulate(sums, HIDDEN_GROUPS,
                   weights + shape->whole / NETWORK_GROUP + channel * HIDDEN_GROUPS, 1,
                   means[own * NETWORK_CHANNELS + channel]);
    }
    UNROLL for (int group = 0; group < HIDDEN_GROUPS; group++) {
        sums[group] += weights[shape->biases / NETWORK_GROUP + group];
    }
}

kernel void block(LAYER_ARGUMENTS) {
    const int frame = get_global_id(0) / NETWORK_NOTES, note = get_global_id(0) % NETWORK_NOTES;
    if (frame >= frames) {
        return;
    }
    constant network_block *shape = &layers->blocks[index];
    const int own = frame - shape->own_age, inputs = shape->inputs;
    float4 hidden[HIDDEN_GROUPS];
    hidden_biases(hidden, shape, weights, means, own);
    global const float4 *matrix = weights + shape->hidden / NETWORK_GROUP;
    for (int age = NETWORK_TAPS - 1; age >= 0; age--) {
        const int read = frame - age * shape->dilation;
        for (int channel = 0; channel < NETWORK_CHANNELS; channel++) {
            accumulate(hidden, HIDDEN_GROUPS, matrix++, inputs,
                       read >= 0 ? in[read * FRAME_FLOATS + channel * NETWORK_NOTES + note] : 0);
        }
    }
    for (int i = 0; i < shape->shifts; i++) {
        const int other = note + shape->semitones[i];
        const bool inside = own >= 0 && other >= 0 && other < NETWORK_NOTES;
        for (int channel = 0; channel < NETWORK_SHARED; channel++) {
            accumulate(hidden, HIDDEN_GROUPS, matrix++, inputs,
                       inside ? in[own * FRAME_FLOATS + channel * NETWORK_NOTES + other] : 0);
        }
    }

    float4 sums[CHANNEL_GROUPS] = {0};
    if (own >= 0) {
        load_channels(sums, in + own * FRAME_FLOATS + note, NETWORK_NOTES);
    }
    matrix = weights + shape->out / NETWORK_GROUP;
    UNROLL for (int group = 0; group < HIDDEN_GROUPS; group++) {
        const float4 active = fmax(hidden[group], 0.0f);
        accumulate(sums, CHANNEL_GROUPS, matrix++, NETWORK_HIDDEN, active.x);
        accumulate(sums, CHANNEL_GROUPS, matrix++, NETWORK_HIDDEN, active.y);
        accumulate(sums, CHANNEL_GROUPS, matrix++, NETWORK_HIDDEN, active.z);
        accumulate(sums, CHANNEL_GROUPS, matrix++, NETWORK_HIDDEN, active.w);
    }
    store_channels(sums, out + frame * FRAME_FLOATS + note);
}

/** For each frame, the logits of every note's onset, and then of its sounding. */
kernel void head(LAYER_ARGUMENTS) {
    const int frame = get_global_id(0) / NETWORK_NOTES, note = get_global_id(0) % NETWORK_NOTES;
    if (frame >= frames) {
        return;
    }
    float4 logits = weights[layers->head_biases / NETWORK_GROUP];
    for (int channel = 0; channel < NETWORK_CHANNELS; channel++) {
        accumulate(&logits, 1, weights + layers->head / NETWORK_GROUP + channel, 0,
                   in[frame * FRAME_FLOATS + channel * NETWORK_NOTES + note]);
    }
    out[2 * frame * NETWORK_NOTES + note] = logits.x;
    out[(2 * frame + 1) * NETWORK_NOTES + note] = logits.y;
}
