#pragma once

#include "buckets.h"
#include "leaky_and.h"
#include "linear.h"
#include "masked_gates.h"
#include "segment.h"
#include "softspoken.h"

namespace garblekit {

template <class V>
constexpr Kernels instantiate() noexcept {
    return {run_segment<V, Mode::kGarble>,
            run_segment<V, Mode::kEvaluate>,
            run_segment<V, Mode::kAudit>,
            run_plain<V>,
            solder<V>,
            evaluate_buckets<V>,
            xor_gathered<V>,
            trace<V>,
            run_masked<V, true>,
            run_masked<V, false>,
            sum_leaves<V>,
            lowest_bits<V>,
            leaky_and<V>,
            multiply_rows<V>,
            hash_under_keys<V>,
            aes_ctr<V>,
            hash_rows<V>,
            transpose<V>,
            gf128_sum<V>,
            xor_into<V>,
            xor_where<V>,
            select<V>,
            copy_blocks<V>,
            difference<V>};
}

}  // namespace garblekit
