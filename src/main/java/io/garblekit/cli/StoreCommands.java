package io.garblekit.cli;

import io.garblekit.Protocols;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.Binding;
import io.garblekit.store.Store;
import io.garblekit.store.StoreMaintenance;
import io.garblekit.store.StoreStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "store",
        description = "Shows and looks after a party's store.",
        subcommands = {
            StoreCommands.Status.class,
            StoreCommands.Create.class,
            StoreCommands.Lift.class,
            StoreCommands.Clear.class,
            StoreCommands.Adopt.class
        })
final class StoreCommands {

    abstract static class OnAStore extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "DIR", description = "The same as --store.")
        private @Nullable Path folder;

        @Mixin
        private final StoreFlags flags = new StoreFlags();

        StoreFlags flags() {
            return flags.orAt(folder);
        }
    }

    @Command(
            name = "status",
            description = "Lists what is prepared, and each peer's bans and hang-ups. The store may be in use.")
    static final class Status extends OnAStore {
        @Option(names = "--json", description = "Prints one JSON object.")
        private boolean json;

        @Override
        public void run() {
            StoreStatus status = flags().inspect();
            if (json) {
                terminal.printJson(new TreeMap<>(Map.of(
                        "supplies",
                                status.supplies().stream().map(Status::toJson).toList(),
                        "peers", status.peers(),
                        "damaged", status.damaged())));
                return;
            }
            if (status.supplies().isEmpty()) {
                terminal.out().println("nothing is prepared");
            }
            status.supplies().forEach(supply -> terminal.out().println(describe(supply)));
            status.peers().forEach(peer -> terminal.out().println(describe(peer)));
            status.damaged().forEach(file -> terminal.out().println("damaged, and not used: " + file));
        }

        private static Map<String, Object> toJson(StoreStatus.Supply supply) {
            return new TreeMap<>(Map.of(
                    "protocol", supply.binding().protocol(),
                    "peers", supply.binding().peers(),
                    "epoch", supply.binding().epoch(),
                    "kind", isOfExecutions(supply) ? "executions" : supply.kind(),
                    "job", isOfExecutions(supply) ? supply.kind() : "",
                    "records", supply.records(),
                    "batches", supply.batches(),
                    "bytes", supply.bytes()));
        }

        private static String describe(StoreStatus.Supply supply) {
            Binding binding = supply.binding();
            return Terminal.format(
                    "%s with %s%s: %d %s, in %d batch(es) of %s",
                    binding.protocol(),
                    String.join(" and ", binding.peers()),
                    binding.epoch().isEmpty() ? "" : ", epoch " + binding.epoch(),
                    supply.records(),
                    isOfExecutions(supply)
                            ? "executions of job " + supply.kind().substring(0, 12)
                            : supply.kind(),
                    supply.batches(),
                    Terminal.bytes((double) supply.bytes()));
        }

        private static boolean isOfExecutions(StoreStatus.Supply supply) {
            return Protocols.named(supply.binding().protocol())
                    .filter(protocol ->
                            protocol.contentsOf(supply.kind()) == ProtocolDescriptor.QueueContents.EXECUTIONS)
                    .isPresent();
        }

        private static String describe(StoreStatus.Peer peer) {
            return Terminal.format(
                    "%s: %s; %d hang-up(s); %d execution(s) charged",
                    peer.name(),
                    peer.ban().isEmpty() ? "no failed check" : "BANNED (" + peer.ban() + ")",
                    peer.hangUps(),
                    peer.executions());
        }
    }

    @Command(name = "create", description = "Makes an empty store and, unless there is one, its key.")
    static final class Create extends OnAStore {
        @Override
        public void run() {
            if (Store.exists(flags().folder())) {
                throw new InvalidInputException(flags().folder() + " is a store already");
            }
            flags().openOrCreate(terminal).close();
        }
    }

    @Command(name = "lift", description = "Lifts a peer's ban, and forgets its hang-ups. The store may be in use.")
    static final class Lift extends OnAStore {
        @Option(names = "--peer", required = true, paramLabel = "NAME", description = "Repeatable.")
        private List<String> peers = new ArrayList<>();

        @Override
        public void run() {
            StoreMaintenance store = flags().maintenance();
            for (String peer : peers) {
                store.lift(peer);
                terminal.out().println(peer + " is in good standing");
            }
        }
    }

    @Command(
            name = "clear",
            description = "Destroys preprocessing and damaged files. Bans and budgets stay. The store may be in use.")
    static final class Clear extends OnAStore {
        @Option(names = "--peer", paramLabel = "NAME", description = "Only what is shared with this peer.")
        private @Nullable String peer;

        @Override
        public void run() {
            if (peer == null) {
                flags().maintenance().clear();
            } else {
                flags().maintenance().clear(peer);
            }
        }
    }

    @Command(
            name = "adopt",
            description = "Accepts a store that was refused as a copy. Only for one that was moved here as it last"
                    + " stood, and of which no other copy will be used.")
    static final class Adopt extends OnAStore {
        @Override
        public void run() {
            flags().maintenance().adopt();
            terminal.err().println("Adopted the store " + flags().folder() + ". Delete every other copy of it.");
        }
    }
}
