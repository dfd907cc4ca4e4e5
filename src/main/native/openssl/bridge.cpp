// The JNI entries of the curve. Each returns false if an array has the wrong size, a point is not on
// the curve, or OpenSSL fails.
#include <jni.h>
#include <openssl/crypto.h>

#include "curve.h"
#include "io_garblekit_kernel_jni_OpenSslNatives.h"

namespace {

using garblekit::Curve;
using garblekit::kPointBytes;
using garblekit::kScalarBytes;
using garblekit::kUniformBytes;

// A copy of a Java array, which is wiped when the call ends.
template <size_t Size>
class Bytes {
   public:
    Bytes(JNIEnv* env, jbyteArray array)
        : env_(env), array_(array), fits_(array != nullptr && env->GetArrayLength(array) == Size) {
        if (fits_) {
            env->GetByteArrayRegion(array, 0, Size, bytes_);
        }
    }
    ~Bytes() { OPENSSL_cleanse(bytes_, Size); }
    Bytes(const Bytes&) = delete;
    Bytes& operator=(const Bytes&) = delete;

    bool fits() const { return fits_; }
    uint8_t* data() { return reinterpret_cast<uint8_t*>(bytes_); }
    void copy_back() { env_->SetByteArrayRegion(array_, 0, Size, bytes_); }

   private:
    JNIEnv* env_;
    jbyteArray array_;
    bool fits_;
    jbyte bytes_[Size] = {};
};

using Point = Bytes<kPointBytes>;

template <class Step>
jboolean give(JNIEnv* env, bool arguments_fit, jbyteArray result, Step step) {
    Point encoding(env, result);
    Curve curve;
    if (!arguments_fit || !encoding.fits() || !curve.write(step(curve), encoding.data())) {
        return JNI_FALSE;
    }
    encoding.copy_back();
    return JNI_TRUE;
}

}  // namespace

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* /*vm*/, void* /*reserved*/) {
    return garblekit::open_curve() ? JNI_VERSION_1_8 : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM* /*vm*/, void* /*reserved*/) {
    garblekit::close_curve();
}

JNIEXPORT jint JNICALL Java_io_garblekit_kernel_jni_OpenSslNatives_interfaceVersion(JNIEnv* /*env*/, jclass /*type*/) {
    return io_garblekit_kernel_jni_OpenSslNatives_INTERFACE_VERSION;
}

JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_OpenSslNatives_isOnCurve(JNIEnv* env, jclass /*type*/,
                                                                                 jbyteArray point) {
    Point encoding(env, point);
    Curve curve;
    curve.read(encoding.data());
    return encoding.fits() && curve.sound() ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_OpenSslNatives_multiplyGenerator(JNIEnv* env, jclass /*type*/,
                                                                                         jbyteArray scalar,
                                                                                         jbyteArray product) {
    Bytes<kScalarBytes> secret(env, scalar);
    return give(env, secret.fits(), product, [&](Curve& curve) { return curve.multiply(nullptr, secret.data()); });
}

JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_OpenSslNatives_multiply(JNIEnv* env, jclass /*type*/,
                                                                                jbyteArray point, jbyteArray scalar,
                                                                                jbyteArray product) {
    Point base(env, point);
    Bytes<kScalarBytes> secret(env, scalar);
    return give(env, base.fits() && secret.fits(), product,
                [&](Curve& curve) { return curve.multiply(curve.read(base.data()), secret.data()); });
}

JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_OpenSslNatives_add(JNIEnv* env, jclass /*type*/, jbyteArray a,
                                                                           jbyteArray b, jboolean subtracts,
                                                                           jbyteArray sum) {
    Point left(env, a);
    Point right(env, b);
    return give(env, left.fits() && right.fits(), sum, [&](Curve& curve) {
        EC_POINT* second = curve.read(right.data());
        return curve.add(curve.read(left.data()), subtracts == JNI_TRUE ? curve.negate(second) : second);
    });
}

JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_OpenSslNatives_mapToCurve(JNIEnv* env, jclass /*type*/,
                                                                                  jbyteArray uniform,
                                                                                  jbyteArray point) {
    Bytes<2 * kUniformBytes> bytes(env, uniform);
    return give(env, bytes.fits(), point, [&](Curve& curve) {
        return curve.add(curve.map(bytes.data()), curve.map(bytes.data() + kUniformBytes));
    });
}
