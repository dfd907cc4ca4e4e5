package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.circuit.Circuit;
import io.garblekit.security.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns the {@code inputs} and {@code outputs} tables into who gives and who learns each value. */
final class AccessConfig {
    static final String PUBLIC = "public";
    static final String SHARED = "shared";
    private static final String HIDDEN = "hidden:";

    private AccessConfig() {}

    static void apply(Settings given, Circuit circuit, Job.Builder job) {
        Settings settings = withDefaults(given, circuit);
        settings.section("inputs")
                .forEach((name, setting) -> setting.as(value -> {
                    circuit.input(name);
                    if (value.equals(PUBLIC)) {
                        return job.publicInput(name);
                    }
                    if (value.startsWith(HIDDEN)) {
                        stateIn(value);
                        return job.hiddenInput(name);
                    }
                    if (isShared(value)) {
                        return job.sharedInput(name, holders(value, settings));
                    }
                    if (value.contains(",")) {
                        throw new InvalidInputException("an input has one owner, or is \"public\" or \"shared\"");
                    }
                    return job.input(name, settings.requireParty(value));
                }));
        settings.section("outputs")
                .forEach((name, setting) -> setting.as(value -> {
                    circuit.output(name);
                    if (value.startsWith(HIDDEN)) {
                        stateIn(value);
                        return job.hiddenOutput(name);
                    }
                    if (isShared(value)) {
                        return job.sharedOutput(name, holders(value, settings));
                    }
                    return job.output(name, value.equals(PUBLIC) ? everyone(settings) : parties(value, settings));
                }));
    }

    /** A file that has one of the tables gets no default for it: whose secret a value is should not be guessed. */
    static Settings withDefaults(Settings given, Circuit circuit) {
        List<String> parties = given.parties();
        Map<String, String> defaults = new LinkedHashMap<>();
        if (!given.fileHas("inputs") && !regroupsInputs(given, circuit)) {
            circuit.inputs()
                    .forEach(input ->
                            defaults.put("inputs." + input.name(), parties.get(defaults.size() % parties.size())));
        }
        if (!given.fileHas("outputs")) {
            circuit.outputs()
                    .forEach(output -> defaults.put("outputs." + output.name(), parties.get(parties.size() - 1)));
        }
        return given.withDefaults(defaults);
    }

    /** Dealing in turn would hand half of one party's input to the other. */
    private static boolean regroupsInputs(Settings settings, Circuit circuit) {
        return circuit.inputs().stream()
                .flatMap(input -> settings.get("values." + input.name() + ".from").stream())
                .anyMatch(from -> from.value().contains("[") || from.asList().size() > 1);
    }

    /** Returns, for each hidden value of the section, the name of the state that it reads or replaces. */
    static Map<String, String> states(Settings settings, String section) {
        Map<String, String> states = new LinkedHashMap<>();
        settings.section(section).forEach((name, setting) -> {
            if (setting.value().startsWith(HIDDEN)) {
                states.put(name, stateIn(setting.value()));
            }
        });
        return states;
    }

    private static String stateIn(String value) {
        String state = value.substring(HIDDEN.length());
        if (!state.matches("[\\w-]{1,64}")) {
            throw new InvalidInputException("give the state a name of letters and digits, as in hidden:total");
        }
        return state;
    }

    private static boolean isShared(String value) {
        return value.equals(SHARED) || value.startsWith(SHARED + ":");
    }

    private static String[] holders(String value, Settings settings) {
        return value.equals(SHARED) ? everyone(settings) : parties(value.substring(SHARED.length() + 1), settings);
    }

    static String[] everyone(Settings settings) {
        return settings.parties().toArray(String[]::new);
    }

    static String[] parties(String list, Settings settings) {
        return Setting.split(list).stream().map(settings::requireParty).toArray(String[]::new);
    }
}
