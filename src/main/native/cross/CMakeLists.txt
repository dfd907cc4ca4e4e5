# Builds the kernels for every platform with Zig's C++ compiler, which brings each platform's headers along.
# Maven runs this under -Pall-platforms, and passes JAVA_HOME, JNI_HEADERS, CLASSES and STRICT.
cmake_minimum_required(VERSION 3.16)
project(garblekit-cross LANGUAGES NONE)

# Python's package of Zig installs no command.
find_program(ZIG_COMMAND zig)
set(ZIG python3 -m ziglang)
if(ZIG_COMMAND)
  set(ZIG ${ZIG_COMMAND})
endif()
execute_process(COMMAND ${ZIG} version RESULT_VARIABLE zig_failed OUTPUT_QUIET ERROR_QUIET)
if(zig_failed)
  message(FATAL_ERROR "The kernels for all platforms need Zig 0.14: pip install ziglang==0.14.1")
endif()

set(ARM_CRYPTO_FLAG -mcpu=baseline+aes+sha2)
set(EVEX_FLAG -mevex512)
get_filename_component(NATIVE .. ABSOLUTE)
include(${NATIVE}/sources.cmake)
file(GLOB HEADERS ${NATIVE}/*.h ${NATIVE}/*/*.h ${JNI_HEADERS}/*.h)

# The host's jni_md.h has the right types for all of these platforms.
set(COMPILE ${ZIG} c++ -c -std=c++17 -O3 -g0 -fPIC -fvisibility=hidden -I${NATIVE} -isystem ${JNI_HEADERS}
  -isystem ${JAVA_HOME}/include -isystem ${JAVA_HOME}/include/linux -isystem ${JAVA_HOME}/include/darwin)

function(add_platform platform target file)
  cmake_parse_arguments(EXTRA "" "" "SOURCES;COMPILE;LINK" ${ARGN})
  string(REGEX MATCH "^[^-]+" processor ${target})
  foreach(source ${SOURCES_${processor}} ${EXTRA_SOURCES})
    get_filename_component(name ${source} NAME_WE)
    set(object ${CMAKE_BINARY_DIR}/${platform}-${name}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${NATIVE}/${source} ${HEADERS} VERBATIM
      COMMAND ${COMPILE} -target ${target} ${COMMON_FLAGS} ${FLAGS_${name}} ${EXTRA_COMPILE}
        ${NATIVE}/${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()
  set(folder ${CLASSES}/io/garblekit/kernel/jni/${platform})
  add_custom_command(OUTPUT ${folder}/${file} DEPENDS ${objects} VERBATIM
    COMMAND ${ZIG} cc -shared -s -O3 -target ${target} ${EXTRA_LINK} ${objects} -o ${platform}-${file}
    COMMAND ${CMAKE_COMMAND} -E copy ${platform}-${file} ${folder}/${file})
  add_custom_target(${platform} ALL DEPENDS ${folder}/${file})
  set(OBJECTS_${platform} ${objects} PARENT_SCOPE)
endfunction()

# These name no C library, and take memcpy and the like from the JVM's. So one file serves under glibc and under musl.
set(ANY_LIBC -nostdlib -rtlib=none -Wl,-z,relro,-z,now,-z,noexecstack)
add_platform(linux-x86_64 x86_64-linux-gnu.2.17 libgarblekit.so LINK ${ANY_LIBC})
add_platform(linux-aarch64 aarch64-linux-gnu.2.17 libgarblekit.so LINK ${ANY_LIBC})
add_platform(macos-aarch64 aarch64-macos.11.0 libgarblekit.dylib)
add_platform(windows-x86_64 x86_64-windows-gnu garblekit.dll
  SOURCES windows/file_identity.cpp COMPILE "-DJNIEXPORT=__declspec(dllexport)")

# Another compiler may turn masks into branches, so its objects are checked too. It needs Valgrind, on x86-64 Linux.
add_custom_target(check-constant-time VERBATIM
  COMMAND ${COMPILE} -target x86_64-linux-gnu.2.17 -fno-exceptions -idirafter /usr/include
    ${NATIVE}/../../test/native/constant_time.cpp -o constant-time.o
  COMMAND ${ZIG} cc -s -O3 -target x86_64-linux-gnu.2.17 constant-time.o ${OBJECTS_linux-x86_64} -o constant-time
  COMMAND valgrind --quiet ./constant-time)
add_dependencies(check-constant-time linux-x86_64)
