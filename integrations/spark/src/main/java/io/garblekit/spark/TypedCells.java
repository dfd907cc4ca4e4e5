package io.garblekit.spark;

import io.garblekit.circuit.ArrayType;
import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.FloatType;
import io.garblekit.circuit.PlainType;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.config.TypedText;
import java.sql.Date;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Between Spark's values and those of the circuit's {@link Types}. */
final class TypedCells {
    private static final int MOST_DIGITS = 38;

    private TypedCells() {}

    /** Numbers that Spark's decimals cannot hold are strings. */
    static DataType typeOf(Type<?> type) {
        Type<?> inner = Types.withoutNull(type);
        if (inner instanceof DecimalType decimal) {
            int digits = Math.max(
                    decimal.scale(),
                    Math.max(decimal.lowest().precision(), decimal.highest().precision()));
            return digits <= MOST_DIGITS ? DataTypes.createDecimalType(digits, decimal.scale()) : DataTypes.StringType;
        } else if (inner instanceof FloatType) {
            return inner.width() == Float.SIZE ? DataTypes.FloatType : DataTypes.DoubleType;
        } else if (inner instanceof DateTimeType time) {
            return time.hasTime() ? DataTypes.TimestampNTZType : DataTypes.DateType;
        } else if (inner instanceof ArrayType<?> array) {
            return DataTypes.createArrayType(typeOf(array.element()));
        }
        return inner instanceof TextType || inner instanceof PlainType ? DataTypes.StringType : DataTypes.BooleanType;
    }

    static boolean canRead(Type<?> type, DataType given) {
        Type<?> inner = Types.withoutNull(type);
        if (inner instanceof ArrayType<?> array && given instanceof org.apache.spark.sql.types.ArrayType list) {
            return canRead(array.element(), list.elementType());
        }
        boolean isNumber = inner instanceof DecimalType || inner instanceof FloatType || inner instanceof PlainType;
        return given instanceof StringType || given.equals(typeOf(type)) || (isNumber && given instanceof NumericType);
    }

    static @Nullable Object read(Type<?> type, @Nullable Object cell) {
        Type<?> inner = Types.withoutNull(type);
        if (cell instanceof Seq<?> values && inner instanceof ArrayType<?> array) {
            return CollectionConverters.asJava(values).stream()
                    .<@Nullable Object>map(value -> read(array.element(), value))
                    .toList();
        } else if (cell instanceof String text && !(inner instanceof TextType)) {
            return TypedText.parse(type, text);
        }
        return cell instanceof Date date ? date.toLocalDate() : cell;
    }

    static @Nullable Object write(Type<?> type, @Nullable Object value) {
        if (value instanceof List<?> values && Types.withoutNull(type) instanceof ArrayType<?> array) {
            return values.stream()
                    .<@Nullable Object>map(each -> write(array.element(), each))
                    .toArray();
        } else if (value instanceof LocalDate date && !SQLConf.get().datetimeJava8ApiEnabled()) {
            return Date.valueOf(date);
        }
        return value != null && typeOf(type).equals(DataTypes.StringType) ? TypedText.format(value) : value;
    }
}
