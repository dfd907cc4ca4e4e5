package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.service.Server;
import io.garblekit.service.ServerLimits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "serve", description = "Holds fixed inputs, and answers its clients' executions until SIGTERM.")
final class ServeCommand extends ServingCommand {
    @Parameters(
            index = "1..*",
            paramLabel = "JOB",
            description = "A job file for each further client, on the same inputs.")
    private List<Path> furtherJobFiles = new ArrayList<>();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    ServeCommand() {
        super(ServerLimits.USUAL_BUDGET, ServerLimits.USUAL_RATE);
    }

    @Override
    void work(Resources resources, CompletableFuture<Void> stop) {
        String self = identity.party();
        List<Settings> settings = Stream.concat(Stream.of(jobFile), furtherJobFiles.stream())
                .map(jobOptions::settings)
                .toList();
        List<Job> jobs = settings.stream().map(JobConfig::job).toList();
        Values inputs = valueOptions.read(jobs.get(0).circuit(), terminal).all(self);
        jobs.forEach(job -> inputs.toWires(job.inputsOf(self), self));
        BiFunction<Network, PartyOptions, Server.Builder> builder = (network, options) -> {
            Server.Builder server = Server.builder(self, network, options).listener(this::print);
            jobs.forEach(job -> server.serve(job, inputs));
            return server;
        };
        serve(settings, jobs, builder, resources, stop);
    }

    private void print(String client, Outputs outputs) {
        if (!outputs.ports().isEmpty()) {
            valueOptions.printLine(terminal, client, outputs);
        }
    }
}
