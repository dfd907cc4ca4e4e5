package example.blocks;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.channel.Channel;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.List;

/** The evaluator adds two numbers that it cannot see. For inputs of its own it would need OT. */
public final class Garbling {
    private static final int BITS = 32;
    private static final Circuit ADDER = Circuits.adder(BITS);

    private Garbling() {}

    public static void main(String[] arguments) {
        TwoSides.run(Garbling::garbler, Garbling::evaluator);
    }

    private static void garbler(Channel channel, Toolkit toolkit, Domain domain, Arena arena) {
        GarblingScheme scheme = new HalfGates(toolkit);
        Buffer seed = toolkit.randomBytes(Buffer.BLOCK, arena);
        GarblingKeys keys = scheme.keys(toolkit.prg(domain, seed, arena), 2 * BITS, arena);
        Bits inputs = Values.of("a", 40).and("b", 2).toWires(ADDER.inputs(), "the garbler");
        channel.send("hash key", keys.hashKey());
        channel.send("labels", scheme.encode(keys.inputs(), inputs, arena));

        TableStream tables = (copy, offset, chunk) -> channel.send("tables", chunk);
        WireLabels outputs =
                scheme.garble(ADDER.compiled(), List.of(keys), tables, arena).get(0);
        channel.send("decoding", arena.copyOf(scheme.decoding(outputs)));
    }

    private static void evaluator(Channel channel, Toolkit toolkit, Domain domain, Arena arena) {
        GarblingScheme scheme = new HalfGates(toolkit);
        Buffer hashKey = channel.receive("hash key", arena.blocks(1));
        GarbledInput input = new GarbledInput(hashKey, channel.receive("labels", arena.blocks(2 * BITS)));

        TableStream tables = (copy, offset, chunk) -> channel.receive("tables", chunk);
        Buffer labels =
                scheme.evaluate(ADDER.compiled(), List.of(input), tables, arena).get(0);
        Bits decoding = Bits.read(channel.receive("decoding", arena.take(Bits.bytesFor(BITS))), BITS);
        Outputs outputs = new Outputs(ADDER.outputs(), scheme.decode(labels, decoding));
        System.out.println("The hidden numbers add up to " + outputs.number("sum"));
    }
}
