package io.garblekit.bench;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** What one run of a benchmark has measured, in the order in which it is printed. */
public final class Figures {
    public record Figure(String name, String unit) {}

    private final String prefix;
    private final Map<Figure, Double> values = new LinkedHashMap<>();

    /** The name of every figure starts with the prefix. */
    Figures(String prefix) {
        this.prefix = prefix;
    }

    Figures add(String name, String unit, double value) {
        values.put(new Figure(prefix + name, unit), value);
        return this;
    }

    public void forEach(BiConsumer<Figure, Double> action) {
        values.forEach(action);
    }
}
