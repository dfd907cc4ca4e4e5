// Loads the library, and has the JNI entries for gates, ciphers, linear algebra and LEGO.
#include "jni_call.h"
#include "sha256.h"

using namespace garblekit::jni;
using garblekit::kBlock;
using garblekit::Kernels;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
    JNIEnv* env = nullptr;
    if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass buffer = env->FindClass("io/garblekit/memory/Buffer");
    buffer_memory = buffer == nullptr ? nullptr : env->GetFieldID(buffer, "memory", "Ljava/nio/ByteBuffer;");
    buffer_start = buffer_memory == nullptr ? nullptr : env->GetFieldID(buffer, "start", "I");
    buffer_size = buffer_start == nullptr ? nullptr : env->GetFieldID(buffer, "size", "I");
    jclass nio_buffer = buffer_size == nullptr ? nullptr : env->FindClass("java/nio/Buffer");
    direct_address = nio_buffer == nullptr ? nullptr : env->GetFieldID(nio_buffer, "address", "J");
    direct_capacity = direct_address == nullptr ? nullptr : env->GetFieldID(nio_buffer, "capacity", "I");
    if (direct_capacity == nullptr) {
        return JNI_ERR;
    }
    supported_features = garblekit::detect_features();
    return JNI_VERSION_1_8;
}

JNIEXPORT jint JNICALL Java_io_garblekit_kernel_jni_Natives_interfaceVersion(JNIEnv* /*env*/, jclass /*type*/) {
    return io_garblekit_kernel_jni_Natives_INTERFACE_VERSION;
}

JNIEXPORT jint JNICALL Java_io_garblekit_kernel_jni_Natives_features(JNIEnv* /*env*/, jclass /*type*/) {
    return supported_features;
}

KERNEL_ENTRY(runSegment, jint mode, jobject code_buffer, jobject label_buffer, jobject key_buffer, jlong first_key,
             jobject table_buffer, jint table_offset) {
    Call call(env, features);
    const Span code = call.direct_span(code_buffer);
    const Span labels = call.span(label_buffer);
    const Span keys = call.span(key_buffer);
    const Span tables = call.span(table_buffer);
    const size_t copies = call.items(keys, kBlock);
    const size_t slots = call.part_size(labels, copies, kBlock) / kBlock;
    const size_t stride = call.part_size(tables, copies, 1);
    const size_t offset = call.count(table_offset);
    call.require(mode >= 0 && mode <= 2);
    call.require(copies == 1 || copies == garblekit::kLanes);
    if (!call.require(offset <= stride)) {
        return JNI_FALSE;
    }
    const garblekit::Code checked =
        call.code(code, slots, (stride - offset) / garblekit::kTableBytes, {labels, tables});
    const garblekit::GateRun run{
        checked, copies, labels.data, keys.data, static_cast<uint64_t>(first_key), tables.data + offset, stride};
    const Kernels& kernels = call.kernels();
    // The modes are in the order of GateKernel.Mode.
    const auto loop = mode == 0 ? kernels.garble : mode == 1 ? kernels.evaluate : kernels.audit;
    return call.run([&] { call.require(loop(run)); });
}

KERNEL_ENTRY(runPlain, jobject code_buffer, jobject slot_buffer) {
    Call call(env, features);
    const Span code = call.direct_span(code_buffer);
    const Span slots = call.span(slot_buffer);
    const garblekit::Code checked = call.code(code, call.items(slots, kBlock), code.size, {slots});
    return call.run([&] { call.require(call.kernels().run_plain(checked, slots.data)); });
}

KERNEL_ENTRY(aesCtr, jobject key_buffer, jlong nonce, jlong counter, jobject source_buffer, jobject data_buffer) {
    Call call(env, features);
    const Span keys = call.span(key_buffer);
    const Span source = call.span(source_buffer);
    const Span data = call.span(data_buffer);
    call.require(source.size == data.size);
    const size_t rows = call.items(keys, kBlock);
    const size_t row_bytes = call.part_size(data, rows, 1);
    return call.run([&] {
        for (size_t row = 0; row < rows; row++) {
            call.kernels().aes_ctr(keys.data + row * kBlock, static_cast<uint64_t>(nonce) + row,
                                   static_cast<uint64_t>(counter), source.data + row * row_bytes,
                                   data.data + row * row_bytes, row_bytes);
        }
    });
}

KERNEL_ENTRY(sha256, jbyteArray prefix_array, jlong first_index, jlong index_step, jobject message_buffer,
             jobject digest_buffer) {
    Call call(env, features);
    const Span messages = call.span(message_buffer);
    const Span digests = call.span(digest_buffer);
    const size_t count = call.items(digests, garblekit::kDigest);
    const size_t message_bytes = call.part_size(messages, count, 1);
    call.require(prefix_array != nullptr && env->GetArrayLength(prefix_array) == garblekit::kShaBlock);
    return call.run([&] {
        uint8_t prefix[garblekit::kShaBlock];
        env->GetByteArrayRegion(prefix_array, 0, sizeof prefix, reinterpret_cast<jbyte*>(prefix));
        garblekit::sha256_batch({prefix, static_cast<uint64_t>(first_index), static_cast<uint64_t>(index_step),
                                 messages.data, message_bytes, count, digests.data},
                                features);
    });
}

KERNEL_ENTRY(hashRows, jobject key_buffer, jobject row_buffer, jlong first_index, jobject bit_buffer,
             jobject out_buffer) {
    Call call(env, features);
    const Span key = call.span(key_buffer);
    const Span rows = call.span(row_buffer);
    const Span bits = call.span(bit_buffer);
    const Span out = call.span(out_buffer);
    const size_t count = call.items(rows, kBlock);
    const size_t blocks_per_row = call.part_size(out, count, kBlock) / kBlock;
    call.require(key.size == kBlock && count <= 8 * bits.size);
    return call.run([&] {
        call.kernels().hash_rows(
            {key.data, rows.data, count, static_cast<uint64_t>(first_index), bits.data, out.data, blocks_per_row});
    });
}

KERNEL_ENTRY(transpose, jobject in_buffer, jint row_count, jobject out_buffer) {
    Call call(env, features);
    const Span in = call.span(in_buffer);
    const Span out = call.span(out_buffer);
    const size_t rows = call.count(row_count);
    const size_t row_bytes = call.part_size(in, rows, kBlock);
    call.require(rows % 128 == 0 && out.size == in.size);
    return call.run([&] { call.kernels().transpose(in.data, rows, row_bytes, out.data); });
}

KERNEL_ENTRY(gf128Sums, jobject matrix_buffer, jobject coefficient_buffer, jobject sum_buffer) {
    Call call(env, features);
    const Span matrix = call.span(matrix_buffer);
    const Span coefficients = call.span(coefficient_buffer);
    const Span sums = call.span(sum_buffer);
    const size_t rows = call.items(sums, kBlock);
    const size_t blocks = call.items(coefficients, kBlock);
    call.require(matrix.size == rows * coefficients.size);
    return call.run([&] {
        for (size_t row = 0; row < rows; row++) {
            call.kernels().gf128_sum(matrix.data + row * coefficients.size, coefficients.data, blocks,
                                     sums.data + row * kBlock);
        }
    });
}

KERNEL_ENTRY(xor, jobject target_buffer, jobject source_buffer) {
    Call call(env, features);
    const Span target = call.span(target_buffer);
    const Span source = call.span(source_buffer);
    call.require(target.size == source.size);
    return call.run([&] { call.kernels().xor_into(target.data, source.data, target.size); });
}

KERNEL_ENTRY(xorWhere, jobject target_buffer, jobject source_buffer, jobject bit_buffer, jint item_count) {
    Call call(env, features);
    const Span target = call.span(target_buffer);
    const Span source = call.span(source_buffer);
    const Span bits = call.span(bit_buffer);
    const size_t items = call.count(item_count);
    const size_t item_bytes = call.part_size(target, items, kBlock);
    const bool one_each = source.size == target.size;
    call.require(items <= 8 * bits.size && (items == 0 || one_each || source.size == item_bytes));
    return call.run([&] {
        call.kernels().xor_where(target.data, source.data, one_each ? item_bytes : 0, bits.data, items, item_bytes);
    });
}

KERNEL_ENTRY(select, jobject pair_buffer, jobject bit_buffer, jint item_count, jobject target_buffer) {
    Call call(env, features);
    const Span pair = call.span(pair_buffer);
    const Span bits = call.span(bit_buffer);
    const Span target = call.span(target_buffer);
    const size_t items = call.count(item_count);
    const size_t item_bytes = call.part_size(target, items, kBlock);
    call.require(items <= 8 * bits.size && pair.size == 2 * target.size);
    return call.run([&] { call.kernels().select(pair.data, bits.data, items, item_bytes, target.data); });
}

KERNEL_ENTRY(copyBlocks, jobject source_buffer, jint source_step, jobject target_buffer, jint target_step,
             jint block_count) {
    Call call(env, features);
    const Span source = call.span(source_buffer);
    const Span target = call.span(target_buffer);
    const size_t source_blocks = call.count(source_step);
    const size_t target_blocks = call.count(target_step);
    const size_t count = call.count(block_count);
    call.require(count == 0 || ((count - 1) * source_blocks < source.size / kBlock &&
                                (count - 1) * target_blocks < target.size / kBlock));
    return call.run([&] {
        call.kernels().copy_blocks(source.data, source_blocks * kBlock, target.data, target_blocks * kBlock, count);
    });
}

JNIEXPORT jlong JNICALL Java_io_garblekit_kernel_jni_Natives_difference(JNIEnv* env, jclass /*type*/, jint features,
                                                                        jobject first_buffer, jobject second_buffer) {
    Call call(env, features);
    const Span first = call.span(first_buffer);
    const Span second = call.span(second_buffer);
    call.require(first.size == second.size);
    uint64_t found = 1;
    call.run([&] { found = call.kernels().difference(first.data, second.data, first.size); });
    return static_cast<jlong>(found);
}

KERNEL_ENTRY(solder, jobject code_buffer, jint block_count, jobject slot_buffer, jobject head_buffer,
             jobject solder_buffer) {
    Call call(env, features);
    const Span code = call.direct_span(code_buffer);
    const Span slots = call.span(slot_buffer);
    const Span heads = call.span(head_buffer);
    const Span solders = call.span(solder_buffer);
    const size_t blocks = call.count(block_count);
    if (!call.require(blocks > 0)) {
        return JNI_FALSE;
    }
    const size_t gates = call.items(heads, 3 * blocks * kBlock);
    call.require(solders.size == 2 * gates * blocks * kBlock);
    const garblekit::Code checked = call.code(code, call.items(slots, blocks * kBlock), gates, {slots, solders});
    return call.run([&] {
        call.require(call.kernels().solder({checked, blocks, slots.data, heads.data, solders.data}));
    });
}

KERNEL_ENTRY(evaluateBuckets, jobject code_buffer, jint bucket_size, jobject label_buffer, jobject bucket_buffer,
             jobject solder_buffer, jobject delta_buffer) {
    Call call(env, features);
    const Span code = call.direct_span(code_buffer);
    const Span labels = call.span(label_buffer);
    const Span buckets = call.span(bucket_buffer);
    const Span solders = call.span(solder_buffer);
    const Span delta = call.span(delta_buffer);
    const size_t size = call.count(bucket_size);
    const size_t gates = call.items(solders, 2 * kBlock);
    call.require(size >= 1 && size <= garblekit::kMaxBucket && delta.size == kBlock);
    call.require(buckets.size ==
                 gates * (size * garblekit::kGateBlocks + (size - 1) * garblekit::kAuthenticatorBlocks) * kBlock);
    const garblekit::Code checked = call.code(code, call.items(labels, kBlock), gates, {labels, delta});
    return call.run([&] {
        call.require(
            call.kernels().evaluate_buckets({checked, size, labels.data, buckets.data, solders.data, delta.data}));
    });
}

KERNEL_ENTRY(xorGathered, jobject target_buffer, jobject source_buffer, jobject index_buffer) {
    Call call(env, features);
    const Span target = call.span(target_buffer);
    const Span source = call.span(source_buffer);
    const Span indexes = call.span(index_buffer);
    const size_t count = call.items(indexes, sizeof(uint32_t));
    const size_t item_bytes = call.part_size(target, count, kBlock);
    const size_t source_items = item_bytes == 0 ? 0 : source.size / item_bytes;
    return call.run([&] {
        call.require(
            call.kernels().xor_gathered({source.data, source_items, indexes.data, count, target.data, item_bytes}));
    });
}

KERNEL_ENTRY(multiplyRows, jobject matrix_buffer, jobject in_buffer, jint row_count, jobject out_buffer) {
    Call call(env, features);
    const Span matrix = call.span(matrix_buffer);
    const Span in = call.span(in_buffer);
    const Span out = call.span(out_buffer);
    const size_t in_rows = call.count(row_count);
    if (!call.require(in_rows > 0 && in_rows % 8 == 0 && in_rows <= garblekit::kMaxMultipliedRows)) {
        return JNI_FALSE;
    }
    const size_t row_bytes = call.part_size(in, in_rows, kBlock);
    const size_t out_rows = call.items(matrix, in_rows / 8);
    call.require(out.size == out_rows * row_bytes);
    return call.run([&] {
        call.kernels().multiply_rows({matrix.data, in.data, in_rows, out.data, out_rows, row_bytes});
    });
}

KERNEL_ENTRY(hashUnderKeys, jobject key_buffer, jobject block_buffer) {
    Call call(env, features);
    const Span keys = call.span(key_buffer);
    const Span blocks = call.span(block_buffer);
    const size_t count = call.items(keys, kBlock);
    const size_t planes = call.part_size(blocks, count, kBlock) / kBlock;
    return call.run([&] { call.kernels().hash_under_keys(keys.data, count, blocks.data, planes); });
}
