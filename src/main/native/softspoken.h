// The small-field VOLE of SoftSpoken OT (Roy, 2022): sums of the streams of each chunk's leaves.
#pragma once

#include "aes.h"

namespace garblekit {

// The rows of one chunk, while the streams of its leaves are added to them in groups of 2^Bits.
template <class V, size_t Bits>
class ChunkSums {
    using Words = typename V::Words;
    static constexpr size_t kLeaves = size_t{1} << Bits;
    static constexpr size_t kKeyVectors = (kLeaves + V::kBlocks - 1) / V::kBlocks;

   public:
    ChunkSums(uint8_t* sum, uint8_t* rows, size_t row_bytes, size_t bits)
        : sum_(sum), rows_(rows), row_bytes_(row_bytes), bits_(bits) {}

    ChunkSums(const ChunkSums&) = delete;
    ChunkSums& operator=(const ChunkSums&) = delete;

    ~ChunkSums() {
        wipe(schedule_);
        wipe(starts_);
    }

    void add_leaves(const uint8_t* seeds, uint64_t first_block) {
        for (size_t group = 0; group < size_t{1} << (bits_ - Bits); group++) {
            load_seeds(seeds + group * kLeaves * kSeedBytes);
            add_group(group, first_block);
        }
    }

   private:
    GK_INLINE void load_seeds(const uint8_t* seeds) {
        GK_UNROLL
        for (size_t v = 0; v < kKeyVectors; v++) {
            schedule_[0][v] =
                gather<V>([&](size_t i) { return load_block(seeds + (v * V::kBlocks + i) % kLeaves * kSeedBytes); });
        }
        expand_keys<V>(schedule_);
        GK_UNROLL
        for (size_t leaf = 0; leaf < kLeaves; leaf++) {
            const uint8_t* const seed = seeds + leaf * kSeedBytes;
            starts_[leaf] = V::broadcast(load_block(seed) ^ load_block(seed + kBlock));
        }
    }

    GK_INLINE void add_group(size_t group, uint64_t first_block) {
        // These are copies, so that the stores cannot be taken to change them.
        const Rows rows{sum_, rows_, row_bytes_, bits_, group};
        auto counters = gather<V>([&](size_t i) { return make_block(0, first_block + i); });
        size_t at = 0;
        for (; at + sizeof(Words) <= rows.bytes; at += sizeof(Words)) {
            add_vector(rows, counters, at, sizeof(Words));
            counters += repeat<V>(0, V::kBlocks);
        }
        if (at < rows.bytes) {
            add_vector(rows, counters, at, rows.bytes - at);
        }
    }

    struct Rows {
        uint8_t* sum;
        uint8_t* first;
        size_t bytes;
        size_t count;
        size_t group;
    };

    GK_INLINE void add_vector(const Rows& rows, Words counters, size_t at, size_t length) const {
        const auto add = [&](uint8_t* row, Words value, bool is_first) {
            store_part<V>(row + at, is_first ? value : value ^ load_part<V>(row + at, length), length);
        };
        Words streams[kLeaves];
        encrypt_counters(counters, streams);
        // Each step adds up the odd leaves, which is the next row, and then merges the leaves in pairs.
        GK_UNROLL
        for (size_t bit = 0; bit < Bits; bit++) {
            Words odd{};
            GK_UNROLL
            for (size_t pair = 0; pair < kLeaves >> (bit + 1); pair++) {
                odd ^= streams[2 * pair + 1];
                streams[pair] = streams[2 * pair] ^ streams[2 * pair + 1];
            }
            add(rows.first + bit * rows.bytes, odd, rows.group == 0);
        }
        add(rows.sum, streams[0], false);
        for (size_t bit = Bits, upper = rows.group; upper != 0; bit++, upper >>= 1) {
            if ((upper & 1) != 0) {
                add(rows.first + bit * rows.bytes, streams[0], rows.group == size_t{1} << (bit - Bits));
            }
        }
    }

    GK_INLINE void encrypt_counters(Words counters, Words (&streams)[kLeaves]) const {
        GK_UNROLL
        for (size_t leaf = 0; leaf < kLeaves; leaf++) {
            streams[leaf] = counters ^ starts_[leaf];
        }
        finish_rounds<V>(streams, [this](size_t round, size_t leaf) {
            return V::broadcast(load_block(reinterpret_cast<const uint8_t*>(schedule_[round]) + leaf * kBlock));
        });
    }

    Words schedule_[kRounds + 1][kKeyVectors];
    Words starts_[kLeaves];  // each leaf's first block, with its first round key added
    uint8_t* sum_;
    uint8_t* rows_;
    size_t row_bytes_;
    size_t bits_;
};

template <class V>
void sum_leaves(const LeafSums& job) {
    const uint8_t* seeds = job.seeds;
    uint8_t* sum = job.sums;
    for (size_t row = 0; row < kDeltaBits; row += job.chunk_bits, sum += job.row_bytes) {
        const size_t bits = kDeltaBits - row < job.chunk_bits ? kDeltaBits - row : job.chunk_bits;
        uint8_t* const rows = job.rows + row * job.row_bytes;
        if (bits == 1) {
            ChunkSums<V, 1>(sum, rows, job.row_bytes, bits).add_leaves(seeds, job.first_block);
        } else if (bits == 2) {
            ChunkSums<V, 2>(sum, rows, job.row_bytes, bits).add_leaves(seeds, job.first_block);
        } else {
            ChunkSums<V, 3>(sum, rows, job.row_bytes, bits).add_leaves(seeds, job.first_block);
        }
        for (size_t bit = 0; job.delta != nullptr && bit < bits; bit++) {
            const auto own = static_cast<uint8_t>(bits_from(job.delta, row + bit));
            xor_where<V>(rows + bit * job.row_bytes, sum, 0, &own, 1, job.row_bytes);
        }
        seeds += kSeedBytes << bits;
    }
}

}  // namespace garblekit
