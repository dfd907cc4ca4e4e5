package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Group;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.P256;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.Malicious;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Endemic OT (Masny and Rindal, 2019), with every hash bound to the domain and the OT's index.
 *
 * @param <E> the group's elements
 */
public final class MasnyRindalOt<E> implements BaseOt<Malicious> {
    static final String SENDERS_POINT = "base OT: the sender's point";
    static final String RECEIVERS_POINTS = "base OT: the receiver's points";

    private final Supplier<Group<E>> groups;

    /** Each transfer takes a group of its own, since groups need not be thread-safe. */
    public MasnyRindalOt(Supplier<Group<E>> groups) {
        this.groups = groups;
    }

    public static BaseOt<Malicious> onP256() {
        return new MasnyRindalOt<>(P256::new);
    }

    @Override
    public void send(Channel channel, Toolkit toolkit, Domain domain, Buffer keyPairs) {
        Run run = new Run(groups.get(), toolkit.hash(), domain);
        Group<E> group = run.group;
        int count = keyPairs.size() / (2 * Buffer.BLOCK);
        try (Arena arena = toolkit.arena()) {
            BigInteger a = group.randomScalar(toolkit.random());
            byte[] publicA = group.encode(group.multiplyFixed(group.generator(), a));
            channel.send(SENDERS_POINT, arena.copyOf(publicA));

            Buffer pairs = channel.receive(RECEIVERS_POINTS, arena.take(2 * count, group.encodedBytes()));
            for (int i = 0; i < count; i++) {
                Buffer pair = pairs.part(i, count);
                for (int j = 0; j < 2; j++) {
                    E offset = run.hashToGroup(i, j, pair.part(1 - j, 2).toArray());
                    E publicB = group.add(run.decode(pair.part(j, 2)), offset);
                    CheatingException.unless(!group.isIdentity(publicB), "a base OT's points add up to the identity");
                    run.deriveKey(i, j, publicA, pair, group.multiply(publicB, a), keyPairs.part(j, 2));
                }
            }
        }
    }

    @Override
    public void receive(Channel channel, Toolkit toolkit, Domain domain, Bits choices, Buffer keys) {
        Run run = new Run(groups.get(), toolkit.hash(), domain);
        Group<E> group = run.group;
        int count = choices.length();
        try (Arena arena = toolkit.arena()) {
            List<BigInteger> scalars = new ArrayList<>();
            Buffer pairs = arena.take(2 * count, group.encodedBytes());
            for (int i = 0; i < count; i++) {
                int c = choices.get(i);
                BigInteger b = group.randomScalar(toolkit.random());
                byte[] other =
                        group.encode(group.multiplyFixed(group.generator(), group.randomScalar(toolkit.random())));
                E publicB = group.multiplyFixed(group.generator(), b);
                byte[] chosen = group.encode(group.subtract(publicB, run.hashToGroup(i, c, other)));
                // Both points become public, so the time of hashing only one would tell which: hash the other too.
                run.hashToGroup(i, 1 - c, chosen);
                placeWithoutBranching(chosen, other, c, pairs.part(i, count));
                scalars.add(b);
            }
            Buffer encodedA = channel.receive(SENDERS_POINT, arena.take(group.encodedBytes()));
            E publicA = run.decode(encodedA);
            channel.send(RECEIVERS_POINTS, pairs);

            for (int i = 0; i < count; i++) {
                E shared = group.multiplyFixed(publicA, scalars.get(i));
                run.deriveKey(i, choices.get(i), encodedA.toArray(), pairs.part(i, count), shared, keys);
            }
        }
    }

    private static void placeWithoutBranching(byte[] chosen, byte[] other, int choice, Buffer pair) {
        for (int k = 0; k < chosen.length; k++) {
            int swap = (chosen[k] ^ other[k]) & -choice;
            pair.putByte(k, chosen[k] ^ swap);
            pair.putByte(chosen.length + k, other[k] ^ swap);
        }
    }

    /** The hashes that both sides compute. */
    private final class Run {
        final Group<E> group;
        private final Hash hash;
        private final Domain pointDomain;
        private final Domain keyDomain;

        Run(Group<E> group, Hash hash, Domain domain) {
            this.group = group;
            this.hash = hash;
            this.pointDomain = domain.child("base OT point");
            this.keyDomain = domain.child("base OT key");
        }

        E decode(Buffer encoding) {
            return group.decode(encoding.toArray())
                    .orElseThrow(() -> new CheatingException("the peer sent an invalid point in a base OT"));
        }

        E hashToGroup(int index, int choice, byte[] otherPoint) {
            return group.hashToGroup(hash.digest(pointDomain, position(index, choice), otherPoint));
        }

        void deriveKey(int index, int choice, byte[] publicA, Buffer pair, E shared, Buffer keys) {
            byte[] digest =
                    hash.digest(keyDomain, position(index, choice), publicA, pair.toArray(), group.encode(shared));
            keys.item(index, Buffer.BLOCK).nio().put(digest, 0, Buffer.BLOCK);
            Arrays.fill(digest, (byte) 0);
        }

        private static byte[] position(int index, int choice) {
            return ByteBuffer.allocate(Integer.BYTES + 1)
                    .putInt(index)
                    .put((byte) choice)
                    .array();
        }
    }
}
