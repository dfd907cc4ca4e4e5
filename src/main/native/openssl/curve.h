// P-256 by OpenSSL's libcrypto. All arithmetic is the library's; only RFC 9380's map is spelt out.
#pragma once

#include <openssl/bn.h>
#include <openssl/ec.h>

#include <cstddef>
#include <cstdint>

namespace garblekit {

// A point is uncompressed, and the identity is all zeros.
constexpr size_t kPointBytes = 65;
constexpr size_t kScalarBytes = 32;
// What RFC 9380 reduces to one field element.
constexpr size_t kUniformBytes = 48;

// Once, while the library loads and unloads.
bool open_curve();
void close_curve();

// The numbers and points of one call, which are wiped when it ends. After any failure every step does
// nothing, so that only `write` needs checking.
class Curve {
   public:
    Curve();
    ~Curve();
    Curve(const Curve&) = delete;
    Curve& operator=(const Curve&) = delete;

    // Fails for a point that is not on the curve.
    EC_POINT* read(const uint8_t* encoding);
    bool write(const EC_POINT* point, uint8_t* encoding);
    bool sound() const { return sound_; }

    // In constant time. No base means the generator, for which the library has tables.
    EC_POINT* multiply(const EC_POINT* base, const uint8_t* scalar);
    EC_POINT* add(const EC_POINT* a, const EC_POINT* b);
    EC_POINT* negate(EC_POINT* point);
    // The simplified SWU map (RFC 9380, section 6.6.2). Its time depends on the bytes.
    EC_POINT* map(const uint8_t* uniform);

   private:
    friend bool open_curve();
    static constexpr size_t kMostPoints = 3;

    void require(bool succeeded) { sound_ = sound_ && succeeded; }
    EC_POINT* new_point();

    // `step` sets a new number, and returns OpenSSL's 1 for success.
    template <class Step>
    BIGNUM* number(Step step) {
        BIGNUM* result = sound_ ? BN_CTX_get(numbers_) : nullptr;
        require(result != nullptr && step(result) == 1);
        return result;
    }

    // Field elements are in Montgomery form.
    BIGNUM* element(const BIGNUM* plain);
    BIGNUM* plain(const BIGNUM* a);
    BIGNUM* times(const BIGNUM* a, const BIGNUM* b);
    BIGNUM* plus(const BIGNUM* a, const BIGNUM* b);
    BIGNUM* minus(const BIGNUM* a);
    BIGNUM* power(const BIGNUM* a, const BIGNUM* exponent);

    BN_CTX* numbers_;
    EC_POINT* points_[kMostPoints] = {};
    size_t point_count_ = 0;
    bool sound_;
};

}  // namespace garblekit
