#include "curve.h"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>

namespace garblekit {
namespace {

constexpr BN_ULONG kMinusZ = 10;

// Written once, while the library loads.
EC_GROUP* group = nullptr;
BN_MONT_CTX* montgomery = nullptr;
enum Constant { kPrime, kRootExponent, kOne, kA, kB, kZ, kRootOfMinusZ, kConstants };
BIGNUM* constants[kConstants] = {};

}  // namespace

bool open_curve() {
    Curve curve;
    group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    montgomery = BN_MONT_CTX_new();
    curve.require(group != nullptr && montgomery != nullptr);
    const auto keep = [&](Constant name, const BIGNUM* value) {
        constants[name] = curve.sound_ ? BN_dup(value) : nullptr;
        curve.require(constants[name] != nullptr);
    };
    BN_CTX* const numbers = curve.numbers_;
    BIGNUM* p = curve.number([&](BIGNUM* r) { return EC_GROUP_get_curve(group, r, nullptr, nullptr, numbers); });
    BIGNUM* a = curve.number([&](BIGNUM* r) { return EC_GROUP_get_curve(group, nullptr, r, nullptr, numbers); });
    BIGNUM* b = curve.number([&](BIGNUM* r) { return EC_GROUP_get_curve(group, nullptr, nullptr, r, numbers); });
    keep(kPrime, p);
    curve.require(curve.sound_ && BN_MONT_CTX_set(montgomery, p, numbers) == 1);
    // (p - 3) / 4, since p is 3 modulo 4.
    keep(kRootExponent, curve.number([&](BIGNUM* r) { return BN_rshift(r, p, 2); }));
    keep(kOne, curve.element(BN_value_one()));
    keep(kA, curve.element(a));
    keep(kB, curve.element(b));
    BIGNUM* minus_z = curve.element(curve.number([](BIGNUM* r) { return BN_set_word(r, kMinusZ); }));
    keep(kZ, curve.minus(minus_z));
    keep(kRootOfMinusZ, curve.times(minus_z, curve.power(minus_z, constants[kRootExponent])));
    return curve.sound_;
}

void close_curve() {
    for (BIGNUM* constant : constants) {
        BN_free(constant);
    }
    BN_MONT_CTX_free(montgomery);
    EC_GROUP_free(group);
}

Curve::Curve() : numbers_(BN_CTX_new()), sound_(numbers_ != nullptr) {
    if (sound_) {
        BN_CTX_start(numbers_);
    }
}

Curve::~Curve() {
    for (EC_POINT* point : points_) {
        EC_POINT_clear_free(point);
    }
    BN_CTX_end(numbers_);
    // This wipes its numbers too.
    BN_CTX_free(numbers_);
    if (!sound_) {
        ERR_clear_error();
    }
}

EC_POINT* Curve::read(const uint8_t* encoding) {
    EC_POINT* point = new_point();
    const size_t length = encoding[0] == 0 ? 1 : kPointBytes;
    require(sound_ && EC_POINT_oct2point(group, point, encoding, length, numbers_) == 1);
    return point;
}

bool Curve::write(const EC_POINT* point, uint8_t* encoding) {
    OPENSSL_cleanse(encoding, kPointBytes);
    require(sound_ &&
            EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, encoding, kPointBytes, numbers_) != 0);
    return sound_;
}

EC_POINT* Curve::multiply(const EC_POINT* base, const uint8_t* scalar) {
    const BIGNUM* secret = number([&](BIGNUM* r) {
        BN_set_flags(r, BN_FLG_CONSTTIME);
        return BN_bin2bn(scalar, kScalarBytes, r) == nullptr ? 0 : 1;
    });
    const BIGNUM* of_generator = base == nullptr ? secret : nullptr;
    const BIGNUM* of_base = base == nullptr ? nullptr : secret;
    EC_POINT* product = new_point();
    require(sound_ && EC_POINT_mul(group, product, of_generator, base, of_base, numbers_) == 1);
    return product;
}

EC_POINT* Curve::add(const EC_POINT* a, const EC_POINT* b) {
    EC_POINT* sum = new_point();
    require(sound_ && EC_POINT_add(group, sum, a, b, numbers_) == 1);
    return sum;
}

EC_POINT* Curve::negate(EC_POINT* point) {
    require(sound_ && EC_POINT_invert(group, point, numbers_) == 1);
    return point;
}

EC_POINT* Curve::map(const uint8_t* uniform) {
    const BIGNUM* wide = number([&](BIGNUM* r) { return BN_bin2bn(uniform, kUniformBytes, r) == nullptr ? 0 : 1; });
    const BIGNUM* plain_u = number([&](BIGNUM* r) { return BN_nnmod(r, wide, constants[kPrime], numbers_); });
    const BIGNUM* u = element(plain_u);
    const BIGNUM* zu2 = times(constants[kZ], times(u, u));
    const BIGNUM* sum = plus(times(zu2, zu2), zu2);

    // The first candidate is x = n / d, at which the curve's right-hand side is g / d³.
    const BIGNUM* n = times(constants[kB], plus(sum, constants[kOne]));
    const BIGNUM* d = times(constants[kA], sound_ && BN_is_zero(sum) != 0 ? constants[kZ] : minus(sum));
    const BIGNUM* d2 = times(d, d);
    const BIGNUM* d3 = times(d2, d);
    const BIGNUM* g = plus(times(n, plus(times(n, n), times(constants[kA], d2))), times(constants[kB], d3));

    // One power gives the root and the inverse: r²·g·d⁹ is 1 if g / d³ is a square, and else -1.
    const BIGNUM* gd3 = times(g, d3);
    const BIGNUM* gd6 = times(gd3, d3);
    const BIGNUM* r = power(times(gd6, d3), constants[kRootExponent]);
    const BIGNUM* signed_inverse = times(times(r, r), times(gd6, d2));
    const BIGNUM* sign = times(signed_inverse, d);
    const BIGNUM* x = times(n, signed_inverse);
    const BIGNUM* y = times(r, gd3);
    if (sound_ && BN_cmp(sign, constants[kOne]) != 0) {
        x = minus(times(zu2, x));
        y = times(times(zu2, u), times(y, constants[kRootOfMinusZ]));
    }
    const BIGNUM* plain_x = plain(x);
    const BIGNUM* plain_y = plain(y);
    if (sound_ && BN_is_odd(plain_y) != BN_is_odd(plain_u)) {
        plain_y = minus(plain_y);
    }
    EC_POINT* point = new_point();
    // The library checks that this lies on the curve.
    require(sound_ && EC_POINT_set_affine_coordinates(group, point, plain_x, plain_y, numbers_) == 1);
    return point;
}

EC_POINT* Curve::new_point() {
    require(point_count_ < kMostPoints);
    if (!sound_) {
        return nullptr;
    }
    EC_POINT* point = EC_POINT_new(group);
    points_[point_count_++] = point;
    require(point != nullptr);
    return point;
}

BIGNUM* Curve::element(const BIGNUM* plain) {
    return number([&](BIGNUM* r) { return BN_to_montgomery(r, plain, montgomery, numbers_); });
}

BIGNUM* Curve::plain(const BIGNUM* a) {
    return number([&](BIGNUM* r) { return BN_from_montgomery(r, a, montgomery, numbers_); });
}

BIGNUM* Curve::times(const BIGNUM* a, const BIGNUM* b) {
    return number([&](BIGNUM* r) { return BN_mod_mul_montgomery(r, a, b, montgomery, numbers_); });
}

BIGNUM* Curve::plus(const BIGNUM* a, const BIGNUM* b) {
    return number([&](BIGNUM* r) { return BN_mod_add_quick(r, a, b, constants[kPrime]); });
}

BIGNUM* Curve::minus(const BIGNUM* a) {
    const BIGNUM* zero = number([](BIGNUM* r) { return BN_set_word(r, 0); });
    return number([&](BIGNUM* r) { return BN_mod_sub_quick(r, zero, a, constants[kPrime]); });
}

BIGNUM* Curve::power(const BIGNUM* a, const BIGNUM* exponent) {
    const BIGNUM* base = plain(a);
    return element(
        number([&](BIGNUM* r) { return BN_mod_exp_mont(r, base, exponent, constants[kPrime], numbers_, montgomery); }));
}

}  // namespace garblekit
