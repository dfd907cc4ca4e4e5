#include "roles.h"

#include <libOTe/TwoChooseOne/Silent/SilentOtExtReceiver.h>
#include <libOTe/TwoChooseOne/Silent/SilentOtExtSender.h>
#include <libOTe/TwoChooseOne/SoftSpokenOT/SoftSpokenMalOtExt.h>

#include <bit>
#include <cstring>
#include <stdexcept>

namespace garblekit {
namespace {

using oc::block;
using Pair = std::array<block, 2>;

// SoftSpoken's k: a quarter of the traffic of IKNP, for about twice its AES calls.
constexpr size_t kFieldBits = 4;
constexpr bool kHashed = false;
constexpr size_t kThreads = 1;

// libOTe ignores this argument, which is the code's expansion.
constexpr size_t kScaler = 2;

void require(bool sound) {
    if (!sound) {
        throw std::logic_error("a wrong size, or a call out of order");
    }
}

block to_block(Bytes bytes) {
    require(bytes.size() == sizeof(block));
    block value;
    std::memcpy(value.data(), bytes.data(), sizeof(block));
    return value;
}

// Aligned as libOTe demands, and wiped.
template <class T>
class Secrets {
   public:
    Secrets() = default;
    Secrets(const Secrets&) = delete;
    Secrets& operator=(const Secrets&) = delete;
    ~Secrets() { wipe(); }

    std::span<T> resize(size_t count) {
        wipe();
        items_.resize(count);
        return all();
    }

    std::span<T> all() { return {items_.data(), items_.size()}; }

    void wipe() {
        if (items_.size() != 0) {
            explicit_bzero(items_.data(), all().size_bytes());
        }
    }

   private:
    oc::AlignedUnVector<T> items_;
};

std::span<block> read_keys(Bytes keys, size_t count, Secrets<block>& into) {
    require(keys.size() == count * sizeof(block));
    std::memcpy(static_cast<void*>(into.resize(count).data()), keys.data(), keys.size());
    return into.all();
}

// Java has all keys for choice 0 first, and libOTe has pairs.
std::span<Pair> read_keys(Bytes keys, size_t count, Secrets<Pair>& into) {
    require(keys.size() == count * sizeof(Pair));
    const auto key = [&](size_t index) { return to_block(keys.subspan(index * sizeof(block), sizeof(block))); };
    const std::span<Pair> pairs = into.resize(count);
    for (size_t i = 0; i < count; i++) {
        pairs[i] = {key(i), key(count + i)};
    }
    return pairs;
}

void move_out(Secrets<block>& made, Bytes rows) {
    require(!rows.empty() && rows.size() == made.all().size_bytes());
    std::memcpy(rows.data(), made.all().data(), rows.size());
    made.wipe();
}

void wipe(oc::BitVector& bits) {
    if (bits.size() != 0) {
        explicit_bzero(bits.data(), bits.sizeBytes());
    }
}

void copy_out(const oc::BitVector& bits, Bytes packed) {
    require(!packed.empty() && packed.size() == bits.sizeBytes());
    std::memcpy(packed.data(), bits.data(), packed.size());
}

// Without base OTs libOTe would quietly run its own, so each extend checks for them.
template <class Party>
class Seeded : public Role {
   public:
    explicit Seeded(Bytes seed) : prng_(to_block(seed)) {}

   protected:
    oc::PRNG prng_;
    Party party_;
};

class SoftSpokenSender final : public Seeded<oc::SoftSpokenMalOtSender> {
   public:
    explicit SoftSpokenSender(Bytes seed) : Seeded(seed) { party_.init(kFieldBits, kHashed, kThreads); }

    size_t base_ots() const override { return party_.baseOtCount(); }

    void set_base_ots(Bytes keys, Bytes delta) override {
        require(8 * delta.size() == base_ots());
        Secrets<block> chosen;
        party_.setBaseOts(read_keys(keys, base_ots(), chosen), oc::BitVector(delta.data(), base_ots()));
    }

    macoro::task<> extend(size_t count, Bytes /*choices*/, coproto::Socket& socket) override {
        require(party_.hasBaseOts());
        return party_.send(pairs_.resize(count), prng_, socket);
    }

    void finish(Bytes rows, Bytes /*choices*/) override {
        require(2 * rows.size() == pairs_.all().size_bytes());
        for (size_t i = 0; i < pairs_.all().size(); i++) {
            std::memcpy(&rows[i * sizeof(block)], pairs_.all()[i].data(), sizeof(block));
        }
        pairs_.wipe();
    }

   private:
    Secrets<Pair> pairs_;
};

class SoftSpokenReceiver final : public Seeded<oc::SoftSpokenMalOtReceiver> {
   public:
    explicit SoftSpokenReceiver(Bytes seed) : Seeded(seed) { party_.init(kFieldBits, kHashed, kThreads); }

    size_t base_ots() const override { return party_.baseOtCount(); }

    void set_base_ots(Bytes keys, Bytes /*delta*/) override {
        Secrets<Pair> pairs;
        party_.setBaseOts(read_keys(keys, base_ots(), pairs));
    }

    macoro::task<> extend(size_t count, Bytes choices, coproto::Socket& socket) override {
        require(party_.hasBaseOts() && 8 * choices.size() == count);
        choices_ = oc::BitVector(choices.data(), count);
        return party_.receive(choices_, rows_.resize(count), prng_, socket);
    }

    void finish(Bytes rows, Bytes /*choices*/) override {
        wipe(choices_);
        move_out(rows_, rows);
    }

   private:
    oc::BitVector choices_;
    Secrets<block> rows_;
};

template <class Party>
class Silent : public Seeded<Party> {
   public:
    Silent(Bytes seed, size_t count) : Seeded<Party>(seed), count_(count) {
        this->party_.configure(count, kScaler, kThreads, oc::SilentSecType::Malicious);
        // In a tree that is not full, a receiver could puncture a leaf that does not exist, and learn Δ unnoticed.
        require(std::has_single_bit(this->party_.mSizePer));
        base_ots_ = this->party_.baseCount().mBaseOtCount;
    }

    size_t base_ots() const override { return base_ots_; }

   protected:
    std::span<block> rows_for(size_t count) {
        require(count == std::exchange(count_, 0) && this->party_.hasBaseCors());
        return rows_.resize(count);
    }

    Secrets<block> rows_;

   private:
    size_t count_;
    size_t base_ots_ = 0;
};

class SilentSender final : public Silent<oc::SilentOtExtSender> {
   public:
    using Silent::Silent;

    void set_base_ots(Bytes keys, Bytes delta) override {
        Secrets<Pair> pairs;
        party_.setBaseCors(read_keys(keys, base_ots(), pairs), {}, to_block(delta));
    }

    macoro::task<> extend(size_t count, Bytes /*choices*/, coproto::Socket& socket) override {
        return party_.silentSend(party_.mDelta, rows_for(count), prng_, socket);
    }

    void finish(Bytes rows, Bytes /*choices*/) override { move_out(rows_, rows); }
};

class SilentReceiver final : public Silent<oc::SilentOtExtReceiver> {
   public:
    using Silent::Silent;

    // The first name the noise's positions, and the rest blind the check.
    void sample_base_choices(Bytes choices) override {
        choices_ = party_.sampleBaseChoiceBits(prng_);
        while (choices_.size() < base_ots()) {
            choices_.pushBack(prng_.getBit());
        }
        copy_out(choices_, choices);
    }

    void set_base_ots(Bytes keys, Bytes /*delta*/) override {
        require(choices_.size() == base_ots());
        Secrets<block> chosen;
        party_.setBaseCors(read_keys(keys, base_ots(), chosen), choices_, {}, {});
    }

    macoro::task<> extend(size_t count, Bytes /*choices*/, coproto::Socket& socket) override {
        const std::span<block> rows = rows_for(count);
        wipe(choices_);
        choices_.reset(count);
        return party_.silentReceive(choices_, rows, prng_, socket, oc::OTType::Correlated);
    }

    void finish(Bytes rows, Bytes choices) override {
        copy_out(choices_, choices);
        wipe(choices_);
        move_out(rows_, rows);
    }

   private:
    oc::BitVector choices_;
};

}  // namespace

void Role::sample_base_choices(Bytes /*choices*/) {
    require(false);
}

std::unique_ptr<Role> make_soft_spoken(bool sends, Bytes seed) {
    if (sends) {
        return std::make_unique<SoftSpokenSender>(seed);
    }
    return std::make_unique<SoftSpokenReceiver>(seed);
}

std::unique_ptr<Role> make_silent(bool sends, Bytes seed, size_t count) {
    if (sends) {
        return std::make_unique<SilentSender>(seed, count);
    }
    return std::make_unique<SilentReceiver>(seed, count);
}

}  // namespace garblekit
