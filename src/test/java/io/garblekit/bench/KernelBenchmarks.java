package io.garblekit.bench;

import io.garblekit.backend.Backend;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.CipherKernel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The kernels alone, in millions of items a second: AES-128's AND gates, blocks, labels or rows. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class KernelBenchmarks {
    private static final int ANDS = 6400;
    private static final int ITEMS = 4096;

    /** A kernel's name, or {@code best}. */
    @Param("best")
    public String backend;

    private final Coins coins = new Coins(1);
    private final CompiledCircuit circuit = Circuits.aes128().compiled();
    private final Buffer labels = coins.buffer(circuit.slots() * GateKernel.LANES * Buffer.BLOCK);
    private final Buffer tables = coins.buffer(GateKernel.LANES * TableStream.CHUNK);
    private final Buffer keys = coins.buffer(GateKernel.LANES * Buffer.BLOCK);
    private final Buffer key = keys.item(0, Buffer.BLOCK);
    private final Buffer blocks = coins.buffer(ITEMS * Buffer.BLOCK);
    private final Buffer bits = coins.buffer(ITEMS / Byte.SIZE);
    private final Buffer out = coins.buffer(ITEMS * Buffer.BLOCK);
    private final Buffer digests = Buffer.allocate(ITEMS * CipherKernel.DIGEST_BYTES);
    private final byte[] prefix = coins.bytes(CipherKernel.PREFIX_BYTES);
    private Kernel kernel;

    @Setup
    public void choose() throws Exception {
        if (circuit.ands() != ANDS) {
            throw new IllegalStateException("the rates are counted for " + ANDS + " AND gates");
        }
        kernel = backend.equals("best")
                ? Backend.AUTO.kernel()
                : Fixtures.kernels().stream()
                        .filter(candidate -> candidate.name().equals(backend))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("this machine has no " + backend));
    }

    @Benchmark
    @OperationsPerInvocation(ANDS)
    public void garbleOneCopy() {
        run(GateKernel.Mode.GARBLE, 1);
    }

    @Benchmark
    @OperationsPerInvocation(ANDS)
    public void evaluateOneCopy() {
        run(GateKernel.Mode.EVALUATE, 1);
    }

    @Benchmark
    @OperationsPerInvocation(GateKernel.LANES * ANDS)
    public void garbleInLanes() {
        run(GateKernel.Mode.GARBLE, GateKernel.LANES);
    }

    @Benchmark
    @OperationsPerInvocation(GateKernel.LANES * ANDS)
    public void evaluateInLanes() {
        run(GateKernel.Mode.EVALUATE, GateKernel.LANES);
    }

    @Benchmark
    @OperationsPerInvocation(ITEMS)
    public void aesCtr() {
        kernel.ciphers().aesCtr(key, 0, 0, out);
    }

    @Benchmark
    @OperationsPerInvocation(ITEMS)
    public void hashLabels() {
        kernel.ciphers().sha256(prefix, 0, 1, blocks, digests);
    }

    @Benchmark
    @OperationsPerInvocation(ITEMS)
    public void hashOtRows() {
        kernel.ciphers().hashRows(key, blocks, 0, bits, out);
    }

    @Benchmark
    @OperationsPerInvocation(ITEMS)
    public void transposeOtRows() {
        kernel.linear().transpose(blocks, 128, out);
    }

    @Benchmark
    @OperationsPerInvocation(ITEMS)
    public void selectLabels() {
        kernel.linear().xorWhere(out, blocks, bits, ITEMS);
    }

    private void run(GateKernel.Mode mode, int copies) {
        Buffer slots = labels.slice(0, circuit.slots() * copies * Buffer.BLOCK);
        Buffer hashKeys = keys.slice(0, copies * Buffer.BLOCK);
        Buffer room = tables.slice(0, copies * TableStream.CHUNK);
        circuit.forEachSegment(segment -> kernel.gates().run(mode, segment, slots, hashKeys, 0, room, 0));
    }
}
