// The JNI entries of ShareKernel.java.
#include "jni_call.h"

using namespace garblekit;
using namespace garblekit::jni;

namespace {

// Checks what tracing, garbling and evaluating share.
MaskedRun masked_run(Call& call, Span code, jint copy_count, Span slots, Span left, Span right, Span outputs) {
    const size_t copies = call.require(copy_count == 1 || copy_count == kLanes) ? call.count(copy_count) : 1;
    call.require(left.size == outputs.size && right.size == outputs.size);
    const Code checked = call.code(code, call.items(slots, copies * kBlock), call.items(outputs, copies * kBlock),
                                   {slots, left, right, outputs});
    return {checked, copies, slots.data, left.data, right.data, outputs.data, nullptr, nullptr, 0, nullptr};
}

}  // namespace

KERNEL_ENTRY(sumLeaves, jobject seed_buffer, jint chunk_bits, jlong first_block, jobject delta_buffer,
             jobject sum_buffer, jobject row_buffer) {
    Call call(env, features);
    const Span seeds = call.span(seed_buffer);
    const Span delta = call.span(delta_buffer);
    const Span sums = call.span(sum_buffer);
    const Span rows = call.span(row_buffer);
    const size_t bits = call.count(chunk_bits);
    if (!call.require(bits >= 1 && bits <= kMaxChunkBits)) {
        return JNI_FALSE;
    }
    const size_t row_bytes = call.part_size(rows, kDeltaBits, kBlock);
    const size_t chunks = (kDeltaBits + bits - 1) / bits;
    const size_t leaves = ((chunks - 1) << bits) + (size_t{1} << (kDeltaBits - (chunks - 1) * bits));
    call.require(seeds.size == leaves * kSeedBytes && sums.size == chunks * row_bytes);
    call.require(delta.size == 0 || delta.size == kBlock);
    return call.run([&] {
        call.kernels().sum_leaves({seeds.data, bits, static_cast<uint64_t>(first_block),
                                   delta.size == 0 ? nullptr : delta.data, sums.data, rows.data, row_bytes});
    });
}

KERNEL_ENTRY(lowestBits, jobject block_buffer, jobject bit_buffer) {
    Call call(env, features);
    const Span blocks = call.span(block_buffer);
    const Span bits = call.span(bit_buffer);
    const size_t count = call.items(blocks, kBlock);
    call.require(bits.size == (count + 7) / 8);
    return call.run([&] { call.kernels().lowest_bits(blocks.data, count, bits.data); });
}

KERNEL_ENTRY(leakyAnd, jobject delta_buffer, jobject hash_key_buffer, jlong first_index, jobject key_buffer,
             jobject mac_buffer, jobject half_buffer, jobject sum_buffer) {
    Call call(env, features);
    const Span delta = call.span(delta_buffer);
    const Span hash_keys = call.span(hash_key_buffer);
    const Span keys = call.span(key_buffer);
    const Span macs = call.span(mac_buffer);
    const Span halves = call.span(half_buffer);
    const Span sums = call.span(sum_buffer);
    const size_t count = call.items(sums, kLeakyStep * kBlock) * kLeakyStep;
    call.require(delta.size == kBlock && hash_keys.size == 2 * kBlock && halves.size == sums.size);
    call.require(keys.size == 3 * sums.size && macs.size == keys.size);
    return call.run([&] {
        call.kernels().leaky_and({delta.data, hash_keys.data, static_cast<uint64_t>(first_index), count, keys.data,
                                  macs.data, halves.data, sums.data});
    });
}

KERNEL_ENTRY(trace, jobject code, jint copies, jobject slots, jobject left, jobject right, jobject outputs) {
    Call call(env, features);
    const MaskedRun run = masked_run(call, call.direct_span(code), copies, call.span(slots), call.span(left),
                                     call.span(right), call.span(outputs));
    return call.run([&] { call.require(call.kernels().trace(run)); });
}

// It garbles if it is given a Δ, and evaluates if that is empty.
KERNEL_ENTRY(runMasked, jobject code, jint copies, jobject slots, jobject left, jobject right, jobject output_buffer,
             jobject product_buffer, jobject key_buffer, jlong first_index, jobject delta_buffer) {
    Call call(env, features);
    const Span outputs = call.span(output_buffer);
    const Span products = call.span(product_buffer);
    const Span key = call.span(key_buffer);
    const Span delta = call.span(delta_buffer);
    MaskedRun run =
        masked_run(call, call.direct_span(code), copies, call.span(slots), call.span(left), call.span(right), outputs);
    call.require(products.size == outputs.size && key.size == kBlock && (delta.size == 0 || delta.size == kBlock));
    run.products = products.data;
    run.hash_key = key.data;
    run.first_index = static_cast<uint64_t>(first_index);
    run.delta = delta.data;
    const auto loop = delta.size == 0 ? call.kernels().evaluate_masked : call.kernels().garble_masked;
    return call.run([&] { call.require(loop(run)); });
}
