package io.garblekit.config;

import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.protocol.BucketedProtocol;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.lego.Lego;
import io.garblekit.protocol.shelatshen.ShelatShen;
import io.garblekit.protocol.yao.Yao;
import io.garblekit.security.InvalidInputException;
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
            "libote-softspoken",
            OtExtensions::libOteSoftSpoken,
            "libote-silent",
            OtExtensions::libOteSilent);

    private OtConfig() {}

    /** By their names: the one that the settings choose, or else all that can be used here. */
    public static SortedMap<String, OtExtension<Malicious>> chosenOrUsable(Settings settings) {
        SortedMap<String, OtExtension<Malicious>> providers = new TreeMap<>();
        settings.get(KEY)
                .ifPresentOrElse(
                        setting -> providers.put(
                                setting.value(), setting.asOneOf(PROVIDERS).get()),
                        () -> PROVIDERS.forEach((name, provider) -> {
                            if (name.equals(BUILTIN)
                                    || OtExtensions.libOteObstacle().isEmpty()) {
                                providers.put(name, provider.get());
                            }
                        }));
        return providers;
    }

    /** Each protocol has its built-in extension already. */
    static Protocol apply(Settings settings, Protocol protocol) {
        return settings.get(KEY)
                .filter(setting -> !setting.value().equals(BUILTIN))
                .map(setting -> {
                    Supplier<OtExtension<Malicious>> provider = setting.asOneOf(PROVIDERS);
                    return setting.as(unused -> withOt(protocol, provider));
                })
                .orElse(protocol);
    }

    private static Protocol withOt(Protocol protocol, Supplier<OtExtension<Malicious>> provider) {
        if (protocol instanceof Lego) {
            throw new InvalidInputException(
                    "lego's OTs need a Δ of which a cheater learns nothing, and libOTe's check can leak bits of its Δ; use builtin");
        } else if (protocol instanceof BucketedProtocol<?> bucketed) {
            return bucketed.withOt(provider.get());
        } else if (protocol instanceof ShelatShen streaming) {
            return streaming.withOt(provider.get());
        }
        return protocol instanceof Yao yao ? yao.withOt(provider.get()) : protocol;
    }
}
