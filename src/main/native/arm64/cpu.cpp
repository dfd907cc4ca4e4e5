#include "cpu.h"

#ifdef __linux__
#include <sys/auxv.h>
#endif

namespace garblekit {

int detect_features() {
#ifdef __APPLE__
    // Every Apple processor has them.
    return kAes | kSha;
#else
    const auto has = [](unsigned long wanted) { return (getauxval(AT_HWCAP) & wanted) == wanted; };
    return (has(HWCAP_AES | HWCAP_PMULL) ? kAes : 0) | (has(HWCAP_SHA2) ? kSha : 0);
#endif
}

}  // namespace garblekit
