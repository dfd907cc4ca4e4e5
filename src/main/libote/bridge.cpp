// The JNI entries for libOTe. No exception leaves them: each becomes a negative result.
#include <jni.h>

#include <stdexcept>

#include "exchange.h"
#include "io_garblekit_kernel_jni_LibOteNatives.h"
#include "roles.h"

#define ENTRY(name) JNICALL Java_io_garblekit_kernel_jni_LibOteNatives_##name
#define CONSTANT(name) io_garblekit_kernel_jni_LibOteNatives_##name

namespace {

using garblekit::Bytes;
using garblekit::Exchange;

// The exchange goes first, since its coroutine uses the role.
struct Party {
    std::unique_ptr<garblekit::Role> role;
    std::unique_ptr<Exchange> exchange;

    Exchange& running() const {
        if (!exchange) {
            throw std::logic_error("nothing is running");
        }
        return *exchange;
    }

    jint state() const {
        switch (running().state()) {
            case Exchange::State::kSending:
                return static_cast<jint>(running().next_size());
            case Exchange::State::kWaiting:
                return CONSTANT(WAITING);
            case Exchange::State::kDone:
                return CONSTANT(DONE);
            case Exchange::State::kRejected:
                break;
        }
        return CONSTANT(REJECTED);
    }

    garblekit::Role& idle() const {
        if (exchange) {
            throw std::logic_error("an extension is running");
        }
        return *role;
    }
};

Party& party_of(jlong handle) {
    return *reinterpret_cast<Party*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

Bytes bytes_of(JNIEnv* env, jobject buffer) {
    const jlong size = buffer == nullptr ? -1 : env->GetDirectBufferCapacity(buffer);
    if (size < 0) {
        throw std::logic_error("this is no direct buffer");
    }
    return {static_cast<uint8_t*>(env->GetDirectBufferAddress(buffer)), static_cast<size_t>(size)};
}

size_t count_of(jint count) {
    if (count < 1 || count > CONSTANT(MOST_AT_ONCE)) {
        throw std::logic_error("too few or too many OTs");
    }
    return static_cast<size_t>(count);
}

template <class Work>
auto guarded(Work work) noexcept -> decltype(work()) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return CONSTANT(NO_MEMORY);
    } catch (...) {
        return CONSTANT(MISUSED);
    }
}

jlong handle_of(std::unique_ptr<garblekit::Role> role) {
    return reinterpret_cast<jlong>(new Party{std::move(role), nullptr});
}

}  // namespace

extern "C" {

JNIEXPORT jint ENTRY(interfaceVersion)(JNIEnv*, jclass) {
    return CONSTANT(INTERFACE_VERSION);
}

JNIEXPORT jlong ENTRY(newSoftSpoken)(JNIEnv* env, jclass, jboolean sends, jobject seed) {
    return guarded([&] { return handle_of(garblekit::make_soft_spoken(sends != 0, bytes_of(env, seed))); });
}

JNIEXPORT jlong ENTRY(newSilent)(JNIEnv* env, jclass, jboolean sends, jobject seed, jint count) {
    return guarded([&] { return handle_of(garblekit::make_silent(sends != 0, bytes_of(env, seed), count_of(count))); });
}

JNIEXPORT jint ENTRY(baseOts)(JNIEnv*, jclass, jlong handle) {
    return guarded([&] { return static_cast<jint>(party_of(handle).idle().base_ots()); });
}

JNIEXPORT jint ENTRY(sampleBaseChoices)(JNIEnv* env, jclass, jlong handle, jobject choices) {
    return guarded([&]() -> jint {
        party_of(handle).idle().sample_base_choices(bytes_of(env, choices));
        return CONSTANT(DONE);
    });
}

JNIEXPORT jint ENTRY(setBaseOts)(JNIEnv* env, jclass, jlong handle, jobject keys, jobject delta) {
    return guarded([&]() -> jint {
        party_of(handle).idle().set_base_ots(bytes_of(env, keys), bytes_of(env, delta));
        return CONSTANT(DONE);
    });
}

JNIEXPORT jint ENTRY(start)(JNIEnv* env, jclass, jlong handle, jint count, jobject choices) {
    return guarded([&] {
        Party& party = party_of(handle);
        auto exchange = std::make_unique<Exchange>();
        macoro::task<> task = party.idle().extend(count_of(count), bytes_of(env, choices), exchange->socket());
        party.exchange = std::move(exchange);
        party.running().start(std::move(task));
        return party.state();
    });
}

JNIEXPORT jint ENTRY(take)(JNIEnv* env, jclass, jlong handle, jobject message) {
    return guarded([&] {
        party_of(handle).running().take(bytes_of(env, message));
        return party_of(handle).state();
    });
}

JNIEXPORT jint ENTRY(announce)(JNIEnv*, jclass, jlong handle, jint size) {
    return guarded([&] {
        party_of(handle).running().announce(static_cast<uint32_t>(size));
        return party_of(handle).state();
    });
}

JNIEXPORT jint ENTRY(feed)(JNIEnv* env, jclass, jlong handle, jobject message) {
    return guarded([&] {
        party_of(handle).running().feed(bytes_of(env, message));
        return party_of(handle).state();
    });
}

JNIEXPORT jint ENTRY(finish)(JNIEnv* env, jclass, jlong handle, jobject rows, jobject choices) {
    return guarded([&]() -> jint {
        Party& party = party_of(handle);
        if (party.state() != CONSTANT(DONE) || !party.running().stop()) {
            return CONSTANT(MISUSED);
        }
        party.exchange.reset();
        party.role->finish(bytes_of(env, rows), bytes_of(env, choices));
        return CONSTANT(DONE);
    });
}

JNIEXPORT jboolean ENTRY(free)(JNIEnv*, jclass, jlong handle) {
    Party& party = party_of(handle);
    if (party.exchange && !party.exchange->stop()) {
        return JNI_FALSE;
    }
    delete &party;
    return JNI_TRUE;
}

}  // extern "C"
