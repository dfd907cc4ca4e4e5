package io.garblekit.cli;

import io.garblekit.Hidden;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.Values;
import io.garblekit.config.StateNames;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One party's handles to the hidden states, by name. A state is zero until an output replaces it. */
final class HiddenStates {
    private final Map<String, Hidden> byName = new HashMap<>();

    Outputs compute(Party party, StateNames names, Values inputs) {
        Values all = inputs;
        for (Map.Entry<String, String> input : names.read().entrySet()) {
            all = all.and(input.getKey(), byName.getOrDefault(input.getValue(), Hidden.zero()));
        }
        Outputs outputs = party.compute(all);
        names.written()
                .forEach((output, state) -> Optional.ofNullable(byName.put(state, outputs.hidden(output)))
                        .ifPresent(Hidden::close));
        return outputs;
    }
}
