package io.garblekit.cli;

import picocli.CommandLine.Mixin;

/** A command that takes the flags which override a job's keys. */
abstract class JobCommand extends Subcommand {
    @Mixin
    final JobOptions jobOptions = new JobOptions();
}
