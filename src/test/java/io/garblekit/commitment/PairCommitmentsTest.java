package io.garblekit.commitment;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import org.junit.jupiter.api.Test;

class PairCommitmentsTest {
    private final Coins coins = new Coins(1);
    private final Toolkit toolkit = coins.toolkit();
    private final Arena arena = toolkit.arena();
    private final PairCommitments commitments = new PairCommitments(toolkit, Domain.of("test"));

    @Test
    void anOpeningHoldsOnlyAsItWasMade() {
        Buffer pair = coins.buffer(2 * 9 * Buffer.BLOCK);
        Bits positions = coins.bits(9);
        Buffer digest = commitments.commit(pair, arena);
        Buffer opening = commitments.open(pair, positions, arena);
        assertThat(PairCommitments.blocksOf(opening).toArray())
                .isEqualTo(toolkit.select(pair, positions, arena).toArray());
        assertThat(commitments.verify(opening, positions, digest)).isEqualTo(-1);

        assertThat(commitments.verify(opening, positions.xor(Fixtures.bits("000000001")), digest))
                .isZero();
        assertThat(new PairCommitments(toolkit, Domain.of("other")).verify(opening, positions, digest))
                .isZero();
        for (int at = 0; at < opening.size(); at++) {
            Buffer altered = arena.copyOf(opening);
            altered.putByte(at, altered.getByte(at) ^ 1);
            assertThat(commitments.verify(altered, positions, digest)).isZero();
        }
    }
}
