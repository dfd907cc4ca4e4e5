package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.backend.Backend;
import io.garblekit.circuit.Circuit;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.lindellriva.LindellRiva;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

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

    private JobConfig() {}

    public static Job job(Settings settings) {
        Protocol protocol = settings.get("protocol")
                .map(name -> name.asOneOf(PROTOCOLS).apply(settings))
                .orElseGet(() -> lindellRiva(settings));
        Circuit circuit = CircuitConfig.circuit(settings);
        List<String> roles = new ArrayList<>(settings.parties());
        settings.get("garbler")
                .ifPresent(garbler -> Collections.swap(roles, 0, roles.indexOf(garbler.as(settings::requireParty))));

        Job.Builder builder = Job.builder().protocol(protocol).circuit(circuit).parties(roles.toArray(String[]::new));
        AccessConfig.apply(settings, circuit, builder);
        return builder.build();
    }

    public static PartyOptions options(Settings settings) {
        PartyOptions options = PartyOptions.defaults();
        options = settings.choice("backend", BACKENDS).map(options::withBackend).orElse(options);
        return applyInteger(settings, "threads", options, options::withThreads);
    }

    private static LindellRiva lindellRiva(Settings settings) {
        LindellRiva protocol = Protocols.lindellRiva();
        protocol = settings.choice("bound", BOUNDS).map(protocol::withBound).orElse(protocol);
        protocol = settings.choice("search", GOALS).map(protocol::withGoal).orElse(protocol);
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
}
