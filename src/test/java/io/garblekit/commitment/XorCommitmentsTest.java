package io.garblekit.commitment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.Malicious;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.OpenBaseOt;
import io.garblekit.testing.Wiretap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XorCommitmentsTest {
    private static final Domain DOMAIN = Domain.of("test");
    private static final OtExtension<Malicious> OT = OtExtensions.kos(new OpenBaseOt());

    private final Wiretap tap = new Wiretap();

    @Test
    void theCodesHaveTheKnownLengths() {
        assertThat(List.of(new XorCode(40).length(), new XorCode(80).length())).containsExactly(299, 428);
        assertThat(List.of(new XorCode(40).checks(), new XorCode(80).checks())).containsExactly(1, 2);
    }

    @ParameterizedTest
    @CsvSource({"40, 2", "40, 256", "40, 13000", "80, 1000"})
    void xorsOfCommitmentsOpenDirectlyAndInABatchToTheXorsOfTheValues(int security, int count) {
        Both<List<Bits>, List<Bits>> run = run(security, count, (side, items, channel, arena) -> {
            Buffer sums = side.toolkit.xor(arena.copyOf(items.part(0, 2)), items.part(1, 2));
            side.open(channel, sums);
            side.openBatch(2, (task, open) -> open.accept(items.part(task, 2)), XorCommitments.Tasks.inOrder(channel));
            return Stream.of(sums, items.part(0, 2), items.part(1, 2))
                    .map(part -> Bits.read(side.code().values(part, arena), 64 * count))
                    .toList();
        });
        List<Bits> opened = run.second().get();
        assertThat(opened).isEqualTo(run.first().get()).doesNotHaveDuplicates();
        assertThat(opened.get(0)).isEqualTo(opened.get(1).xor(opened.get(2)));
    }

    @Test
    void chosenValuesAndLowestBitsComeOutRight() {
        Buffer values = new Coins(3).buffer(200 * Buffer.BLOCK);
        Both<Bits, Bits> run = run(40, 328, (side, items, channel, arena) -> {
            Buffer chosen = items.slice(0, 200 * side.code().itemBytes());
            if (side instanceof XorCommitter committer) {
                committer.choose(chosen, values);
            } else {
                ((XorReceiver) side).acceptChosen(chosen);
            }
            Bits lowest = side.revealLowestBits(chosen, items.slice(chosen.size(), items.size() - chosen.size()));
            side.open(channel, chosen);
            assertThat(side.code().values(chosen, arena).toArray()).isEqualTo(values.toArray());
            return lowest;
        });
        assertThat(run.second().get()).isEqualTo(Bits.of(200, i -> values.getByte(i * Buffer.BLOCK)));
    }

    /** Without blinders, the sums over commitments to zero would be zero. */
    @Test
    void theChecksAreBlinded() {
        run(80, 128, (side, items, channel, arena) -> side.revealLowestBits(arena.take(items.size()), items))
                .second()
                .get();
        run(80, 0, (side, items, channel, arena) -> 0).second().get();
        List<Bits> opened = tap.transcript().stream()
                .filter(message ->
                        message.is(XorCommitments.CONSISTENCY) || message.is(XorCommitments.LOWEST_BITS_PROOF))
                .skip(2)
                .map(message -> Bits.read(Buffer.copyOf(message.bytes()), 128 * 128))
                .toList();
        assertThat(opened).hasSize(3).doesNotContain(Bits.zeros(128 * 128));
        assertThat(opened.get(1)).isNotEqualTo(opened.get(2));
    }

    /** Each error is in many positions, since one that the receiver does not watch changes nothing. */
    @ParameterizedTest
    @ValueSource(ints = {0, 128, 16_384})
    void correctionsThatMakeNoCodewordAreCaughtEvenInEqualPairs(int apart) {
        for (int column : apart == 0 ? List.of(5) : List.of(5, 5 + apart)) {
            tap.edit(XorCommitments.CORRECTIONS, column / Combinations.PIECE, corrections -> {
                for (int row = 0; row < 171; row++) {
                    corrections[row * (corrections.length / 171) + column % Combinations.PIECE / 8] ^=
                            (byte) (1 << (column % 8));
                }
            });
        }
        run(40, 20_000, (side, items, channel, arena) -> 0).second().assertCaughtCheating("do not make codewords");
    }

    @Test
    void falseSharesInTheProofOfTheLowestBitsAreCaught() {
        tap.flip(XorCommitments.LOWEST_BITS_PROOF, 0, -1);
        run(40, 128, (side, items, channel, arena) -> side.revealLowestBits(arena.take(items.size()), items))
                .second()
                .assertCaughtCheating("does not match");
    }

    @Test
    void atSecurityEightyTheSecondCheckCountsToo() {
        tap.flip(XorCommitments.CONSISTENCY, 1, -1);
        run(80, 1, (side, items, channel, arena) -> 0).second().assertCaughtCheating("do not make codewords");
    }

    @Test
    void equalErrorsInABatchDoNotCancelAndEndAllUse() {
        tap.flip(XorCommitments.VALUES, 0, 0).flip(XorCommitments.VALUES, 0, 16_384 * Buffer.BLOCK);
        run(40, 20_000, (side, items, channel, arena) -> {
                    try {
                        side.openBatch(1, (task, open) -> open.accept(items), XorCommitments.Tasks.inOrder(channel));
                        return 0;
                    } catch (CheatingException e) {
                        assertThatThrownBy(() -> side.open(channel, items)).hasMessageContaining("destroyed");
                        throw e;
                    }
                })
                .second()
                .assertCaughtCheating("does not match");
    }

    @Test
    void aLostConnectionIsTheSameFailureForEveryThread() {
        run(40, 1, (side, items, channel, arena) -> {
                    if (side instanceof XorReceiver) {
                        Throwable first = catchThrowable(() -> side.open(channel, items));
                        assertThatThrownBy(() -> side.open(channel, items))
                                .isInstanceOf(PeerException.class)
                                .cause()
                                .isSameAs(first);
                    }
                    return 0;
                })
                .second()
                .get();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, 16, 53})
    void aFalseValueOrShareIsCaught(int offset) {
        tap.flip(XorCommitments.OPENINGS, 0, offset);
        run(40, 1, (side, items, channel, arena) -> {
                    side.open(channel, items);
                    return 0;
                })
                .second()
                .assertCaughtCheating("does not match");
    }

    private interface Script<T> {
        T run(XorCommitments side, Buffer items, Channel channel, Arena arena);
    }

    private <T> Both<T, T> run(int security, int count, Script<T> script) {
        XorCode code = new XorCode(security);
        return Match.overChannel(
                channel -> play(
                        XorCommitments.committer(tap.on(channel), Toolkit.create(), DOMAIN, code, OT), count, script),
                channel -> play(XorCommitments.receiver(channel, Toolkit.create(), DOMAIN, code, OT), count, script));
    }

    private static <T> T play(XorCommitments side, int count, Script<T> script) {
        try (side;
                Arena arena = side.toolkit.arena()) {
            Buffer items = arena.take(count, side.code().itemBytes());
            side.commit(items, XorCommitments.Tasks.inOrder(side.channel));
            return script.run(side, items, side.channel, arena);
        }
    }
}
