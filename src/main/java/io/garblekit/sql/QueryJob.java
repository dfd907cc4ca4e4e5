package io.garblekit.sql;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Protocol;
import io.garblekit.sql.plan.CompiledQuery;
import io.garblekit.sql.plan.HomeWork;
import io.garblekit.sql.plan.QueryTerms;
import io.garblekit.table.TableCircuit;
import io.garblekit.table.TableOutput;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled query as a job between its parties. */
record QueryJob(CompiledQuery compiled, QueryTerms terms, Job job) {
    static QueryJob of(CompiledQuery compiled, QueryTerms terms, Protocol protocol) {
        Job.Builder job = Job.builder()
                .protocol(protocol)
                .circuit(compiled.circuit())
                .parties(terms.parties().toArray(String[]::new));
        compiled.circuit().inputs().forEach(port -> job.input(port.name(), terms.partyOf(port)));
        compiled.circuit().outputs().forEach(port -> job.output(port.name(), terms.partyOf(port)));
        return new QueryJob(compiled, terms, job.build());
    }

    /** Does the owners' work on these tables, and draws the seals of these parties if the circuit has any. */
    Values inputs(List<String> parties, List<TableRows> tables, byte[] salt, SecureRandom random) {
        Values values = Values.none();
        for (TableRows table : tables) {
            for (HomeWork work : compiled.homeWork()) {
                if (work.table().equals(table.table())) {
                    values = values.and(work.port(), work.prepare(table.values(), salt));
                }
            }
        }
        for (String party : compiled.output().isSealed() ? parties : List.<String>of()) {
            values = values.and(terms.sealInputOf(party), Bits.random(TableCircuit.SEAL_BITS, random));
        }
        return values;
    }

    /** Returns the party's rows, or throws if a check has failed. */
    List<List<@Nullable Object>> rowsOf(String party, Outputs outputs) {
        if (terms.recipients().contains(party)) {
            return compiled.read(outputs.bits(terms.outputOf(party)));
        }
        if (terms.tellsAll()) {
            TableOutput.requirePassed(outputs.bits(terms.outputOf(party)));
        }
        return List.of();
    }
}
