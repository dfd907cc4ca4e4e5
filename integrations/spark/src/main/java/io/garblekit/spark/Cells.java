package io.garblekit.spark;

import io.garblekit.Outputs;
import io.garblekit.circuit.NullableType;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Type;
import io.garblekit.config.ValueText;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Between Spark's values and a circuit's wires. */
final class Cells {
    private static final Set<DataType> EXACT = Set.of(
            DataTypes.BinaryType,
            DataTypes.BooleanType,
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType);
    private static final DataType WIDE_NUMBER = DataTypes.createDecimalType(38, 0);
    /** 2^126 has 38 digits. */
    private static final int WIDE_NUMBER_BITS = 126;

    private Cells() {}

    static void requireReadable(Port input, DataType type) {
        Type<?> wanted = input.type().orElse(null);
        if (wanted != null) {
            InvalidInputException.unless(
                    TypedCells.canRead(wanted, type),
                    "the input " + input.name() + " is of type " + type.simpleString() + "; cast it to "
                            + TypedCells.typeOf(wanted).simpleString());
            return;
        }
        boolean wholeDecimal = type instanceof DecimalType decimal && decimal.scale() == 0;
        if (!EXACT.contains(type) && !wholeDecimal && !(type instanceof StringType)) {
            throw new InvalidInputException("the input " + input.name() + " is of type " + type.simpleString()
                    + "; cast it to binary, a whole number, boolean or string");
        }
    }

    /** Returns whether the input has a value for a null. A row with any other null is not sent. */
    static boolean takesNull(Port input) {
        return input.type().filter(NullableType.class::isInstance).isPresent();
    }

    static Bits read(Port port, @Nullable Object cell) {
        if (cell == null || port.type().isPresent()) {
            return port.fromValue(TypedCells.read(port.type().orElseThrow(), cell));
        }
        if (cell instanceof byte[] bytes) {
            return port.fromBytes(bytes);
        }
        if (cell instanceof String text) {
            return ValueText.parse(port, text);
        }
        if (cell instanceof BigDecimal decimal) {
            return port.fromNumber(decimal.toBigIntegerExact());
        }
        if (cell instanceof Boolean flag) {
            return port.fromNumber(flag ? BigInteger.ONE : BigInteger.ZERO);
        }
        return port.fromNumber(BigInteger.valueOf(((Number) cell).longValue()));
    }

    static DataType typeOf(Port output) {
        if (output.type().isPresent()) {
            return TypedCells.typeOf(output.type().get());
        }
        int magnitudeBits = output.width() - (output.format() == Port.Format.SIGNED_NUMBER ? 1 : 0);
        if (output.format() == Port.Format.BYTES || magnitudeBits > WIDE_NUMBER_BITS) {
            return DataTypes.BinaryType;
        }
        return magnitudeBits < Long.SIZE ? DataTypes.LongType : WIDE_NUMBER;
    }

    static @Nullable Object write(Port output, Outputs outputs) {
        if (output.type().isPresent()) {
            return TypedCells.write(output.type().get(), outputs.value(output.name()));
        }
        DataType type = typeOf(output);
        if (type.equals(DataTypes.BinaryType)) {
            return outputs.bytes(output.name());
        }
        BigInteger number = outputs.number(output.name());
        return type.equals(WIDE_NUMBER) ? new BigDecimal(number) : Long.valueOf(number.longValueExact());
    }
}
