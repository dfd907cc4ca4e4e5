package io.garblekit.circuit;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Runs a subcircuit on many rows of slots. Its size does not depend on their number. Each call of {@code batched} takes
 * {@code batch} visits, and {@code single} takes those that are left over.
 */
record Loop(
        CompiledCircuit single,
        CompiledCircuit batched,
        int batch,
        Indices indices,
        List<Operand> reads,
        List<Operand> writes)
        implements CompiledCircuit.Step {
    /** Row i has so many slots from {@code firstSlot + i * stride} on. With a stride of 0, all visits of a call share one row. */
    record Operand(int firstSlot, int stride, int width) {
        int rowsIn(int visits) {
            return stride == 0 ? 1 : visits;
        }
    }

    @Override
    public long ands() {
        return total(CompiledCircuit::ands);
    }

    @Override
    public long xors() {
        return total(callee -> callee.xors() + callee.inputBits() + callee.outputBits());
    }

    @Override
    public void forEachSegment(Consumer<Segment> action) {
        int end = indices.first() + indices.count();
        for (int visit = indices.first(); visit < end; ) {
            int visits = end - visit >= batch ? batch : 1;
            CompiledCircuit callee = visits == batch ? batched : single;
            action.accept(moves(reads, visit, visits, callee.firstInputSlot(), true));
            callee.forEachSegment(action);
            action.accept(moves(writes, visit, visits, callee.firstOutputSlot(), false));
            visit += visits;
        }
    }

    /** Returns all that describes it besides its subcircuits. Digests and saved circuits have the numbers in this order. */
    List<Integer> numbers() {
        List<Integer> numbers = new ArrayList<>(
                List.of(batch, indices.first(), indices.count(), indices.run(), indices.perBlock(), indices.block()));
        for (List<Operand> operands : List.of(reads, writes)) {
            numbers.add(operands.size());
            operands.forEach(
                    operand -> numbers.addAll(List.of(operand.firstSlot(), operand.stride(), operand.width())));
        }
        return numbers;
    }

    static Loop of(CompiledCircuit single, CompiledCircuit batched, Iterator<Integer> numbers) {
        int batch = numbers.next();
        Indices indices = new Indices(numbers.next(), numbers.next(), numbers.next(), numbers.next(), numbers.next());
        return new Loop(single, batched, batch, indices, operandsIn(numbers), operandsIn(numbers));
    }

    private static List<Operand> operandsIn(Iterator<Integer> numbers) {
        List<Operand> operands = new ArrayList<>();
        for (int left = numbers.next(); left > 0; left--) {
            operands.add(new Operand(numbers.next(), numbers.next(), numbers.next()));
        }
        return operands;
    }

    /** An operand's rows that lie side by side move together. */
    private Segment moves(List<Operand> operands, int firstVisit, int visits, int calleeSlot, boolean isRead) {
        List<Segment.Move> moves = new ArrayList<>();
        int near = calleeSlot;
        for (Operand operand : operands) {
            for (int row = 0; row < operand.rowsIn(visits) && operand.width() > 0; ) {
                int far = slotOf(operand, firstVisit + row);
                int count = 0;
                do {
                    count += operand.width();
                    row++;
                } while (row < operand.rowsIn(visits) && slotOf(operand, firstVisit + row) == far + count);
                moves.add(isRead ? new Segment.Move(far, near, count) : new Segment.Move(near, far, count));
                near += count;
            }
        }
        return Segment.of(moves);
    }

    private int slotOf(Operand operand, int visit) {
        return (int) (operand.firstSlot() + operand.stride() * indices.rowOf(visit));
    }

    private long total(ToLongFunction<CompiledCircuit> gates) {
        int calls = indices.count() / batch;
        return CompiledCircuit.atMostMaxGates((double) calls * gates.applyAsLong(batched)
                + (double) (indices.count() % batch) * gates.applyAsLong(single));
    }
}
