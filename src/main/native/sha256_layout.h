// How an item of a batch becomes padded blocks of SHA-256.
#pragma once

#include "sha256.h"
#include "vector.h"

namespace garblekit {

constexpr size_t kIndexBytes = sizeof(uint64_t);
constexpr size_t kLengthBytes = sizeof(uint64_t);

GK_INLINE uint64_t hashed_bits(size_t message_bytes) {
    return 8 * (kShaBlock + kIndexBytes + message_bytes);
}

GK_INLINE size_t padded_bytes(const ShaBatch& batch) {
    return (kIndexBytes + batch.message_bytes + 1 + kLengthBytes + kShaBlock - 1) / kShaBlock * kShaBlock;
}

// Writes the 64 bytes of index ‖ message ‖ padding that begin at `start`.
GK_INLINE void lay_out(const ShaBatch batch, size_t item, size_t start, uint8_t* block) {
    const size_t end = kIndexBytes + batch.message_bytes;
    const uint8_t* message = batch.messages + item * batch.message_bytes;
    if (start > 0 && start + kShaBlock <= end) {
        std::memcpy(block, message + start - kIndexBytes, kShaBlock);
        return;
    }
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
        const uint64_t bits = __builtin_bswap64(hashed_bits(batch.message_bytes));
        std::memcpy(block + kShaBlock - kLengthBytes, &bits, kLengthBytes);
    }
}

}  // namespace garblekit
