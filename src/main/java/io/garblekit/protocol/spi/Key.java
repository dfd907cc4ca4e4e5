package io.garblekit.protocol.spi;

import io.garblekit.io.Keywords;
import io.garblekit.security.InvalidInputException;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A key of a job file. {@code apply} returns the protocol with the key set to a value, or throws {@link InvalidInputException}. */
public record Key(String name, Function<String, ProtocolDescriptor> apply) {
    public static Key integer(String name, IntFunction<ProtocolDescriptor> with) {
        return new Key(name, text -> with.apply(Keywords.parseInteger(text)));
    }

    public static <V> Key choice(String name, Map<String, V> choices, Function<V, ProtocolDescriptor> with) {
        return new Key(name, text -> with.apply(Keywords.parseChoice(text, choices)));
    }
}
