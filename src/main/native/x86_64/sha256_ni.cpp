// The SHA-256 compression function on the SHA extensions.
#include <immintrin.h>

#include "sha256.h"
#include "sha256_layout.h"

namespace garblekit {
namespace {

using Quad = uint32_t __attribute__((vector_size(16)));

GK_INLINE __m128i add(__m128i a, __m128i b) {
    return reinterpret_cast<__m128i>(reinterpret_cast<Quad>(a) + reinterpret_cast<Quad>(b));
}

GK_INLINE __m128i load_words(const uint32_t* words) {
    return load_block(reinterpret_cast<const uint8_t*>(words));
}

// The instructions want the state as (a, b, e, f) and (c, d, g, h), highest word first.
struct Registers {
    __m128i abef;
    __m128i cdgh;
};

GK_INLINE Registers load_state(const uint32_t (&state)[8]) {
    const __m128i abcd = _mm_shuffle_epi32(load_words(state), 0x1b);
    const __m128i efgh = _mm_shuffle_epi32(load_words(state + 4), 0x1b);
    return {_mm_unpackhi_epi64(efgh, abcd), _mm_unpacklo_epi64(efgh, abcd)};
}

GK_INLINE void add_to_state(uint32_t (&state)[8], Registers sum) {
    const __m128i abcd = _mm_shuffle_epi32(_mm_unpackhi_epi64(sum.cdgh, sum.abef), 0x1b);
    const __m128i efgh = _mm_shuffle_epi32(_mm_unpacklo_epi64(sum.cdgh, sum.abef), 0x1b);
    store_block(reinterpret_cast<uint8_t*>(state), add(load_words(state), abcd));
    store_block(reinterpret_cast<uint8_t*>(state + 4), add(load_words(state + 4), efgh));
}

GK_INLINE __m128i big_endian_words(__m128i bytes) {
    return _mm_shuffle_epi8(bytes, make_block(0x0c0d0e0f08090a0b, 0x0405060700010203));
}

// Overwrites each block's words with the end of its message schedule.
GK_INLINE void run_rounds(Registers (&working)[kShaWays], __m128i (&schedule)[kShaWays][4]) {
    GK_UNROLL
    for (size_t quad = 0; quad < 16; quad++) {
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            auto& w = schedule[way];
            if (quad >= 4) {
                const __m128i oldest = _mm_sha256msg1_epu32(w[quad % 4], w[(quad + 1) % 4]);
                const __m128i seven_back = _mm_alignr_epi8(w[(quad + 3) % 4], w[(quad + 2) % 4], 4);
                w[quad % 4] = _mm_sha256msg2_epu32(add(oldest, seven_back), w[(quad + 3) % 4]);
            }
            const __m128i words = add(w[quad % 4], load_words(kShaRounds + 4 * quad));
            auto& r = working[way];
            r.cdgh = _mm_sha256rnds2_epu32(r.cdgh, r.abef, words);
            r.abef = _mm_sha256rnds2_epu32(r.abef, r.cdgh, _mm_unpackhi_epi64(words, words));
        }
    }
}

// The one block of a short message is put together in registers, since loads would wait for the narrower stores.
template <size_t Labels>
size_t hash_labels(const ShaBatch batch, const Registers start, size_t first) {
    const __m128i padding = make_block(0, 0x80);
    const __m128i reversed = make_block(0x0001020304050607, 0x08090a0b0c0d0e0f);
    for (; first + kShaWays <= batch.count; first += kShaWays) {
        Registers working[kShaWays] = {start, start};
        __m128i schedule[kShaWays][4];
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            const uint8_t* const message = batch.messages + (first + way) * Labels * kBlock;
            const __m128i index = make_block(batch.first_index + (first + way) * batch.index_step, 0);
            const __m128i front = load_block(message);
            const __m128i back = Labels == 2 ? load_block(message + kBlock) : padding;
            schedule[way][0] = big_endian_words(_mm_alignr_epi8(front, index, kIndexBytes));
            schedule[way][1] = big_endian_words(_mm_alignr_epi8(back, front, kIndexBytes));
            schedule[way][2] = Labels == 2 ? big_endian_words(_mm_alignr_epi8(padding, back, kIndexBytes)) : __m128i{};
            schedule[way][3] = make_block(hashed_bits(Labels * kBlock) << 32, 0);
        }
        run_rounds(working, schedule);
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            const __m128i abef = add(working[way].abef, start.abef);
            const __m128i cdgh = add(working[way].cdgh, start.cdgh);
            uint8_t* const digest = batch.digests + (first + way) * kDigest;
            store_block(digest, _mm_shuffle_epi8(_mm_unpackhi_epi64(cdgh, abef), reversed));
            store_block(digest + kBlock, _mm_shuffle_epi8(_mm_unpacklo_epi64(cdgh, abef), reversed));
        }
    }
    return first;
}

}  // namespace

void compress_in_hardware(ShaStates& states, const ShaBlocks& blocks) {
    Registers working[kShaWays] = {load_state(states[0]), load_state(states[1])};
    __m128i schedule[kShaWays][4];
    GK_UNROLL
    for (size_t at = 0; at < 4 * kShaWays; at++) {
        schedule[at / 4][at % 4] = big_endian_words(load_block(blocks[at / 4] + at % 4 * kBlock));
    }
    run_rounds(working, schedule);
    add_to_state(states[0], working[0]);
    add_to_state(states[1], working[1]);
}

size_t hash_labels_in_hardware(const ShaBatch& batch, const ShaState& after_prefix, size_t first) {
    const Registers start = load_state(after_prefix);
    return batch.message_bytes == kBlock ? hash_labels<1>(batch, start, first) : hash_labels<2>(batch, start, first);
}

}  // namespace garblekit
