#include "sha256.h"

#include "cpu.h"
#include "sha256_rounds.h"

namespace garblekit {
namespace {

constexpr size_t kIndexBytes = sizeof(uint64_t);
constexpr size_t kLengthBytes = sizeof(uint64_t);
// With fewer messages than this, a whole vector of them is slower than one at a time.
constexpr size_t kFewestForVectors = 6;

size_t padded_bytes(const ShaBatch& batch) {
    return (kIndexBytes + batch.message_bytes + 1 + kLengthBytes + kShaBlock - 1) / kShaBlock * kShaBlock;
}

// Writes the 64 bytes of index ‖ message ‖ padding that begin at `start`.
GK_INLINE void lay_out(const ShaBatch batch, size_t item, size_t start, uint8_t* block) {
    const size_t end = kIndexBytes + batch.message_bytes;
    const uint8_t* message = batch.messages + item * batch.message_bytes;
    std::memset(block, 0, kShaBlock);
    if (start == 0) {
        const uint64_t index = batch.first_index + item * batch.index_step;
        std::memcpy(block, &index, kIndexBytes);
    }
    const size_t from = start == 0 ? kIndexBytes : start;
    const size_t to = end < start + kShaBlock ? end : start + kShaBlock;
    if (from + kBlock == to) {
        // A label, by far the commonest message: a copy of known size needs no call.
        std::memcpy(block + from - start, message + from - kIndexBytes, kBlock);
    } else if (from < to) {
        std::memcpy(block + from - start, message + from - kIndexBytes, to - from);
    }
    if (start <= end && end < start + kShaBlock) {
        block[end - start] = 0x80;
    }
    if (start + kShaBlock == padded_bytes(batch)) {
        const uint64_t bits = __builtin_bswap64(8 * (kShaBlock + end));
        std::memcpy(block + kShaBlock - kLengthBytes, &bits, kLengthBytes);
    }
}

Compress quickest_for(size_t count, int features) {
    if (count >= kFewestForVectors && (features & kVaes512) != 0) {
        return compress_avx512;
    }
    return (features & kShaNi) != 0 ? compress_sha_ni : compress_plain;
}

}  // namespace

void compress_plain(ShaStates& states, const ShaBlocks& blocks, size_t count) {
    uint32_t words[16];
    for (size_t i = 0; i < count; i++) {
        std::memcpy(words, blocks[i], kShaBlock);
        for (auto& word : words) {
            word = __builtin_bswap32(word);
        }
        sha256_rounds(states[i], words);
    }
    wipe(words);
}

void sha256_batch(const ShaBatch& batch, int features) {
    alignas(kShaBlock) ShaStates states = {};
    alignas(kShaBlock) ShaBlocks blocks = {};
    uint32_t after_prefix[8];
    std::memcpy(states[0], kShaInitial, sizeof kShaInitial);
    std::memcpy(blocks[0], batch.prefix, kShaBlock);
    quickest_for(1, features)(states, blocks, 1);
    std::memcpy(after_prefix, states[0], sizeof after_prefix);

    for (size_t first = 0; first < batch.count; first += kShaGroup) {
        const size_t count = batch.count - first < kShaGroup ? batch.count - first : kShaGroup;
        for (auto& state : states) {
            std::memcpy(state, after_prefix, sizeof state);
        }
        for (size_t start = 0; start < padded_bytes(batch); start += kShaBlock) {
            for (size_t i = 0; i < count; i++) {
                lay_out(batch, first + i, start, blocks[i]);
            }
            quickest_for(count, features)(states, blocks, count);
        }
        uint8_t* digest = batch.digests + first * kDigest;
        for (size_t i = 0; i < count; i++) {
            for (const uint32_t word : states[i]) {
                const uint32_t big_endian = __builtin_bswap32(word);
                std::memcpy(digest, &big_endian, sizeof big_endian);
                digest += sizeof big_endian;
            }
        }
    }
    wipe(states);
    wipe(blocks);
}

}  // namespace garblekit
