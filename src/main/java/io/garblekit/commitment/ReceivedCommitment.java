package io.garblekit.commitment;

import io.garblekit.channel.Channel;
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
    private final String subject;
    private final Buffer commitment;

    private ReceivedCommitment(CommitmentScheme scheme, Domain domain, String subject, Buffer commitment) {
        this.scheme = scheme;
        this.domain = domain;
        this.subject = subject;
        this.commitment = commitment;
    }

    public static ReceivedCommitment receive(
            Channel channel, Toolkit toolkit, Domain domain, String subject, Arena arena) {
        CommitmentScheme scheme = new HashCommitments(toolkit);
        Buffer commitment = channel.receive("commitment to " + subject, arena.take(scheme.commitmentBytes()));
        return new ReceivedCommitment(scheme, domain.child(subject), subject, commitment);
    }

    /** Receives and checks the opening, and returns the value. */
    public Buffer open(Channel channel, int valueBytes, Arena arena) {
        Cursor opening = channel.receive("opening of " + subject, arena.take(scheme.saltBytes() + valueBytes))
                .cursor();
        Buffer salt = opening.next(scheme.saltBytes());
        Buffer value = opening.rest();
        CheatingException.unless(
                scheme.verify(domain, value, salt, commitment),
                "the opening of " + subject + " does not match its commitment");
        return value;
    }
}
