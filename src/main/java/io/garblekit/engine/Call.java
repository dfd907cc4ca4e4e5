package io.garblekit.engine;

import io.garblekit.channel.Channel;
import io.garblekit.channel.ExpectedMessage;
import io.garblekit.channel.Step;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.handshake.Terms;
import io.garblekit.engine.routing.PublicInputs;
import io.garblekit.memory.Arena;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Phase;
import io.garblekit.protocol.spi.Preparation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One call of the application while it runs, in one or more stages. A role that speaks first sends a header in each stage's first
 * flight, and its peers compare that with their own. So it costs no round, and a mistake is named before any label is sent.
 */
final class Call {
    private static final Step TERMS = new Step("connection/call", "the call");
    private static final Step PUBLIC_INPUTS = new Step("call/public-inputs", "the public inputs");
    private static final int TERMS_BYTES = 160;

    private final Peers peers;
    private final Toolkit toolkit;
    private final ConnectionLifecycle lifecycle;
    private final PhaseMeter meter;
    private final ConnectionStorage storage;

    /** The request is sent with the first stage, so a local refusal sends nothing to a server. */
    private Optional<Request> request;

    Call(
            Peers peers,
            Toolkit toolkit,
            ConnectionLifecycle lifecycle,
            PhaseMeter meter,
            ConnectionStorage storage,
            Optional<Request> request) {
        this.peers = peers;
        this.toolkit = toolkit;
        this.lifecycle = lifecycle;
        this.meter = meter;
        this.storage = storage;
        this.request = request;
    }

    /** Runs work that speaks to the peers, adds its cost to the phase, and ends the connection if it fails. */
    void runStage(Phase phase, Runnable work) {
        lifecycle.runOrEndConnection(() -> {
            long start = System.nanoTime();
            work.run();
            peers.forEach(Channel::wipeSpent);
            meter.add(phase, Duration.ofNanos(System.nanoTime() - start), peers.takeTraffic());
        });
    }

    /** Runs a preparation. Stock belongs to no job, so only the terms of a batch name one. */
    void prepare(Preparation preparation, String jobDigest) {
        Terms terms = new Terms();
        preparation.terms().forEach(term -> terms.add(term.getKey(), term.getValue()));
        if (preparation.phase() == Phase.OFFLINE) {
            terms.add("job", jobDigest);
        }
        runStage(
                preparation.phase(),
                () -> withHeader(terms, PublicInputs.NONE, () -> {
                    preparation.work().run();
                    storage.confirmStored();
                }));
    }

    /** Runs the online rounds of some executions. */
    void runOnline(Terms terms, PublicInputs publicInputs, Runnable work) {
        runStage(Phase.ONLINE, () -> withHeader(terms, publicInputs, work));
    }

    private void withHeader(Terms terms, PublicInputs publicInputs, Runnable work) {
        try (Arena arena = toolkit.arena()) {
            List<ExpectedMessage> header = new ArrayList<>();
            header.add(new ExpectedMessage(
                    TERMS, terms.writeTo(arena.take(TERMS_BYTES)).toArray()));
            publicInputs.toBytes(arena).ifPresent(bytes -> header.add(new ExpectedMessage(PUBLIC_INPUTS, bytes)));
            sendHeader(header, arena);
            expectHeader(header, arena);
            work.run();
        } catch (ExpectedMessage.MismatchException e) {
            if (e.step().equals(PUBLIC_INPUTS)) {
                throw new Terms.Mismatch(
                        "the parties differ in the public input " + publicInputs.firstDifferenceFrom(e.received()));
            }
            terms.requireSameAs(
                    Terms.read(e.received()),
                    peers.ownName(),
                    peers.parties().get(peers.channels().lastKey()));
            throw new Terms.Mismatch("the parties differ in their call");
        }
    }

    private void sendHeader(List<ExpectedMessage> header, Arena arena) {
        boolean speaksFirst = peers.protocol().speaksFirst(peers.role());
        peers.forEach(channel -> channel.coalesce(() -> {
            request.ifPresent(asked -> asked.sendTo(channel, arena));
            if (speaksFirst) {
                header.forEach(message -> channel.send(message.step(), arena.copyOf(message.bytes())));
            }
        }));
        request = Optional.empty();
    }

    /** If this role has spoken first too, it compares at its first receive, so that it does not wait a round for the header. */
    private void expectHeader(List<ExpectedMessage> header, Arena arena) {
        peers.channels().forEach((other, channel) -> {
            if (!peers.protocol().speaksFirst(other)) {
                return;
            }
            for (ExpectedMessage message : header) {
                if (peers.protocol().speaksFirst(peers.role())) {
                    channel.expect(message);
                } else {
                    message.requireEqualTo(channel.receive(message.step(), arena.take(message.bytes().length)));
                }
            }
        });
    }
}
