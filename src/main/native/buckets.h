// LEGO (Nielsen, Schneider and Trifiletti, 2017): soldering buckets of garbled gates into a segment, and evaluating it.
#pragma once

#include "half_gates.h"
#include "levels.h"

namespace garblekit {

template <class V>
void hash_under_keys(const uint8_t* keys, size_t count, uint8_t* blocks, size_t planes) {
    using Words = typename V::Words;
    constexpr size_t kVectors = 4;
    Words schedule[kRounds + 1][kVectors];
    for (size_t first = 0; first < count; first += kVectors * V::kBlocks) {
        // Positions past the end repeat the last one and are not stored.
        const auto load_vector = [&](const uint8_t* from, size_t vector) {
            return gather<V>([&](size_t i) {
                const size_t at = first + vector * V::kBlocks + i;
                return load_block(from + (at < count ? at : count - 1) * kBlock);
            });
        };
        GK_UNROLL
        for (size_t v = 0; v < kVectors; v++) {
            schedule[0][v] = load_vector(keys, v);
        }
        expand_keys<V>(schedule);
        for (uint8_t* plane = blocks; plane < blocks + planes * count * kBlock; plane += count * kBlock) {
            GK_UNROLL
            for (size_t v = 0; v < kVectors; v++) {
                Words hashed[1] = {sigma<V>(load_vector(plane, v))};
                hash<V>(hashed, [&](size_t round, size_t /*vector*/) { return schedule[round][v]; });
                scatter<V>(hashed[0], [&](size_t i, Block block) {
                    const size_t at = first + v * V::kBlocks + i;
                    if (at < count) {
                        store_block(plane + at * kBlock, block);
                    }
                });
            }
        }
    }
    wipe(schedule);
}

template <class V>
bool solder(const SolderRun& run) {
    const size_t bytes = run.item_blocks * kBlock;
    const auto slot = [&](const uint8_t* code, size_t index) {
        return run.slots + word(code, index) * run.item_blocks;
    };
    const auto add = [bytes](uint8_t* out, const uint8_t* a, const uint8_t* b) {
        for (size_t at = 0; at < bytes; at += kBlock) {
            store_block(out + at, load_block(a + at) ^ load_block(b + at));
        }
    };
    return for_each_level(run.code, [&](const Level& level) {
        for (size_t at = 0; at < level.xors * kXorWords; at += kXorWords) {
            add(slot(level.xor_code, at + 2), slot(level.xor_code, at), slot(level.xor_code, at + 1));
        }
        for (size_t gate = 0; gate < level.ands; gate++) {
            const uint8_t* head = run.heads + (level.ands_before + gate) * 3 * bytes;
            const size_t negations = word(level.and_code, gate * kAndWords + 3);
            for (size_t side = 0; side < 2; side++) {
                uint8_t* out = run.solders + ((level.ands_before + gate) * 2 + side) * bytes;
                add(out, slot(level.and_code, gate * kAndWords + side), head + side * bytes);
                add(out, out, run.slots + ((negations >> side) & 1) * bytes);
            }
            std::memmove(slot(level.and_code, gate * kAndWords + 2), head + 2 * bytes, bytes);
        }
    });
}

// The blocks of a vector are different buckets. Every gate and authenticator does its work, whatever the others gave.
template <class V>
class BucketRunner {
    using Words = typename V::Words;
    static constexpr size_t kVectors = kGroup / V::kBlocks;
    static constexpr size_t kAtOnce = 4;
    static_assert(kMaxBucket % kAtOnce == 0);
    enum GateField : size_t { kKey, kLeft, kRight, kGeneratorHalf, kEvaluatorHalf, kShift };
    enum AuthenticatorField : size_t { kSolder = 1, kHashOfColour0, kHashOfColour1 };

   public:
    explicit BucketRunner(const BucketRun& run)
        : run_(run),
          size_(run.gates_per_bucket),
          bucket_bytes_((size_ * kGateBlocks + (size_ - 1) * kAuthenticatorBlocks) * kBlock) {}
    BucketRunner(const BucketRunner&) = delete;
    BucketRunner& operator=(const BucketRunner&) = delete;
    ~BucketRunner() {
        wipe(candidates_);
        wipe(votes_);
        wipe(delta_);
    }

    bool execute() {
        const bool sound = for_each_level(run_.code, [this](const Level& level) {
            uint8_t* const labels = run_.labels;
            for (size_t at = 0; at < level.xors * kXorWords; at += kXorWords) {
                const Block a = load_block(labels + word(level.xor_code, at));
                store_block(labels + word(level.xor_code, at + 2),
                            a ^ load_block(labels + word(level.xor_code, at + 1)));
            }
            for (size_t first = 0; first < level.ands; first += kGroup) {
                run_group(level, first);
            }
        });
        scatter<V>(delta_,
                   [&](size_t /*lane*/, Block found) { store_block(run_.delta, load_block(run_.delta) | found); });
        return sound;
    }

   private:
    GK_INLINE void run_group(const Level& level, size_t first) {
        // A short group repeats its last gate.
        const uint8_t* code[kGroup];
        const uint8_t* solders[kGroup];
        GK_UNROLL
        for (size_t lane = 0; lane < kGroup; lane++) {
            const size_t gate = first + lane < level.ands ? first + lane : level.ands - 1;
            code[lane] = level.and_code + gate * kAndWords * sizeof(uint32_t);
            solders[lane] = run_.solders + (level.ands_before + gate) * 2 * kBlock;
            buckets_[lane] = run_.buckets + (level.ands_before + gate) * bucket_bytes_;
        }
        Words inputs[2][kVectors];
        GK_UNROLL
        for (size_t at = 0; at < 2 * kVectors; at++) {
            const size_t side = at / kVectors;
            inputs[side][at % kVectors] = gather<V>([&](size_t i) {
                const size_t lane = at % kVectors * V::kBlocks + i;
                return load_block(run_.labels + word(code[lane], side)) ^ load_block(solders[lane] + side * kBlock);
            });
        }
        evaluate_gates(inputs[0], inputs[1]);
        count_authenticators();
        GK_UNROLL
        for (size_t v = 0; v < kVectors; v++) {
            scatter<V>(elect(v), [&](size_t i, Block label) {
                store_block(run_.labels + word(code[v * V::kBlocks + i], 2), label);
            });
        }
    }

    GK_INLINE void evaluate_gates(const Words (&left)[kVectors], const Words (&right)[kVectors]) {
        for (size_t j = 0; j < size_; j++) {
            const size_t gate = start_of(j);
            const size_t half = keys_of(j);
            GK_UNROLL
            for (size_t v = 0; v < kVectors; v++) {
                AndGates<V, 1> gates;
                gates.a[0] = left[v] ^ field(v, gate + kLeft);
                gates.b[0] = right[v] ^ field(v, gate + kRight);
                gates.position[0] = Words{};
                gates.generator_half[0] = field(v, gate + kGeneratorHalf);
                gates.evaluator_half[0] = field(v, gate + kEvaluatorHalf);
                evaluate_ands(gates, [&](size_t round, size_t /*vector*/) { return schedule_[round][half + v]; });
                candidates_[j][v] = gates.out[0] ^ field(v, gate + kShift);
                // Its own gate's vote, less those needed: it wins unless this stays negative.
                votes_[j][v] = repeat<V>(1 - size_, 1 - size_);
            }
        }
    }

    GK_INLINE void count_authenticators() {
        for (size_t a = 0; a + 1 < size_; a++) {
            const size_t at = start_of(size_ + a);
            const size_t half = keys_of(size_ + a);
            GK_UNROLL
            for (size_t v = 0; v < kVectors; v++) {
                const Words solder = field(v, at + kSolder);
                const Words first = field(v, at + kHashOfColour0);
                const Words difference = first ^ field(v, at + kHashOfColour1);
                // Several at once fill the AES pipeline. Those beyond the bucket are zeros, whose votes nobody reads.
                for (size_t j = 0; j < size_; j += kAtOnce) {
                    Words hashed[kAtOnce];
                    GK_UNROLL
                    for (size_t k = 0; k < kAtOnce; k++) {
                        hashed[k] = sigma<V>(candidates_[j + k][v] ^ solder);
                    }
                    hash<V>(hashed, [&](size_t round, size_t /*vector*/) { return schedule_[round][half + v]; });
                    GK_UNROLL
                    for (size_t k = 0; k < kAtOnce; k++) {
                        const Words expected = first ^ (colour_mask<V>(candidates_[j + k][v] ^ solder) & difference);
                        votes_[j + k][v] -= equal(hashed[k], expected);
                    }
                }
            }
        }
    }

    // Two winners are both labels of the wire, so their XOR is Δ.
    GK_INLINE Words elect(size_t v) {
        Words winner{};
        Words have_winner{};
        for (size_t j = 0; j < size_; j++) {
            for (size_t other = j + 1; other < size_; other++) {
                const Words same = equal(candidates_[j][v], candidates_[other][v]);
                votes_[j][v] -= same;
                votes_[other][v] -= same;
            }
            const Words wins = (votes_[j][v] >> 63) - 1;
            const Words change = (winner ^ candidates_[j][v]) & wins;
            delta_ |= change & have_winner;
            winner ^= change;
            have_winner |= wins;
        }
        return winner;
    }

    // All ones, which is −1, in each block that is equal.
    static GK_INLINE Words equal(Words a, Words b) {
        const auto halves = reinterpret_cast<Words>(a == b);
        return halves & V::swap_halves(halves);
    }

    GK_INLINE Words field(size_t vector, size_t block) const {
        return gather<V>([&](size_t i) { return load_block(buckets_[vector * V::kBlocks + i] + block * kBlock); });
    }

    // Expands the keys of a bucket's components two at a time, and returns where this one's lie in the schedule.
    GK_INLINE size_t keys_of(size_t component) {
        if (component % 2 == 0) {
            GK_UNROLL
            for (size_t at = 0; at < 2 * kVectors; at++) {
                const size_t which = component + at / kVectors < 2 * size_ - 1 ? component + at / kVectors : component;
                schedule_[0][at] = field(at % kVectors, start_of(which) + kKey);
            }
            expand_keys<V>(schedule_);
        }
        return component % 2 * kVectors;
    }

    // The gates come first, and then the authenticators.
    GK_INLINE size_t start_of(size_t component) const {
        return component < size_ ? component * kGateBlocks
                                 : size_ * kGateBlocks + (component - size_) * kAuthenticatorBlocks;
    }

    Words schedule_[kRounds + 1][2 * kVectors] = {};
    Words candidates_[kMaxBucket][kVectors] = {};
    Words votes_[kMaxBucket][kVectors] = {};
    Words delta_{};
    const uint8_t* buckets_[kGroup] = {};
    const BucketRun run_;
    const size_t size_;
    const size_t bucket_bytes_;
};

template <class V>
bool evaluate_buckets(const BucketRun& run) {
    return BucketRunner<V>(run).execute();
}

}  // namespace garblekit
