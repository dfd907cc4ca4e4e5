// The 64 rounds of SHA-256, on single words or on vectors that hold one word of each of many messages.
#pragma once

#include "sha256.h"
#include "vector.h"

namespace garblekit {

template <class W>
GK_INLINE W rotate(W x, unsigned by) {
    return (x >> by) | (x << (32 - by));
}

// Overwrites the block's words with the end of the message schedule.
template <class W>
GK_INLINE void sha256_rounds(W (&state)[8], W (&w)[16]) {
    W v[8];
    std::memcpy(v, state, sizeof v);
    GK_UNROLL
    for (size_t first = 0; first < 64; first += 16) {
        GK_UNROLL
        for (size_t i = 0; i < 16; i++) {
            if (first > 0) {
                const W far = w[(i + 1) % 16];
                const W near = w[(i + 14) % 16];
                w[i] += (rotate(far, 7) ^ rotate(far, 18) ^ (far >> 3)) + w[(i + 9) % 16] +
                        (rotate(near, 17) ^ rotate(near, 19) ^ (near >> 10));
            }
            // The eight working variables change roles instead of moving.
            const auto at = [&](size_t role) -> W& { return v[(role - i) % 8]; };
            const W a = at(0);
            const W e = at(4);
            const W choice = at(6) ^ (e & (at(5) ^ at(6)));
            const W majority = (a & at(1)) | (at(2) & (a | at(1)));
            const W t =
                (at(7) + kShaRounds[first + i] + w[i]) + (choice + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)));
            at(3) += t;
            at(7) = t + ((rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority);
        }
    }
    GK_UNROLL
    for (size_t i = 0; i < 8; i++) {
        state[i] += v[i];
    }
}

}  // namespace garblekit
