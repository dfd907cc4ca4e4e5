#include "sha256.h"

#include "vector.h"

namespace garblekit {
namespace {

constexpr size_t kIndexBytes = sizeof(uint64_t);
constexpr size_t kLengthBytes = sizeof(uint64_t);
// Blocks are laid out well before they are read: a wide load of fresh narrow stores would stall.
constexpr size_t kAhead = 16;

uint32_t rotate(uint32_t x, unsigned by) {
    return (x >> by) | (x << (32 - by));
}

void compress_one(uint32_t (&state)[8], const uint8_t* block) {
    uint32_t w[64];
    std::memcpy(w, block, kShaBlock);
    for (size_t i = 0; i < 16; i++) {
        w[i] = __builtin_bswap32(w[i]);
    }
    for (size_t i = 16; i < 64; i++) {
        const uint32_t s0 = rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ (w[i - 15] >> 3);
        const uint32_t s1 = rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ (w[i - 2] >> 10);
        w[i] = w[i - 16] + s0 + w[i - 7] + s1;
    }
    uint32_t v[8];
    std::memcpy(v, state, sizeof v);
    GK_UNROLL
    for (size_t i = 0; i < 64; i++) {
        // The eight working variables change roles instead of moving.
        const auto at = [&](size_t role) -> uint32_t& { return v[(role - i) % 8]; };
        const uint32_t a = at(0);
        const uint32_t e = at(4);
        const uint32_t choice = (e & at(5)) ^ (~e & at(6));
        const uint32_t majority = (a & at(1)) ^ (a & at(2)) ^ (at(1) & at(2));
        const uint32_t t = at(7) + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + kShaRounds[i] + w[i];
        at(3) += t;
        at(7) = t + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    }
    for (size_t i = 0; i < 8; i++) {
        state[i] += v[i];
    }
    wipe(w);
}

size_t padded_bytes(const ShaBatch& batch) {
    return (kIndexBytes + batch.message_bytes + 1 + kLengthBytes + kShaBlock - 1) / kShaBlock * kShaBlock;
}

// Writes the 64 bytes of index ‖ message ‖ padding that begin at `start`.
void lay_out(const ShaBatch& batch, size_t item, size_t start, uint8_t* block) {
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

}  // namespace

void compress_plain(ShaStates& states, const uint8_t* const (&blocks)[kShaWays]) {
    for (size_t way = 0; way < kShaWays; way++) {
        compress_one(states[way], blocks[way]);
    }
}

void sha256_batch(const ShaBatch& batch, Compress compress) {
    ShaStates after_prefix;
    for (auto& state : after_prefix) {
        std::memcpy(state, kShaInitial, sizeof state);
    }
    compress(after_prefix, {batch.prefix, batch.prefix});

    ShaStates states[kAhead / kShaWays];
    uint8_t blocks[kAhead][kShaBlock] = {};
    for (size_t first = 0; first < batch.count; first += kAhead) {
        const size_t count = batch.count - first < kAhead ? batch.count - first : kAhead;
        for (auto& pair : states) {
            std::memcpy(pair, after_prefix, sizeof pair);
        }
        for (size_t start = 0; start < padded_bytes(batch); start += kShaBlock) {
            for (size_t i = 0; i < count; i++) {
                lay_out(batch, first + i, start, blocks[i]);
            }
            for (size_t i = 0; i < count; i += kShaWays) {
                compress(states[i / kShaWays], {blocks[i], blocks[i + 1]});
            }
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t word = 0; word < 8; word++) {
                const uint32_t big_endian = __builtin_bswap32(states[i / kShaWays][i % kShaWays][word]);
                std::memcpy(batch.digests + (first + i) * kDigest + word * sizeof big_endian, &big_endian,
                            sizeof big_endian);
            }
        }
    }
    wipe(states);
    wipe(blocks);
}

}  // namespace garblekit
