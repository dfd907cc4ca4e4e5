// The loops behind the JNI bridge. They trust their sizes, which bridge.cpp checks.
#pragma once

#include <cstddef>
#include <cstdint>

namespace garblekit {

constexpr size_t kBlock = 16;
constexpr size_t kLanes = 4;
constexpr size_t kTableBytes = 2 * kBlock;
// Slots 0 and 1 hold the constants false and true; slot 2 takes the results of padding gates.
constexpr size_t kReservedSlots = 3;

// One compiled segment, run on one copy of a circuit or on kLanes copies.
struct GateRun {
    const uint8_t* code;
    size_t code_words;
    size_t copies;
    uint8_t* labels;  // slot by slot; within a slot, copy by copy
    size_t slots;
    const uint8_t* hash_keys;
    uint64_t first_key;
    uint8_t* tables;  // copy by copy, table_stride apart
    size_t table_stride;
    size_t table_gates;  // room in each copy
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

struct Kernels {
    // These two return false if the code is malformed.
    bool (*garble)(const GateRun&);
    bool (*evaluate)(const GateRun&);
    void (*aes_ctr)(const uint8_t* key, uint64_t nonce, uint64_t counter, uint8_t* data, size_t length);
    void (*hash_rows)(const RowHash&);
    void (*transpose)(const uint8_t* in, size_t rows, size_t row_bytes, uint8_t* out);
    void (*gf128_sum)(const uint8_t* row, const uint8_t* coefficients, size_t blocks, uint8_t* sum);
    void (*xor_into)(uint8_t* target, const uint8_t* source, size_t length);
    void (*xor_where)(uint8_t* target, const uint8_t* source, size_t source_stride, const uint8_t* bits, size_t items,
                      size_t item_bytes);
};

extern const Kernels kAesniKernels;
extern const Kernels kVaesKernels;
extern const Kernels kVaes512Kernels;

}  // namespace garblekit
