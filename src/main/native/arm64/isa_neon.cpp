// One block per register: NEON with the AES and PMULL instructions.
#include <arm_neon.h>

#include "instantiate.h"

namespace garblekit {
namespace {

struct Neon {
    static constexpr size_t kBlocks = 1;
    using Words = uint64_t __attribute__((vector_size(16)));

    static GK_INLINE uint8x16_t raw(Words x) { return reinterpret_cast<uint8x16_t>(x); }
    static GK_INLINE Words words(uint8x16_t x) { return reinterpret_cast<Words>(x); }

    static GK_INLINE Words broadcast(Block block) { return reinterpret_cast<Words>(block); }
    static GK_INLINE Words join(const Block* blocks) { return broadcast(blocks[0]); }
    static GK_INLINE void split(Words x, Block* blocks) { blocks[0] = reinterpret_cast<Block>(x); }
    // AESE adds its key first, where a round adds it last. The compiler moves each addition into the next round's AESE.
    static GK_INLINE Words aes(Words x, Words key) { return words(vaesmcq_u8(vaeseq_u8(raw(x), uint8x16_t{}))) ^ key; }
    static GK_INLINE Words aes_last(Words x, Words key) { return words(vaeseq_u8(raw(x), uint8x16_t{})) ^ key; }
    static GK_INLINE Words shuffle(Words x, Words order) { return words(vqtbl1q_u8(raw(x), raw(order))); }
    static GK_INLINE Words interleave_low(Words a, Words b) { return words(vzip1q_u8(raw(a), raw(b))); }
    static GK_INLINE Words interleave_high(Words a, Words b) { return words(vzip2q_u8(raw(a), raw(b))); }
    static GK_INLINE Words swap_halves(Words x) { return Words{x[1], x[0]}; }
    static GK_INLINE Words spread_low_half(Words x) { return Words{x[0], x[0]}; }
    // Bit 0 chooses the half of a, and bit 4 that of b.
    template <int Halves>
    static GK_INLINE Words multiply(Words a, Words b) {
        return words(vreinterpretq_u8_p128(vmull_p64(a[Halves & 1], b[Halves >> 4])));
    }
};

constexpr Kernels kNeonKernels = instantiate<Neon>();

}  // namespace

const Kernels& kernels_for(int /*features*/) {
    return kNeonKernels;
}

}  // namespace garblekit
