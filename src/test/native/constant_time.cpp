// Valgrind reports every branch and address that depends on undefined memory, so this calls each kernel with its
// secrets marked undefined. Valgrind knows neither VAES nor the SHA extensions, so it sees the narrowest path only.
#include <valgrind/memcheck.h>

#include <cstdio>
#include <initializer_list>

#include "cpu.h"
#include "kernels.h"
#include "sha256.h"

namespace garblekit {
namespace {

constexpr size_t kRoom = size_t{1} << 16;
constexpr size_t kSlots = 16;
constexpr size_t kAnds = 5;

// One level: an XOR gate, a whole group of AND gates, and one more in a padded group.
constexpr uint32_t kWords[] = {1,   kAnds, 48, 64, 80,  48, 64, 96, 0,  80, 64, 112, 1,  48, 80, 128, 2,  64, 64,
                               144, 3,     48, 48, 160, 0,  0,  0,  32, 0,  0,  0,   32, 0,  0,  0,   32, 0};
constexpr uint32_t kIndexes[] = {2, 0, 1};
constexpr uint8_t kPublic[kShaBlock] = {0x53, 0xa7, 0x1c};

uint8_t first[kRoom];
uint8_t second[kRoom];
uint8_t third[kRoom];
uint8_t fourth[kRoom];

const uint8_t* bytes_of(const uint32_t* words) {
    return reinterpret_cast<const uint8_t*>(words);
}

void mark_secret() {
    for (uint8_t* memory : {first, second, third, fourth}) {
        VALGRIND_MAKE_MEM_UNDEFINED(memory, kRoom);
    }
}

bool run_gates(const Kernels& kernels) {
    const Code code{bytes_of(kWords), sizeof kWords / sizeof kWords[0], kSlots, kAnds};
    bool sound = true;
    for (const size_t copies : {size_t{1}, kLanes}) {
        for (const auto run : {kernels.garble, kernels.evaluate, kernels.audit}) {
            mark_secret();
            sound &= run(GateRun{code, copies, first, second, 0, third, kAnds * kTableBytes});
        }
        for (const auto run : {kernels.trace, kernels.garble_masked, kernels.evaluate_masked}) {
            mark_secret();
            sound &= run(MaskedRun{code, copies, first, second, second + kRoom / 2, third, fourth, fourth, 0, fourth});
        }
    }
    mark_secret();
    sound &= kernels.run_plain(code, fourth);
    sound &= kernels.solder(SolderRun{code, 4, first, second, third});
    mark_secret();
    return kernels.evaluate_buckets(BucketRun{code, 3, first, second, third, fourth}) && sound;
}

bool run_vectors(const Kernels& kernels, size_t count) {
    mark_secret();
    kernels.multiply_rows(RowProduct{kPublic, first, 16, second, 4, count * kBlock});
    kernels.hash_under_keys(first, count, second, 2);
    kernels.aes_ctr(first, 1, 2, third, second, count * kBlock + 3);
    kernels.hash_rows(RowHash{first, second, count, 0, third, fourth, 1 + count % 2});
    kernels.transpose(first, 128, count * kBlock, second);
    kernels.gf128_sum(first, second, count, third);
    kernels.xor_into(first, second, count * kBlock + 3);
    kernels.xor_where(first, second, 0, third, count, kBlock);
    kernels.xor_where(first, second, 3 * kBlock, third, count, 3 * kBlock);
    kernels.select(first, third, count, 2 * kBlock, second);
    kernels.copy_blocks(first, 3 * kBlock, second, kBlock, count);
    fourth[0] = static_cast<uint8_t>(kernels.difference(first, second, count * kBlock + 3));
    kernels.lowest_bits(first, count, second);
    kernels.leaky_and(LeakyAnds{first, first, 0, count * kLeakyStep, first, second, third, fourth});
    for (const size_t chunk_bits : {size_t{1}, size_t{2}, size_t{5}}) {
        kernels.sum_leaves(LeafSums{first, chunk_bits, 0, second, third, fourth, count * kBlock});
    }
    sha256_batch(ShaBatch{kPublic, 0, 1, first, 9 * count, count, second}, 0);
    return kernels.xor_gathered(Gathering{first, 3, bytes_of(kIndexes), 3, second, count * kBlock});
}

// The check must be able to fail.
bool notices_a_leak() {
    const auto before = VALGRIND_COUNT_ERRORS;
    mark_secret();
    const volatile uint8_t* table = second;
    third[0] = table[first[0]];
    return VALGRIND_COUNT_ERRORS > before;
}

}  // namespace
}  // namespace garblekit

int main() {
    const garblekit::Kernels& kernels = garblekit::kernels_for(garblekit::kAes);
    const bool ran =
        garblekit::run_gates(kernels) && garblekit::run_vectors(kernels, 1) && garblekit::run_vectors(kernels, 22);
    const bool clean = ran && VALGRIND_COUNT_ERRORS == 0;
    (void)std::fputs("One leak follows on purpose.\n", stderr);
    const bool passed = garblekit::notices_a_leak() && clean;
    std::puts(passed ? "No branch or address in the kernels depends on a secret." : "The check has FAILED.");
    return passed ? 0 : 1;
}
