// Runs one of libOTe's coroutines on the caller's thread, with its messages handed in and out.
#pragma once

#include <coproto/Socket/BufferingSocket.h>

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

namespace garblekit {

// coproto's own framing never crosses the network: it ends the process on some malformed headers.
// It is taken off here, and made anew for what comes in.
class Exchange {
   public:
    enum class State { kSending, kWaiting, kDone, kRejected };

    coproto::Socket& socket() { return socket_; }
    void start(macoro::task<> task);

    // Throws std::bad_alloc if that is why the coroutine failed.
    State state();

    size_t next_size() const { return outbound_.front().size(); }
    void take(std::span<uint8_t> message);

    // Leaves the state kWaiting only if libOTe expects exactly so many bytes.
    void announce(uint32_t size);
    void feed(std::span<uint8_t> message);

    // Ends the coroutine. If that fails, destroying this or what the coroutine uses would end the process.
    bool stop() noexcept;

   private:
    void collect();
    size_t awaited() const;
    bool is_ready() const { return !task_.handle() || task_.is_ready(); }

    coproto::BufferingSocket socket_;
    macoro::eager_task<> task_;
    std::deque<std::vector<uint8_t>> outbound_;
    size_t announced_ = 0;
    bool greeted_ = false;
    bool settled_ = false;
    bool rejected_ = false;
};

}  // namespace garblekit
