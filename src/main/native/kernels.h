// The loops behind the JNI bridge. They trust their sizes, which bridge.cpp checks.
#pragma once

#include <cstddef>
#include <cstdint>

namespace garblekit {

constexpr size_t kBlock = 16;
constexpr size_t kLanes = 4;
constexpr size_t kTableBytes = 2 * kBlock;
// Slots 0 and 1 hold the constants false and true; slot 2 takes the results of padding gates.
constexpr size_t kScratchSlot = 2;
constexpr size_t kReservedSlots = 3;

// A garbled gate and a wire authenticator of LEGO, in blocks; Kernel.java lists their fields.
constexpr size_t kGateBlocks = 6;
constexpr size_t kAuthenticatorBlocks = 4;
constexpr size_t kMaxBucket = 32;
constexpr size_t kMaxMultipliedRows = 256;
// ShareKernel.java explains these.
constexpr size_t kDeltaBits = 128;
constexpr size_t kSeedBytes = 2 * kBlock;
constexpr size_t kMaxChunkBits = 8;
constexpr size_t kLeakyStep = 8;

// One compiled segment, and the room that it must stay within.
struct Code {
    const uint8_t* words;
    size_t count;
    size_t slots;
    size_t most_ands;
};

// A segment run on one copy of a circuit or on kLanes copies.
struct GateRun {
    Code code;
    size_t copies;
    uint8_t* labels;  // slot by slot; within a slot, copy by copy
    const uint8_t* hash_keys;
    uint64_t first_key;
    uint8_t* tables;  // copy by copy, table_stride apart
    size_t table_stride;
};

struct SolderRun {
    Code code;
    size_t item_blocks;
    uint8_t* slots;
    const uint8_t* heads;
    uint8_t* solders;
};

struct BucketRun {
    Code code;
    size_t gates_per_bucket;
    uint8_t* labels;
    const uint8_t* buckets;
    const uint8_t* solders;
    uint8_t* delta;
};

struct RowProduct {
    const uint8_t* matrix;
    const uint8_t* in;
    size_t in_rows;
    uint8_t* out;
    size_t out_rows;
    size_t row_bytes;
};

struct Gathering {
    const uint8_t* source;
    size_t source_items;
    const uint8_t* indexes;
    size_t count;
    uint8_t* target;
    size_t item_bytes;
};

struct RowHash {
    const uint8_t* key;
    const uint8_t* rows;
    size_t count;
    uint64_t first_index;
    const uint8_t* bits;
    uint8_t* out;
    size_t blocks_per_row;
};

struct LeafSums {
    const uint8_t* seeds;
    size_t chunk_bits;
    uint64_t first_block;
    const uint8_t* delta;  // null at the bits' holder
    uint8_t* sums;
    uint8_t* rows;
    size_t row_bytes;
};

struct LeakyAnds {
    const uint8_t* delta;
    const uint8_t* hash_keys;
    uint64_t first_index;
    size_t count;
    const uint8_t* keys;
    const uint8_t* macs;
    uint8_t* halves;
    uint8_t* sums;
};

// A segment of authenticated garbling. Tracing uses only the fields up to the outputs.
struct MaskedRun {
    Code code;
    size_t copies;
    uint8_t* slots;
    uint8_t* left;
    uint8_t* right;
    uint8_t* outputs;
    const uint8_t* products;
    const uint8_t* hash_key;
    uint64_t first_index;
    const uint8_t* delta;
};

struct Kernels {
    // These return false if the code is malformed, or an index out of range.
    bool (*garble)(const GateRun&);
    bool (*evaluate)(const GateRun&);
    bool (*audit)(const GateRun&);
    bool (*run_plain)(const Code&, uint8_t* slots);
    bool (*solder)(const SolderRun&);
    bool (*evaluate_buckets)(const BucketRun&);
    bool (*xor_gathered)(const Gathering&);
    bool (*trace)(const MaskedRun&);
    bool (*garble_masked)(const MaskedRun&);
    bool (*evaluate_masked)(const MaskedRun&);

    void (*sum_leaves)(const LeafSums&);
    void (*lowest_bits)(const uint8_t* blocks, size_t count, uint8_t* bits);
    void (*leaky_and)(const LeakyAnds&);
    void (*multiply_rows)(const RowProduct&);
    void (*hash_under_keys)(const uint8_t* keys, size_t count, uint8_t* blocks, size_t planes);
    void (*aes_ctr)(const uint8_t* key, uint64_t nonce, uint64_t counter, const uint8_t* source, uint8_t* target,
                    size_t length);
    void (*hash_rows)(const RowHash&);
    void (*transpose)(const uint8_t* in, size_t rows, size_t row_bytes, uint8_t* out);
    void (*gf128_sum)(const uint8_t* row, const uint8_t* coefficients, size_t blocks, uint8_t* sum);
    void (*xor_into)(uint8_t* target, const uint8_t* source, size_t length);
    void (*xor_where)(uint8_t* target, const uint8_t* source, size_t source_stride, const uint8_t* bits, size_t items,
                      size_t item_bytes);
    void (*select)(const uint8_t* pair, const uint8_t* bits, size_t items, size_t item_bytes, uint8_t* target);
    void (*copy_blocks)(const uint8_t* source, size_t source_stride, uint8_t* target, size_t target_stride,
                        size_t count);
    uint64_t (*difference)(const uint8_t* a, const uint8_t* b, size_t length);
};

// The widest kernels that these features of cpu.h allow.
const Kernels& kernels_for(int features);

}  // namespace garblekit
