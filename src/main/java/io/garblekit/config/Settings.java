package io.garblekit.config;

import io.garblekit.Protocols;
import io.garblekit.channel.PartyNames;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A job file's keys under the command line's overrides. Every key is known; values are checked when they are used. */
public final class Settings {
    private static final List<String> DEFAULT_PARTIES = List.of("alice", "bob", "carol");

    private final Map<String, Setting> byKey;
    private final List<String> parties;
    private final Set<String> sectionsInFile;

    private Settings(Map<String, Setting> byKey, List<String> parties, Set<String> sectionsInFile) {
        this.byKey = byKey;
        this.parties = parties.stream().map(PartyNames::require).toList();
        this.sectionsInFile = sectionsInFile;
        if (parties.contains(AccessConfig.PUBLIC) || parties.contains(AccessConfig.SHARED)) {
            throw new InvalidInputException("'public' and 'shared' say who has a value, so they cannot name a party");
        }
    }

    /** Returns settings without a job file. With no names, the parties are alice, bob and, if the protocol has three, carol. */
    public static Settings forParties(List<String> parties) {
        return new Settings(Map.of(), parties, Set.of());
    }

    public static Settings read(Path jobFile) {
        JobFile file = JobFile.read(jobFile);
        Settings settings = new Settings(Map.of(), file.parties(), file.sections());
        for (Setting setting : file.settings()) {
            settings = settings.with(setting);
        }
        return settings;
    }

    /** Overrides a key. {@code origin} is the flag that gave it. */
    public Settings with(String key, String value, String origin) {
        return with(new Setting(key.strip(), value.strip(), origin, Path.of("")));
    }

    /** Applies overrides of the form KEY=VALUE. */
    public Settings withOverrides(List<String> overrides) {
        Settings settings = this;
        for (String override : overrides) {
            String[] parts = override.split("=", 2);
            InvalidInputException.unless(parts.length >= 2, "--set takes KEY=VALUE, such as --set timeout=30s");
            settings = settings.with(parts[0], parts[1], "--set");
        }
        return settings;
    }

    public Settings withDefault(String key, String value) {
        return byKey.containsKey(key) ? this : with(key, value, "the default");
    }

    Settings withDefaults(Map<String, String> defaults) {
        Map<String, Setting> more = new LinkedHashMap<>();
        defaults.forEach((key, value) -> more.put(key, new Setting(key, value, "the default", Path.of(""))));
        more.putAll(byKey);
        return new Settings(more, parties, sectionsInFile);
    }

    /** Returns the parties in the order of the job file. */
    public List<String> parties() {
        if (!parties.isEmpty()) {
            return parties;
        }
        int count = get("protocol")
                .flatMap(name -> Protocols.named(name.value()))
                .orElse(Protocols.all().get(0))
                .roles()
                .size();
        return DEFAULT_PARTIES.subList(0, count);
    }

    boolean namesParties() {
        return !parties.isEmpty();
    }

    Settings withParties(List<String> names) {
        return new Settings(byKey, names, sectionsInFile);
    }

    Optional<Setting> get(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    <T> Optional<T> choice(String key, Map<String, T> choices) {
        return get(key).map(setting -> setting.asOneOf(choices));
    }

    /** Returns the keys such as {@code inputs.NAME}, by name. */
    Map<String, Setting> section(String section) {
        Map<String, Setting> settings = new LinkedHashMap<>();
        byKey.forEach((key, setting) -> {
            if (key.startsWith(section + ".")) {
                settings.put(key.substring(section.length() + 1), setting);
            }
        });
        return settings;
    }

    boolean fileHas(String section) {
        return sectionsInFile.contains(section);
    }

    String requireParty(String name) {
        return PartyNames.requireAmong(parties(), name);
    }

    private Settings with(Setting setting) {
        Keys.requireKnown(setting);
        if (setting.key().startsWith("parties.")) {
            setting.as(unused -> requireParty(setting.key().split("\\.", -1)[1]));
        }
        Map<String, Setting> more = new LinkedHashMap<>(byKey);
        more.put(setting.key(), setting);
        return new Settings(more, parties, sectionsInFile);
    }

    Optional<Setting> ofParty(String party, String key) {
        return get("parties." + party + "." + key);
    }

    Setting requiredOfParty(String party, String key) {
        return ofParty(party, key)
                .orElseThrow(() -> new InvalidInputException("the job lacks parties." + party + "." + key
                        + "; `garblekit init` writes a complete job file"));
    }
}
