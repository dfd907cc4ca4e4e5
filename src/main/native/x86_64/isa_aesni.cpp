// One block per register: AES-NI, PCLMULQDQ and SSE4.1.
#include <immintrin.h>

#include "instantiate.h"
#include "instruction_sets.h"

namespace garblekit {
namespace {

struct Xmm {
    static constexpr size_t kBlocks = 1;
    using Words = uint64_t __attribute__((vector_size(16)));

    static GK_INLINE __m128i raw(Words x) { return reinterpret_cast<__m128i>(x); }
    static GK_INLINE Words words(__m128i x) { return reinterpret_cast<Words>(x); }

    static GK_INLINE Words broadcast(__m128i block) { return words(block); }
    static GK_INLINE Words join(const __m128i* blocks) { return words(blocks[0]); }
    static GK_INLINE void split(Words x, __m128i* blocks) { blocks[0] = raw(x); }
    static GK_INLINE Words aes(Words x, Words key) { return words(_mm_aesenc_si128(raw(x), raw(key))); }
    static GK_INLINE Words aes_last(Words x, Words key) { return words(_mm_aesenclast_si128(raw(x), raw(key))); }
    static GK_INLINE Words shuffle(Words x, Words order) { return words(_mm_shuffle_epi8(raw(x), raw(order))); }
    static GK_INLINE Words interleave_low(Words a, Words b) { return words(_mm_unpacklo_epi8(raw(a), raw(b))); }
    static GK_INLINE Words interleave_high(Words a, Words b) { return words(_mm_unpackhi_epi8(raw(a), raw(b))); }
    static GK_INLINE Words swap_halves(Words x) { return Words{x[1], x[0]}; }
    static GK_INLINE Words spread_low_half(Words x) { return Words{x[0], x[0]}; }
    template <int Halves>
    static GK_INLINE Words multiply(Words a, Words b) {
        return words(_mm_clmulepi64_si128(raw(a), raw(b), Halves));
    }
};

}  // namespace

const Kernels kAesniKernels = instantiate<Xmm>();

}  // namespace garblekit
