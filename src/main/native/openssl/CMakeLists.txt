# A library of its own, so that the kernels still load on a machine without this OpenSSL.
find_package(OpenSSL 3 COMPONENTS Crypto)
if(NOT OpenSSL_FOUND)
  message(WARNING "OpenSSL 3 and its headers were not found. Base OTs will use Bouncy Castle, which is slower.")
  return()
endif()

add_jni_library(garblekit-openssl bridge.cpp curve.cpp)
target_link_libraries(garblekit-openssl PRIVATE OpenSSL::Crypto)
