// libOTe's four parties behind one interface. Each makes correlated OTs: the sender gets rows q, and
// the receiver q, or q XOR Δ where its choice is 1. Hashing them is left to Java.
#pragma once

#include <coproto/Socket/Socket.h>

#include <cstdint>
#include <memory>
#include <span>

namespace garblekit {

using Bytes = std::span<uint8_t>;

// Every method throws std::logic_error for an argument of the wrong size, or a call out of order.
class Role {
   public:
    virtual ~Role() = default;

    virtual size_t base_ots() const = 0;

    // Only Silent OT's receiver has its base choices made for it.
    virtual void sample_base_choices(Bytes choices);

    // The keys are a pair at the base OTs' sender. The bits are an extension sender's Δ.
    virtual void set_base_ots(Bytes keys, Bytes delta) = 0;

    // Only SoftSpoken's receiver gives its choices.
    virtual macoro::task<> extend(size_t count, Bytes choices, coproto::Socket& socket) = 0;

    // Only Silent OT's receiver gets its choices.
    virtual void finish(Bytes rows, Bytes choices) = 0;
};

std::unique_ptr<Role> make_soft_spoken(bool sends, Bytes seed);

// It serves one call of extend, for so many OTs.
std::unique_ptr<Role> make_silent(bool sends, Bytes seed, size_t count);

}  // namespace garblekit
