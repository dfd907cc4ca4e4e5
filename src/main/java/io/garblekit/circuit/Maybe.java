package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import java.util.function.Function;

/** A value that may be null, in a circuit that is being built. */
public final class Maybe<S extends Signal<S>> implements Typed<Maybe<S>> {
    private final S value;
    private final Wire isNull;
    private final boolean isZeroIfNull;

    Maybe(S value, Wire isNull, boolean isZeroIfNull) {
        this.value = value;
        this.isNull = isNull;
        this.isZeroIfNull = isZeroIfNull;
    }

    /** Returns the value, which is never null. */
    public static <S extends Signal<S>> Maybe<S> of(S value) {
        return new Maybe<>(value, value.wires().get(0).builder.constant(false), true);
    }

    /** Returns the value itself if it is a {@code Maybe}, and otherwise one that is never null. */
    @Internal
    public static Maybe<?> from(Signal<?> value) {
        return value instanceof Maybe<?> maybe ? maybe : wrap(value);
    }

    /** Returns the value. Where this is null, it means nothing, and must not reach an output. */
    public S value() {
        return value;
    }

    public Wire isNull() {
        return isNull;
    }

    public S orElse(S other) {
        return isNull.select(other, value);
    }

    public Maybe<S> nullIf(Wire condition) {
        return condition.isAlways(false) ? this : new Maybe<>(value, isNull.or(condition), false);
    }

    /** Applies the function unless this is null. */
    public <R extends Signal<R>> Maybe<R> map(Function<S, R> function) {
        return of(function.apply(value)).nullIf(isNull);
    }

    /** Returns the bare value if this can never be null, which saves a wire. */
    @Internal
    public Signal<?> simplest() {
        return isNull.isAlways(false) ? value : this;
    }

    @Override
    @SuppressWarnings("unchecked") // A value's type is one of its own class.
    public NullableType<S> type() {
        return new NullableType<>((Type<S>) Types.of(value));
    }

    /** The wires of null are all the same, so that they show nothing of the value. */
    @Override
    public Wires wires() {
        return (isZeroIfNull ? value.wires() : value.wires().and(isNull.not())).append(Wires.of(isNull));
    }

    private static <S extends Signal<S>> Maybe<S> wrap(Signal<S> value) {
        return of(value.with(value.wires()));
    }
}
