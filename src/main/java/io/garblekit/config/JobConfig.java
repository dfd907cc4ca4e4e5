package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.backend.Backend;
import io.garblekit.circuit.Circuit;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.protocol.BucketedProtocol;
import io.garblekit.protocol.Keywords;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.dualex.DualEx;
import io.garblekit.protocol.lego.Lego;
import io.garblekit.protocol.shelatshen.ShelatShen;
import io.garblekit.protocol.threeparty.ThreeParty;
import io.garblekit.psi.SetIntersections;
import io.garblekit.psi.TwoPhasePsi;
import io.garblekit.security.WeaklyMalicious;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns settings into a job and a party's options. */
public final class JobConfig {

    private static final Map<String, TwoPhasePsi<WeaklyMalicious>> INTERSECTIONS =
            Map.of("sync", SetIntersections.synchronous(), "async", SetIntersections.asynchronous());

    private static final Map<String, ShelatShen.Encoding> ENCODINGS = Keywords.allOf(ShelatShen.Encoding.class);
    private static final Map<String, ThreeParty.Commitments> COMMITMENTS = Keywords.allOf(ThreeParty.Commitments.class);
    private static final Map<String, Bound> BOUNDS = Keywords.allOf(Bound.class);
    private static final Map<String, Goal> GOALS = Keywords.allOf(Goal.class);
    private static final Map<String, Backend> BACKENDS = Keywords.allOf(Backend.class);

    private JobConfig() {}

    public static Job job(Settings settings) {
        Protocol protocol = protocol(settings);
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
        options = applyChoice(settings, "backend", BACKENDS, options, options::withBackend);
        return applyInteger(settings, "threads", options, options::withThreads);
    }

    /** Every protocol's keys are checked, and the others' ignored, so that changing the protocol is changing one line. */
    private static Protocol protocol(Settings settings) {
        Protocol byDefault = bucketed(settings, Protocols.lindellRiva());
        Map<String, Protocol> byName = Stream.of(
                        byDefault,
                        dualEx(settings),
                        lego(settings),
                        shelatShen(settings),
                        threeParty(settings),
                        Protocols.yao())
                .collect(Collectors.toMap(Protocol::name, protocol -> protocol));
        Protocol chosen = settings.choice("protocol", byName).orElse(byDefault);
        return OtConfig.apply(settings, chosen);
    }

    private static ShelatShen shelatShen(Settings settings) {
        ShelatShen protocol = Protocols.shelatShen();
        protocol = applyChoice(settings, "encoding", ENCODINGS, protocol, protocol::withEncoding);
        protocol = applyChoice(settings, "save-bandwidth", Setting.BOOLEANS, protocol, protocol::withBandwidthSaving);
        protocol = applyInteger(settings, "security", protocol, protocol::withSecurity);
        return applyInteger(settings, "circuits", protocol, protocol::withCircuits);
    }

    private static ThreeParty threeParty(Settings settings) {
        ThreeParty protocol = Protocols.threeParty();
        protocol = applyChoice(settings, "commitments", COMMITMENTS, protocol, protocol::withCommitments);
        protocol = applyChoice(settings, "hashing", Setting.BOOLEANS, protocol, protocol::withHashing);
        return applyChoice(settings, "precompute", Setting.BOOLEANS, protocol, protocol::withPrecomputation);
    }

    private static Lego lego(Settings settings) {
        Lego protocol = Protocols.lego();
        protocol = applyChoice(
                settings, "opening", Map.of("direct", false, "batched", true), protocol, protocol::withBatchedOpenings);
        protocol = applyInteger(settings, "security", protocol, protocol::withSecurity);
        return applyInteger(settings, "slab", protocol, protocol::withSlab);
    }

    private static DualEx dualEx(Settings settings) {
        DualEx protocol = bucketed(settings, Protocols.dualEx());
        protocol = applyChoice(settings, "psi", INTERSECTIONS, protocol, protocol::withPsi);
        return applyInteger(settings, "leak-security", protocol, protocol::withLeakSecurity);
    }

    private static <P extends BucketedProtocol<P>> P bucketed(Settings settings, P defaults) {
        P protocol = applyChoice(settings, "bound", BOUNDS, defaults, defaults::withBound);
        protocol = applyChoice(settings, "search", GOALS, protocol, protocol::withGoal);
        protocol = applyInteger(settings, "security", protocol, protocol::withSecurity);
        return applyInteger(settings, "bucket", protocol, protocol::withBucket);
    }

    private static <T, V> T applyChoice(
            Settings settings, String key, Map<String, V> choices, T unchanged, Function<V, T> change) {
        return settings.choice(key, choices).map(change).orElse(unchanged);
    }

    private static <T> T applyInteger(Settings settings, String key, T unchanged, IntFunction<T> change) {
        return settings.get(key).map(setting -> setting.asInteger(change)).orElse(unchanged);
    }
}
