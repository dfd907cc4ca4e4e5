// Walks the code of a compiled segment, which Segment.java defines, and checks it on the way.
#pragma once

#include "vector.h"

namespace garblekit {

constexpr size_t kGroup = 4;  // AND gates are padded to whole groups
constexpr size_t kXorWords = 3;
constexpr size_t kAndWords = 4;

struct Level {
    const uint8_t* xor_code;
    size_t xors;
    const uint8_t* and_code;
    size_t ands;
    size_t ands_before;  // in the segment's earlier levels
};

GK_INLINE uint32_t word(const uint8_t* code, size_t index) {
    uint32_t value = 0;
    std::memcpy(&value, code + index * sizeof value, sizeof value);
    return value;
}

// One vectorised pass over a level, which also brings its code into the cache.
GK_INLINE bool within_slots(const uint8_t* code, size_t words, size_t slots) {
    uint32_t highest = 0;
    for (size_t i = 0; i < words; i++) {
        const uint32_t offset = word(code, i);
        highest = offset > highest ? offset : highest;
    }
    return highest <= (slots - 1) * kBlock;
}

// Returns false if the code is malformed, or names more slots or AND gates than there is room for.
template <class F>
GK_INLINE bool for_each_level(const Code& segment, F run_level) {
    const uint8_t* code = segment.words;
    size_t words_left = segment.count;
    size_t ands_done = 0;
    while (words_left >= 2) {
        const size_t xors = word(code, 0);
        const size_t ands = word(code, 1);
        const size_t words = xors * kXorWords + (ands + kGroup - 1) / kGroup * kGroup * kAndWords;
        code += 2 * sizeof(uint32_t);
        words_left -= 2;
        if (words > words_left || ands > segment.most_ands - ands_done || !within_slots(code, words, segment.slots)) {
            return false;
        }
        run_level(Level{code, xors, code + xors * kXorWords * sizeof(uint32_t), ands, ands_done});
        code += words * sizeof(uint32_t);
        words_left -= words;
        ands_done += ands;
    }
    return words_left == 0;
}

template <size_t Copies>
GK_INLINE uint8_t* slot_of(uint8_t* slots, const uint8_t* code, size_t index) {
    return slots + size_t{word(code, index)} * Copies;
}

template <class V, size_t Copies>
GK_INLINE void xor_slots(uint8_t* out, const uint8_t* a, const uint8_t* b) {
    if constexpr (Copies == 1) {
        store_block(out, load_block(a) ^ load_block(b));
    } else {
        GK_UNROLL
        for (size_t at = 0; at < Copies * kBlock; at += sizeof(typename V::Words)) {
            store<V>(out + at, load<V>(a + at) ^ load<V>(b + at));
        }
    }
}

template <class V, size_t Copies>
void run_xors(uint8_t* slots, const uint8_t* code, size_t count) {
    _Pragma("GCC unroll 4") for (size_t gate = 0; gate < count; gate++) {
        // Loads are what limits this loop, so one serves both operands.
        uint64_t operands = 0;
        std::memcpy(&operands, code + gate * kXorWords * sizeof(uint32_t), sizeof operands);
        xor_slots<V, Copies>(slot_of<Copies>(slots, code, gate * kXorWords + 2),
                             slots + (operands & 0xffffffff) * Copies, slots + (operands >> 32) * Copies);
    }
}

}  // namespace garblekit
