package io.garblekit.sql.plan;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.SavedCircuit;
import io.garblekit.circuit.SavedForm;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Domain;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a table's owner does before the circuit: it hashes keys, filters, computes, sorts and pads.
 *
 * @param port the circuit's input that takes the result
 * @param sources where each input of {@code function} comes from
 * @param function it gives the row's wires, of which the first says whether it is kept, and then the key to sort by
 */
public record HomeWork(String table, String port, int rows, List<Source> sources, Circuit function, int rowWidth) {
    /** A column of the table, by its place. */
    public record Source(int column, Optional<Hashing> hashing) {}

    private record Prepared(Bits wires, BigInteger key) {}

    /** {@code tieBreak} makes all rows differ, so that sorting them takes as long whatever they hold. */
    private record Ranked(Prepared row, boolean isKept, int tieBreak) {}

    /** Returns the wires of the circuit's input. The salt must be the same at all parties. */
    public Bits prepare(List<List<@Nullable Object>> given, byte[] salt) {
        byte[] ownSalt = new byte[Domain.BYTES];
        SecureRandom random = new SecureRandom();
        random.nextBytes(ownSalt);
        List<Ranked> all = new ArrayList<>();
        // Padding and dropped rows take the same work as the others, so that the time does not show how many there are.
        for (int index = 0; index < rows; index++) {
            List<@Nullable Object> row = given.isEmpty() ? null : given.get(index % given.size());
            Prepared prepared = apply(input -> valueOf(input, row, salt, ownSalt));
            all.add(new Ranked(
                    prepared, index < given.size() && prepared.wires().get(0) == 1, random.nextInt()));
        }
        // After a shuffle, the sort's time cannot show whether the file was in order.
        Collections.shuffle(all, random);
        all.sort(Comparator.comparing((Ranked each) -> each.row().key()).thenComparingInt(Ranked::tieBreak));
        List<Prepared> kept =
                all.stream().filter(Ranked::isKept).map(Ranked::row).toList();

        // The absent rows repeat the last one, so that they are valid and in order too.
        Prepared last = kept.isEmpty() ? apply(input -> typeOf(input).valueAt(0)) : kept.get(kept.size() - 1);
        List<Bits> wires = kept.stream().map(Prepared::wires).collect(Collectors.toCollection(ArrayList::new));
        wires.addAll(Collections.nCopies(
                rows - kept.size(), Bits.zeros(1).append(last.wires().slice(1, rowWidth - 1))));
        return Bits.concat(wires);
    }

    void writeTo(SavedForm.Writer out) {
        out.text(table).text(port).number(rows);
        out.list(
                sources,
                source -> out.number(source.column())
                        .list(source.hashing().stream().toList(), hashing -> {
                            hashing.own().writeTo(out);
                            hashing.other().writeTo(out);
                        }));
        SavedCircuit.write(function, out);
        out.number(rowWidth);
    }

    static HomeWork read(SavedForm.Reader in) {
        return new HomeWork(
                in.text(),
                in.text(),
                in.number(),
                in.list(() -> new Source(
                        in.number(),
                        in.list(() -> new Hashing(TextForm.read(in), TextForm.read(in))).stream()
                                .findFirst())),
                SavedCircuit.read(in),
                in.number());
    }

    private Prepared apply(IntFunction<@Nullable Object> valueAt) {
        Bits all = new ClearRow(function).apply(valueAt);
        return new Prepared(
                all.slice(0, rowWidth),
                all.slice(rowWidth, all.length() - rowWidth).toNumber());
    }

    /** An empty table has no row to repeat, so it takes any value. */
    private @Nullable Object valueOf(int input, @Nullable List<@Nullable Object> row, byte[] salt, byte[] ownSalt) {
        Source source = sources.get(input);
        Object anyValue = source.hashing().isPresent() ? "" : typeOf(input).valueAt(0);
        Object value = row == null ? anyValue : row.get(source.column());
        return source.hashing().isPresent() && value instanceof String text
                ? source.hashing()
                        .get()
                        .hash(text, Types.withoutNull(typeOf(input)).width(), salt, ownSalt)
                : value;
    }

    private Type<?> typeOf(int input) {
        return function.inputs().get(input).type().orElseThrow();
    }
}
