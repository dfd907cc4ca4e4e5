# What the host's build and the cross build share: the kernels' files, and the instructions that each may use.
set(COMMON_FLAGS -fno-exceptions -fno-rtti -fstack-protector-strong
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wmissing-declarations)
if(STRICT)
  list(APPEND COMMON_FLAGS -Werror)
endif()

set(COMMON_SOURCES bridge.cpp bridge_shares.cpp sha256.cpp)
set(SOURCES_x86_64 ${COMMON_SOURCES} x86_64/cpu.cpp x86_64/sha256_ni.cpp x86_64/sha256_avx512.cpp
  x86_64/isa_aesni.cpp x86_64/isa_vaes.cpp x86_64/isa_vaes512.cpp)
set(SOURCES_aarch64 ${COMMON_SOURCES} arm64/cpu.cpp arm64/sha256_neon.cpp arm64/isa_neon.cpp)

# Only these files may use more than the baseline, and cpu.cpp decides at run time which are called.
set(FLAGS_isa_aesni -msse4.1 -maes -mpclmul)
set(FLAGS_isa_vaes ${FLAGS_isa_aesni} -mavx2 -mvaes -mvpclmulqdq)
set(FLAGS_isa_vaes512 ${FLAGS_isa_vaes} -mavx512f -mavx512bw -mavx512dq -mavx512vl ${EVEX_FLAG})
set(FLAGS_sha256_avx512 ${FLAGS_isa_vaes512})
set(FLAGS_sha256_ni -msse4.1 -msha)
set(FLAGS_isa_neon ${ARM_CRYPTO_FLAG})
set(FLAGS_sha256_neon ${ARM_CRYPTO_FLAG})
