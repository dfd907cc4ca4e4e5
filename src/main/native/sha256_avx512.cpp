// Sixteen SHA-256 compressions at once, one in each lane of AVX-512.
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

}  // namespace

void compress_avx512(ShaStates& states, const ShaBlocks& blocks, size_t /*count*/) {
    Lanes state[8];
    Lanes words[16];
    std::memcpy(state, states, sizeof state);
    std::memcpy(words, blocks, sizeof words);
    interleave(state, 4);
    interleave(words, 4);
    GK_UNROLL
    for (auto& word : words) {
        word = (rotate(word, 8) & 0xff00ff00) | (rotate(word, 24) & 0x00ff00ff);
    }
    sha256_rounds(state, words);
    interleave(state, 3);
    std::memcpy(states, state, sizeof state);
}

}  // namespace garblekit
