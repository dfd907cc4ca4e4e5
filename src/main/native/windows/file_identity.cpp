// The JNI entry of WindowsFiles.
#include <jni.h>
#include <windows.h>

#include "io_garblekit_kernel_jni_WindowsFiles.h"

JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_WindowsFiles_identify(JNIEnv* env, jclass /*type*/,
                                                                              jcharArray path, jlongArray identity) {
    const jsize length = env->GetArrayLength(path);
    jchar* const name = env->GetCharArrayElements(path, nullptr);
    if (name == nullptr) {
        return JNI_FALSE;
    }
    HANDLE file = INVALID_HANDLE_VALUE;
    if (length > 0 && name[length - 1] == 0) {
        file = CreateFileW(reinterpret_cast<LPCWSTR>(name), FILE_READ_ATTRIBUTES,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                           FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    }
    env->ReleaseCharArrayElements(path, name, JNI_ABORT);
    if (file == INVALID_HANDLE_VALUE) {
        return JNI_FALSE;
    }
    BY_HANDLE_FILE_INFORMATION numbers{};
    FILE_BASIC_INFO times{};
    const bool known = GetFileInformationByHandle(file, &numbers) != 0 &&
                       GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) != 0;
    CloseHandle(file);
    const jlong found[] = {static_cast<jlong>(ULONGLONG{numbers.nFileIndexHigh} << 32 | numbers.nFileIndexLow),
                           times.ChangeTime.QuadPart};
    env->SetLongArrayRegion(identity, 0, 2, found);
    return known ? JNI_TRUE : JNI_FALSE;
}
