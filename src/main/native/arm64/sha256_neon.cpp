// The SHA-256 compression function on the SHA-2 instructions.
#include <arm_neon.h>

#include "sha256.h"
#include "sha256_layout.h"

namespace garblekit {
namespace {

struct Registers {
    uint32x4_t abcd;
    uint32x4_t efgh;
};

GK_INLINE Registers load_state(const ShaState& state) {
    return {vld1q_u32(state), vld1q_u32(state + 4)};
}

GK_INLINE uint32x4_t big_endian_words(uint8x16_t bytes) {
    return vreinterpretq_u32_u8(vrev32q_u8(bytes));
}

GK_INLINE uint8x16_t big_endian_bytes(uint32x4_t words) {
    return vrev32q_u8(vreinterpretq_u8_u32(words));
}

// Overwrites each block's words with the end of its message schedule.
GK_INLINE void run_rounds(Registers (&working)[kShaWays], uint32x4_t (&schedule)[kShaWays][4]) {
    GK_UNROLL
    for (size_t quad = 0; quad < 16; quad++) {
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            auto& w = schedule[way];
            if (quad >= 4) {
                const uint32x4_t oldest = vsha256su0q_u32(w[quad % 4], w[(quad + 1) % 4]);
                w[quad % 4] = vsha256su1q_u32(oldest, w[(quad + 2) % 4], w[(quad + 3) % 4]);
            }
            const uint32x4_t words = w[quad % 4] + vld1q_u32(kShaRounds + 4 * quad);
            const Registers before = working[way];
            working[way] = {vsha256hq_u32(before.abcd, before.efgh, words),
                            vsha256h2q_u32(before.efgh, before.abcd, words)};
        }
    }
}

// The one block of a short message is put together in registers, since loads would wait for the narrower stores.
template <size_t Labels>
size_t hash_labels(const ShaBatch batch, const Registers start, size_t first) {
    const uint8x16_t padding = {0x80};
    for (; first + kShaWays <= batch.count; first += kShaWays) {
        Registers working[kShaWays] = {start, start};
        uint32x4_t schedule[kShaWays][4];
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            const uint8_t* const message = batch.messages + (first + way) * Labels * kBlock;
            const uint8x16_t index =
                vreinterpretq_u8_u64(vdupq_n_u64(batch.first_index + (first + way) * batch.index_step));
            const uint8x16_t front = vld1q_u8(message);
            const uint8x16_t back = Labels == 2 ? vld1q_u8(message + kBlock) : padding;
            const uint8x16_t end = Labels == 2 ? vextq_u8(back, padding, kIndexBytes) : uint8x16_t{};
            schedule[way][0] = big_endian_words(vextq_u8(index, front, kIndexBytes));
            schedule[way][1] = big_endian_words(vextq_u8(front, back, kIndexBytes));
            schedule[way][2] = big_endian_words(end);
            schedule[way][3] = uint32x4_t{0, 0, 0, static_cast<uint32_t>(hashed_bits(Labels * kBlock))};
        }
        run_rounds(working, schedule);
        GK_UNROLL
        for (size_t way = 0; way < kShaWays; way++) {
            uint8_t* const digest = batch.digests + (first + way) * kDigest;
            vst1q_u8(digest, big_endian_bytes(working[way].abcd + start.abcd));
            vst1q_u8(digest + kBlock, big_endian_bytes(working[way].efgh + start.efgh));
        }
    }
    return first;
}

}  // namespace

void compress_in_hardware(ShaStates& states, const ShaBlocks& blocks) {
    Registers working[kShaWays] = {load_state(states[0]), load_state(states[1])};
    uint32x4_t schedule[kShaWays][4];
    GK_UNROLL
    for (size_t at = 0; at < 4 * kShaWays; at++) {
        schedule[at / 4][at % 4] = big_endian_words(vld1q_u8(blocks[at / 4] + at % 4 * kBlock));
    }
    run_rounds(working, schedule);
    GK_UNROLL
    for (size_t way = 0; way < kShaWays; way++) {
        const Registers start = load_state(states[way]);
        vst1q_u32(states[way], start.abcd + working[way].abcd);
        vst1q_u32(states[way] + 4, start.efgh + working[way].efgh);
    }
}

size_t hash_labels_in_hardware(const ShaBatch& batch, const ShaState& after_prefix, size_t first) {
    const Registers start = load_state(after_prefix);
    return batch.message_bytes == kBlock ? hash_labels<1>(batch, start, first) : hash_labels<2>(batch, start, first);
}

}  // namespace garblekit
