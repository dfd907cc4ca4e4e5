package io.garblekit.cli;

import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that runs one party of a job, and may give it a store. */
abstract class PartyCommand extends JobCommand {
    @Parameters(index = "0", paramLabel = "JOB", description = "The job file.")
    Path jobFile;

    @Mixin
    final Identity identity = new Identity();

    @Mixin
    final StoreFlags storeFlags = new StoreFlags();
}
