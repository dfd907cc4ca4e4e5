// AES-128 on vectors: key expansion, counter mode, and the tweakable hash of OT extension.
#pragma once

#include "linear.h"

namespace garblekit {

constexpr size_t kRounds = 10;

// Turns the keys of the round before into those of this one. AESENCLAST stands in for the slow AESKEYGENASSIST: when
// all four columns are equal, ShiftRows does nothing and the instruction is SubWord plus the round constant.
template <class V>
GK_INLINE typename V::Words next_key(typename V::Words key, size_t round) {
    constexpr uint64_t kRoundConstants[kRounds] = {1, 2, 4, 8, 16, 32, 64, 128, 27, 54};
    const uint64_t constant = kRoundConstants[round - 1] * 0x100000001;
    const auto rotated_last_word = repeat<V>(0x0c0f0e0d0c0f0e0d, 0x0c0f0e0d0c0f0e0d);
    const auto second_word_upwards = repeat<V>(0x0706050407060504, ~uint64_t{0});
    const auto mixed = V::aes_last(V::shuffle(key, rotated_last_word), typename V::Words{} + constant);
    key ^= key << 32;
    return key ^ V::shuffle(key, second_word_upwards) ^ mixed;
}

// Expands N vectors of keys side by side.
template <class V, size_t N>
GK_INLINE void expand_keys(typename V::Words (&schedule)[kRounds + 1][N]) {
    GK_UNROLL
    for (size_t round = 1; round <= kRounds; round++) {
        GK_UNROLL
        for (size_t i = 0; i < N; i++) {
            schedule[round][i] = next_key<V>(schedule[round - 1][i], round);
        }
    }
}

// The rounds after the first, in which vector i has the key round_key(round, i).
template <class V, size_t N, class RoundKey>
GK_INLINE void finish_rounds(typename V::Words (&blocks)[N], RoundKey round_key) {
    GK_UNROLL
    for (size_t round = 1; round <= kRounds; round++) {
        GK_UNROLL
        for (size_t i = 0; i < N; i++) {
            const auto key = round_key(round, i);
            blocks[i] = round < kRounds ? V::aes(blocks[i], key) : V::aes_last(blocks[i], key);
        }
    }
}

template <class V, size_t N, class RoundKey>
GK_INLINE void encrypt(typename V::Words (&blocks)[N], RoundKey round_key) {
    GK_UNROLL
    for (size_t i = 0; i < N; i++) {
        blocks[i] ^= round_key(0, i);
    }
    finish_rounds<V>(blocks, round_key);
}

// One key in every block of the vector.
template <class V>
class Cipher {
   public:
    explicit Cipher(const uint8_t* key) {
        schedule_[0][0] = V::broadcast(load_block(key));
        expand_keys<V>(schedule_);
    }
    Cipher(const Cipher&) = delete;
    Cipher& operator=(const Cipher&) = delete;
    ~Cipher() { wipe(schedule_); }

    template <size_t N>
    GK_INLINE void apply(typename V::Words (&blocks)[N]) const {
        encrypt<V>(blocks, [this](size_t round, size_t /*vector*/) { return schedule_[round][0]; });
    }

   private:
    typename V::Words schedule_[kRounds + 1][1];
};

template <class V>
void aes_ctr(const uint8_t* key, uint64_t nonce, uint64_t counter, const uint8_t* source, uint8_t* target,
             size_t length) {
    using Words = typename V::Words;
    constexpr size_t kInFlight = 8;
    constexpr size_t kFetchAhead = 2048;
    const Cipher<V> cipher(key);
    const auto big_endian = repeat<V>(0x08090a0b0c0d0e0f, 0x0001020304050607);
    auto next = gather<V>([&](size_t i) { return make_block(counter + i, nonce); });
    const auto fill = [&](Words(&stream)[kInFlight]) {
        GK_UNROLL
        for (auto& blocks : stream) {
            blocks = V::shuffle(next, big_endian);
            next += repeat<V>(V::kBlocks, 0);
        }
        cipher.apply(stream);
    };
    while (length >= kInFlight * sizeof(Words)) {
        // A stored circuit comes from main memory.
        GK_UNROLL
        for (size_t line = 0; line < kInFlight * sizeof(Words); line += kCacheLine) {
            __builtin_prefetch(source + (length > kFetchAhead + line ? kFetchAhead + line : 0));
        }
        Words stream[kInFlight];
        fill(stream);
        GK_UNROLL
        for (const auto& blocks : stream) {
            store<V>(target, load<V>(source) ^ blocks);
            source += sizeof(Words);
            target += sizeof(Words);
        }
        length -= sizeof stream;
    }
    if (length > 0) {
        Words tail[kInFlight];
        fill(tail);
        std::memmove(target, source, length);
        xor_into<V>(target, reinterpret_cast<const uint8_t*>(tail), length);
        wipe(tail);
    }
}

// out ^= π(π(row) ⊕ tweak) ⊕ π(row), the tweakable hash of Guo, Katz, Wang and Yu (2020), for N vectors of rows.
// Only a single vector may reach past the last row.
template <class V, size_t N>
GK_INLINE void hash_vectors(const RowHash job, const Cipher<V>& pi, size_t first) {
    using Words = typename V::Words;
    const auto places = gather<V>([](size_t i) { return make_block(0, i); });
    Words inner[N];
    Words tweaks[N];
    GK_UNROLL
    for (size_t v = 0; v < N; v++) {
        const size_t row = first + v * V::kBlocks;
        inner[v] = load_part<V>(job.rows + row * kBlock, N > 1 ? sizeof(Words) : (job.count - row) * kBlock);
        tweaks[v] =
            (places + repeat<V>(0, job.first_index + row)) | (masks_of<V>(bits_from(job.bits, row)) & repeat<V>(1, 0));
    }
    pi.apply(inner);
    for (size_t column = 0; column < job.blocks_per_row; column++) {
        Words outer[N];
        GK_UNROLL
        for (size_t v = 0; v < N; v++) {
            outer[v] = inner[v] ^ tweaks[v] ^ repeat<V>(2 * column, 0);
        }
        pi.apply(outer);
        GK_UNROLL
        for (size_t v = 0; v < N; v++) {
            const size_t row = first + v * V::kBlocks;
            uint8_t* const out = job.out + (row * job.blocks_per_row + column) * kBlock;
            if (N > 1 && job.blocks_per_row == 1) {
                store<V>(out, load<V>(out) ^ outer[v] ^ inner[v]);
                continue;
            }
            scatter<V>(outer[v] ^ inner[v], [&](size_t i, Block pad) {
                if (N > 1 || row + i < job.count) {
                    uint8_t* const block = out + i * job.blocks_per_row * kBlock;
                    store_block(block, load_block(block) ^ pad);
                }
            });
        }
    }
}

template <class V>
void hash_rows(const RowHash& job) {
    constexpr size_t kInFlight = 6;
    const Cipher<V> pi(job.key);
    size_t first = 0;
    for (; first + kInFlight * V::kBlocks <= job.count; first += kInFlight * V::kBlocks) {
        hash_vectors<V, kInFlight>(job, pi, first);
    }
    for (; first < job.count; first += V::kBlocks) {
        hash_vectors<V, 1>(job, pi, first);
    }
}

}  // namespace garblekit
