// What the JNI entries share. Each derives its sizes from those of its buffers, checks them, and returns false
// instead of touching memory outside. The Java side turns false into an exception.
#pragma once

#include <jni.h>

#include <initializer_list>

#include "cpu.h"
#include "io_garblekit_kernel_jni_Natives.h"
#include "kernels.h"

namespace garblekit::jni {

// Written once, while the library loads.
inline int supported_features = 0;
inline jfieldID buffer_memory = nullptr;
inline jfieldID buffer_start = nullptr;
inline jfieldID buffer_size = nullptr;
inline jfieldID direct_address = nullptr;
inline jfieldID direct_capacity = nullptr;

struct Span {
    uint8_t* data;
    size_t size;
};

// Collects the arguments of one call and whether all of them are sound.
class Call {
   public:
    Call(JNIEnv* env, jint features) : env_(env), features_(features) {
        require((features & kAes) != 0 && (features & ~supported_features) == 0);
    }

    // The range of a Buffer.
    Span span(jobject buffer) {
        if (!require(buffer != nullptr)) {
            return {nullptr, 0};
        }
        // Reading these fields, as the JVM itself does, is several times quicker than GetDirectBufferAddress.
        jobject memory = env_->GetObjectField(buffer, buffer_memory);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        auto* const data = reinterpret_cast<uint8_t*>(env_->GetLongField(memory, direct_address));
        const size_t capacity = count(env_->GetIntField(memory, direct_capacity));
        const size_t start = count(env_->GetIntField(buffer, buffer_start));
        const size_t size = count(env_->GetIntField(buffer, buffer_size));
        return require(data != nullptr && start + size <= capacity) ? Span{data + start, size} : Span{nullptr, 0};
    }

    // All of a direct ByteBuffer.
    Span direct_span(jobject buffer) {
        const jlong capacity = buffer == nullptr ? -1 : env_->GetDirectBufferCapacity(buffer);
        void* address = capacity < 0 ? nullptr : env_->GetDirectBufferAddress(buffer);
        if (!require(address != nullptr)) {
            return {nullptr, 0};
        }
        return {static_cast<uint8_t*>(address), static_cast<size_t>(capacity)};
    }

    size_t count(jint value) { return require(value >= 0) ? static_cast<size_t>(value) : 0; }

    // The size of each of `parts` equal parts, which must be a multiple of `unit`.
    size_t part_size(Span whole, size_t parts, size_t unit) {
        const size_t size = parts == 0 ? 0 : whole.size / parts;
        require(size * parts == whole.size && size % unit == 0);
        return size;
    }

    size_t items(Span whole, size_t item_size) {
        require(whole.size % item_size == 0);
        return whole.size / item_size;
    }

    bool require(bool condition) {
        sound_ = sound_ && condition;
        return sound_;
    }

    // Gates that overwrote their own code would get past its check, so it must lie apart from what they write.
    Code code(Span words, size_t slots, size_t most_ands, std::initializer_list<Span> written) {
        require(slots >= kReservedSlots);
        const auto code_start = reinterpret_cast<uintptr_t>(words.data);
        for (const Span other : written) {
            const auto other_start = reinterpret_cast<uintptr_t>(other.data);
            require(code_start + words.size <= other_start || other_start + other.size <= code_start);
        }
        return {words.data, items(words, sizeof(uint32_t)), slots, most_ands};
    }

    // Runs the loop only if every check has held. The loop may fail a check of its own.
    template <class F>
    jboolean run(F loop) {
        if (sound_) {
            loop();
        }
        return sound_ ? JNI_TRUE : JNI_FALSE;
    }

    const Kernels& kernels() const { return kernels_for(features_); }

   private:
    JNIEnv* env_;
    jint features_;
    bool sound_ = true;
};

}  // namespace garblekit::jni

// Declares a method of Natives. Each takes the chosen processor features, and then its own arguments.
#define KERNEL_ENTRY(name, ...)                                                                          \
    JNIEXPORT jboolean JNICALL Java_io_garblekit_kernel_jni_Natives_##name(JNIEnv* env, jclass /*type*/, \
                                                                           jint features, __VA_ARGS__)
