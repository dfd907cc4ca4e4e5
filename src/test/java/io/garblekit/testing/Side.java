package io.garblekit.testing;

import io.garblekit.PartyOptions;
import io.garblekit.backend.Backend;
import io.garblekit.channel.Step;
import io.garblekit.garbling.HalfGates;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.Schedule;
import io.garblekit.protocol.spi.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One party of a {@link Match}, with all that a script can watch or change on its side. */
public class Side {
    public final int role;
    public final Coins coins;

    /** On its link to the only peer or, of three parties, to the first of the others. */
    public final Wiretap tap = new Wiretap();

    /** For a party that runs through the API. */
    public PartyOptions options = PartyOptions.defaults();

    // The rest is for a session that the test drives itself.
    /** Every kernel call, with the sizes of its buffers. */
    public final List<String> work = Collections.synchronizedList(new ArrayList<>());

    public final Toolkit toolkit;
    public BiConsumer<String, Object[]> afterKernelCall = (name, arguments) -> {};
    public Domain domain = Match.DOMAIN;

    /** Records that the test looks at afterwards, so nothing closes them. */
    public Optional<RecordStore> store = Optional.empty();

    public Session session;

    public Side(int role, int seed) {
        this.role = role;
        this.coins = new Coins(seed);
        Kernel spied = KernelSpy.of(Backend.AUTO.kernel(), (method, arguments) -> {
            work.add(KernelSpy.nameOf(method, arguments)
                    + Arrays.stream(arguments).filter(Buffer.class::isInstance).toList());
            afterKernelCall.accept(KernelSpy.nameOf(method, arguments), arguments);
        });
        this.toolkit = new Toolkit(spied, new BufferPool(), coins);
    }

    /** A cheater garbles in its own way. */
    protected HalfGates garbling() {
        return new HalfGates(toolkit);
    }

    public void preprocess(Computation computation, int executions, FixedInput fixed) {
        session.preprocessing(computation, executions, fixed)
                .forEach(preparation -> preparation.work().run());
    }

    /** Runs executions that are prepared, or that need no preparing, in the same rounds. */
    public List<Bits> compute(Computation computation, List<Bits> inputs) {
        return session.schedule(computation, inputs.size())
                .run(inputs, new Schedule.HiddenWires(Buffer.allocate(0), Buffer.allocate(0)));
    }

    /** Returns the direction, step and length of each message. */
    public List<String> messages() {
        return tap.transcript().stream().map(Wiretap.Message::outline).toList();
    }

    public List<byte[]> sent(Step step) {
        return tap.transcript().stream()
                .filter(message -> message.sent() && message.is(step))
                .map(Wiretap.Message::bytes)
                .toList();
    }
}
