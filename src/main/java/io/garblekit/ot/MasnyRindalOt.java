package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Group;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.Malicious;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Endemic OT (Masny and Rindal, 2019), with every hash bound to the domain and the OT's index. */
public final class MasnyRindalOt implements BaseOt<Malicious> {
    static final Step SENDERS_POINT = new Step("base-ot/senders-point", "base OT: the sender's point");
    static final Step RECEIVERS_POINTS = new Step("base-ot/receivers-points", "base OT: the receiver's points");

    /** The sender has the most to do, so it gets the points in parts and starts early. */
    private static final int OTS_PER_MESSAGE = 8;

    private final Function<Toolkit, Group<?>> groups;

    /** Each transfer takes a group of its own, since groups need not be thread-safe. */
    MasnyRindalOt(Function<Toolkit, Group<?>> groups) {
        this.groups = groups;
    }

    public static BaseOt<Malicious> onP256() {
        return new MasnyRindalOt(Toolkit::curve);
    }

    @Override
    public void send(Channel channel, Toolkit toolkit, Domain domain, Buffer keyPairs) {
        try (Arena arena = toolkit.arena()) {
            new Run<>(groups.apply(toolkit), toolkit, domain).send(channel, keyPairs, arena);
        }
    }

    @Override
    public void receive(Channel channel, Toolkit toolkit, Domain domain, Bits choices, Buffer keys) {
        try (Arena arena = toolkit.arena()) {
            new Run<>(groups.apply(toolkit), toolkit, domain).receive(channel, choices, keys, arena);
        }
    }

    private static void placeWithoutBranching(byte[] chosen, byte[] other, int choice, Buffer pair) {
        for (int k = 0; k < chosen.length; k++) {
            int swap = (chosen[k] ^ other[k]) & -choice;
            pair.putByte(k, chosen[k] ^ swap);
            pair.putByte(chosen.length + k, other[k] ^ swap);
        }
    }

    private static final class Run<E> {
        private final Group<E> group;
        private final SecureRandom random;
        private final Hash hash;
        private final Domain pointDomain;
        private final Domain keyDomain;

        Run(Group<E> group, Toolkit toolkit, Domain domain) {
            this.group = group;
            this.random = toolkit.random();
            this.hash = toolkit.hash();
            this.pointDomain = domain.child("base OT point");
            this.keyDomain = domain.child("base OT key");
        }

        void send(Channel channel, Buffer keyPairs, Arena arena) {
            int count = keyPairs.size() / (2 * Buffer.BLOCK);
            BigInteger a = group.randomScalar(random);
            byte[] publicA = group.encode(group.multiplyFixed(group.generator(), a));
            channel.send(SENDERS_POINT, arena.copyOf(publicA));

            Buffer pairs = arena.take(2 * count, group.encodedBytes());
            for (int i = 0; i < count; i++) {
                if (i % OTS_PER_MESSAGE == 0) {
                    channel.receive(RECEIVERS_POINTS, messageFrom(i, pairs));
                }
                Buffer pair = pairs.part(i, count);
                for (int j = 0; j < 2; j++) {
                    E offset = hashToGroup(i, j, pair.part(1 - j, 2).toArray());
                    E publicB = group.add(decode(pair.part(j, 2)), offset);
                    CheatingException.unless(!group.isIdentity(publicB), "a base OT's points add up to the identity");
                    deriveKey(i, j, publicA, pair, group.multiply(publicB, a), keyPairs.part(j, 2));
                }
            }
        }

        void receive(Channel channel, Bits choices, Buffer keys, Arena arena) {
            int count = choices.length();
            Buffer encodedA = channel.receive(SENDERS_POINT, arena.take(group.encodedBytes()));
            E publicA = decode(encodedA);

            List<BigInteger> scalars = new ArrayList<>();
            Buffer pairs = arena.take(2 * count, group.encodedBytes());
            for (int i = 0; i < count; i++) {
                scalars.add(choose(i, choices.get(i), pairs.part(i, count)));
                if ((i + 1) % OTS_PER_MESSAGE == 0 || i + 1 == count) {
                    channel.send(RECEIVERS_POINTS, messageFrom(i - i % OTS_PER_MESSAGE, pairs));
                }
            }
            for (int i = 0; i < count; i++) {
                E shared = group.multiplyFixed(publicA, scalars.get(i));
                deriveKey(i, choices.get(i), encodedA.toArray(), pairs.part(i, count), shared, keys);
            }
        }

        /** Fills in the pair of points, and returns b. */
        private BigInteger choose(int index, int choice, Buffer pair) {
            BigInteger b = group.randomScalar(random);
            byte[] other = group.encode(group.multiplyFixed(group.generator(), group.randomScalar(random)));
            E publicB = group.multiplyFixed(group.generator(), b);
            byte[] chosen = group.encode(group.subtract(publicB, hashToGroup(index, choice, other)));
            // Both points become public, so the time of hashing only one would tell which: hash the other too.
            hashToGroup(index, 1 - choice, chosen);
            placeWithoutBranching(chosen, other, choice, pair);
            return b;
        }

        private Buffer messageFrom(int first, Buffer pairs) {
            int pairBytes = 2 * group.encodedBytes();
            int start = first * pairBytes;
            return pairs.slice(start, Math.min(OTS_PER_MESSAGE * pairBytes, pairs.size() - start));
        }

        private E decode(Buffer encoding) {
            return group.decode(encoding.toArray())
                    .orElseThrow(() -> new CheatingException("the peer sent an invalid point in a base OT"));
        }

        private E hashToGroup(int index, int choice, byte[] otherPoint) {
            return group.hashToGroup(hash.digest(pointDomain, position(index, choice), otherPoint));
        }

        private void deriveKey(int index, int choice, byte[] publicA, Buffer pair, E shared, Buffer keys) {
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
