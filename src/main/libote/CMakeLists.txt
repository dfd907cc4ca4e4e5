# Maven's libote profile runs this after javac, and passes JAVA_HOME, JNI_HEADERS, CLASSES and STRICT.
cmake_minimum_required(VERSION 3.20)
project(garblekit_libote LANGUAGES CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  message(FATAL_ERROR "The libOTe adapter needs Linux on x86-64.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(libOTe QUIET COMPONENTS softspoken_ot silentot pic)
if(NOT libOTe_FOUND)
  message(FATAL_ERROR "No libOTe with SoftSpoken, Silent OT and position-independent code was found. "
    "Name the folder that it is installed in with -Dlibote.prefix; see docs/libote.md.")
endif()

get_target_property(BUILT_AS oc::libOTe IMPORTED_CONFIGURATIONS)
if(NOT BUILT_AS MATCHES "^(RELEASE|RELWITHDEBINFO|MINSIZEREL)$")
  message(FATAL_ERROR "libOTe must be a release build only, not ${BUILT_AS}: a peer can trip its assertions.")
endif()

set(OUTPUT "${CLASSES}/io/garblekit/kernel/jni/linux-x86_64")
add_library(garblekit-libote SHARED bridge.cpp exchange.cpp roles.cpp)
target_include_directories(garblekit-libote SYSTEM PRIVATE
  "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux" "${JNI_HEADERS}")
target_link_libraries(garblekit-libote PRIVATE oc::libOTe)
target_compile_options(garblekit-libote PRIVATE
  -fstack-protector-strong -Wall -Wextra -Wshadow -Wconversion $<$<BOOL:${STRICT}>:-Werror>)
# libOTe needs a newer C++ runtime than the JVM's host may have.
target_link_options(garblekit-libote PRIVATE
  -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,-z,defs,-z,relro,-z,now,-z,noexecstack)
set_target_properties(garblekit-libote PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  SKIP_BUILD_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY "${OUTPUT}")

# libOTe is compiled for one processor. Java reads this first, since even loading could crash on another.
get_target_property(OPTIONS oc::cryptoTools INTERFACE_COMPILE_OPTIONS)
string(REGEX MATCHALL "-m[a-z0-9.]+" FLAGS "${OPTIONS}")
string(REPLACE ";" " " FLAGS "${FLAGS}")
file(WRITE "${OUTPUT}/libgarblekit-libote.flags" "${FLAGS}\n")
