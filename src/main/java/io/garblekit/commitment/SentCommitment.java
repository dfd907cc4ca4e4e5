package io.garblekit.commitment;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;

/** The committer's side of a commitment to one value over a channel. It lives as long as its arena. */
public final class SentCommitment {
    private final Step subject;
    private final Buffer opening;

    private SentCommitment(Step subject, Buffer opening) {
        this.subject = subject;
        this.opening = opening;
    }

    /** Sends a commitment to the value. {@code subject} names the value in steps and errors, such as "the cut". */
    public static SentCommitment send(
            Channel channel, Toolkit toolkit, Domain domain, String subject, Buffer value, Arena arena) {
        return send(channel, toolkit, domain, Step.named(subject), value, arena);
    }

    @Internal
    public static SentCommitment send(
            Channel channel, Toolkit toolkit, Domain domain, Step subject, Buffer value, Arena arena) {
        CommitmentScheme scheme = new HashCommitments(toolkit);
        Buffer opening = arena.take(scheme.saltBytes() + value.size());
        Cursor fields = opening.cursor();
        Buffer salt = fields.next(scheme.saltBytes()).randomize(toolkit.random());
        Buffer commitment = arena.take(scheme.commitmentBytes());
        scheme.commit(domain.child(subject.id()), fields.rest().copyFrom(value), salt, commitment);
        channel.send(subject.commitment(), commitment);
        return new SentCommitment(subject, opening);
    }

    public void open(Channel channel) {
        channel.send(subject.opening(), opening);
    }
}
