package io.garblekit.testing;

import io.garblekit.channel.Channel;
import io.garblekit.channel.ExpectedMessage;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.channel.Traffic;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.MemoryAccount;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Records one side's messages, and lets a scripted cheater rewrite what that side sends. */
public final class Wiretap {
    /** {@code occurrence} counts, from 0, the messages of this step in this direction. */
    public record Message(boolean sent, Step step, int substream, int occurrence, byte[] bytes) {
        public Message with(byte[] other) {
            return new Message(sent, step, substream, occurrence, other);
        }

        public boolean is(Step other) {
            return step.equals(other);
        }

        public String outline() {
            return (sent ? "> " : "< ") + step.description() + ", " + bytes.length;
        }
    }

    private final List<Message> transcript = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final List<Function<Message, List<Message>>> rules = new CopyOnWriteArrayList<>();
    private final Map<Step, Runnable> afterReceiving = new ConcurrentHashMap<>();
    private final List<MemoryAccount> accounts = new CopyOnWriteArrayList<>();
    private volatile Consumer<Message> listener = message -> {};

    /** Adds each message's outline to the list as it passes. */
    public void listInto(List<String> trace) {
        listen(message -> trace.add(message.outline()));
    }

    /** Hears each message before it is sent, or after it is received. */
    public Wiretap listen(Consumer<Message> value) {
        listener = value;
        return this;
    }

    /** Unlike a listener, the action may wait without holding up what this side sends. */
    public void afterReceiving(Step step, Runnable action) {
        afterReceiving.put(step, action);
    }

    /** Sends whatever the rule gives in place of each message. */
    public Wiretap replace(Function<Message, List<Message>> rule) {
        rules.add(rule);
        return this;
    }

    public Wiretap replace(Step step, int occurrence, Function<Message, List<Message>> rule) {
        return replace(message ->
                message.is(step) && message.occurrence() == occurrence ? rule.apply(message) : List.of(message));
    }

    public Wiretap edit(Step step, int occurrence, Consumer<byte[]> change) {
        return replace(step, occurrence, message -> {
            byte[] bytes = message.bytes().clone();
            change.accept(bytes);
            return List.of(message.with(bytes));
        });
    }

    /** Replaces text in the step's first message, which keeps its length. */
    public Wiretap rewrite(Step step, String honest, String forged) {
        return edit(step, 0, bytes -> {
            String text = new String(bytes, StandardCharsets.ISO_8859_1).replace(honest, forged);
            System.arraycopy(text.getBytes(StandardCharsets.ISO_8859_1), 0, bytes, 0, bytes.length);
        });
    }

    /** Flips the lowest bit of a byte; a negative offset counts from the end. */
    public Wiretap flip(Step step, int occurrence, int offset) {
        return edit(step, occurrence, bytes -> bytes[Math.floorMod(offset, bytes.length)] ^= 1);
    }

    /** Sends nothing from this message on. */
    public Wiretap fallSilentAt(Step step, int occurrence) {
        AtomicBoolean silent = new AtomicBoolean();
        return replace(message -> {
            silent.compareAndSet(false, message.is(step) && message.occurrence() == occurrence);
            return silent.get() ? List.of() : List.of(message);
        });
    }

    /** What the honest code on this side sent and received, before any rewriting. */
    public synchronized List<Message> transcript() {
        return List.copyOf(transcript);
    }

    public List<Step> stepsSent() {
        return transcript().stream()
                .filter(Message::sent)
                .map(Message::step)
                .distinct()
                .toList();
    }

    /** Returns the buffers that the parties on this tap have taken and not wiped. */
    public long buffersLent() {
        return accounts.stream().mapToLong(MemoryAccount::buffersLent).sum();
    }

    public Channel on(Channel channel) {
        return new Tapped(channel, 0);
    }

    public Network on(Network network) {
        return onEachConnection(network, () -> Optional.of(this));
    }

    public static Network onEachConnection(Network network, Supplier<Optional<Wiretap>> taps) {
        return new Network() {
            @Override
            public Channel connect(String self, String peer) {
                Channel channel = network.connect(self, peer);
                return taps.get().map(tap -> tap.on(channel)).orElse(channel);
            }

            @Override
            public void close() {
                network.close();
            }
        };
    }

    private synchronized Message note(boolean sent, Step step, int substream, Buffer bytes) {
        Message message = new Message(
                sent, step, substream, counts.merge(sent + step.id(), 1, Integer::sum) - 1, bytes.toArray());
        transcript.add(message);
        listener.accept(message);
        return message;
    }

    private final class Tapped implements Channel {
        private final Channel inner;

        private final int number;

        Tapped(Channel inner, int number) {
            this.inner = inner;
            this.number = number;
        }

        @Override
        public void send(String step, Buffer message) {
            send(Step.named(step), message);
        }

        @Override
        public Buffer receive(String step, Buffer message) {
            return receive(Step.named(step), message);
        }

        @Override
        public void send(Step step, Buffer message) {
            List<Message> outgoing = List.of(note(true, step, number, message));
            for (Function<Message, List<Message>> rule : rules) {
                outgoing = outgoing.stream()
                        .flatMap(each -> rule.apply(each).stream())
                        .toList();
            }
            outgoing.forEach(each -> inner.send(each.step(), Buffer.copyOf(each.bytes())));
        }

        @Override
        public Buffer receive(Step step, Buffer message) {
            note(false, step, number, inner.receive(step, message));
            afterReceiving.getOrDefault(step, () -> {}).run();
            return message;
        }

        @Override
        public void expect(ExpectedMessage message) {
            inner.expect(message);
        }

        @Override
        public void coalesce(Runnable sends) {
            inner.coalesce(sends);
        }

        @Override
        public void simultaneously(int flights, Runnable exchange) {
            inner.simultaneously(flights, exchange);
        }

        @Override
        public Channel substream(int number) {
            return new Tapped(inner.substream(number), number);
        }

        @Override
        public Traffic takeTraffic() {
            return inner.takeTraffic();
        }

        @Override
        public boolean takeHeard() {
            return inner.takeHeard();
        }

        @Override
        public Duration timeout() {
            return inner.timeout();
        }

        @Override
        public void countMemoryIn(MemoryAccount account) {
            accounts.add(account);
            inner.countMemoryIn(account);
        }

        @Override
        public void wipeSpent() {
            inner.wipeSpent();
        }

        @Override
        public void shareProgressWith(Channel other) {
            inner.shareProgressWith(other instanceof Tapped tapped ? tapped.inner : other);
        }

        @Override
        public void awaitDelivery() {
            inner.awaitDelivery();
        }

        @Override
        public void abort(String publicReason) {
            inner.abort(publicReason);
        }

        @Override
        public void close() {
            inner.close();
        }
    }
}
