package io.garblekit.psi;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.testing.Coins;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AsyncPsiTest {
    private static final int BITS = 40;

    /** With equal items the receiver holds every term, so unblinded terms would show it each bit of any other item. */
    @Test
    void theOpenedTermsAreBlindedAndSalted() {
        Coins coins = new Coins(1);
        PsiRun run = new PsiRun(coins.toolkit(), Domain.of("test"), new PsiSizes(1, BITS));
        Arena arena = run.toolkit().arena();
        Buffer state = coins.buffer(new AsyncPsi().bytes(run.sizes()).senderState());
        Buffer terms = run.terms(state.slice(0, BITS * Buffer.BLOCK), arena);
        Network network = new InMemoryNetwork();
        Channel senders = network.connect("a", "b");
        Channel receivers = network.connect("b", "a");

        PsiSender sender = new AsyncPsi().sender(run, state, arena.blocks(1), arena);
        receivers.send(PsiSteps.REQUEST, arena.take(run.sizes().setBytes()));
        sender.commit(senders);
        sender.open(senders);
        receivers.receive(PsiSteps.MASKED_SET, arena.take(run.sizes().setBytes()));
        Buffer opening = receivers.receive(PsiSteps.TERMS, arena.blocks(2 * BITS));

        assertThat(blocks(opening)).doesNotHaveDuplicates().doesNotContainAnyElementsOf(blocks(terms));
        assertThat(run.sums(opening.part(0, 2)).toArray())
                .isEqualTo(run.sums(terms).toArray());
    }

    private static List<Bits> blocks(Buffer buffer) {
        return IntStream.range(0, buffer.size() / Buffer.BLOCK)
                .mapToObj(i -> Bits.read(buffer.item(i, Buffer.BLOCK), 128))
                .toList();
    }
}
