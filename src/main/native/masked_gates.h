// The gates of authenticated garbling (Katz, Ranellucci, Rosulek and Wang, 2018). An item is one AND gate of one copy,
// and the planes have a block for each: gate by gate, and within a gate copy by copy.
#pragma once

#include "half_gates.h"
#include "levels.h"

namespace garblekit {

template <class V, size_t Copies>
bool trace_copies(const MaskedRun& given) {
    constexpr size_t kBytes = Copies * kBlock;
    // A copy, so that the stores cannot be taken to change it.
    const MaskedRun run = given;
    return for_each_level(run.code, [&](const Level& level) {
        run_xors<V, Copies>(run.slots, level.xor_code, level.xors);
        for (size_t gate = 0; gate < level.ands; gate++) {
            const uint8_t* const code = level.and_code + gate * kAndWords * sizeof(uint32_t);
            const size_t at = (level.ands_before + gate) * kBytes;
            const size_t negations = word(code, 3);
            const uint8_t* const a = slot_of<Copies>(run.slots, code, 0);
            const uint8_t* const b = slot_of<Copies>(run.slots, code, 1);
            uint8_t* const out = slot_of<Copies>(run.slots, code, 2);
            xor_slots<V, Copies>(run.left + at, a, run.slots + (negations & 1) * kBytes);
            xor_slots<V, Copies>(run.right + at, b, run.slots + ((negations >> 1) & 1) * kBytes);
            std::memcpy(out, run.outputs + at, kBytes);
        }
    });
}

template <class V>
bool trace(const MaskedRun& run) {
    return run.copies == 1 ? trace_copies<V, 1>(run) : trace_copies<V, kLanes>(run);
}

template <class V, size_t Copies, bool Garbles>
class MaskedRunner {
    using Words = typename V::Words;
    static constexpr size_t kHashes = Garbles ? 4 : 2;
    static constexpr size_t kInFlight = 8 / kHashes;
    static constexpr size_t kKeyVectors = 4;  // expanded together
    static constexpr size_t kKeyBatches = 4;
    static constexpr size_t kKeysAhead = kKeyBatches * kKeyVectors * V::kBlocks;

   public:
    explicit MaskedRunner(const MaskedRun& run) : run_(run) {}

    bool execute() {
        return for_each_level(run_.code, [this](const Level& level) {
            run_xors<V, Copies>(run_.slots, level.xor_code, level.xors);
            const size_t items = level.ands * Copies;
            size_t item = 0;
            for (; item + kInFlight * V::kBlocks <= items; item += kInFlight * V::kBlocks) {
                run_vectors<kInFlight>(level, item, sizeof(Words));
            }
            for (; item < items; item += V::kBlocks) {
                run_vectors<1>(level, item, (items - item) * kBlock);
            }
        });
    }

   private:
    // Each item has its own key of the gate hash. They are expanded ahead, since a level may have few gates.
    void expand_keys_from(size_t item) {
        first_key_ = item;
        end_of_keys_ = item + kKeysAhead;
        for (size_t batch = 0; batch < kKeyBatches; batch++) {
            Words schedule[kRounds + 1][kKeyVectors];
            GK_UNROLL
            for (size_t v = 0; v < kKeyVectors; v++) {
                const uint64_t first = run_.first_index + item + (batch * kKeyVectors + v) * V::kBlocks;
                schedule[0][v] = V::broadcast(load_block(run_.hash_key)) ^
                                 gather<V>([&](size_t i) { return make_block(0, first + i); });
            }
            expand_keys<V>(schedule);
            GK_UNROLL
            for (size_t round = 0; round <= kRounds; round++) {
                GK_UNROLL
                for (size_t v = 0; v < kKeyVectors; v++) {
                    store<V>(round_keys_[round] + (batch * kKeyVectors + v) * sizeof(Words), schedule[round][v]);
                }
            }
        }
    }

    // The place of an item's left, right or output label. A level's padding gates fill its last vector.
    GK_INLINE uint8_t* label_of(const Level& level, size_t item, size_t wire) const {
        return slot_of<Copies>(run_.slots, level.and_code, item / Copies * kAndWords + wire) + item % Copies * kBlock;
    }

    GK_INLINE Words load_labels(const Level& level, size_t item, size_t wire) const {
        if constexpr (Copies == 1) {
            return gather<V>([&](size_t i) { return load_block(label_of(level, item + i, wire)); });
        } else {
            return load<V>(label_of(level, item, wire));
        }
    }

    GK_INLINE void store_outputs(const Level& level, size_t item, Words labels) const {
        if constexpr (Copies == 1) {
            scatter<V>(labels, [&](size_t i, Block label) { store_block(label_of(level, item + i, 2), label); });
        } else {
            store<V>(label_of(level, item, 2), labels);
        }
    }

    // Only a single vector may have fewer bytes than a whole one.
    template <size_t N>
    GK_INLINE void run_vectors(const Level& level, size_t item, size_t bytes) {
        const size_t first = level.ands_before * Copies + item;
        if (first + N * V::kBlocks > end_of_keys_) {
            expand_keys_from(first);
        }
        Words a[N];
        Words b[N];
        Words h[kHashes * N];
        GK_UNROLL
        for (size_t v = 0; v < N; v++) {
            a[v] = load_labels(level, item + v * V::kBlocks, 0);
            b[v] = load_labels(level, item + v * V::kBlocks, 1);
            h[kHashes * v] = sigma<V>(a[v]);
            // The halves share a key, so the flipped bit keeps equal operands from giving equal pads.
            h[kHashes * v + 1] = sigma<V>(b[v] ^ repeat<V>(0, 1));
            if constexpr (Garbles) {
                const Words delta = sigma<V>(V::broadcast(load_block(run_.delta)));
                h[kHashes * v + 2] = h[kHashes * v] ^ delta;
                h[kHashes * v + 3] = h[kHashes * v + 1] ^ delta;
            }
        }
        const size_t key_at = (first - first_key_) * kBlock;
        hash<V>(h, [&](size_t round, size_t i) {
            return load<V>(round_keys_[round] + key_at + i / kHashes * sizeof(Words));
        });
        GK_UNROLL
        for (size_t v = 0; v < N; v++) {
            const size_t at = first * kBlock + v * sizeof(Words);
            store_outputs(level, item + v * V::kBlocks, finish_gates(a[v], b[v], h + kHashes * v, at, bytes));
        }
    }

    // Updates the planes, and returns what the gates' output slots get.
    GK_INLINE Words finish_gates(Words a, Words b, const Words* h, size_t at, size_t bytes) const {
        const Words left = load_part<V>(run_.left + at, bytes);
        const Words right = load_part<V>(run_.right + at, bytes);
        Words out = h[0] ^ h[1] ^ load_part<V>(run_.products + at, bytes);
        if constexpr (Garbles) {
            store_part<V>(run_.left + at, left ^ h[1] ^ h[3] ^ a, bytes);
            store_part<V>(run_.right + at, right ^ h[0] ^ h[2], bytes);
        } else {
            out ^= (colour_mask<V>(a) & right) ^ (colour_mask<V>(b) & (left ^ a));
            store_part<V>(run_.left + at, a, bytes);
            store_part<V>(run_.right + at, b, bytes);
        }
        store_part<V>(run_.outputs + at, out, bytes);
        return Garbles ? out & ~repeat<V>(0, 1) : out;
    }

    alignas(Words) uint8_t round_keys_[kRounds + 1][kKeysAhead * kBlock];
    const MaskedRun run_;
    size_t first_key_ = 0;
    size_t end_of_keys_ = 0;
};

template <class V, bool Garbles>
bool run_masked(const MaskedRun& run) {
    return run.copies == 1 ? MaskedRunner<V, 1, Garbles>(run).execute()
                           : MaskedRunner<V, kLanes, Garbles>(run).execute();
}

}  // namespace garblekit
