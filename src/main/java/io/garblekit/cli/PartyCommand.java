package io.garblekit.cli;

import picocli.CommandLine.Mixin;

/** A command that runs one party of a job, and may give it a store. */
abstract class PartyCommand extends JobCommand {
    @Mixin
    final Identity identity = new Identity();

    @Mixin
    final StoreFlags storeFlags = new StoreFlags();
}
