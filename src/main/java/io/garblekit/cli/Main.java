package io.garblekit.cli;

import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: parses the command line, and turns failures into one line and an exit status. */
@Command(
        name = "garblekit",
        description = "Secure computation with garbled circuits.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        usageHelpWidth = 100,
        footer = {
            "%nExit status: 0 done; 1 a bug; 2 bad usage, input, circuit or job file; 3 peer unreachable,",
            "unauthenticated, silent or on another job; 4 cheating detected, or the peer is banned;",
            "5 store empty, damaged or locked."
        })
public final class Main {
    private static final int INTERNAL_ERROR = 1;
    private static final int BAD_INPUT = 2;
    private static final int PEER_FAILURE = 3;
    private static final int CHEATING = 4;
    private static final int STORE_FAILURE = 5;

    private Main() {}

    public static void main(String[] arguments) {
        Map.of(
                        "showDateTime",
                        "true",
                        "dateTimeFormat",
                        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "showThreadName",
                        "false",
                        "showShortLogName",
                        "true")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
        Shutdown.exitAfter(() -> run(Terminal.system(), arguments), INTERNAL_ERROR);
    }

    static int run(Terminal terminal, String... arguments) {
        CommandLine commands = withSubcommands(terminal, arguments.length == 0 ? "" : arguments[0])
                // An @ marks a secret's file, which picocli must not read as more arguments.
                .setExpandAtFiles(false)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((failure, unused) -> complain(terminal, usageError(failure), BAD_INPUT))
                .setExecutionExceptionHandler((failure, command, parsed) -> report(terminal, failure));
        try {
            int status = commands.execute(arguments);
            return status == 0 && terminal.out().checkError()
                    ? complain(terminal, "cannot write to standard output", BAD_INPUT)
                    : status;
        } catch (OutOfMemoryError e) {
            return report(terminal, e);
        }
    }

    /** Describing them all to picocli takes a tenth of a short run, so where one is named the rest are left out. */
    private static CommandLine withSubcommands(Terminal terminal, String named) {
        Map<String, Function<Terminal, Object>> all = new LinkedHashMap<>();
        all.put("local", LocalCommand::new);
        all.put("init", InitCommand::new);
        all.put("keygen", KeygenCommand::new);
        all.put("run", RunCommand::new);
        all.put("preprocess", PreprocessCommand::new);
        all.put("store", StoreCommands::create);
        all.put("serve", ServeCommand::new);
        all.put("client", ClientCommand::new);
        all.put("credentials", CredentialCommands::create);
        all.put("script", ScriptCommand::new);
        all.put("plan", PlanCommand::new);
        all.put("circuit", CircuitCommands::create);
        all.put("bench", BenchCommand::new);
        all.put("doctor", DoctorCommand::new);
        if (all.containsKey(named)) {
            all.keySet().retainAll(Set.of(named));
        }
        CommandLine commands = new CommandLine(new Main());
        all.forEach((name, command) -> commands.addSubcommand(name, command.apply(terminal)));
        return commands;
    }

    static int report(Terminal terminal, Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof InvalidInputException) {
            return complain(terminal, message, BAD_INPUT);
        } else if (failure instanceof PeerException) {
            return complain(terminal, message, PEER_FAILURE);
        } else if (failure instanceof CheatingException) {
            return complain(terminal, "cheating detected: " + message + ". Do not retry with this peer", CHEATING);
        } else if (failure instanceof BannedException) {
            return complain(terminal, message, CHEATING);
        } else if (failure instanceof StoreException) {
            return complain(terminal, message, STORE_FAILURE);
        } else if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
            return complain(
                    terminal,
                    "out of memory; use a smaller circuit or fewer executions, or raise -Xmx or -XX:MaxDirectMemorySize in JAVA_OPTS",
                    BAD_INPUT);
        }
        LoggerFactory.getLogger(Main.class).debug("Internal error", failure);
        return complain(terminal, "internal error: " + failure, INTERNAL_ERROR);
    }

    /** A stray argument may be a secret, so only the names of unknown options are repeated. */
    private static String usageError(ParameterException failure) {
        String help = "; see `" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help`";
        if (!(failure instanceof UnmatchedArgumentException unmatched)) {
            return String.valueOf(failure.getMessage()).replaceAll("('[A-Za-z][\\w.-]*=)[^']*", "$1...") + help;
        }
        String first = unmatched.getUnmatched().isEmpty()
                ? ""
                : unmatched.getUnmatched().get(0);
        if (first.startsWith("-")) {
            return "unknown option " + first.split("=", -1)[0] + help;
        }
        Set<String> commands = failure.getCommandLine().getSubcommands().keySet();
        return (commands.isEmpty() ? "too many arguments" : "unknown command; use " + String.join(", ", commands))
                + help;
    }

    private static int complain(Terminal terminal, String message, int status) {
        terminal.err().println("garblekit: " + message.replaceAll("\\p{Cntrl}", " "));
        return status;
    }

    static final class Version implements CommandLine.IVersionProvider {
        static String number() {
            return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
        }

        @Override
        public String[] getVersion() {
            return new String[] {"garblekit " + number()};
        }
    }
}
