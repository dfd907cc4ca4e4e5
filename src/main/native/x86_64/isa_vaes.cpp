// Two blocks per register: VAES, VPCLMULQDQ and AVX2.
#include <immintrin.h>

#include "instantiate.h"
#include "instruction_sets.h"

namespace garblekit {
namespace {

struct Ymm {
    static constexpr size_t kBlocks = 2;
    using Words = uint64_t __attribute__((vector_size(32)));

    static GK_INLINE __m256i raw(Words x) { return reinterpret_cast<__m256i>(x); }
    static GK_INLINE Words words(__m256i x) { return reinterpret_cast<Words>(x); }

    static GK_INLINE Words broadcast(__m128i block) { return words(_mm256_broadcastsi128_si256(block)); }
    static GK_INLINE Words join(const __m128i* blocks) { return words(_mm256_set_m128i(blocks[1], blocks[0])); }
    static GK_INLINE void split(Words x, __m128i* blocks) {
        blocks[0] = _mm256_castsi256_si128(raw(x));
        blocks[1] = _mm256_extracti128_si256(raw(x), 1);
    }
    static GK_INLINE Words aes(Words x, Words key) { return words(_mm256_aesenc_epi128(raw(x), raw(key))); }
    static GK_INLINE Words aes_last(Words x, Words key) { return words(_mm256_aesenclast_epi128(raw(x), raw(key))); }
    static GK_INLINE Words shuffle(Words x, Words order) { return words(_mm256_shuffle_epi8(raw(x), raw(order))); }
    static GK_INLINE Words interleave_low(Words a, Words b) { return words(_mm256_unpacklo_epi8(raw(a), raw(b))); }
    static GK_INLINE Words interleave_high(Words a, Words b) { return words(_mm256_unpackhi_epi8(raw(a), raw(b))); }
    // The compiler would pick a permutation across the blocks, which is slower.
    static GK_INLINE Words swap_halves(Words x) { return words(_mm256_shuffle_epi32(raw(x), 0x4e)); }
    static GK_INLINE Words spread_low_half(Words x) { return words(_mm256_shuffle_epi32(raw(x), 0x44)); }
    template <int Halves>
    static GK_INLINE Words multiply(Words a, Words b) {
        return words(_mm256_clmulepi64_epi128(raw(a), raw(b), Halves));
    }
};

}  // namespace

const Kernels kVaesKernels = instantiate<Ymm>();

}  // namespace garblekit
