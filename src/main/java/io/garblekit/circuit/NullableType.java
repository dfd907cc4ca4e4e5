package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Another type's values, and null. One more wire, the last, is set for null, and then all others are 0. */
public record NullableType<S extends Signal<S>>(Type<S> inner) implements Type<Maybe<S>> {
    public NullableType {
        InvalidInputException.unless(!(inner instanceof NullableType), "the type is nullable already");
    }

    @Override
    public int width() {
        return inner.width() + 1;
    }

    @Override
    public Bits encode(@Nullable Object value) {
        return value == null
                ? Bits.zeros(inner.width()).append(Bits.ones(1))
                : inner.encode(value).append(Bits.zeros(1));
    }

    @Override
    public @Nullable Object decode(Bits wires) {
        return wires.get(inner.width()) == 1 ? null : inner.decode(wires.slice(0, inner.width()));
    }

    @Override
    public Maybe<S> on(Wires wires) {
        return new Maybe<>(inner.on(valueIn(wires)), wires.last(), true);
    }

    @Override
    public Wire isValid(Wires wires) {
        return wires.last().select(valueIn(wires).isZero(), inner.isValid(valueIn(wires)));
    }

    @Override
    public Wires orderOf(Wires wires) {
        return inner.orderOf(valueIn(wires)).append(Wires.of(wires.last()));
    }

    @Internal
    @Override
    public BigInteger size() {
        return inner.size().add(BigInteger.ONE);
    }

    @Internal
    @Override
    public @Nullable Object valueAt(int rank) {
        return inner.size().equals(BigInteger.valueOf(rank)) ? null : inner.valueAt(rank);
    }

    @Internal
    @Override
    public Type<Maybe<S>> union(Type<?> other) {
        return new NullableType<>(inner.union(Types.withoutNull(other)));
    }

    @Internal
    @Override
    public Maybe<S> convert(Signal<?> value) {
        if (Types.of(value).equals(this)) {
            return on(value.wires());
        }
        Maybe<?> given = Maybe.from(value);
        return Maybe.of(inner.convert(given.value())).nullIf(given.isNull());
    }

    @Override
    public String toString() {
        return inner + " or null";
    }

    private Wires valueIn(Wires wires) {
        return wires.slice(0, inner.width());
    }
}
