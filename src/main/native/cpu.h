#pragma once

namespace garblekit {

// The same numbers stand in InstructionSet.java.
enum Feature : int { kAesni = 1, kVaes = 2, kVaes512 = 4, kShaNi = 8 };

// The features that both the processor and the operating system support.
int detect_features();

}  // namespace garblekit
