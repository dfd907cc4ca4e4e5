#pragma once

#include "kernels.h"

namespace garblekit {

extern const Kernels kAesniKernels;
extern const Kernels kVaesKernels;
extern const Kernels kVaes512Kernels;

}  // namespace garblekit
