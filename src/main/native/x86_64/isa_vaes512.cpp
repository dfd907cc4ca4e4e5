// Four blocks per register: VAES, VPCLMULQDQ and AVX-512.
#include <immintrin.h>

#include "instantiate.h"
#include "instruction_sets.h"

namespace garblekit {
namespace {

struct Zmm {
    static constexpr size_t kBlocks = 4;
    using Words = uint64_t __attribute__((vector_size(64)));

    static GK_INLINE __m512i raw(Words x) { return reinterpret_cast<__m512i>(x); }
    static GK_INLINE Words words(__m512i x) { return reinterpret_cast<Words>(x); }

    static GK_INLINE Words broadcast(__m128i block) { return words(_mm512_maskz_broadcast_i32x4(0xffff, block)); }
    static GK_INLINE Words join(const __m128i* blocks) {
        __m512i x = _mm512_castsi128_si512(blocks[0]);
        x = _mm512_inserti32x4(x, blocks[1], 1);
        x = _mm512_inserti32x4(x, blocks[2], 2);
        return words(_mm512_inserti32x4(x, blocks[3], 3));
    }
    static GK_INLINE void split(Words x, __m128i* blocks) {
        blocks[0] = _mm512_maskz_extracti32x4_epi32(0xff, raw(x), 0);
        blocks[1] = _mm512_maskz_extracti32x4_epi32(0xff, raw(x), 1);
        blocks[2] = _mm512_maskz_extracti32x4_epi32(0xff, raw(x), 2);
        blocks[3] = _mm512_maskz_extracti32x4_epi32(0xff, raw(x), 3);
    }
    static GK_INLINE Words aes(Words x, Words key) { return words(_mm512_aesenc_epi128(raw(x), raw(key))); }
    static GK_INLINE Words aes_last(Words x, Words key) { return words(_mm512_aesenclast_epi128(raw(x), raw(key))); }
    static GK_INLINE Words shuffle(Words x, Words order) { return words(_mm512_shuffle_epi8(raw(x), raw(order))); }
    static GK_INLINE Words interleave_low(Words a, Words b) { return words(_mm512_unpacklo_epi8(raw(a), raw(b))); }
    static GK_INLINE Words interleave_high(Words a, Words b) { return words(_mm512_unpackhi_epi8(raw(a), raw(b))); }
    static GK_INLINE Words swap_halves(Words x) { return Words{x[1], x[0], x[3], x[2], x[5], x[4], x[7], x[6]}; }
    static GK_INLINE Words spread_low_half(Words x) { return Words{x[0], x[0], x[2], x[2], x[4], x[4], x[6], x[6]}; }
    template <int Halves>
    static GK_INLINE Words multiply(Words a, Words b) {
        return words(_mm512_clmulepi64_epi128(raw(a), raw(b), Halves));
    }
};

}  // namespace

const Kernels kVaes512Kernels = instantiate<Zmm>();

}  // namespace garblekit
