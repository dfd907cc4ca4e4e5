package io.garblekit.program;

import io.garblekit.Job;
import io.garblekit.Values;
import io.garblekit.circuit.Port;
import io.garblekit.engine.routing.Access;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The inputs on the command line, by {@code NAME} or, for one party's own share, by {@code PARTY.NAME}. */
public record GivenInputs(Map<String, Bits> byName) {

    /** As they are, for one party or for the plain evaluator. A name may start with that party's. */
    public Values all(String party) {
        Values values = Values.none();
        for (Map.Entry<String, Bits> input : byName.entrySet()) {
            String name = input.getKey();
            values = values.and(
                    name.startsWith(party) && name.startsWith(".", party.length())
                            ? name.substring(party.length() + 1)
                            : name,
                    input.getValue());
        }
        return values;
    }

    /** Returns the party's values, which need not be all of its inputs. */
    public Values someOf(Job job, String party) {
        List<String> own = job.inputsOf(party).stream()
                .flatMap(port -> Stream.of(port.name(), party + "." + port.name()))
                .toList();
        byName.keySet().stream().filter(name -> !own.contains(name)).findFirst().ifPresent(name -> {
            throw new InvalidInputException("'" + name + "' is not an input of " + party);
        });
        return all(party);
    }

    /** Returns each party's values, in the job's order. A shared input that is given whole is split at random. */
    public List<Values> dealTo(Job job) {
        List<Map<String, Bits>> dealt = byParty(job);
        return IntStream.range(0, dealt.size())
                .mapToObj(role ->
                        new GivenInputs(dealt.get(role)).all(job.parties().get(role)))
                .toList();
    }

    /** Returns each party's values by the inputs' names. */
    public List<Map<String, Bits>> byParty(Job job) {
        Map<String, Map<String, Bits>> dealt = new LinkedHashMap<>();
        job.parties().forEach(party -> dealt.put(party, new LinkedHashMap<>()));
        byName.forEach((key, value) -> {
            String[] parts = key.split("\\.", -1);
            Port port = job.circuit().input(parts[parts.length - 1]);
            List<String> givers = parts.length > 1
                    ? List.of(parts[0])
                    : job.parties().stream()
                            .filter(party -> job.inputsOf(party).contains(port))
                            .toList();
            if (givers.isEmpty()) {
                throw new InvalidInputException("nobody gives the input " + port.name() + "; it is hidden or empty");
            }
            List<Bits> values = job.compiled().definition().giversOf(port).mode() == Access.Mode.SHARED
                    ? split(value, givers.size())
                    : Collections.nCopies(givers.size(), value);
            for (int i = 0; i < givers.size(); i++) {
                Map<String, Bits> own = dealt.get(givers.get(i));
                if (own == null) {
                    throw new InvalidInputException("'" + givers.get(i) + "' in --input " + key + " is not a party");
                }
                if (own.put(port.name(), values.get(i)) != null) {
                    throw new InvalidInputException("the input " + port.name() + " is given twice");
                }
            }
        });
        return List.copyOf(dealt.values());
    }

    private static List<Bits> split(Bits value, int count) {
        SecureRandom random = new SecureRandom();
        List<Bits> shares = new ArrayList<>(List.of(value));
        while (shares.size() < count) {
            Bits share = Bits.random(value.length(), random);
            shares.set(0, shares.get(0).xor(share));
            shares.add(share);
        }
        return shares;
    }
}
