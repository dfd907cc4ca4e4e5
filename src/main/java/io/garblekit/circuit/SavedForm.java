package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Numbers, texts, lists and types in the bytes of a saved circuit or query. docs/formats.md has the layout. */
@Internal
public final class SavedForm {
    private SavedForm() {}

    public static final class Writer {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        public Writer number(int value) {
            bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
            return this;
        }

        public Writer bytes(byte[] value) {
            number(value.length).bytes.writeBytes(value);
            return this;
        }

        public Writer text(String value) {
            return bytes(value.getBytes(StandardCharsets.UTF_8));
        }

        public <T> Writer list(Collection<T> values, Consumer<T> each) {
            number(values.size());
            values.forEach(each);
            return this;
        }

        public Writer type(Type<?> type) {
            if (type instanceof PlainType<?> plain) {
                return text("plain").text(plain.format().name()).number(plain.width());
            } else if (type instanceof DecimalType decimal) {
                return text("decimal")
                        .bytes(decimal.least().toByteArray())
                        .bytes(decimal.most().toByteArray())
                        .number(decimal.scale());
            } else if (type instanceof FloatType binary) {
                return text("float").number(binary.exponentBits()).number(binary.fractionBits());
            } else if (type instanceof DateTimeType date) {
                return text(date.hasTime() ? "timestamp" : "date").type(date.ticks());
            } else if (type instanceof TextType text) {
                return text("text").number(text.length()).list(text.choices(), this::text);
            } else if (type instanceof NullableType<?> nullable) {
                return text("nullable").type(nullable.inner());
            } else if (type instanceof ArrayType<?> array) {
                return text("array").type(array.element()).number(array.length());
            }
            return text("boolean");
        }

        public byte[] toBytes() {
            return bytes.toByteArray();
        }
    }

    /** It reads only what a writer has written, so the bytes must have been kept from tampering. */
    public static final class Reader {
        private final ByteBuffer bytes;

        public Reader(byte[] bytes) {
            this.bytes = ByteBuffer.wrap(bytes);
        }

        public int number() {
            return bytes.getInt();
        }

        public byte[] bytes() {
            byte[] value = new byte[number()];
            bytes.get(value);
            return value;
        }

        public String text() {
            return new String(bytes(), StandardCharsets.UTF_8);
        }

        public <T> List<T> list(Supplier<T> each) {
            List<T> values = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                values.add(each.get());
            }
            return values;
        }

        public Type<?> type() {
            String kind = text();
            return switch (kind) {
                case "plain" -> new PlainType<>(Port.Format.valueOf(text()), number());
                case "decimal" -> new DecimalType(new BigInteger(bytes()), new BigInteger(bytes()), number());
                case "float" -> new FloatType(number(), number());
                case "date", "timestamp" -> new DateTimeType(kind.equals("timestamp"), (DecimalType) type());
                case "text" -> new TextType(number(), list(this::text));
                case "nullable" -> Types.nullable(type());
                case "array" -> Types.array(type(), number());
                case "boolean" -> Types.bool();
                default -> throw new IllegalArgumentException("no type is called " + kind);
            };
        }
    }
}
