// The SHA-256 compression function on the SHA extensions.
#include "sha256.h"
#include "vector.h"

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

}  // namespace

void compress_sha_ni(ShaStates& states, const ShaBlocks& blocks) {
    const __m128i big_endian = make_block(0x0c0d0e0f08090a0b, 0x0405060700010203);
    Registers working[kShaWays] = {load_state(states[0]), load_state(states[1])};
    __m128i schedule[kShaWays][4] = {};
    GK_UNROLL
    for (size_t quad = 0; quad < 16; quad++) {
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            auto& w = schedule[way];
            if (quad < 4) {
                w[quad] = _mm_shuffle_epi8(load_block(blocks[way] + quad * kBlock), big_endian);
            } else {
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
    add_to_state(states[0], working[0]);
    add_to_state(states[1], working[1]);
}

}  // namespace garblekit
