package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.backend.Backend;
import io.garblekit.circuit.Circuit;
import io.garblekit.io.Keywords;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.Key;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns settings into a job and a party's options. */
public final class JobConfig {

    private JobConfig() {}

    public static Job job(Settings settings) {
        Protocol protocol = protocol(settings);
        Circuit circuit = CircuitConfig.circuit(settings);

        Job.Builder builder = Job.builder().protocol(protocol).circuit(circuit).parties(roles(settings));
        AccessConfig.apply(settings, circuit, builder);
        return builder.build();
    }

    public static PartyOptions options(Settings settings) {
        PartyOptions options = PartyOptions.defaults()
                .withBackend(settings.choice("backend", Keywords.allOf(Backend.class))
                        .orElse(Backend.AUTO));
        return settings.get("threads")
                .map(threads -> threads.as(text -> options.withThreads(Keywords.parseInteger(text))))
                .orElse(options);
    }

    /** Returns the parties in the order of the protocol's roles. */
    static String[] roles(Settings settings) {
        List<String> roles = new ArrayList<>(settings.parties());
        settings.get("garbler")
                .ifPresent(garbler -> Collections.swap(roles, 0, roles.indexOf(garbler.as(settings::requireParty))));
        return roles.toArray(String[]::new);
    }

    /** Every protocol's keys are checked, and the others' ignored, so that changing the protocol is changing one line. */
    static Protocol protocol(Settings settings) {
        List<ProtocolDescriptor> all = Protocols.all().stream()
                .map(protocol -> withKeys(protocol, settings))
                .toList();
        Map<String, ProtocolDescriptor> byName =
                all.stream().collect(Collectors.toMap(Protocol::name, protocol -> protocol));
        return OtConfig.apply(settings, settings.choice("protocol", byName).orElse(all.get(0)));
    }

    private static ProtocolDescriptor withKeys(ProtocolDescriptor defaults, Settings settings) {
        ProtocolDescriptor protocol = defaults;
        for (int index = 0; index < defaults.keys().size(); index++) {
            Key key = protocol.keys().get(index);
            protocol = settings.get(key.name())
                    .map(setting -> setting.as(key.apply()))
                    .orElse(protocol);
        }
        return protocol;
    }
}
