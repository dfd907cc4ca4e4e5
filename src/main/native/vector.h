// What all vector widths share. Each isa_*.cpp of a processor's folder defines a type V of V::kBlocks 128-bit blocks,
// in an unnamed namespace, and everything here is a template of V, so that no function is shared between instruction
// sets.
#pragma once

#include <cstring>

#include "kernels.h"

#define GK_INLINE inline __attribute__((always_inline))
#define GK_UNROLL _Pragma("GCC unroll 16")

namespace garblekit {

// The compilers' own type for a 128-bit register of x86-64, which serves on arm64 too.
using Block = long long __attribute__((vector_size(16)));

GK_INLINE Block load_block(const uint8_t* from) {
    Block block;
    std::memcpy(&block, from, sizeof block);
    return block;
}

GK_INLINE void store_block(uint8_t* to, Block block) {
    std::memcpy(to, &block, sizeof block);
}

GK_INLINE Block make_block(uint64_t high, uint64_t low) {
    return Block{static_cast<long long>(low), static_cast<long long>(high)};
}

GK_INLINE Block in_both_halves(uint64_t word) {
    return make_block(word, word);
}

template <class V>
GK_INLINE typename V::Words load(const uint8_t* from) {
    typename V::Words value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class V>
GK_INLINE void store(uint8_t* to, typename V::Words value) {
    std::memcpy(to, &value, sizeof value);
}

// Loads up to one vector; the missing bytes are zero.
template <class V>
GK_INLINE typename V::Words load_part(const uint8_t* from, size_t length) {
    if (length >= sizeof(typename V::Words)) {
        return load<V>(from);
    }
    typename V::Words value{};
    std::memcpy(&value, from, length);
    return value;
}

// Stores up to one vector.
template <class V>
GK_INLINE void store_part(uint8_t* to, typename V::Words value, size_t length) {
    if (length >= sizeof value) {
        store<V>(to, value);
    } else {
        std::memcpy(to, &value, length);
    }
}

// The vector whose block i is block_at(i).
template <class V, class F>
GK_INLINE typename V::Words gather(F block_at) {
    Block blocks[V::kBlocks];
    GK_UNROLL
    for (size_t i = 0; i < V::kBlocks; i++) {
        blocks[i] = block_at(i);
    }
    return V::join(blocks);
}

// Hands block i of the vector to take(i, block).
template <class V, class F>
GK_INLINE void scatter(typename V::Words value, F take) {
    Block blocks[V::kBlocks];
    V::split(value, blocks);
    GK_UNROLL
    for (size_t i = 0; i < V::kBlocks; i++) {
        take(i, blocks[i]);
    }
}

template <class V>
GK_INLINE typename V::Words repeat(uint64_t high, uint64_t low) {
    return V::broadcast(make_block(high, low));
}

// All ones in each block whose bit is set, without a branch.
template <class V>
GK_INLINE typename V::Words masks_of(uint64_t bits) {
    const auto own = gather<V>([](size_t i) { return in_both_halves(uint64_t{1} << i); });
    return reinterpret_cast<typename V::Words>((own & bits) == own);
}

// The packed bits from this one to the end of its byte.
GK_INLINE uint64_t bits_from(const uint8_t* bits, size_t index) {
    return uint64_t{bits[index / 8]} >> (index % 8);
}

// Zeroes a local secret in a way that the optimiser keeps.
template <class T>
GK_INLINE void wipe(T& secret) {
    std::memset(&secret, 0, sizeof secret);
    __asm__ volatile("" : : "r"(&secret) : "memory");
}

}  // namespace garblekit
