package io.garblekit.psi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.psi.DiffieHellmanPsi.Query;
import io.garblekit.testing.Both;
import io.garblekit.testing.Match;
import io.garblekit.testing.Wiretap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiffieHellmanPsiTest {
    private static final Domain DOMAIN = Domain.of("test");

    private final Wiretap senders = new Wiretap();
    private final Wiretap receivers = new Wiretap();

    @Test
    void bothLearnWhichOfTheirOwnItemsTheOtherHas() {
        Both<BitSet, BitSet> run = run(query("id", "name", "city"), query("zip", "city", "age", "id"));
        assertThat(run.first().get().stream()).containsExactly(0, 2);
        assertThat(run.second().get().stream()).containsExactly(1, 3);
    }

    @Test
    void theMessagesDoNotShowHowManyItemsThereAre() {
        run(query("id"), query());
        run(query("a", "b", "c", "d"), query("a", "b", "c", "d"));
        List<Integer> lengths = senders.transcript().stream()
                .map(message -> message.bytes().length)
                .toList();
        assertThat(lengths.subList(3, 6)).isEqualTo(lengths.subList(0, 3));
    }

    @Test
    void aReceiverCannotFeignAMatchByEchoingATag() {
        receivers.edit(DiffieHellmanPsi.PROOFS, 0, proofs -> {
            byte[] answers = receivers.transcript().stream()
                    .filter(message -> message.is(DiffieHellmanPsi.ANSWERS))
                    .findFirst()
                    .orElseThrow()
                    .bytes();
            System.arraycopy(answers, answers.length - proofs.length, proofs, 0, proofs.length);
        });
        assertThat(run(query("a", "b", "c", "d"), query("e")).first().get().stream())
                .isEmpty();
    }

    @Test
    void theSenderRefusesAnInvalidPoint() {
        receivers.edit(DiffieHellmanPsi.BLINDED, 0, bytes -> Arrays.fill(bytes, (byte) 4));
        run(query("a"), query("a")).first().assertCaughtCheating("invalid point");
    }

    @Test
    void theReceiverRefusesAnInvalidPoint() {
        senders.edit(DiffieHellmanPsi.ANSWERS, 0, bytes -> Arrays.fill(bytes, (byte) 0));
        run(query("a"), query("a")).second().assertCaughtCheating("invalid point");
    }

    private Both<BitSet, BitSet> run(Query sender, Query receiver) {
        return Match.overChannel(
                channel -> DiffieHellmanPsi.asSender(senders.on(channel), Toolkit.create(), DOMAIN, List.of(sender))
                        .get(0),
                channel -> DiffieHellmanPsi.asReceiver(
                                receivers.on(channel), Toolkit.create(), DOMAIN, List.of(receiver))
                        .get(0));
    }

    private static Query query(String... items) {
        return new Query(Stream.of(items).map(item -> item.getBytes(UTF_8)).toList(), 4, 4);
    }
}
