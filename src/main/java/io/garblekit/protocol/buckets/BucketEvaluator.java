package io.garblekit.protocol.buckets;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.OutputTokens;
import io.garblekit.garbling.TableStream;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Workers;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;

/** Receives the online labels of a bucket's circuits, checks them against the commitments, and evaluates. */
public final class BucketEvaluator {
    /** A bad circuit gives garbage here, and never a failure. The tokens are empty if its shape has none. */
    public record Result(Bits output, Buffer tokens, Buffer tokenCommitment) {}

    private record Opened(StoredCopy stored, Shape.Online header, GarbledInput input, TableMask mask) {}

    private final Toolkit toolkit;
    private final GarblingScheme garbling;
    private final KeyCommitments commitments;

    private final Bits firstPositions;

    /** {@code firstPositions} is x ⊕ m for the bucket's first circuit. The proved offsets give it for the others. */
    public BucketEvaluator(Environment environment, Bits firstPositions) {
        this.toolkit = environment.toolkit();
        this.garbling = environment.garbling();
        this.commitments = new KeyCommitments(toolkit);

        this.firstPositions = firstPositions;
    }

    public List<Result> evaluate(List<StoredCopy> copies, Bits correction, Channel stream, Arena arena) {
        List<Result> results = new ArrayList<>();
        for (int task = 0; task < Workers.laneTasks(copies.size()); task++) {
            try (Arena scratch = toolkit.arena()) {
                List<Opened> opened = new ArrayList<>();
                for (StoredCopy copy : Workers.laneItems(copies, task)) {
                    opened.add(open(copy, correction, stream, scratch));
                }
                TableStream unmasked = (i, offset, chunk) -> opened.get(i)
                        .mask()
                        .applyToTables(offset, opened.get(i).stored().readTables(offset, chunk));
                List<GarbledInput> inputs = opened.stream().map(Opened::input).toList();
                List<Buffer> labels =
                        garbling.evaluate(copies.get(0).copy().shape().circuit(), inputs, unmasked, scratch);
                for (int i = 0; i < opened.size(); i++) {
                    results.add(decode(opened.get(i), labels.get(i), arena));
                }
            }
        }
        return results;
    }

    private Opened open(StoredCopy stored, Bits correction, Channel stream, Arena arena) {
        Copy copy = stored.copy();
        Shape shape = copy.shape();
        StoredCopy.Entry entry = stored.readEntry(arena);
        Shape.Online header = shape.online(entry.onlineHeader());

        Buffer labels = arena.blocks(shape.circuit().inputBits());
        Cursor wires = labels.cursor();
        Buffer received =
                stream.receive(BundleSteps.LABELS, wires.next(shape.inputs().onlineBits() * Buffer.BLOCK));
        wires.rest().copyFrom(entry.offlineLabels());
        Bits positions = shape.inputs()
                .onlinePositions(firstPositions.xor(Bits.read(entry.offset(), firstPositions.length())), correction);
        CheatingException.unless(
                commitments.verify(
                        copy.onlineLabelDomain(),
                        received,
                        toolkit.select(header.labelCommitments(), positions, arena)),
                "an input label is not the committed one for the garbler's input and the public correction");

        Buffer tableKey = stream.receive(BundleSteps.TABLE_KEY, arena.blocks(1));
        CheatingException.unless(
                commitments.verify(copy.tableKeyDomain(), tableKey, header.tableKeyCommitment()),
                "a table key does not match its commitment");
        TableMask mask = new TableMask(toolkit, copy, tableKey, arena);
        return new Opened(stored, header, new GarbledInput(header.hashKey(), labels), mask);
    }

    private Result decode(Opened opened, Buffer labels, Arena arena) {
        Copy copy = opened.stored().copy();
        Buffer decoding = opened.mask().applyToDecoding(opened.header().maskedDecoding());
        Bits output = garbling.decode(labels, Bits.read(decoding, copy.shape().outputBits()));
        Buffer tokens = copy.shape().hasTokens()
                ? OutputTokens.of(toolkit, copy.tokenDomain(), labels, output, arena)
                : arena.take(0);
        return new Result(output, tokens, arena.copyOf(opened.header().tokenCommitment()));
    }
}
