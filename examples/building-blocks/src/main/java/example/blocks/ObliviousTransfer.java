package example.blocks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtensions;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;

/** The receiver gets one of two messages of 16 bytes, and the sender does not learn which. */
public final class ObliviousTransfer {
    private ObliviousTransfer() {}

    public static void main(String[] arguments) {
        TwoSides.run(ObliviousTransfer::sender, ObliviousTransfer::receiver);
    }

    private static void sender(Channel channel, Toolkit toolkit, Domain domain, Arena arena) {
        Buffer pair = arena.concat(
                arena.copyOf("north gate, dawn".getBytes(US_ASCII)),
                arena.copyOf("south gate, noon".getBytes(US_ASCII)));
        try (OtSender sender = OtExtensions.kos().sender(channel, toolkit, domain);
                SenderBatch batch = sender.extend(1)) {
            batch.send(channel, 0, 1, pair);
        }
    }

    private static void receiver(Channel channel, Toolkit toolkit, Domain domain, Arena arena) {
        Bits choice = Bits.ones(1);
        try (OtReceiver receiver = OtExtensions.kos().receiver(channel, toolkit, domain);
                ReceiverBatch batch = receiver.extend(choice)) {
            Buffer chosen = batch.receive(channel, 0, 1, 1, arena);
            System.out.println("The receiver got: " + new String(chosen.toArray(), US_ASCII));
        }
    }
}
