package io.garblekit.sweep;

import io.garblekit.testing.Wiretap.Message;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** What a cheater does to one of its messages. */
enum Tampering {
    FLIP,
    TRUNCATE,
    EXTEND,
    DROP,
    /** An earlier message from either side comes in its place, under its name if one has the right length. */
    REPLAY,
    /** It changes places with the next. */
    SWAP,
    /** Nothing more is sent. */
    STALL,
    DISCONNECT;

    /** The channel itself must notice these. */
    boolean changesTheLength() {
        return this == TRUNCATE || this == EXTEND;
    }

    /** An honest party's crash looks the same. */
    boolean isInnocent() {
        return this == STALL || this == DISCONNECT;
    }

    boolean leavesThePeerWaiting() {
        return this == STALL || this == DROP || this == SWAP;
    }

    /** Returns what is sent in place of this message, and of each later one. */
    Function<Message, List<Message>> from(Message target, List<Message> earlier, Random random) {
        AtomicReference<Message> held = new AtomicReference<>();
        return message -> {
            if (message.is(target.step()) && message.occurrence() == target.occurrence()) {
                held.set(this == SWAP ? target : null);
                return inPlaceOf(target, earlier, random);
            }
            Message overtaken = held.getAndSet(null);
            if (overtaken != null) {
                return List.of(message, overtaken);
            }
            return isInnocent() ? inPlaceOf(message, earlier, random) : List.of(message);
        };
    }

    private List<Message> inPlaceOf(Message message, List<Message> earlier, Random random) {
        int length = message.bytes().length;
        return switch (this) {
            case FLIP -> List.of(flipped(message, random));
            case TRUNCATE -> List.of(resized(message, length == 0 ? 1 : random.nextInt(length)));
            case EXTEND -> List.of(resized(message, length + 1 + random.nextInt(length + 1)));
            case REPLAY -> List.of(replayed(message, earlier, random));
            case DROP, SWAP, STALL -> List.of();
            case DISCONNECT -> throw new IllegalStateException("the cheater leaves");
        };
    }

    private static Message resized(Message message, int length) {
        return message.with(Arrays.copyOf(message.bytes(), length));
    }

    /** Lengths, flags and padding lie at the ends, so those get half of the flips. */
    private static Message flipped(Message message, Random random) {
        byte[] bytes = message.bytes().clone();
        if (bytes.length > 0) {
            int near = random.nextInt(Math.min(8, bytes.length));
            int end = random.nextBoolean() ? near : bytes.length - 1 - near;
            bytes[random.nextBoolean() ? end : random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
        }
        return message.with(bytes);
    }

    private static Message replayed(Message message, List<Message> earlier, Random random) {
        List<Message> fitting = earlier.stream()
                .filter(other -> other.bytes().length == message.bytes().length)
                .filter(other -> !Arrays.equals(other.bytes(), message.bytes()))
                .toList();
        List<Message> ofThisStep =
                fitting.stream().filter(other -> other.is(message.step())).toList();
        if (fitting.isEmpty()) {
            return earlier.get(random.nextInt(earlier.size()));
        }
        List<Message> best = ofThisStep.isEmpty() ? fitting : ofThisStep;
        return message.with(best.get(random.nextInt(best.size())).bytes());
    }
}
