package io.garblekit;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.channel.PartyNames;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A server's side of one client's connection. It is what {@code service.Server} is made of; applications use that. */
@Internal
public final class Visit implements AutoCloseable {
    /** Of three parties, two serve, and they need a connection of their own for each of the client's. */
    @FunctionalInterface
    public interface Meeting {
        /** The channel to the other server for which that one has the same token. */
        Channel meet(String otherServer, byte[] token);
    }

    private static final String REFUSAL = "refused, as ";

    private final Partnership partnership;
    private final Party party;

    private Visit(Partnership partnership, Job job) {
        this.partnership = partnership;
        this.party = new Party(partnership, job, true);
    }

    /** The party that a server answers: the last of the others. Refuses a job that this party cannot serve. */
    public static String clientOf(Job job, String server) {
        List<String> others = Peers.othersAmong(job.parties(), PartyNames.requireAmong(job.parties(), server));
        if (others.size() > 1 && job.parties().indexOf(server) == others.size()) {
            throw new InvalidInputException("of three parties the garblers serve, and " + server + " is the evaluator");
        }
        if (!job.hiddenInputs().isEmpty() || !job.hiddenOutputs().isEmpty()) {
            throw new InvalidInputException("a job with hidden values cannot be served");
        }
        return others.get(others.size() - 1);
    }

    /** Takes over the channel, and does the handshake and the set-up. */
    public static Visit admit(Job job, String server, Channel client, Meeting meeting, PartyOptions options) {
        List<String> parties = job.parties();
        int clientsRole = parties.indexOf(clientOf(job, server));
        Peers peers =
                new Peers(job.protocol(), parties, parties.indexOf(server), new TreeMap<>(Map.of(clientsRole, client)));
        Consumer<Handshake> meetOthers = handshake -> {
            handshake.exchangeHellos();
            byte[] token = handshake.nonceOf(clientsRole).toArray();
            peers.names()
                    .forEach(other -> peers.channels()
                            .computeIfAbsent(parties.indexOf(other), unused -> meeting.meet(other, token)));
        };
        return new Visit(Partnership.open(peers, job, Stance.Purpose.SERVES, options, meetOthers), job);
    }

    /** Waits for the client, at most for the network's timeout. */
    public Request nextRequest() {
        List<Request> request = new ArrayList<>();
        partnership.converse(
                arena -> request.add(Request.receive(partnership.peers().last(), arena)));
        return request.get(0);
    }

    /** Returns this party's outputs, if the request was to compute. After any failure the visit is over. */
    public List<Outputs> answer(Request request, Values fixedInputs) {
        try {
            switch (request.kind()) {
                case PING ->
                    partnership.converse(arena -> partnership.peers().last().send(Request.PONG, arena.take(0)));
                case PREPROCESS -> party.preprocess(request.executions(), fixedInputs);
                case COMPUTE -> {
                    return compute(Collections.nCopies(request.executions(), fixedInputs));
                }
            }
            return List.of();
        } catch (InvalidInputException | StoreException e) {
            refuse(
                    e instanceof InvalidInputException shortage && shortage.isTemporary()
                            ? "its memory is taken by other work; try again later"
                            : "it has no room or no preprocessing for this request; try a smaller batch, or see its own error");
            throw e;
        }
    }

    /** The executions that are prepared with this client. */
    public int prepared() {
        return partnership.peers().protocol().preprocesses() ? party.available() : 0;
    }

    /** Ends the connection for a request that would be refused again. The reason must not depend on any secret. */
    public void refuse(String publicReason) {
        partnership.abort(REFUSAL + publicReason);
    }

    /** Whether a client's failure is a server's {@link #refuse}. */
    public static boolean isRefusal(Throwable failure) {
        return String.valueOf(failure.getMessage()).contains(REFUSAL);
    }

    /** Ends the connection at once, because the server stops. */
    public void dismiss() {
        partnership.abort("it is shutting down");
    }

    /** Returns once the client has all that was sent to it, or is gone. */
    public void awaitDelivery() {
        try {
            partnership.peers().last().awaitDelivery();
        } catch (PeerException gone) {
            // The thread that answers this client reports that.
        }
    }

    @Override
    public void close() {
        party.close();
    }

    /** If the server has been restarted with other inputs, the circuits that hold the old ones would block the pool for good. */
    private List<Outputs> compute(List<Values> inputs) {
        try {
            return party.computeAll(inputs);
        } catch (InvalidInputException e) {
            if (partnership.custody().isRefill() || party.fitsWhatWasFixed(inputs)) {
                throw e;
            }
            partnership.exclusively(open -> partnership.custody().records().clear());
            refuse("its inputs have changed, so it has destroyed what was prepared; connect again");
            throw new PeerException("what was prepared with this client held other inputs, and has been destroyed", e);
        }
    }
}
