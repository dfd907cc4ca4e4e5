#include "exchange.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace garblekit {
namespace {

using coproto::internal::ControlBlock;
using coproto::internal::Header;

// Any number will do, since there is only one fork.
constexpr uint32_t kFork = 1;

template <class T>
std::span<uint8_t> bytes_of(T& value) {
    return {reinterpret_cast<uint8_t*>(&value), sizeof(value)};
}

std::span<const uint8_t> cut(std::span<const uint8_t>& rest, size_t size) {
    if (size > rest.size()) {
        throw std::logic_error("coproto's framing has changed");
    }
    const auto front = rest.first(size);
    rest = rest.subspan(size);
    return front;
}

}  // namespace

void Exchange::start(macoro::task<> task) {
    task_ = std::move(task) | macoro::make_eager();
    collect();
}

Exchange::State Exchange::state() {
    if (is_ready() && !settled_) {
        settled_ = true;
        rejected_ = true;
        try {
            macoro::sync_wait(std::move(task_));
            rejected_ = false;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception&) {
            // libOTe does not tell a failed check from a message of the wrong size.
        }
    }
    if (rejected_) {
        return State::kRejected;
    }
    if (!outbound_.empty()) {
        return State::kSending;
    }
    return settled_ ? State::kDone : State::kWaiting;
}

void Exchange::take(std::span<uint8_t> message) {
    if (outbound_.empty() || message.size() != next_size()) {
        throw std::logic_error("there is no message of this size");
    }
    std::ranges::copy(outbound_.front(), message.begin());
    outbound_.pop_front();
}

void Exchange::announce(uint32_t size) {
    if (state() != State::kWaiting || announced_ != 0) {
        throw std::logic_error("no message is due");
    }
    // To coproto a size of zero means that a control block follows.
    if (size == 0) {
        rejected_ = true;
        return;
    }
    if (!std::exchange(greeted_, true)) {
        Header header{0, kFork};
        ControlBlock fork{};
        fork.setSessionID(socket_.mId);
        socket_.processInbound(bytes_of(header));
        socket_.processInbound(bytes_of(fork));
    }
    Header header{size, kFork};
    socket_.processInbound(bytes_of(header));
    announced_ = size;
    rejected_ = awaited() != size;
}

void Exchange::feed(std::span<uint8_t> message) {
    if (state() != State::kWaiting || message.empty() || std::exchange(announced_, 0) != message.size()) {
        throw std::logic_error("this is not the announced message");
    }
    socket_.processInbound(message);
    collect();
}

bool Exchange::stop() noexcept {
    try {
        socket_.setError(coproto::code::closed);
        return is_ready() && awaited() == 0;
    } catch (...) {
        return false;
    }
}

void Exchange::collect() {
    const std::vector<uint8_t> stream = socket_.getOutbound().value_or(std::vector<uint8_t>{});
    for (std::span<const uint8_t> rest = stream; !rest.empty();) {
        Header header{};
        std::memcpy(&header, cut(rest, sizeof(header)).data(), sizeof(header));
        const auto body = cut(rest, header.mSize == 0 ? sizeof(ControlBlock) : header.mSize);
        if (header.mSize != 0) {
            outbound_.emplace_back(body.begin(), body.end());
        }
    }
}

size_t Exchange::awaited() const {
    const auto* pending = socket_.mSock->mInbound_;
    return pending == nullptr ? 0 : pending->mData.size();
}

}  // namespace garblekit
