#include "cpu.h"

#include <cpuid.h>

#include "instruction_sets.h"

namespace garblekit {
namespace {

constexpr unsigned kYmmState = 0x06;
constexpr unsigned kZmmState = 0xe6;

bool has(unsigned word, unsigned bits) {
    return (word & bits) == bits;
}

// The register files that the operating system saves on a context switch.
unsigned saved_state() {
    unsigned low = 0;
    unsigned high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

}  // namespace

int detect_features() {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (__get_cpuid(1, &a, &b, &c, &d) == 0 || !has(c, bit_SSSE3 | bit_SSE4_1 | bit_AES | bit_PCLMUL)) {
        return 0;
    }
    const unsigned state = has(c, bit_OSXSAVE | bit_AVX) ? saved_state() : 0;
    int features = kAes;
    if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0) {
        return features;
    }
    if (has(b, bit_SHA)) {
        features |= kSha;
    }
    if (has(state, kYmmState) && has(b, bit_AVX2) && has(c, bit_VAES | bit_VPCLMULQDQ)) {
        features |= kVaes;
        if (has(state, kZmmState) && has(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL)) {
            features |= kVaes512;
        }
    }
    return features;
}

const Kernels& kernels_for(int features) {
    if ((features & kVaes512) != 0) {
        return kVaes512Kernels;
    }
    return (features & kVaes) != 0 ? kVaesKernels : kAesniKernels;
}

}  // namespace garblekit
