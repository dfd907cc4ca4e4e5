// Half-gates (Zahur, Rosulek and Evans, 2015) with the MITCCRH hash (Guo, Katz, Wang, Weng and Yu, 2020).
// Element i of each array is one vector of independent gates; all of them share the round keys.
#pragma once

#include "aes.h"

namespace garblekit {

template <class V, size_t N>
struct AndGates {
    typename V::Words a[N];
    typename V::Words b[N];
    typename V::Words position[N];  // 2·(the gate's place in its group): its low tweak bits
    typename V::Words generator_half[N];
    typename V::Words evaluator_half[N];
    typename V::Words out[N];
};

// σ(high ‖ low) = (high ⊕ low) ‖ high
template <class V>
GK_INLINE typename V::Words sigma(typename V::Words x) {
    return V::swap_halves(x) ^ (x & repeat<V>(~uint64_t{0}, 0));
}

// All ones in each block whose lowest bit is set, without a branch.
template <class V>
GK_INLINE typename V::Words colour_mask(typename V::Words label) {
    return V::spread_low_half(-(label & 1));
}

// H(x) = AES(σ(x)) ⊕ σ(x), for arguments that are already σ(x).
template <class V, size_t N, class RoundKey>
GK_INLINE void hash(typename V::Words (&blocks)[N], RoundKey round_key) {
    typename V::Words encrypted[N];
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        encrypted[i] = blocks[i];
    }
    encrypt<V>(encrypted, round_key);
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        blocks[i] ^= encrypted[i];
    }
}

template <class V, size_t N, class RoundKey>
GK_INLINE void garble_ands(AndGates<V, N>& gates, typename V::Words delta, RoundKey round_key) {
    typename V::Words h[4 * N];
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        h[4 * i] = sigma<V>(gates.a[i] ^ gates.position[i]);
        h[4 * i + 1] = h[4 * i] ^ sigma<V>(delta);
        h[4 * i + 2] = sigma<V>(gates.b[i] ^ gates.position[i] ^ repeat<V>(0, 1));
        h[4 * i + 3] = h[4 * i + 2] ^ sigma<V>(delta);
    }
    hash<V>(h, round_key);
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        const auto colour_a = colour_mask<V>(gates.a[i]);
        const auto colour_b = colour_mask<V>(gates.b[i]);
        const auto both_b = h[4 * i + 2] ^ h[4 * i + 3];
        gates.generator_half[i] = h[4 * i] ^ h[4 * i + 1] ^ (colour_b & delta);
        gates.evaluator_half[i] = both_b ^ gates.a[i];
        gates.out[i] = h[4 * i] ^ (colour_a & gates.generator_half[i]) ^ h[4 * i + 2] ^ (colour_b & both_b);
    }
}

template <class V, size_t N, class RoundKey>
GK_INLINE void evaluate_ands(AndGates<V, N>& gates, RoundKey round_key) {
    typename V::Words h[2 * N];
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        h[2 * i] = sigma<V>(gates.a[i] ^ gates.position[i]);
        h[2 * i + 1] = sigma<V>(gates.b[i] ^ gates.position[i] ^ repeat<V>(0, 1));
    }
    hash<V>(h, round_key);
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        gates.out[i] = h[2 * i] ^ (colour_mask<V>(gates.a[i]) & gates.generator_half[i]) ^ h[2 * i + 1] ^
                       (colour_mask<V>(gates.b[i]) & (gates.evaluator_half[i] ^ gates.a[i]));
    }
}

// Evaluates the given tables, and garbles them again from the same hashes. Sets each gate's difference between the two.
template <class V, size_t N, class RoundKey>
GK_INLINE void audit_ands(AndGates<V, N>& gates, typename V::Words delta, RoundKey round_key,
                          typename V::Words (&differences)[N]) {
    AndGates<V, N> own = gates;
    garble_ands(own, delta, round_key);
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        const auto generator = gates.generator_half[i] ^ own.generator_half[i];
        const auto evaluator = gates.evaluator_half[i] ^ own.evaluator_half[i];
        // Evaluation is linear in the tables, and one's own tables give one's own output.
        gates.out[i] = own.out[i] ^ (colour_mask<V>(gates.a[i]) & generator) ^ (colour_mask<V>(gates.b[i]) & evaluator);
        differences[i] = generator | evaluator;
    }
}

}  // namespace garblekit
