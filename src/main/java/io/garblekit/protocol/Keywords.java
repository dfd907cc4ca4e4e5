package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A setting's word in a job file, in the handshake, and in the terms by which a store finds its batches. */
@Internal
public final class Keywords {
    private Keywords() {}

    public static String of(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static <E extends Enum<E>> Map<String, E> allOf(Class<E> type) {
        return Stream.of(type.getEnumConstants()).collect(Collectors.toUnmodifiableMap(Keywords::of, value -> value));
    }
}
