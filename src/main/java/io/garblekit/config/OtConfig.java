package io.garblekit.config;

import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.Malicious;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The key {@code ot}, which names the provider of OT extension. */
public final class OtConfig {
    private static final String KEY = "ot";
    private static final String BUILTIN = "builtin";
    private static final Map<String, Supplier<OtExtension<Malicious>>> PROVIDERS = Map.of(
            BUILTIN,
            OtExtensions::kos,
            "softspoken",
            OtExtensions::softSpoken,
            "libote-softspoken",
            OtExtensions::libOteSoftSpoken,
            "libote-silent",
            OtExtensions::libOteSilent);

    private OtConfig() {}

    /** Returns, by their names, the extension that the settings choose, or else all that can be used here. */
    public static SortedMap<String, OtExtension<Malicious>> chosenOrUsable(Settings settings) {
        SortedMap<String, OtExtension<Malicious>> providers = new TreeMap<>();
        settings.get(KEY)
                .ifPresentOrElse(
                        setting -> providers.put(
                                setting.value(), setting.asOneOf(PROVIDERS).get()),
                        () -> PROVIDERS.forEach((name, provider) -> {
                            if (!name.startsWith("libote")
                                    || OtExtensions.libOteObstacle().isEmpty()) {
                                providers.put(name, provider.get());
                            }
                        }));
        return providers;
    }

    /** Each protocol has its built-in extension already. */
    static ProtocolDescriptor apply(Settings settings, ProtocolDescriptor protocol) {
        return settings.get(KEY)
                .filter(setting -> !setting.value().equals(BUILTIN))
                .map(setting -> {
                    Supplier<OtExtension<Malicious>> provider = setting.asOneOf(PROVIDERS);
                    return setting.as(unused -> protocol.withOtProvider(setting.value(), provider));
                })
                .orElse(protocol);
    }
}
