#pragma once

#include "buckets.h"
#include "linear.h"
#include "segment.h"

namespace garblekit {

template <class V>
constexpr Kernels instantiate() noexcept {
    return {run_segment<V, Mode::kGarble>,
            run_segment<V, Mode::kEvaluate>,
            run_segment<V, Mode::kAudit>,
            solder<V>,
            evaluate_buckets<V>,
            xor_gathered<V>,
            multiply_rows<V>,
            hash_under_keys<V>,
            aes_ctr<V>,
            hash_rows<V>,
            transpose<V>,
            gf128_sum<V>,
            xor_into<V>,
            xor_where<V>};
}

}  // namespace garblekit
