package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Port;
import io.garblekit.config.ValueText;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Which columns of a file are inputs, and under which names. */
record Columns(Header header, List<Input> inputs) {
    record Input(int index, String name, Port port, Optional<TypedColumn> typed) {
        static Input of(Header header, int index, String name, Port port) {
            return new Input(index, name, port, port.type().map(type -> new TypedColumn(header, index, type)));
        }

        Bits read(List<String> cells) {
            String cell = Header.cell(cells, index);
            return typed.isEmpty() || ValueText.isRaw(port, cell)
                    ? Cells.parse(port, cell)
                    : typed.get().wiresIn(cells);
        }
    }

    /** {@code taken} has the names that no column may have, each with the reason. */
    static Columns of(Header header, List<Need> needs, Map<String, String> taken) {
        Map<String, Port> ports = new LinkedHashMap<>();
        needs.forEach(need -> need.names().forEach(name -> ports.put(name, need.port())));
        Map<String, Input> inputs = new LinkedHashMap<>();

        for (int index = 0; index < header.names().size(); index++) {
            String heading = header.names().get(index);
            List<String> meant = ports.containsKey(heading) ? List.of(heading) : meanings(heading, ports.keySet());
            if (meant.isEmpty()) {
                List<String> clashes = meanings(heading, taken.keySet());
                if (!clashes.isEmpty()) {
                    throw header.complaint(
                            header.row(), index, taken.get(clashes.get(0)) + "; rename or remove the column");
                }
            } else if (meant.size() > 1) {
                throw header.complaint(header.row(), index, "it could be any of " + meant + "; spell the name exactly");
            } else if (inputs.put(
                            meant.get(0),
                            Input.of(header, index, meant.get(0), requireNonNull(ports.get(meant.get(0)))))
                    != null) {
                throw header.complaint(header.row(), index, "another column has the input " + meant.get(0) + " too");
            }
        }
        return new Columns(header, List.copyOf(inputs.values()));
    }

    Map<String, Bits> valuesOf(List<String> cells, long row) {
        header.requireNoMoreCells(cells, row);
        Map<String, Bits> values = new LinkedHashMap<>();
        for (Input input : inputs) {
            try {
                values.put(input.name(), input.read(cells));
            } catch (InvalidInputException e) {
                boolean totals = cells.stream().anyMatch(TotalsWords::isLabel);
                throw header.complaint(
                        row, input.index(), e.getMessage() + (totals ? ". If this is a row of totals, delete it" : ""));
            }
        }
        return values;
    }

    List<Integer> others() {
        return IntStream.range(0, header.names().size())
                .filter(index -> inputs.stream().noneMatch(input -> input.index() == index))
                .boxed()
                .toList();
    }

    /** Returns the column that {@code --pair-by} names. */
    int indexOfIds(String name) {
        List<Integer> found = IntStream.range(0, header.names().size())
                .filter(index -> !Header.keyOf(name).isEmpty()
                        && Header.means(header.names().get(index), name))
                .boxed()
                .toList();
        if (found.isEmpty()) {
            throw new InvalidInputException(header.source().file() + " has no column headed " + name
                    + " for --pair-by; name its column of ids, or give --pair-by " + RowOrder.BY_ORDER);
        }
        if (found.size() > 1) {
            throw header.complaint(header.row(), found.get(1), "--pair-by could mean another column too; rename one");
        }
        if (!others().contains(found.get(0))) {
            throw header.complaint(
                    header.row(),
                    found.get(0),
                    "it is an input, which --pair-by would compare with the peer's column; if it is no secret, copy it to a"
                            + " column of another name");
        }
        return found.get(0);
    }

    private static List<String> meanings(String heading, Set<String> names) {
        return names.stream().filter(name -> Header.means(heading, name)).toList();
    }
}
