package io.garblekit.commitment;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;

/** The receiver's side of a {@link SentCommitment}. It lives as long as its arena. */
public final class ReceivedCommitment {
    private final CommitmentScheme scheme;
    private final Domain domain;
    private final Step subject;
    private final Buffer commitment;

    private ReceivedCommitment(CommitmentScheme scheme, Domain domain, Step subject, Buffer commitment) {
        this.scheme = scheme;
        this.domain = domain;
        this.subject = subject;
        this.commitment = commitment;
    }

    /** Receives a commitment. The domain and the subject must be those that the peer has used. */
    public static ReceivedCommitment receive(
            Channel channel, Toolkit toolkit, Domain domain, String subject, Arena arena) {
        return receive(channel, toolkit, domain, Step.named(subject), arena);
    }

    @Internal
    public static ReceivedCommitment receive(
            Channel channel, Toolkit toolkit, Domain domain, Step subject, Arena arena) {
        CommitmentScheme scheme = new HashCommitments(toolkit);
        Buffer commitment = channel.receive(subject.commitment(), arena.take(scheme.commitmentBytes()));
        return new ReceivedCommitment(scheme, domain.child(subject.id()), subject, commitment);
    }

    /** Receives and checks the opening, and returns the value. */
    public Buffer open(Channel channel, int valueBytes, Arena arena) {
        Cursor opening = channel.receive(subject.opening(), arena.take(scheme.saltBytes() + valueBytes))
                .cursor();
        Buffer salt = opening.next(scheme.saltBytes());
        Buffer value = opening.rest();
        CheatingException.unless(
                scheme.verify(domain, value, salt, commitment),
                "the opening of " + subject + " does not match its commitment");
        return value;
    }
}
