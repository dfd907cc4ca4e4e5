// SHA-256 (FIPS 180-4) of many short messages under one prefix.
#pragma once

#include <cstddef>
#include <cstdint>

namespace garblekit {

constexpr size_t kShaBlock = 64;
constexpr size_t kDigest = 32;
// Two messages hide the latency of the SHA extensions, and still fit the registers.
constexpr size_t kShaWays = 2;
constexpr size_t kShaLanes = 16;

inline constexpr uint32_t kShaInitial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                            0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
inline constexpr uint32_t kShaRounds[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

using ShaState = uint32_t[8];
using ShaStates = ShaState[kShaWays];
using ShaBlocks = uint8_t[kShaWays][kShaBlock];

// Digest i is SHA-256(prefix ‖ first_index + i·index_step ‖ message i), with a prefix of one block.
struct ShaBatch {
    const uint8_t* prefix;
    uint64_t first_index;
    uint64_t index_step;
    const uint8_t* messages;
    size_t message_bytes;
    size_t count;
    uint8_t* digests;
};

// The features are those of cpu.h.
void sha256_batch(const ShaBatch& batch, int features);

void compress_in_hardware(ShaStates& states, const ShaBlocks& blocks);

// With the SHA extensions, the digests from `first` on, kShaWays at a time, of messages of one or two 16-byte labels.
// Returns the first that is left.
size_t hash_labels_in_hardware(const ShaBatch& batch, const ShaState& after_prefix, size_t first);

// With AVX-512, the digests of up to kShaLanes messages from `first` on.
void hash_in_lanes(const ShaBatch& batch, const ShaState& after_prefix, size_t first);

}  // namespace garblekit
