package io.garblekit.protocol.buckets;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.OutputTokens;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.stream.IntStream;

/** Receives the online labels of a bucket's circuits, checks them against the commitments, and evaluates. */
public final class BucketEvaluator extends RoleTask {
    /** A bad circuit gives garbage here, and never a failure. The tokens are empty if its shape has none. */
    public record Result(Bits output, Buffer tokens, Buffer tokenCommitment) {}

    /** The result's buffers are taken with it, because the workers cannot use the caller's arena. */
    private record Received(StoredCopy stored, Buffer labels, Buffer tableKey, Buffer tokens, Buffer tokenCommitment) {}

    private record Opened(CircuitKind.Online header, GarbledInput input, TableMask mask) {}

    private final KeyCommitments commitments;
    private final Bits firstPositions;

    /** {@code firstPositions} is x ⊕ m for the bucket's first circuit. The proved offsets give it for the others. */
    public BucketEvaluator(Environment environment, Bits firstPositions) {
        super(environment);
        this.commitments = new KeyCommitments(toolkit);
        this.firstPositions = firstPositions;
    }

    /** Receives the labels and the key of each circuit, checks their commitments, and evaluates the circuits. */
    public List<Result> evaluate(List<StoredCopy> copies, Bits correction, Channel stream, Arena arena) {
        try (Arena messages = toolkit.arena()) {
            List<Received> bucket = copies.stream()
                    .map(stored -> receive(stored, stream, messages, arena))
                    .toList();
            Result[] results = new Result[bucket.size()];
            workers.inParts(Workers.laneGroups(bucket.size()), part -> {
                List<Result> own = evaluateTogether(Workers.laneGroup(bucket, part), correction);
                IntStream.range(0, own.size()).forEach(i -> results[part * GateKernel.LANES + i] = own.get(i));
            });
            return List.of(results);
        }
    }

    private static Received receive(StoredCopy stored, Channel stream, Arena messages, Arena results) {
        CircuitKind shape = stored.copy().shape();
        return new Received(
                stored,
                stream.receive(
                        BundleSteps.LABELS, messages.blocks(shape.inputs().onlineBits())),
                stream.receive(BundleSteps.TABLE_KEY, messages.blocks(1)),
                results.blocks(shape.hasTokens() ? shape.outputBits() : 0),
                results.take(shape.hasTokens() ? KeyCommitments.BYTES : 0));
    }

    private List<Result> evaluateTogether(List<Received> copies, Bits correction) {
        try (Arena scratch = toolkit.arena()) {
            List<Opened> opened =
                    copies.stream().map(copy -> open(copy, correction, scratch)).toList();
            TableStream unmasked = (i, offset, chunk) ->
                    copies.get(i).stored().unmaskTables(opened.get(i).mask(), offset, chunk);
            List<Buffer> labels = garbling.evaluate(
                    copies.get(0).stored().copy().shape().circuit(),
                    opened.stream().map(Opened::input).toList(),
                    unmasked,
                    scratch);
            return IntStream.range(0, copies.size())
                    .mapToObj(i -> decode(copies.get(i), opened.get(i), labels.get(i), scratch))
                    .toList();
        }
    }

    private Opened open(Received received, Bits correction, Arena arena) {
        Copy copy = received.stored().copy();
        CircuitKind shape = copy.shape();
        StoredCopy.Entry entry = received.stored().readEntry(arena);
        CircuitKind.Online header = shape.online(entry.onlineHeader());

        Bits positions = shape.inputs()
                .onlinePositions(firstPositions.xor(Bits.read(entry.offset(), firstPositions.length())), correction);
        CheatingException.unless(
                commitments.verify(
                        copy.onlineLabelDomain(),
                        received.labels(),
                        toolkit.select(header.labelCommitments(), positions, arena)),
                "an input label is not the committed one for the garbler's input and the public correction");
        CheatingException.unless(
                commitments.verify(copy.tableKeyDomain(), received.tableKey(), header.tableKeyCommitment()),
                "a table key does not match its commitment");

        return new Opened(
                header,
                new GarbledInput(header.hashKey(), arena.concat(received.labels(), entry.offlineLabels())),
                copy.tableMask(toolkit, received.tableKey(), arena));
    }

    private Result decode(Received received, Opened opened, Buffer labels, Arena scratch) {
        Copy copy = received.stored().copy();
        Buffer decoding =
                opened.mask().applyToDecoding(scratch.copyOf(opened.header().maskedDecoding()));
        Bits output = garbling.decode(labels, Bits.read(decoding, copy.shape().outputBits()));
        if (copy.shape().hasTokens()) {
            received.tokens().copyFrom(OutputTokens.of(toolkit, copy.tokenDomain(), labels, output, scratch));
            received.tokenCommitment().copyFrom(opened.header().tokenCommitment());
        }
        return new Result(output, received.tokens(), received.tokenCommitment());
    }
}
