package io.garblekit.config;

import java.util.Map;

/** The named hidden states that a job's inputs read and its outputs replace, by the names of those. */
public record StateNames(Map<String, String> read, Map<String, String> written) {
    public static final StateNames NONE = new StateNames(Map.of(), Map.of());

    public static StateNames of(Settings settings) {
        return new StateNames(AccessConfig.states(settings, "inputs"), AccessConfig.states(settings, "outputs"));
    }
}
