#include "check.h"

static const double pair[] = {1, 1};

static clsignal_chain* new_chain(const clsignal_context* context) {
    clsignal_chain* chain = NULL;
    CHECK_OK(clsignal_chain_create(context, CLSIGNAL_F32, NULL, &chain));
    return chain;
}

/* Destroys the chain. */
static clsignal_stream* built(clsignal_chain* chain) {
    clsignal_stream* stream = NULL;
    CHECK_OK(clsignal_chain_build(chain, NULL, &stream));
    clsignal_chain_destroy(chain);
    return stream;
}

static void test_steps(const clsignal_context* context) {
    const double weights[] = {1, 2};
    const double accumulator[] = {1, 0, 0, 1, -1, 0};
    clsignal_chain* chain = new_chain(context);
    CHECK_OK(clsignal_chain_window(chain, weights, 2));
    CHECK_OK(clsignal_chain_iir(chain, accumulator, 1));
    CHECK_REFUSED(clsignal_chain_integrate(chain, 0), "0");
    CHECK_OK(clsignal_chain_fft(chain, 2));
    CHECK_OK(clsignal_chain_detect(chain, CLSIGNAL_DETECT_MAGNITUDE));
    CHECK_OK(clsignal_chain_integrate(chain, 2));
    /* The accumulator gives 1 3 4 6, whose pairs have the sums 4 and 10, and the differences 2 and 2. */
    CHECK(stream_gives(built(chain), FLOATS(1, 1, 1, 1), FLOATS(7, 2)));

    chain = new_chain(context);
    CHECK_OK(clsignal_chain_shift(chain, -0.125));
    CHECK_OK(clsignal_chain_fm_demodulate(chain, 0.25));
    CHECK(stream_gives(built(chain), FLOATS(1, 1, 1), FLOATS(0, 0.5F, 0.5F)));
}

static void test_named_steps(const clsignal_context* context) {
    const double half = 0.5;
    clsignal_step* gain = NULL;
    clsignal_step* shift = NULL;
    clsignal_chain* chain = new_chain(context);
    CHECK_OK(clsignal_chain_shift(chain, 0.1));
    CHECK_OK(clsignal_chain_name(chain, "tuner"));
    CHECK_OK(clsignal_chain_real(chain));
    CHECK_OK(clsignal_chain_gain(chain, 1));
    CHECK_OK(clsignal_chain_name(chain, "volume"));
    clsignal_stream* stream = built(chain);
    CHECK_REFUSED(clsignal_stream_step(stream, "bass", &gain), "bass");
    CHECK_OK(clsignal_stream_step(stream, "volume", &gain));
    CHECK_OK(clsignal_stream_step(stream, "tuner", &shift));
    CHECK_OK(clsignal_step_set_gain(gain, 3));
    CHECK_OK(clsignal_step_set_frequencies(shift, &half, 1));
    CHECK(stream_gives(stream, FLOATS(1, 2), FLOATS(3, -6)));
    /* A step may outlive its stream. */
    CHECK_OK(clsignal_step_set_gain(gain, 1));
    clsignal_step_destroy(gain);
    clsignal_step_destroy(shift);
}

static void test_branches(const clsignal_context* context) {
    clsignal_stream* sum = NULL;
    clsignal_chain* merged = NULL;
    clsignal_chain* branches[2] = {new_chain(context), NULL};
    CHECK_OK(clsignal_fir_create(context, CLSIGNAL_F32, CLSIGNAL_F32, pair, CLSIGNAL_F64, 2, NULL, &sum));
    CHECK_OK(clsignal_chain_then(branches[0], &sum));
    CHECK(sum == NULL);
    CHECK_OK(clsignal_chain_branch(branches[0], &branches[1]));
    CHECK_OK(clsignal_chain_filter(branches[1], (const float[]){10}, CLSIGNAL_F32, 1, NULL));
    CHECK_OK(clsignal_chain_merge(branches, 2, false, &merged));
    clsignal_chain_destroy(branches[0]);
    clsignal_chain_destroy(branches[1]);
    CHECK(stream_gives(built(merged), FLOATS(1, 2), FLOATS(1, 10, 3, 30, 2, 20)));
}

void test_chains(const clsignal_context* context) {
    test_steps(context);
    test_named_steps(context);
    test_branches(context);
}
