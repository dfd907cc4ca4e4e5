// Runs a compiled segment; Segment.java defines the code. With one copy the blocks of a vector are different
// gates, and with kLanes copies they are different copies of one gate. The results are the same.
#pragma once

#include "half_gates.h"
#include "levels.h"

namespace garblekit {

enum class Mode : uint8_t { kGarble, kEvaluate, kAudit };

template <class V, size_t Copies, Mode M>
class SegmentRunner {
    using Words = typename V::Words;
    static constexpr bool kWritesTables = M == Mode::kGarble;
    static constexpr bool kHasDelta = M != Mode::kEvaluate;
    static constexpr size_t kCopyVectors = (Copies + V::kBlocks - 1) / V::kBlocks;
    static constexpr size_t kKeyVectors = 4;  // expanded together, ahead of the gates that need them
    static constexpr size_t kGroupBytes = kGroup * kTableBytes;
    static constexpr size_t kKeysAhead = kKeyVectors * V::kBlocks / Copies;
    static constexpr size_t kGatesPerVector = Copies == 1 ? V::kBlocks : 1;
    // As many vectors as keep eight AES computations in flight, within one group.
    static constexpr size_t kWanted = kHasDelta ? 2 : 4;
    static constexpr size_t kVectors = kGroup / kGatesPerVector < kWanted ? kGroup / kGatesPerVector : kWanted;

   public:
    explicit SegmentRunner(const GateRun& run) : run_(run), next_key_(run.first_key) {}

    bool execute() {
        uint8_t* const scratch = run_.labels + kScratchSlot * Copies * kBlock;
        for (size_t v = 0; M == Mode::kAudit && v < kCopyVectors; v++) {
            differences_[v] = per_copy(scratch + v * sizeof(Words));
        }
        const bool sound = for_each_level(run_.code, [this](const Level& level) {
            run_xors<V, Copies>(run_.labels, level.xor_code, level.xors);
            run_ands(level.and_code, level.ands, run_.tables + level.ands_before * kTableBytes);
        });
        if constexpr (M == Mode::kAudit) {
            store_differences(scratch);
        }
        return sound;
    }

   private:
    void store_differences(uint8_t* scratch) {
        std::memset(scratch, 0, Copies * kBlock);
        for (size_t v = 0; v < kCopyVectors; v++) {
            scatter<V>(differences_[v], [&](size_t i, Block difference) {
                uint8_t* const copy = scratch + (v * V::kBlocks + i) % Copies * kBlock;
                store_block(copy, load_block(copy) | difference);
            });
        }
        wipe(differences_);
    }

    void run_ands(const uint8_t* code, size_t count, uint8_t* tables) {
        for (; count >= kGroup; count -= kGroup) {
            run_group<kVectors>(code, kGroup, tables, run_.table_stride);
            code += kGroup * kAndWords * sizeof(uint32_t);
            tables += kGroupBytes;
        }
        if (count == 0) {
            return;
        }
        if constexpr (kGatesPerVector == 1) {
            // Carry chains are made of these, so the padding gates are worth skipping.
            run_group<1>(code, count, tables, run_.table_stride);
        } else {
            run_padded_group(code, count, tables);
        }
    }

    // The padding gates share a vector with real ones, but have no tables.
    GK_INLINE void run_padded_group(const uint8_t* code, size_t count, uint8_t* tables) {
        uint8_t padded[kGroupBytes] = {};
        if constexpr (!kWritesTables) {
            std::memcpy(padded, tables, count * kTableBytes);
        }
        run_group<kVectors>(code, count, padded, kGroupBytes);
        if constexpr (kWritesTables) {
            std::memcpy(tables, padded, count * kTableBytes);
        }
    }

    // Block k·Copies + c of each round is the key of copy c for the k-th group from here.
    void expand_next_keys() {
        GK_UNROLL
        for (size_t v = 0; v < kKeyVectors; v++) {
            schedule_[0][v] = gather<V>([&](size_t i) {
                const size_t block = v * V::kBlocks + i;
                return load_block(run_.hash_keys + block % Copies * kBlock) ^ make_block(0, next_key_ + block / Copies);
            });
        }
        expand_keys<V>(schedule_);
        next_key_ += kKeysAhead;
        keys_used_ = 0;
    }

    // So many vectors at a time.
    template <size_t Vectors>
    GK_INLINE void run_group(const uint8_t* code, size_t real_gates, uint8_t* tables, size_t table_stride) {
        if (keys_used_ == kKeysAhead) {
            expand_next_keys();
        }
        const uint8_t* keys = reinterpret_cast<const uint8_t*>(schedule_) + keys_used_++ * Copies * kBlock;
        for (size_t copy = 0; copy < Copies; copy += V::kBlocks) {
            GK_UNROLL
            for (size_t gate = 0; gate < kGroup && gate < real_gates; gate += Vectors * kGatesPerVector) {
                run_vectors<Vectors>(code, gate, real_gates, differences_[copy / V::kBlocks],
                                     run_.labels + copy * kBlock, keys + copy * kBlock, tables + copy * table_stride,
                                     table_stride);
            }
        }
    }

    // A value that is the same for all gates of a copy.
    static GK_INLINE Words per_copy(const uint8_t* from) {
        if constexpr (Copies == 1) {
            return V::broadcast(load_block(from));
        } else {
            return load<V>(from);
        }
    }

    // The labels whose address address_of(gate) gives, for the vector that starts at this gate.
    template <class F>
    static GK_INLINE Words per_gate(size_t gate, F address_of) {
        if constexpr (Copies == 1) {
            return gather<V>([&](size_t i) { return load_block(address_of(gate + i)); });
        } else {
            return load<V>(address_of(gate));
        }
    }

    // Bits 0 and 1 of a gate's fourth word negate its operands. The garbler adds the label of that constant,
    // zero or Δ, and the evaluator has nothing to do. The word is part of the public circuit.
    static GK_INLINE Words operand(uint8_t* labels, const uint8_t* code, size_t gate, size_t side) {
        auto value = per_gate(gate, [&](size_t g) { return slot_of<Copies>(labels, code, g * kAndWords + side); });
        if constexpr (kHasDelta && kGatesPerVector > 1) {
            // A gate's code is one block.
            const auto negations = V::swap_halves(load<V>(code + gate * kBlock)) >> (32 + side);
            const auto negated = colour_mask<V>(negations);
            value ^= (negated & per_copy(labels + kBlock)) | (~negated & per_copy(labels));
        } else if constexpr (kHasDelta) {
            value ^= load<V>(labels + ((word(code, gate * kAndWords + 3) >> side) & 1) * Copies * kBlock);
        }
        return value;
    }

    template <size_t Vectors>
    static GK_INLINE void run_vectors(const uint8_t* code, size_t first_gate, size_t real_gates, Words& differences,
                                      uint8_t* labels, const uint8_t* keys, uint8_t* tables, size_t table_stride) {
        const size_t block_stride = Copies == 1 ? kTableBytes : table_stride;
        const auto round_key = [&](size_t round, size_t /*vector*/) {
            return per_copy(keys + round * kKeyVectors * sizeof(Words));
        };
        AndGates<V, Vectors> gates;
        GK_UNROLL
        for (size_t v = 0; v < Vectors; v++) {
            const size_t gate = first_gate + v * kGatesPerVector;
            gates.a[v] = operand(labels, code, gate, 0);
            gates.b[v] = operand(labels, code, gate, 1);
            gates.position[v] = gather<V>([&](size_t i) { return make_block(0, 2 * (gate + i % kGatesPerVector)); });
            if constexpr (!kWritesTables) {
                const uint8_t* table = tables + gate * kTableBytes;
                gates.generator_half[v] = gather<V>([&](size_t i) { return load_block(table + i * block_stride); });
                gates.evaluator_half[v] =
                    gather<V>([&](size_t i) { return load_block(table + i * block_stride + kBlock); });
            }
        }
        if constexpr (M == Mode::kGarble) {
            garble_ands(gates, per_copy(labels + Copies * kBlock), round_key);
        } else if constexpr (M == Mode::kAudit) {
            Words found[Vectors];
            audit_ands(gates, per_copy(labels + Copies * kBlock), round_key, found);
            GK_UNROLL
            for (size_t v = 0; v < Vectors; v++) {
                differences |=
                    found[v] & gather<V>([&](size_t i) {
                        const bool real =
                            kGatesPerVector == 1 || first_gate + v * kGatesPerVector + i % kGatesPerVector < real_gates;
                        return in_both_halves(real ? ~uint64_t{0} : 0);
                    });
            }
        } else {
            evaluate_ands(gates, round_key);
        }
        GK_UNROLL
        for (size_t v = 0; v < Vectors; v++) {
            const size_t gate = first_gate + v * kGatesPerVector;
            if constexpr (kWritesTables) {
                uint8_t* table = tables + gate * kTableBytes;
                scatter<V>(gates.generator_half[v],
                           [&](size_t i, Block half) { store_block(table + i * block_stride, half); });
                scatter<V>(gates.evaluator_half[v],
                           [&](size_t i, Block half) { store_block(table + i * block_stride + kBlock, half); });
            }
            if constexpr (Copies == 1) {
                scatter<V>(gates.out[v], [&](size_t i, Block out) {
                    store_block(slot_of<Copies>(labels, code, (gate + i) * kAndWords + 2), out);
                });
            } else {
                store<V>(slot_of<Copies>(labels, code, gate * kAndWords + 2), gates.out[v]);
            }
        }
    }

    Words schedule_[kRounds + 1][kKeyVectors] = {};
    Words differences_[kCopyVectors] = {};
    const GateRun run_;
    uint64_t next_key_;
    size_t keys_used_ = kKeysAhead;
};

template <class V, Mode M>
bool run_segment(const GateRun& run) {
    return run.copies == 1 ? SegmentRunner<V, 1, M>(run).execute() : SegmentRunner<V, kLanes, M>(run).execute();
}

// Every bit of a slot is its wire's value, so that the slot of true negates.
template <class V>
bool run_plain(const Code& segment, uint8_t* slots) {
    return for_each_level(segment, [slots](const Level& level) {
        run_xors<V, 1>(slots, level.xor_code, level.xors);
        for (size_t at = 0; at < level.ands * kAndWords; at += kAndWords) {
            const size_t negations = word(level.and_code, at + 3);
            const Block a = load_block(slots + word(level.and_code, at)) ^ load_block(slots + (negations & 1) * kBlock);
            const Block b =
                load_block(slots + word(level.and_code, at + 1)) ^ load_block(slots + ((negations >> 1) & 1) * kBlock);
            store_block(slots + word(level.and_code, at + 2), a & b);
        }
    });
}

}  // namespace garblekit
