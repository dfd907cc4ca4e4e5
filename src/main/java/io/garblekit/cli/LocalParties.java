package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Values;
import io.garblekit.circuit.Port;
import io.garblekit.csv.Fingerprint;
import io.garblekit.csv.Need;
import io.garblekit.memory.Bits;
import io.garblekit.program.GivenInputs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The parties that this process plays, and how their values lie in a row. */
record LocalParties(Job job, List<String> parties, GivenInputs fixed, ValueOptions format) {
    record Output(String name, int index, Port port) {}

    List<Need> needs() {
        List<Need> needs = new ArrayList<>();
        for (String party : parties) {
            for (Port port : job.inputsOf(party)) {
                List<String> names = List.of(port.name(), party + "." + port.name());
                if (port.width() > 0 && names.stream().noneMatch(fixed.byName()::containsKey)) {
                    needs.add(new Need(port, names));
                }
            }
        }
        return needs;
    }

    /** An output that several of these parties get has a column for each. */
    List<Output> outputs() {
        List<Output> outputs = new ArrayList<>();
        for (Port port : job.circuit().outputs()) {
            List<String> recipients = parties.stream()
                    .filter(party -> job.outputsOf(party).contains(port))
                    .toList();
            recipients.forEach(party -> outputs.add(new Output(
                    (recipients.size() > 1 ? party + "." : "") + port.name(), parties.indexOf(party), port)));
        }
        return outputs;
    }

    /** Returns the names that a column of the input cannot have, and why. */
    Map<String, String> takenNames() {
        Map<String, String> taken = new HashMap<>();
        outputs().forEach(output -> taken.put(output.name(), "an output has this name"));
        for (String name : fixed.byName().keySet()) {
            List.of(name, name.substring(name.indexOf('.') + 1))
                    .forEach(form -> taken.put(form, "--input gives this too"));
        }
        return taken;
    }

    /** Returns each party's values for one row. */
    List<Values> deal(Map<String, Bits> row) {
        Map<String, Bits> all = row;
        if (!fixed.byName().isEmpty()) {
            all = new LinkedHashMap<>(fixed.byName());
            all.putAll(row);
        }
        return parties.size() == 1
                ? List.of(new GivenInputs(all).all(parties.get(0)))
                : new GivenInputs(all).dealTo(job);
    }

    /** Whatever is wrong on this side should show before the wait for the peer. */
    void requireComplete(Map<String, Bits> row) {
        List<Values> values = deal(row);
        IntStream.range(0, parties.size())
                .forEach(index -> values.get(index).toWires(job.inputsOf(parties.get(index)), parties.get(index)));
    }

    /** Returns a hash of everything that the results depend on, apart from the rows. */
    Fingerprint fingerprint() {
        Fingerprint fingerprint = new Fingerprint()
                .add(job.circuit().compiled().digest())
                .add(String.join(" ", parties))
                .add(Boolean.toString(format.printsBits()));
        new TreeMap<>(fixed.byName())
                .forEach((name, value) -> fingerprint.add(name).add(value));
        return fingerprint;
    }
}
