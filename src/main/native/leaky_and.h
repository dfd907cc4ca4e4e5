// The leaky AND of Katz, Ranellucci, Rosulek and Wang (2018), on authenticated shares as ShareKernel.java defines them.
#pragma once

#include "half_gates.h"

namespace garblekit {

template <class V>
void lowest_bits(const uint8_t* blocks, size_t count, uint8_t* bits) {
    const auto eight_from = [&](size_t first, size_t some) {
        unsigned eight = 0;
        GK_UNROLL
        for (size_t i = 0; i < 8; i++) {
            eight |= i < some ? (blocks[(first + i) * kBlock] & 1U) << i : 0;
        }
        return static_cast<uint8_t>(eight);
    };
    for (size_t byte = 0; byte < count / 8; byte++) {
        bits[byte] = eight_from(8 * byte, 8);
    }
    if (count % 8 != 0) {
        bits[count / 8] = eight_from(count / 8 * 8, count % 8);
    }
}

// A fresh share has its holder's bit as the lowest of both its key and its MAC.
template <class V>
GK_INLINE typename V::Words phi(typename V::Words key, typename V::Words mac) {
    return (key ^ mac) | (mac & repeat<V>(0, 1));
}

// The count is a multiple of kLeakyStep.
template <class V>
void leaky_and(const LeakyAnds& ands) {
    using Words = typename V::Words;
    constexpr size_t kVectors = 2;
    static_assert(kLeakyStep % (kVectors * V::kBlocks) == 0);
    // A copy, so that the stores cannot be taken to change it.
    const LeakyAnds job = ands;
    const size_t plane = job.count * kBlock;
    const Words delta = sigma<V>(V::broadcast(load_block(job.delta)));
    auto indexes = gather<V>([&](size_t i) { return make_block(0, job.first_index + i); });
    for (size_t first = 0; first < plane; first += kVectors * sizeof(Words)) {
        // The peer steers what is hashed, so each triple has a key of its own in each direction.
        Words keys[2 * kVectors];
        Words h[3 * kVectors];
        GK_UNROLL
        for (size_t v = 0; v < kVectors; v++) {
            keys[2 * v] = V::broadcast(load_block(job.hash_keys)) ^ indexes;
            keys[2 * v + 1] = V::broadcast(load_block(job.hash_keys + kBlock)) ^ indexes;
            indexes += repeat<V>(0, V::kBlocks);
            h[3 * v] = sigma<V>(load<V>(job.keys + first + v * sizeof(Words)));
            h[3 * v + 1] = h[3 * v] ^ delta;
            h[3 * v + 2] = sigma<V>(load<V>(job.macs + first + v * sizeof(Words)));
        }
        // The keys are expanded as they are used: the first block of each takes it on to the next round.
        hash<V>(h, [&](size_t round, size_t i) {
            Words& key = keys[i / 3 * 2 + i % 3 / 2];
            key = round > 0 && i % 3 != 1 ? next_key<V>(key, round) : key;
            return key;
        });
        GK_UNROLL
        for (size_t v = 0; v < kVectors; v++) {
            const size_t x = first + v * sizeof(Words);
            const size_t y = x + plane;
            const size_t z = y + plane;
            const Words half = h[3 * v] ^ h[3 * v + 1] ^ phi<V>(load<V>(job.keys + y), load<V>(job.macs + y));
            store<V>(job.sums + x, h[3 * v] ^ h[3 * v + 2] ^ (colour_mask<V>(load<V>(job.macs + x)) & half) ^
                                       phi<V>(load<V>(job.keys + z), load<V>(job.macs + z)));
            store<V>(job.halves + x, half);
        }
    }
}

}  // namespace garblekit
