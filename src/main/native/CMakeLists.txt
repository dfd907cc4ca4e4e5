# Maven runs this after javac, and passes JAVA_HOME, JNI_HEADERS, CLASSES, STRICT and SANITIZE.
cmake_minimum_required(VERSION 3.16)
project(garblekit LANGUAGES C CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  message(WARNING "The native kernels need Linux on x86-64. This build will use portable Java.")
  return()
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The library uses no C++ runtime, so it does not depend on the libstdc++ of the build machine.
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")

function(add_jni_library name)
  add_library(${name} SHARED ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE
    "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux" "${JNI_HEADERS}")
  target_compile_options(${name} PRIVATE
    -fno-exceptions -fno-rtti -fstack-protector-strong
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wmissing-declarations
    $<$<BOOL:${STRICT}>:-Werror>)
  target_link_options(${name} PRIVATE -Wl,-z,defs,-z,relro,-z,now,-z,noexecstack)
  if(SANITIZE)
    target_compile_options(${name} PRIVATE -O2 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=address,undefined)
  endif()
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE C
    CXX_VISIBILITY_PRESET hidden
    SKIP_BUILD_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY "${CLASSES}/io/garblekit/kernel/jni/linux-x86_64")
endfunction()

if(SANITIZE)
  # The JVM must load this runtime before anything else.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE ASAN OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(CREATE_LINK "${ASAN}" "${CMAKE_BINARY_DIR}/libasan.so" SYMBOLIC)
endif()

add_jni_library(garblekit
  bridge.cpp bridge_shares.cpp cpu.cpp sha256.cpp sha256_ni.cpp sha256_avx512.cpp
  isa_aesni.cpp isa_vaes.cpp isa_vaes512.cpp)

# Only these files may use more than baseline x86-64; cpu.cpp decides at run time which are called.
set(AESNI -msse4.1 -maes -mpclmul)
set(VAES ${AESNI} -mavx2 -mvaes -mvpclmulqdq)
set(VAES512 ${VAES} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
set_source_files_properties(isa_aesni.cpp PROPERTIES COMPILE_OPTIONS "${AESNI}")
set_source_files_properties(isa_vaes.cpp PROPERTIES COMPILE_OPTIONS "${VAES}")
set_source_files_properties(isa_vaes512.cpp sha256_avx512.cpp PROPERTIES COMPILE_OPTIONS "${VAES512}")
set_source_files_properties(sha256_ni.cpp PROPERTIES COMPILE_OPTIONS "-msse4.1;-msha")

add_subdirectory(openssl)

# On request only, since it needs Valgrind. It links the very objects that are shipped.
add_executable(constant-time EXCLUDE_FROM_ALL ../../test/native/constant_time.cpp $<TARGET_OBJECTS:garblekit>)
target_include_directories(constant-time PRIVATE .)
target_compile_options(constant-time PRIVATE -fno-exceptions -Wall -Wextra $<$<BOOL:${STRICT}>:-Werror>)
set_target_properties(constant-time PROPERTIES LINKER_LANGUAGE C)
add_custom_target(check-constant-time COMMAND valgrind --quiet $<TARGET_FILE:constant-time>)
