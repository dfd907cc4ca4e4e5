package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.engine.routing.CompiledJob;
import io.garblekit.engine.routing.JobDefinition;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds a protocol that runs a job at the same security with under a third of the traffic. */
final class CheaperProtocol {
    private static final int WORTH_A_NOTE = 3;

    private CheaperProtocol() {}

    /** Returns a sentence that names the cheapest such protocol, if there is one. */
    static Optional<String> noteFor(Job job, Plan plan, int executions, List<ProtocolDescriptor> alternatives) {
        JobDefinition own = job.compiled().definition();
        OptionalInt security = own.protocol().statisticalSecurity();
        return alternatives.stream()
                .filter(other -> security.isPresent()
                        && !other.name().equals(own.protocol().name()))
                .flatMap(
                        other -> trafficUnder(other, security.getAsInt(), own, executions)
                                .map(bytes -> Map.entry(other.name(), bytes))
                                .stream())
                .filter(other -> other.getValue() < trafficOf(plan) / WORTH_A_NOTE)
                .min(Map.Entry.comparingByValue())
                .map(other -> "The protocol " + other.getKey() + " would send "
                        + Terminal.bytes(other.getValue() / executions)
                        + " per execution at the same security. See docs/choosing.md.");
    }

    /** Returns nothing if the protocol cannot be set to this security, or cannot run the job. */
    private static Optional<Double> trafficUnder(
            ProtocolDescriptor protocol, int security, JobDefinition job, int executions) {
        try {
            return protocol.keys().stream()
                    .filter(key -> key.name().equals("security"))
                    .findFirst()
                    .map(key -> key.apply().apply(Integer.toString(security)))
                    .map(other ->
                            new JobDefinition(other, job.circuit(), job.parties(), job.givers(), job.recipients()))
                    .map(other -> trafficOf(new CompiledJob(other).plan(executions, 1)));
        } catch (InvalidInputException cannotRunIt) {
            return Optional.empty();
        }
    }

    private static double trafficOf(Plan plan) {
        return plan.phases().values().stream()
                .flatMap(cost -> cost.bytesSent().stream())
                .mapToDouble(Long::doubleValue)
                .sum();
    }
}
