// Sixteen SHA-256 compressions at once, one in each lane of AVX-512.
#include <immintrin.h>

#include "sha256_layout.h"
#include "sha256_rounds.h"

namespace garblekit {
namespace {

using Lanes = uint32_t __attribute__((vector_size(64)));

GK_INLINE Lanes pick(Lanes a, Lanes b, Lanes indexes) {
    return reinterpret_cast<Lanes>(_mm512_permutex2var_epi32(
        reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(indexes), reinterpret_cast<__m512i>(b)));
}

// Interleaves the two halves of the array, word by word, which rotates the bits of every word's index by one.
// Some rounds of this transpose a matrix whose sides are powers of two.
template <size_t N>
GK_INLINE void interleave(Lanes (&vectors)[N], size_t rounds) {
    const Lanes lower = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    GK_UNROLL
    for (size_t round = 0; round < rounds; round++) {
        Lanes next[N];
        GK_UNROLL
        for (size_t i = 0; i < N; i++) {
            next[i] = pick(vectors[i / 2], vectors[i / 2 + N / 2], i % 2 == 0 ? lower : lower + 8);
        }
        std::memcpy(vectors, next, sizeof next);
    }
}

GK_INLINE Lanes byte_swapped(Lanes words) {
    const __m512i order = _mm512_set4_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203);
    return reinterpret_cast<Lanes>(_mm512_shuffle_epi8(reinterpret_cast<__m512i>(words), order));
}

// From N words of each message, end to end, to one word of all messages in each vector.
template <size_t N>
GK_INLINE void spread(Lanes (&rows)[N], Lanes* words) {
    interleave(rows, 4);
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        words[i] = byte_swapped(rows[i]);
    }
}

// The one block of a full set of short messages, such as labels, is put together in registers.
template <size_t Words>
GK_INLINE void load_short(const ShaBatch& batch, size_t first, Lanes (&words)[16]) {
    using Indexes = uint64_t __attribute__((vector_size(64)));
    const Indexes lower = batch.first_index + (Indexes{0, 1, 2, 3, 4, 5, 6, 7} + first) * batch.index_step;
    Lanes indexes[2] = {reinterpret_cast<Lanes>(lower), reinterpret_cast<Lanes>(lower + 8 * batch.index_step)};
    Lanes messages[Words];
    std::memcpy(messages, batch.messages + first * Words * sizeof(uint32_t), sizeof messages);
    spread(indexes, words);
    spread(messages, words + 2);
    GK_UNROLL
    for (size_t i = 2 + Words; i < 16; i++) {
        words[i] = Lanes{};
    }
    words[2 + Words] += 0x80000000;
    words[15] += static_cast<uint32_t>(hashed_bits(Words * sizeof(uint32_t)));
}

// Lanes beyond the batch repeat its last message.
GK_INLINE void load_any(const ShaBatch& batch, size_t first, size_t start, Lanes (&rows)[16], Lanes (&words)[16]) {
    for (size_t i = 0; i < kShaLanes; i++) {
        lay_out(batch, first + i < batch.count ? first + i : batch.count - 1, start,
                reinterpret_cast<uint8_t*>(&rows[i]));
    }
    spread(rows, words);
}

}  // namespace

void hash_in_lanes(const ShaBatch& batch, const ShaState& after_prefix, size_t first) {
    const size_t count = batch.count - first < kShaLanes ? batch.count - first : kShaLanes;
    Lanes state[8];
    GK_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] = Lanes{} + after_prefix[i];
    }
    Lanes rows[16];
    for (size_t start = 0; start < padded_bytes(batch); start += kShaBlock) {
        Lanes words[16];
        if (count == kShaLanes && batch.message_bytes == kBlock) {
            load_short<4>(batch, first, words);
        } else if (count == kShaLanes && batch.message_bytes == 2 * kBlock) {
            load_short<8>(batch, first, words);
        } else {
            load_any(batch, first, start, rows, words);
        }
        sha256_rounds(state, words);
    }
    interleave(state, 3);
    GK_UNROLL
    for (size_t i = 0; i < 8; i++) {
        const auto pair = reinterpret_cast<__m512i>(byte_swapped(state[i]));
        const __mmask16 wanted = 2 * i + 1 < count ? 0xffff : 0x00ff;
        if (2 * i < count) {
            _mm512_mask_storeu_epi32(batch.digests + (first + 2 * i) * kDigest, wanted, pair);
        }
    }
    wipe(rows);
}

}  // namespace garblekit
