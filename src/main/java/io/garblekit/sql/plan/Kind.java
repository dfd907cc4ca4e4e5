package io.garblekit.sql.plan;

import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.FloatType;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;

/** The kinds of SQL values. Their exact types, such as a number's range, are found when the circuit is built. */
public enum Kind {
    BOOLEAN,
    /** An integer or a decimal. */
    NUMBER,
    DOUBLE,
    DATE,
    TIMESTAMP,
    TEXT,
    /** A bare NULL, which takes the kind that its place needs. */
    NULL;

    public static Kind of(Type<?> type) {
        Type<?> inner = Types.withoutNull(type);
        if (inner instanceof DateTimeType date) {
            return date.hasTime() ? TIMESTAMP : DATE;
        } else if (inner instanceof DecimalType) {
            return NUMBER;
        } else if (inner instanceof FloatType) {
            return DOUBLE;
        }
        return inner instanceof TextType ? TEXT : BOOLEAN;
    }

    public boolean isNumeric() {
        return this == NUMBER || this == DOUBLE;
    }

    public boolean isTemporal() {
        return this == DATE || this == TIMESTAMP;
    }
}
