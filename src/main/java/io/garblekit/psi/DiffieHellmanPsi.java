package io.garblekit.psi;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Group;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Intersects small sets of items that may be easy to guess, with output for both parties, in three flights. It follows Jarecki
 * and Liu (2010): the receiver gets the sender's pseudorandom function of its own items obliviously, and the sender sends tags of
 * the function of its items. The receiver then proves each match.
 *
 * <p>The blinding is additive, and so the function also hashes the sender's public key (Jarecki, Krawczyk and Xu, 2021). A cheater
 * can test one guess for each slot of its own, and can hide a match, but cannot feign one.
 */
@Internal
public final class DiffieHellmanPsi<E> {
    static final Step BLINDED = new Step("dh-psi/blinded", "set intersection: the blinded items");
    static final Step ANSWERS = new Step("dh-psi/answers", "set intersection: the answers and tags");
    static final Step PROOFS = new Step("dh-psi/proofs", "set intersection: the proofs of matches");

    /** One intersection. The items are padded with random ones to {@code ownSlots}, so that their number stays private. */
    public record Query(List<byte[]> items, int ownSlots, int peerSlots) {
        public Query {
            if (items.size() > ownSlots) {
                throw new IllegalArgumentException("there are more items than slots");
            }
        }
    }

    private final Group<E> group;
    private final Channel channel;
    private final Toolkit toolkit;
    private final Arena arena;

    private DiffieHellmanPsi(Group<E> group, Channel channel, Toolkit toolkit, Arena arena) {
        this.group = group;
        this.channel = channel;
        this.toolkit = toolkit;
        this.arena = arena;
    }

    /** Returns, for each query, which of its items the peer has too. The peer calls {@link #asReceiver}. */
    public static List<BitSet> asSender(Channel channel, Toolkit toolkit, Domain domain, List<Query> queries) {
        try (Arena arena = toolkit.arena()) {
            return new DiffieHellmanPsi<>(toolkit.curve(), channel, toolkit, arena).send(domain, queries);
        }
    }

    /** Runs the other party's side of {@link #asSender}. */
    public static List<BitSet> asReceiver(Channel channel, Toolkit toolkit, Domain domain, List<Query> queries) {
        try (Arena arena = toolkit.arena()) {
            return new DiffieHellmanPsi<>(toolkit.curve(), channel, toolkit, arena).receive(domain, queries);
        }
    }

    private List<BitSet> send(Domain domain, List<Query> queries) {
        List<Intersection> intersections = intersectionsOf(domain, queries);
        intersections.forEach(Intersection::receiveBlinded);
        intersections.forEach(Intersection::sendAnswers);
        return intersections.stream().map(Intersection::checkProofs).toList();
    }

    private List<BitSet> receive(Domain domain, List<Query> queries) {
        List<Intersection> intersections = intersectionsOf(domain, queries);
        intersections.forEach(Intersection::sendBlinded);
        intersections.forEach(Intersection::receiveAnswers);
        return intersections.stream().map(Intersection::proveMatches).toList();
    }

    private List<Intersection> intersectionsOf(Domain domain, List<Query> queries) {
        return IntStream.range(0, queries.size())
                .mapToObj(index -> new Intersection(domain.child("intersection", index), queries.get(index)))
                .toList();
    }

    /** Each has a key of its own, so that a guess at one says nothing of another. */
    private final class Intersection {
        private final Domain domain;
        private final Query query;

        /** The number of the item in each slot. Those beyond the query's items are padding. */
        private final List<Integer> order;

        private final List<byte[]> items;
        private final List<BigInteger> blindings = new ArrayList<>();
        private final List<E> peersBlinded = new ArrayList<>();
        private final List<byte[]> values = new ArrayList<>();
        private final Map<ByteBuffer, Integer> peersTags = new HashMap<>();

        Intersection(Domain domain, Query query) {
            this.domain = domain;
            this.query = query;
            this.order =
                    new ArrayList<>(IntStream.range(0, query.ownSlots()).boxed().toList());
            Collections.shuffle(order, toolkit.random());
            this.items = order.stream()
                    .map(item -> item < query.items().size() ? query.items().get(item) : randomItem())
                    .toList();
        }

        void sendBlinded() {
            Buffer message = arena.take(query.ownSlots(), group.encodedBytes());
            for (int slot = 0; slot < query.ownSlots(); slot++) {
                BigInteger r = group.randomScalar(toolkit.random());
                blindings.add(r);
                E blinded = group.add(pointOf(items.get(slot)), group.multiplyFixed(group.generator(), r));
                message.put(slot * group.encodedBytes(), group.encode(blinded));
            }
            channel.send(BLINDED, message);
        }

        void receiveBlinded() {
            Buffer message = channel.receive(BLINDED, arena.take(query.peerSlots(), group.encodedBytes()));
            for (int slot = 0; slot < query.peerSlots(); slot++) {
                peersBlinded.add(decode(message.item(slot, group.encodedBytes())));
            }
        }

        void sendAnswers() {
            BigInteger k = group.randomScalar(toolkit.random());
            E publicKey = group.multiplyFixed(group.generator(), k);
            Buffer message = answersOf(query.peerSlots(), query.ownSlots());
            ByteBuffer fields = message.nio().put(group.encode(publicKey));
            peersBlinded.forEach(blinded -> fields.put(group.encode(group.multiply(blinded, k))));
            for (byte[] item : items) {
                byte[] value = valueOf(item, publicKey, group.multiply(pointOf(item), k));
                values.add(value);
                fields.put(tagOf(value));
            }
            channel.send(ANSWERS, message);
        }

        void receiveAnswers() {
            Cursor fields = channel.receive(ANSWERS, answersOf(query.ownSlots(), query.peerSlots()))
                    .cursor();
            E publicKey = decode(fields.next(group.encodedBytes()));
            for (int slot = 0; slot < query.ownSlots(); slot++) {
                E answer = decode(fields.next(group.encodedBytes()));
                E unblinded = group.subtract(answer, group.multiplyFixed(publicKey, blindings.get(slot)));
                values.add(valueOf(items.get(slot), publicKey, unblinded));
            }
            for (int slot = 0; slot < query.peerSlots(); slot++) {
                peersTags.put(ByteBuffer.wrap(fields.next(Hash.BYTES).toArray()), slot);
            }
        }

        BitSet proveMatches() {
            BitSet matches = new BitSet();
            Buffer proofs = arena.take(query.peerSlots(), Hash.BYTES);
            for (int slot = 0; slot < query.ownSlots(); slot++) {
                Integer peersSlot = peersTags.get(ByteBuffer.wrap(tagOf(values.get(slot))));
                if (peersSlot != null) {
                    proofs.put(peersSlot * Hash.BYTES, proofOf(values.get(slot)));
                    matches.set(order.get(slot));
                }
            }
            channel.send(PROOFS, proofs);
            return matches;
        }

        BitSet checkProofs() {
            BitSet matches = new BitSet();
            Buffer proofs = channel.receive(PROOFS, arena.take(query.ownSlots(), Hash.BYTES));
            for (int slot = 0; slot < query.ownSlots(); slot++) {
                if (proofs.item(slot, Hash.BYTES).contentEquals(arena.copyOf(proofOf(values.get(slot))))) {
                    matches.set(order.get(slot));
                }
            }
            return matches;
        }

        private Buffer answersOf(int receiversSlots, int sendersSlots) {
            return arena.take((1 + receiversSlots) * group.encodedBytes() + sendersSlots * Hash.BYTES);
        }

        private E pointOf(byte[] item) {
            return group.hashToGroup(toolkit.hash().digest(domain.child("point"), item));
        }

        /** A sender can make the product the identity for an item that it guesses, so that must not show as a failure. */
        private byte[] valueOf(byte[] item, E publicKey, E product) {
            byte[] encoded = group.isIdentity(product) ? new byte[0] : group.encode(product);
            return toolkit.hash().digest(domain.child("value"), item, group.encode(publicKey), encoded);
        }

        private byte[] tagOf(byte[] value) {
            return toolkit.hash().digest(domain.child("tag"), value);
        }

        private byte[] proofOf(byte[] value) {
            return toolkit.hash().digest(domain.child("proof"), value);
        }
    }

    private byte[] randomItem() {
        byte[] item = new byte[Hash.BYTES];
        toolkit.random().nextBytes(item);
        return item;
    }

    private E decode(Buffer encoding) {
        return group.decode(encoding.toArray())
                .orElseThrow(() -> new CheatingException("the peer sent an invalid point in a set intersection"));
    }
}
