package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.backend.Backend;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.bristol.BristolReader;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.lindellriva.LindellRiva;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Turns settings into a job and a party's options. */
public final class JobConfig {
    /** The one table of protocol names. */
    private static final Map<String, Function<Settings, Protocol>> PROTOCOLS =
            Map.of("lindell-riva", JobConfig::lindellRiva, "yao", JobConfig::yao);

    private static final Map<String, Bound> BOUNDS = Map.of("batch", Bound.BATCH, "execution", Bound.EXECUTION);
    private static final Map<String, Goal> GOALS =
            Map.of("fewest-circuits", Goal.FEWEST_CIRCUITS, "smallest-bucket", Goal.SMALLEST_BUCKET);
    private static final Map<String, Backend> BACKENDS =
            Map.of("auto", Backend.AUTO, "native", Backend.NATIVE, "portable", Backend.PORTABLE);
    private static final Map<String, Port.Format> BIT_ORDERS =
            Map.of("lsb", Port.Format.NUMBER_LSB_FIRST, "msb", Port.Format.NUMBER_MSB_FIRST);

    private JobConfig() {}

    public static Job job(Settings settings) {
        Protocol protocol = settings.get("protocol")
                .map(name -> name.asOneOf(PROTOCOLS).apply(settings))
                .orElseGet(() -> lindellRiva(settings));
        Circuit circuit = circuit(settings);
        List<String> roles = new ArrayList<>(settings.parties());
        settings.get("garbler")
                .ifPresent(garbler -> Collections.swap(roles, 0, roles.indexOf(garbler.as(settings::requireParty))));

        Job.Builder builder = Job.builder().protocol(protocol).circuit(circuit).parties(roles.toArray(String[]::new));
        owners(settings, circuit).forEach(builder::input);
        recipients(settings, circuit).forEach((name, parties) -> builder.output(name, parties.toArray(String[]::new)));
        return builder.build();
    }

    public static PartyOptions options(Settings settings) {
        PartyOptions options = PartyOptions.defaults();
        options = settings.get("backend")
                .map(name -> name.asOneOf(BACKENDS))
                .map(options::withBackend)
                .orElse(options);
        return applyInteger(settings, "threads", options, options::withThreads);
    }

    /** A built-in circuit, or else a file. */
    public static Circuit circuit(Settings settings) {
        Setting source = circuitSetting(settings);
        Port.Format format = settings.get("bit-order")
                .map(order -> order.asOneOf(BIT_ORDERS))
                .orElse(Port.Format.NUMBER_LSB_FIRST);
        Optional<Circuits.Entry> builtIn = builtIn(source.value());
        if (builtIn.isPresent()) {
            return builtIn.get().builder().get();
        }
        if (!Files.exists(source.asPath())) {
            String names =
                    Circuits.catalogue().stream().map(Circuits.Entry::name).collect(Collectors.joining(", "));
            throw new InvalidInputException(source.origin() + ": '" + source.asPath()
                    + "' is neither a file nor a built-in circuit (" + names + ")");
        }
        return BristolReader.read(source.asPath(), format);
    }

    static Setting circuitSetting(Settings settings) {
        return settings.get("circuit")
                .orElseThrow(() -> new InvalidInputException(
                        "the job names no circuit; add circuit = \"aes128\", or use --circuit"));
    }

    static Optional<Circuits.Entry> builtIn(String name) {
        return Circuits.catalogue().stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst();
    }

    private static LindellRiva lindellRiva(Settings settings) {
        LindellRiva protocol = Protocols.lindellRiva();
        protocol = settings.get("bound")
                .map(name -> name.asOneOf(BOUNDS))
                .map(protocol::withBound)
                .orElse(protocol);
        protocol = settings.get("search")
                .map(name -> name.asOneOf(GOALS))
                .map(protocol::withGoal)
                .orElse(protocol);
        protocol = applyInteger(settings, "security", protocol, protocol::withSecurity);
        return applyInteger(settings, "bucket", protocol, protocol::withBucket);
    }

    /** The cut-and-choose keys are checked but unused, so that changing the protocol is changing one line. */
    private static Protocol yao(Settings settings) {
        lindellRiva(settings);
        return Protocols.yao();
    }

    private static <T> T applyInteger(Settings settings, String key, T unchanged, IntFunction<T> change) {
        return settings.get(key).map(setting -> setting.asInteger(change)).orElse(unchanged);
    }

    /** A file that names any owner must name them all: whose secret an input is should not be guessed. */
    private static Map<String, String> owners(Settings settings, Circuit circuit) {
        Map<String, String> owners = new LinkedHashMap<>();
        if (!settings.fileHas("inputs")) {
            List<String> parties = settings.parties();
            circuit.inputs().forEach(input -> owners.put(input.name(), parties.get(owners.size() % parties.size())));
        }
        settings.section("inputs")
                .forEach((name, owner) ->
                        owners.put(owner.as(unused -> circuit.input(name)).name(), owner.as(settings::requireParty)));
        return owners;
    }

    private static Map<String, List<String>> recipients(Settings settings, Circuit circuit) {
        Map<String, List<String>> recipients = new LinkedHashMap<>();
        if (!settings.fileHas("outputs")) {
            String last = settings.parties().get(settings.parties().size() - 1);
            circuit.outputs().forEach(output -> recipients.put(output.name(), List.of(last)));
        }
        settings.section("outputs")
                .forEach((name, parties) -> recipients.put(
                        parties.as(unused -> circuit.output(name)).name(),
                        parties.as(unused -> parties.asList().stream()
                                .map(settings::requireParty)
                                .toList())));
        return recipients;
    }
}
